import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { count } from "../../../base/core/words.ts";
import {
  conversationsFrom,
  conversationTitle,
  turnsBefore,
} from "../../../features/conversation/conversations.ts";
import { conversationNamed, type LocalMessage } from "../../../features/conversation/local-turn.ts";
import { say } from "../../../features/conversation/say.ts";
import { exportConversation } from "../../../features/history/export/export-conversation.ts";
import { within } from "../../../kernel/disclosure/personal-turns.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Session } from "../../../kernel/operations/session.ts";
import { turnNumber } from "../../../kernel/record/paths.ts";
import { badges, type Html, type Page, prose } from "../layout.ts";
import { offerOfModels } from "../models/local.ts";
import { setUpOf } from "../models/set-up.ts";
import {
  command,
  formOf,
  reading,
  type Send,
  showing,
  streaming,
  type Workbench,
  wantsEvents,
  writing,
} from "../requests.ts";
import { composer } from "./composer.ts";
import { scopeOf } from "./scope.ts";
import { turnsHtml } from "./turns.ts";

const LISTED = 20;
const REDRAW_MS = 120;
/** A citation marker, or at the end of a draft, the start of one. */
const MARKER_SO_FAR = / ?(?<!\\)\[S\d[\dS\s,;–-]*(?:\]|$)/g;

const Message = z.object({
  text: z.string(),
  conversation: z.string().optional(),
  template: z.string().optional(),
});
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

  app.post("/say", async (context) => {
    const { text, ...rest } = await formOf(context.req, Message);
    // A browser sends each line end as CRLF, which she did not type.
    const message = { ...rest, text: text.replaceAll("\r\n", "\n"), model: bench.model };
    if (wantsEvents(context))
      return streaming(context, (send, progress) =>
        writing(bench, (session) => sayStreaming(session, message, send), progress),
      );
    const { said } = await writing(bench, (session) => say(session, message));
    return context.redirect(`/c/${said.conversation}#composer`, 303);
  });

  app.post("/c/:id/swap", async (context) => {
    const { role, model, reason } = await formOf(context.req, Swap);
    const id = context.req.param("id");
    await writing(bench, (session) => command(session, `/swap ${role} ${model} ${reason}`, id));
    return context.redirect(`/c/${encodeURIComponent(id)}#composer`, 303);
  });
}

/** The page is drawn from the record whenever that grows. Only a reply that is still being written comes from elsewhere. */
async function sayStreaming(
  session: Session,
  message: Omit<LocalMessage, "actor">,
  send: Send,
): Promise<void> {
  const { library } = session;
  let [conversation, drawn, draft, sentDraft] = ["", "", "", ""];
  const redraw = (): void => {
    const commit = library.state.head.get().commit ?? "";
    if (draft !== sentDraft) send("draft", prose(draft.replace(MARKER_SO_FAR, "")));
    sentDraft = draft;
    if (!conversation || commit === drawn) return;
    drawn = commit;
    const { turns } = turnsBefore(library, conversation, Infinity);
    send("turns", html`${turnsHtml(library, turns)}${badges(library)}`);
  };
  const timer = setInterval(redraw, REDRAW_MS);
  const onText = (text: string): void => {
    draft = text;
  };
  try {
    const onReply = (): void => {
      draft = "";
      redraw();
    };
    await say(session, message, onReply, {
      onText,
      onRecorded(recorded) {
        ({ conversation } = recorded);
        send("recorded", conversation);
        redraw();
      },
    });
    onReply();
  } finally {
    clearInterval(timer);
  }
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
  const { turns, more } = turnsBefore(library, id, before);
  const earlier: Html | "" = more
    ? html`<p><a href="/c/${id}?before=${turnNumber(turns[0]?.id ?? "t1")}">Earlier turns</a></p>`
    : "";
  const body = html`<div id="heading"><h1>${title}</h1>${setUpOf(library, conversation, id)}${scopeOf(library, conversation)}${earlier}</div>
${turnsHtml(library, turns)}
${before === Infinity ? composer(library, id) : html`<p><a href="/c/${id}">The latest turns</a></p>`}`;
  return { title, place: "Chat", body };
}
