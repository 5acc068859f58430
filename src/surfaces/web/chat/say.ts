import type { Hono } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { turnsBefore } from "../../../features/conversation/conversations.ts";
import type { LocalMessage } from "../../../features/conversation/local-turn.ts";
import { say } from "../../../features/conversation/say.ts";
import type { Session } from "../../../kernel/operations/session.ts";
import { badges, prose } from "../layout.ts";
import { formOf, type Send, streaming, type Workbench, wantsEvents, writing } from "../requests.ts";
import { turnsHtml } from "./turns.ts";

const REDRAW_MS = 120;
/** A citation marker, or at the end of a draft, the start of one. */
const MARKER_SO_FAR = / ?(?<!\\)\[S\d[\dS\s,;–-]*(?:\]|$)/g;

const Message = z.object({
  text: z.string(),
  conversation: z.string().optional(),
  template: z.string().optional(),
  only: z.string().optional(),
});

export function sayPages(app: Hono, bench: Workbench): void {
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
