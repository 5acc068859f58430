import { count, series } from "../../../base/core/words.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { type SittingRow, SittingTables, type Step } from "../engine/record.ts";
import { sittingStands } from "../engine/standing.ts";

export interface TrackRecord {
  /** The finished sittings at which it answered, oldest first. */
  sittings: SittingRow[];
  answers: number;
  citing: number;
  sentBack: number;
  absences: number;
}

/** Reads the record once, for any number of voices. What one did as a lens does not count. */
export function trackRecords(view: LibraryView): (voice: string) => TrackRecord {
  const { turns } = view.state;
  const sittings = view.state.of(SittingTables);
  const finished = sittings.all
    .where("status", "complete")
    .filter(({ number }) => sittingStands(view, number));
  const steps = finished.flatMap(({ number }) => sittings.steps.where("sitting", number));
  const returns = finished.flatMap(({ number }) => sittings.returns.where("sitting", number));
  return (voice) => {
    const isItsWork = ({ seat, step }: Step): boolean =>
      seat?.tier === "voice" && seat.id === voice && step !== `remember ${voice}`;
    const calls = steps.filter(isItsWork);
    const answers = calls.filter(({ absent }) => !absent);
    const attended = new Set(answers.map(({ sitting }) => sitting));
    const speeches = turns.among(answers.flatMap(({ speech }) => speech ?? []));
    return {
      sittings: finished.filter(({ number }) => attended.has(number)),
      answers: answers.length,
      citing: speeches.filter(({ answer }) => answer?.citations.length).length,
      sentBack: returns.flatMap(({ attempts }) => attempts).filter(isItsWork).length,
      absences: calls.length - answers.length,
    };
  };
}

/** In code's own words, as plain text. Empty when it has none. */
export function describeTrackRecord(record: TrackRecord): string[] {
  const { sittings, answers, citing, sentBack, absences } = record;
  const [first, last] = [sittings[0]?.time.slice(0, 10), sittings.at(-1)?.time.slice(0, 10)];
  if (!first) return [];
  const forms = series([...new Set(sittings.map(({ form }) => `the ${form}`))]);
  return [
    `It has sat in ${count(sittings.length, "sitting")} of ${forms}, ${first === last ? `on ${first}` : `from ${first} to ${last}`}.`,
    `It gave ${count(answers, "answer")}, and cited the holdings in ${citing || "none"}.`,
    `Answers sent back as out of form: ${sentBack}. Absences: ${absences}.`,
  ];
}
