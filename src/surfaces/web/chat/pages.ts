import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { count } from "../../../base/core/words.ts";
import { conversationsFrom, conversationTitle } from "../../../features/conversation/conversations.ts";
import { conversationNamed } from "../../../features/conversation/local-turn.ts";
import { exportConversation } from "../../../features/history/export/export-conversation.ts";
import { within } from "../../../kernel/disclosure/personal-turns.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Page } from "../layout.ts";
import { offerOfModels } from "../models/local.ts";
import { setUpOf } from "../models/set-up.ts";
import { reading, showing, type Workbench } from "../requests.ts";
import { composer } from "./composer.ts";
import { scopeOf } from "./scope.ts";
import { pageOfTurns, turnsHtml } from "./turns.ts";

const LISTED = 20;

export function chatPages(app: Hono, bench: Workbench): void {
  app.get(
    "/",
    showing(bench, (library, request) => home(library, request, bench)),
  );
  app.get("/c/:id", showing(bench, conversationPage));

  app.get("/c/:id/export", (context) =>
    reading(bench, (library) => {
      const format = context.req.query("format") === "html" ? "html" : "markdown";
      const { name, text } = exportConversation(
        library,
        context.req.param("id"),
        format,
        context.req.query("personal") === "yes",
      );
      return context.text(text, 200, {
        "content-disposition": `attachment; filename*=UTF-8''${encodeURIComponent(name)}`,
      });
    }),
  );
}

function home(library: Library, request: HonoRequest, { model, machine }: Workbench): Page {
  const from = Number(request.query("from")) || Infinity;
  const { main } = library;
  const { listed, next } = conversationsFrom(library, from, LISTED);
  const rows = listed.map(
    ({ id, title, last }) =>
      html`<li><a href="/c/${id}">${title}</a> <span class="meta">${last.slice(0, 10)}</span></li>`,
  );
  const works = main.manifest.works.size();
  const body = html`<div id="heading">
  <h1>What would you like to know?</h1>
  <p class="lede">${
    works > 0
      ? html`Answers come from your <a href="/holdings">${count(works, "work")}</a>, and are checked against them.`
      : html`The shelves are empty. <a href="/holdings">Add some papers</a>, and answers will come from them.`
  }</p>
  ${setUpOf(library, { template: main.rules.settings().template, model }, null)}
  ${offerOfModels(machine)}
</div>
${turnsHtml(library, [])}
${composer(library, null)}
${rows.length > 0 ? html`<section id="earlier"><h2>Conversations</h2><ul class="rows">${rows}</ul>${next > 0 ? html`<a href="/?from=${next}">Older ones</a>` : ""}</section>` : ""}`;
  return { title: "Chat", place: "Chat", body };
}

function conversationPage(library: Library, request: HonoRequest<"/c/:id">): Page {
  const before = Number(request.query("before")) || Infinity;
  const conversation = conversationNamed(library.state, request.param("id"));
  const { id } = conversation;
  const title = conversationTitle(within(library, id), conversation);
  const body = html`<div id="heading"><h1>${title}</h1>${setUpOf(library, conversation, id)}${scopeOf(library, conversation)}</div>
${pageOfTurns(library, id, before)}
${before === Infinity ? composer(library, id) : html`<p><a href="/c/${id}">The latest turns</a></p>`}`;
  return { title, place: "Chat", body };
}
