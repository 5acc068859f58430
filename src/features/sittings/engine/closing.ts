import { agent, CARREL } from "../../../base/core/actor.ts";
import { jsonFile } from "../../../base/core/hash.ts";
import { numberShards, padded } from "../../../base/core/shards.ts";
import { MINUTES_FILE } from "../../../kernel/library/proceedings.ts";
import { keptToFor } from "../../../kernel/library/scope.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { Answer } from "../../../kernel/record/events/conversation.ts";
import type { Outcome } from "./form.ts";
import { Page } from "./page.ts";
import { type SittingRow, SittingTables } from "./record.ts";
import type { Sitting } from "./sitting.ts";

/** All that was said before she adjourned it, with no synthesis. */
export function adjournedOutcome(sitting: Sitting): Outcome {
  const proceedings = sitting.proceedings();
  const notice =
    proceedings.length > 0
      ? "**Adjourned** before its end. This is all that was said, and it has not been checked."
      : "**Adjourned** before anyone spoke.";
  const page = sitting.page().frame(notice);
  for (const heard of proceedings) page.speech(heard);
  return { result: page, files: { "proceedings.md": page } };
}

/** Writes a sitting up: its result as a reply, its findings, and its folder. Returns the reply's id. */
export function draftClosing(
  draft: Drafting,
  view: LibraryView,
  sitting: SittingRow,
  { outcome, ending, time }: { outcome: Outcome; ending: "complete" | "adjourned"; time: string },
): string | null {
  const { number, form, conversation, turn, topic } = sitting;
  const shown = sitting.silent ? null : outcome.result;
  const result = shown && draftResult(draft, view, sitting, shown);
  const minutes = result ? outcome.minutes : undefined;
  // As a turn of the sitting, the minutes are withheld and veiled with its speeches.
  if (minutes)
    draft.turn({
      conversation,
      kind: "speech",
      sitting: number,
      actor: agent(form),
      ...spoken(view, sitting, minutes),
    });
  for (const { kind, message } of sitting.silent ? [] : (outcome.findings ?? []))
    draft.finding({ kind, about: `sitting:${number}`, message, turn: result ?? turn }, CARREL);
  outcome.draft?.(draft, { time, result });

  const folder = sittingFolder(number, form);
  const { facts = {} } = outcome;
  const files = {
    "topic.md": topic ? new Page(view).topic(topic) : "No topic was set.\n",
    ...(minutes && { [MINUTES_FILE]: minutes }),
    ...outcome.files,
  };
  const { mode, settings, seed, calls, callsMade, tokens, by } = sitting;
  const manifest = {
    ...{ format: 1, sitting: number, form, mode, settings, conversation, turn, topic, by, seed },
    ...{ opened: sitting.time, closed: time, outcome: ending, result },
    ...{ calls: { announced: calls, made: callsMade }, tokens, facts, files: Object.keys(files) },
    steps: stepsOf(view, number),
  };
  draft.add({ type: "sitting.closed", sitting: number, outcome: ending, result, folder, facts });
  draft.attach(
    { path: `${folder}/manifest.json`, content: jsonFile(manifest) },
    ...Object.entries(files).map(([path, content]) => ({
      path: `${folder}/${path}`,
      content: Buffer.from(typeof content === "string" ? content : content.asFile()),
    })),
  );
  return result;
}

function draftResult(draft: Drafting, view: LibraryView, sitting: SittingRow, page: Page): string {
  const { number, form, conversation, turn } = sitting;
  const words = spoken(view, sitting, page);
  return draft.turn({
    conversation,
    kind: "reply",
    answers: turn,
    sitting: number,
    actor: agent(form),
    ...words,
  });
}

function spoken(
  view: LibraryView,
  { turn, bindings }: SittingRow,
  page: Page,
): { text: string; answer: Answer } {
  const { text, citations, framing } = page.asReply();
  const binding = bindings.length === 1 ? (bindings[0] ?? "") : "several";
  const keptTo = keptToFor(view, turn);
  return {
    text,
    answer: { binding, citations, framing, recalled: [], truncated: false, ...(keptTo && { keptTo }) },
  };
}

/** Who was called on, and where to find what each was shown and said. */
function stepsOf({ state }: LibraryView, sitting: number): object[] {
  const sittings = state.of(SittingTables);
  const returns = sittings.returns.where("sitting", sitting);
  return sittings.steps
    .where("sitting", sitting)
    .filter(({ seat }) => seat)
    .map(({ step, seat, manifest = null, speech = null, absent = null }) => {
      const sentBack =
        returns.find((other) => other.step === step)?.attempts.map(({ returned }) => returned) ?? [];
      return { step, seat, manifest, speech, absent, sentBack };
    });
}

function sittingFolder(sitting: number, form: string): string {
  return `sittings/${numberShards(sitting)}/${padded(sitting)}-${form}`;
}
