import { html } from "hono/html";
import { RETRY_ADVICE } from "../../../features/conversation/answer.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { proceedingsOf } from "../../../kernel/library/proceedings.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { isAtWork } from "../../../kernel/reconciler/claims.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { type Html, prose } from "../layout.ts";
import { retry } from "./retry.ts";
import { runOn } from "./runs.ts";
import { unrecordedReply } from "./unrecorded.ts";

/** A citation marker, or at the end of a draft, the start of one. */
const MARKER_SO_FAR = / ?(?<!\\)\[S\d[\dS\s,;–-]*(?:\]|$)/g;

/** A reply that is not whole. Its citations lead nowhere yet. */
export function soFar(text: string): Html {
  return prose(text.replace(MARKER_SO_FAR, ""));
}

export function turnsAtWork(library: Library, conversation: string): Turn[] {
  return library.state.turns
    .having("owed")
    .filter((turn) => turn.conversation === conversation && isAtWork(library, turn));
}

/** What follows a turn of hers and its responses: the work that is under way, or the way on from where that ended. */
export function underWay(library: Library, turn: Turn): Html | "" {
  const { state } = library;
  if (isAtWork(library, turn)) return atWork(turn);
  if (!state.stands(turn)) return "";
  const sitting = turn.kind === "command" ? proceedingsOf(library, turn) : null;
  if (sitting && (sitting.suspended || (turn.owed && !sitting.result))) {
    const why = turn.owed ? "This sitting was interrupted. What each voice had finished saying is kept." : "";
    const [latest] = state.turns.last("conversation", turn.conversation, 1);
    const command = (name: string, label: string): Html =>
      html`<form method="post" action="/say" data-follow>
  <input type="hidden" name="text" value="/${name} ${sitting.number}">
  <input type="hidden" name="conversation" value="${turn.conversation}">
  <input type="hidden" name="submission" value="after ${latest?.id}">
  <button class="quiet">${label}</button></form>`;
    return wayOn(why, command("reconvene", "Go on"), command("adjourn", "Write it up as it stands"));
  }
  if (turn.owed === "watching")
    return wayOn("The check of this reply was stopped before its end.", retry(turn, "Check it now"));
  if (turn.owed) return interrupted(turn, unrecordedReply(library, turn));
  const response = state.turns.get(turn.response ?? "");
  const fellShort = turn.kind === "message" && (response?.failure || response?.answer?.stopped);
  return fellShort ? wayOn("", retry(turn, "Retry")) : "";
}

/** A notice is recorded in words for every surface. Here a button stands for each of these commands. */
export function besideButtons(view: LibraryView, { answers = "" }: Turn, text: string): string {
  const asked = view.state.turns.get(answers);
  const sitting = asked && proceedingsOf(view, asked);
  if (!sitting) return text.replace(`; ${RETRY_ADVICE}`, ".");
  return sitting.advice.reduce((rest, sentence) => rest.replace(` ${sentence}`, ""), text);
}

function interrupted(turn: Turn, written: string): Html {
  const why = written
    ? "The reply was interrupted. This much had been written, which is not checked and is not on the record."
    : "The reply was interrupted, and none of it was kept. Your words are on the record.";
  const words = written && html`<div class="turn reply"><div class="words">${soFar(written)}</div></div>`;
  return html`${words}${wayOn(why, retry(turn, "Retry"))}`;
}

function atWork(turn: Turn): Html {
  const { id, owed, kind, to = "performer" } = turn;
  const isReply = kind === "message" && owed === "response";
  const name = isReply ? `The ${to}` : owed === "watching" ? "The watchers" : "Carrel";
  const stop = runOn(turn)
    ? html`<form method="post" action="/turns/${id}/stop" data-stop><button class="quiet">Stop</button></form>`
    : html`<span>in another program, where it can be stopped</span>`;
  return html`<div id="live-${id}" class="turn live" role="group" aria-label="The work on ${id}">
  <div class="byline live-bar"><b>${name}</b><span class="doing" role="status"></span>${stop}</div>
  ${isReply ? html`<div class="words writing"></div>` : ""}
</div>`;
}

function wayOn(why: string, ...forms: Html[]): Html {
  return html`<div class="way-on">${why && html`<p class="problem">${why}</p>`}${forms}</div>`;
}
