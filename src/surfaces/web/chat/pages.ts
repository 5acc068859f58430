import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { count } from "../../../base/core/words.ts";
import { conversationTitle } from "../../../features/conversation/conversations.ts";
import { conversationNamed } from "../../../features/conversation/local-turn.ts";
import { renameConversation } from "../../../features/conversation/rename.ts";
import { exportConversation } from "../../../features/history/export/export-conversation.ts";
import { within } from "../../../kernel/disclosure/personal-turns.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Page } from "../layout.ts";
import { offerOfModels } from "../models/local.ts";
import { setUpOf } from "../models/set-up.ts";
import { blaming, command, formOf, reading, showing, type Workbench, writing } from "../requests.ts";
import { composer } from "./composer.ts";
import { conversationTools } from "./heading.ts";
import { conversationsPage, recentConversations } from "./list.ts";
import { scopePages } from "./scope-page.ts";
import { pageOfTurns, turnsHtml } from "./turns.ts";

const Name = z.object({ name: z.string() });
const Swap = z.object({
  role: z.string().regex(/^\S+$/),
  model: z.string().trim().regex(/^\S+$/),
  reason: z.string().trim().min(1),
});

export function chatPages(app: Hono, bench: Workbench): void {
  app.get(
    "/",
    showing(bench, (library, request) => home(library, request, bench)),
  );
  app.get("/c/:id", showing(bench, conversationPage));
  app.get("/conversations", showing(bench, conversationsPage));
  scopePages(app, bench);

  app.post("/c/:id/name", async (context) => {
    const { name } = await formOf(context.req, Name);
    const id = context.req.param("id");
    await writing(bench, (session) => blaming("name", () => renameConversation(session, id, name)));
    return context.redirect(`/c/${encodeURIComponent(id)}`, 303);
  });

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

  app.post("/c/:id/swap", async (context) => {
    const { role, model, reason } = await formOf(context.req, Swap);
    const id = context.req.param("id");
    await writing(bench, (session) => command(session, `/swap ${role} ${model} ${reason}`, id));
    return context.redirect(`/c/${encodeURIComponent(id)}#composer`, 303);
  });
}

async function home(library: Library, request: HonoRequest, { model, machine }: Workbench): Promise<Page> {
  const { main } = library;
  const works = main.manifest.works.size();
  const body = html`<div id="heading" data-kept>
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
${await composer(library, { only: request.query("only")?.trim() ?? "" })}
${recentConversations(library, null)}`;
  return { title: "Chat", place: "Chat", body };
}

async function conversationPage(library: Library, request: HonoRequest<"/c/:id">): Promise<Page> {
  const before = Number(request.query("before")) || Infinity;
  const conversation = conversationNamed(library.state, request.param("id"));
  const { id } = conversation;
  const title = conversationTitle(within(library, id), conversation);
  const body = html`<div id="heading" data-kept><h1>${title}</h1>${conversationTools(library, conversation, title)}${setUpOf(library, conversation, id)}</div>
${pageOfTurns(library, id, before)}
${before === Infinity ? await composer(library, { conversation }) : html`<p><a href="/c/${id}">The latest turns</a></p>`}
${recentConversations(library, id)}`;
  return { title, place: "Chat", body };
}
