import { settleMain } from "../proposals/landings.ts";
import { comesBeforeMerge, isCommandOwed } from "./before-merge.ts";
import { holds } from "./claims.ts";
import { doDuties, type Round } from "./duties.ts";
import { raiseWarnings } from "./warnings.ts";
import { doOwedStages } from "./work.ts";
import { botOf, type Connection, type Worker } from "./worker.ts";

const MOST_ROUNDS = 3;

/** Brings the record up to what she has decided, and does what follows from that. `main` is its tip before the take-in. */
export async function settle(worker: Worker, round: Round, main: string | null): Promise<void> {
  const { library, connection } = worker;
  const { turns } = library.state;
  // What she said just before a merge may have been missed by a take-in that began before it.
  if (botOf(worker) && library.home.tip("main") !== main) await doDuties("take-in", worker, round);
  const comesFirst = await comesBeforeMerge(worker);
  await doOwedStages(worker, comesFirst);
  // Another worker may be carrying out her `/drop`. It settles the merge afterwards.
  if (!isCommandOwed(library, comesFirst)) await settleMain(library, connection);
  if (connection) await settlePulls(worker, connection);
  await doDuties("settle", worker, round);
  const toAnswer = turns
    .where("owed", "response")
    .find((turn) => turn.kind === "message" && holds(worker, turn));
  await raiseWarnings(library, toAnswer?.id);
}

/** Models take minutes, and she may have decided something in the meantime. Settles it, unless that needs another round. */
export async function needsAnotherRound(worker: Worker, roundsDone: number): Promise<boolean> {
  const { library, connection, signal } = worker;
  const bot = botOf(worker);
  await library.refresh();
  connection?.pulls.forget();
  if (bot && !signal?.aborted && roundsDone < MOST_ROUNDS && (await awaitsJudgement(worker, bot)))
    return true;
  if (!isCommandOwed(library, await comesBeforeMerge(worker))) await settleMain(library, connection);
  return false;
}

/** Whether something was merged or closed. Her comments are taken in before that is recorded: they hold its reason. */
async function awaitsJudgement({ library }: Worker, { pulls }: Connection): Promise<boolean> {
  const { standing, proposals } = library.state;
  if (!library.mainIsApproved) return standing.get().foreign === null;
  const open = new Set((await pulls.open()).map(({ number }) => number));
  return proposals
    .where("status", "open")
    .flatMap((proposal) => pulls.numberOf(proposal) ?? [])
    .some((pull) => !open.has(pull));
}

/** A pull request whose state disagrees with its proposal's was closed or reopened by someone. */
async function settlePulls({ library }: Worker, { forge, pulls, changed }: Connection): Promise<void> {
  for (const { thread, proposal } of changed) {
    const status = proposal && library.state.proposals.get(proposal)?.status;
    if (!proposal || status === "merged" || (status === "open") === thread.open) continue;
    const pull = await forge.pull(thread.number);
    if (pull) await pulls.settle(proposal, pull);
  }
}
