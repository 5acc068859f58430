import type { Round } from "./duties.ts";
import { showProposals } from "./show-proposals.ts";
import { botOf, type Worker } from "./worker.ts";

/** One display that cannot be made must not hide the others. The first failure is thrown at the end. */
export async function eachRegardless(steps: (() => Promise<void>)[]): Promise<void> {
  const failures: unknown[] = [];
  for (const step of steps) await step().catch((error: unknown) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}

/** Makes branches, pull requests, comments and issues match the record. */
export async function show(worker: Worker, round: Round): Promise<void> {
  const bot = botOf(worker);
  const displays = bot
    ? worker.library.state.features.all("displays").map((display) => () => display(worker, bot, round))
    : [];
  await eachRegardless([() => showProposals(worker), ...displays]);
}
