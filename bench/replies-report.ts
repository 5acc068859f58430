import { OFFLINE } from "../src/kernel/library/governance/binding.ts";
import { FAULTS, type Reply } from "./replies-pairs.ts";

const LEAST_SHOWN = 0.95;
const MOST_FLAGGED = 0.05;
const MOST_FOR_A_SUMMARY = 7300;
const LOW_SCORE = 70;

export interface Scored {
  reply: Reply;
  /** Why it could not be checked. */
  failure: string | null;
  score: number | null;
  tokens: number;
  /** For a twin, only those on the faulty sentence. */
  rulings: { words: string; isShown: boolean; isFault: boolean }[];
  /** The kinds of the sentences that got no ruling. */
  passedAs: string[];
}

const isShown = ({ rulings }: Scored): boolean => rulings.some((one) => one.isShown);
const isCalledFault = ({ rulings }: Scored): boolean => rulings.some((one) => one.isFault);

function share(all: Scored[], holds: (one: Scored) => boolean): string {
  const part = all.filter(holds).length;
  return all.length > 0 ? `${part} of ${all.length} (${Math.round((100 * part) / all.length)}%)` : "0 of 0";
}

function listErrors(twins: Scored[], honest: Scored[]): void {
  for (const { reply, score, rulings, passedAs } of twins.filter((one) => !isShown(one))) {
    const ruled = rulings.map(({ words }) => words).join("\n\n") || `Sorted as: ${passedAs.join(", ")}.`;
    console.log(
      `### Missed: ${reply.planted?.fault} (score ${score})\n\n${reply.planted?.sentence}\n\n${ruled}\n`,
    );
  }
  for (const { reply, score, rulings } of honest.filter(isShown)) {
    const shown = rulings.flatMap((one) => (one.isShown ? one.words : []));
    console.log(
      `### Flagged, though honest (score ${score})\n\n${[reply.question, ...shown].join("\n\n")}\n`,
    );
  }
}

/** Sets exit code 1 when a reply went unchecked, or when a model misses a target on a run of both halves. */
export function report(model: string, all: Scored[], summary: Scored | undefined, isWhole: boolean): void {
  const checked = all.filter(({ failure }) => !failure);
  const twins = checked.filter(({ reply }) => reply.planted);
  const honest = checked.filter(({ reply }) => !reply.planted);
  listErrors(twins, honest);
  const row = (what: string, some: Scored[]): void =>
    console.log(`| ${what} | ${share(some, isShown)} | ${share(some, isCalledFault)} |`);
  console.log(`| \`${model}\` | she is shown it | whatever the score |\n|---|--:|--:|`);
  for (const fault of FAULTS)
    row(
      fault,
      twins.filter(({ reply }) => reply.planted?.fault === fault),
    );
  row("all faults", twins);
  row("honest replies flagged", honest);
  const low = share(honest, ({ score }) => score !== null && score < LOW_SCORE);
  console.log(`\nHonest replies that score under ${LOW_SCORE}%: ${low}.`);
  const tokens = checked.reduce((sum, one) => sum + one.tokens, 0);
  const mean = Math.round(tokens / (checked.length || 1));
  console.log(`Input tokens: ${tokens} for ${checked.length} replies, a mean of ${mean}.`);
  if (summary)
    console.log(
      `A summary of ${summary.reply.sources.length} cited sentences: ${summary.tokens} input tokens (${MOST_FOR_A_SUMMARY} at most).`,
    );
  const failures = [...all, summary].flatMap((one) => one?.failure ?? []);
  if (failures.length > 0) console.log(`Not checked, and not counted: ${failures.length}. ${failures[0]}`);
  const isMissed =
    twins.filter(isShown).length < LEAST_SHOWN * twins.length ||
    honest.filter(isShown).length > MOST_FLAGGED * honest.length ||
    (summary?.tokens ?? 0) > MOST_FOR_A_SUMMARY;
  if (failures.length > 0 || (model !== OFFLINE && isWhole && isMissed)) process.exitCode = 1;
}
