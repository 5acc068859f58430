import type { Hono } from "hono";
import { html } from "hono/html";
import { readGrove } from "../../../features/sittings/chorus/grove.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { citation, type Page } from "../layout.ts";
import { type Room, showing } from "../room.ts";

export function grovePages(app: Hono, room: Room): void {
  app.get("/grove", (context) => showing(room, context, grovePage));
}

function grovePage(library: Library): Page {
  const files = readGrove(library).toReversed();
  const notes = files.map(
    ({ number, date, kind, by, title, text, sources, links }) => html`<li id="grove-${number}">
  <p class="byline"><b>${by}</b> <span>${kind} · ${date} · no. ${number}</span></p>
  ${kind === "question" ? "" : html`<h2>${title}</h2>`}<p>${text}</p>
  <p class="onward">${sources.map((pointer) => citation(library, pointer))}${links.map((link) => html`<a href="#grove-${link}">See no. ${link}</a>`)}</p>
</li>`,
  );
  const body = html`<h1>The grove</h1>
<p class="lede">${files.length > 0 ? "What Wren and Halla left, after walking the holdings. No verifier has read it, and nothing here is waiting for you." : "Nothing grows here yet."}</p>
<ul class="cards">${notes}</ul>
<p class="meta">In a chat, <code>/chorus tending</code> sends them walking, and <code>/grove plant QUESTION</code> leaves a question for later.</p>`;
  return { title: "The grove", place: "Grove", body };
}
