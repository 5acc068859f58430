import { CARREL } from "../../base/core/actor.ts";
import { type Machine, secretsOf } from "../../base/core/machine.ts";
import { SECRET_MARKER, withoutSecrets } from "../../base/core/secrets.ts";
import { count } from "../../base/core/words.ts";
import type { Drafting } from "../record/drafting.ts";
import type { Draft, Heading } from "../record/entry.ts";
import type { Turn } from "../record/rows.ts";
import type { RecordState } from "../record/state.ts";

export const SECRET_REMOVED = "secret-removed";

/** Words as they may be recorded and sent: with a marker for each key, this machine's own included. */
export function withoutKeys(
  { machine }: { machine: Machine },
  words: string,
): { text: string; removed: number } {
  return withoutSecrets(words, secretsOf(machine));
}

export interface Removal {
  removed: number;
  /** What names the finding, such as a pointer. */
  about: string;
  /** Where the key was, as it begins a sentence. */
  place: string;
  /** The turn under whose response she is told. */
  turn?: string;
  /** Where a copy remains that only she can remove. */
  remains?: string | undefined;
}

export function removalText({ removed, place, remains }: Removal): string {
  return [
    `${place} held what looks like ${count(removed, "key or token", "keys or tokens")}.`,
    `Carrel put ${SECRET_MARKER} there before anything was recorded or sent to a model.`,
    `Revoke ${removed === 1 ? "it" : "them"} now, and make a new one.`,
    ...(remains === undefined ? [] : [remains]),
  ].join(" ");
}

/** Records that keys were removed, as a finding that stays open until she has dealt with it. Does nothing if none was. */
export function draftRemoval(draft: Drafting, removal: Removal): void {
  const { removed, about, turn } = removal;
  if (removed > 0)
    draft.finding({ kind: SECRET_REMOVED, about, message: removalText(removal), turn }, CARREL);
}

/** Whether words that come again are those of a recorded turn. A turn from before keys were removed may still hold one. */
export function isSameWording(
  library: { machine: Machine; state: RecordState },
  turn: Turn,
  words: string,
): boolean {
  const [recorded, given] = [library.state.texts.text(`turn:${turn.id}`), Buffer.from(words).toString()];
  return recorded === given || withoutKeys(library, recorded).text === withoutKeys(library, given).text;
}

/** A reason can be typed at many commands, and all of them end in an entry, so it is here that one loses its keys. */
export function finishWithoutSecrets(
  library: { machine: Machine },
  draft: Drafting,
  heading: Heading,
): Draft | null {
  const entry = draft.finish(heading);
  if (!entry) return null;
  const reasons = [entry, ...entry.events].flatMap((one) => ("reason" in one && one.reason) || []);
  if (withoutKeys(library, reasons.join("\n")).removed === 0) return entry;
  const about = `entry:${(draft.state.head.get().link?.entry ?? 0) + 1}`;
  draftRemoval(draft, { removed: 1, about, place: "A reason that was given" });
  const clean = <Reasoned extends object>(one: Reasoned): Reasoned =>
    "reason" in one && typeof one.reason === "string"
      ? { ...one, reason: withoutKeys(library, one.reason).text }
      : one;
  return { ...clean(entry), events: (draft.finish(heading)?.events ?? []).map(clean) };
}
