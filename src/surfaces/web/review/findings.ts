import type { Hono } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { markFindingsSeen } from "../../../features/findings/list.ts";
import { Disposition } from "../../../features/findings/record.ts";
import { findingLine } from "../../../features/findings/text.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Finding } from "../../../kernel/record/rows.ts";
import { type Html, notice, type Page, page, reasonField } from "../layout.ts";
import { command, formOf, showing, type Workbench, writing } from "../requests.ts";

const LISTED = 50;
const GROUPS = { open: "Open", checking: "Waiting to be confirmed", later: "For later" };
const Disposal = z.object({ disposition: Disposition, reason: z.string().trim().min(1) });

export function findingPages(app: Hono, bench: Workbench): void {
  app.get(
    "/findings",
    showing(bench, (library) => findingsPage(library)),
  );

  // Opening the list marks the findings as seen, which is a write.
  app.post("/findings", (context) =>
    writing(bench, async (session) => {
      const listed = findingsPage(session.library);
      await markFindingsSeen(session);
      return context.html(page(session.library, listed));
    }),
  );

  app.post("/findings/:number{[0-9]+}", async (context) => {
    const { disposition, reason } = await formOf(context.req, Disposal);
    const number = context.req.param("number");
    return writing(bench, async (session) => {
      const answer = await command(session, `/finding ${number} ${disposition} ${reason}`);
      return context.html(page(session.library, findingsPage(session.library, answer)));
    });
  });
}

function findingsPage(library: Library, answer: string = ""): Page {
  const groups = Object.entries(GROUPS).flatMap(([status, name]) => {
    const findings = library.state.findings.last("status", status, LISTED).reverse();
    return findings.length > 0
      ? html`<h2>${name}</h2><ul class="cards">${findings.map((finding) => card(library, finding))}</ul>`
      : [];
  });
  const body = html`<h1>Findings</h1>
${answer && html`<div class="answer" role="status">${notice(library, answer)}</div>`}
${groups.length > 0 ? groups : html`<p class="lede">Nothing is waiting. When a watcher thinks that something looks wrong, it is noted here.</p>`}`;
  return { title: "Findings", body };
}

function card(library: Library, finding: Finding): Html {
  const { number, turn, unseen } = finding;
  const conversation = library.state.turns.get(turn ?? "")?.conversation;
  const buttons = Disposition.options.map(
    (word) => html`<button class="quiet" name="disposition" value="${word}">${word}</button>`,
  );
  const dispose = library.forge
    ? html`<p class="meta">An administrator disposes of it in an issue, with <code>/finding ${number} fixed</code>, <code>later</code> or <code>expected</code> and a reason.</p>`
    : html`<form class="inline" method="post" action="/findings/${number}" data-panel><button hidden disabled></button>${reasonField("Your reason, in a line", true)}${buttons}</form>`;
  return html`<li class="${unseen ? "new" : ""}">${notice(library, findingLine(library, finding))}
${conversation && html`<p class="onward"><a href="/c/${conversation}#${turn}">See the reply</a></p>`}${dispose}</li>`;
}
