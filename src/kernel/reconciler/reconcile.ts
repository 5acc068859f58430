import type { Thread } from "../../base/forge/forge.ts";
import { followFromMain } from "../../conversation/duties.ts";
import { endRecordAlarm, noteFaults, showAlarms } from "../../features/alarms/alarms.ts";
import { noteUnprotected } from "../../features/alarms/unprotected.ts";
import { turnMarker } from "../../features/conversation/display/comment.ts";
import type { News } from "../../features/conversation/forge/new-posts.ts";
import { sweep } from "../../features/conversation/forge/sweep.ts";
import { takeIn } from "../../features/conversation/forge/take-in.ts";
import { noticeConflicts, showConflicts } from "../../features/curation/personal-conflicts.ts";
import { showDashboard } from "../../features/findings/dashboard.ts";
import { confirmFixes } from "../../features/findings/disposal.ts";
import { linkNewPulls, showMerges } from "../../features/review/pull-links.ts";
import { auditAtClose } from "../../features/watchers/watch.ts";
import { settleMain } from "../proposals/landings.ts";
import type { Turn } from "../record/rows.ts";
import { holds, isClaimed, release } from "./claims.ts";
import { exposure, isExposed } from "./exposure.ts";
import { noteMove } from "./moving.ts";
import { showProposals, showTurn } from "./show-proposals.ts";
import { doWhatIsOwed, owedTurns } from "./work.ts";
import type { Connection, Worker } from "./worker.ts";

const MOST_ROUNDS = 3;

export interface Reconciled {
  /** Something waits on time alone: another worker's claim, or word of who moved `main`. */
  unfinished: boolean;
}

/**
 * Takes in what has happened, does what is owed, and shows the result. Every entry point comes here. It trusts no
 * event and remembers nothing between runs, so it may be stopped anywhere and run again, by any number at once.
 */
export async function reconcile(
  worker: Worker,
  options: { sweep: boolean } = { sweep: false },
): Promise<Reconciled> {
  const { library, connection } = worker;
  if (worker.role === "bot" && connection && (await isExposed(library, connection))) {
    worker.progress(exposure().message);
    return { unfinished: false };
  }
  try {
    await run(worker, worker.role === "bot" ? connection : null, options.sweep);
  } catch (error) {
    // If even this cannot be written, the claims run out by themselves.
    await release(worker).catch(() => undefined);
    throw error;
  }
  if (worker.signal?.aborted) await release(worker);
  return { unfinished: library.state.standing.get().doubted !== null || isAnotherAtWork(worker) };
}

/** Another worker holds a turn that is not answered, checked or posted yet. It may die, so someone must look again. */
function isAnotherAtWork(worker: Worker): boolean {
  const { state } = worker.library;
  const isPosted = ({ id, comment, conversation }: Turn): boolean => {
    const thread = state.conversations.get(conversation)?.thread ?? 0;
    return Boolean(comment ?? worker.connection?.sightings.find(thread, turnMarker(id)));
  };
  const unposted = state.turns.where("unshown", true).filter((reply) => !isPosted(reply));
  const asked = state.turns.among(unposted.flatMap(({ answers }) => answers ?? []));
  return [...owedTurns(state), ...asked].some((turn) => isClaimed(worker, turn));
}

async function run(worker: Worker, bot: Connection | null, sweeping: boolean): Promise<void> {
  const { library } = worker;
  const { state } = library;

  if (worker.connection) await noteMove(library, worker.connection.forge);
  if (bot && sweeping) await sweep(worker, bot);
  const threads = new Map<number, Thread>();
  for (let round = 1; await takeInAndWork(worker, bot, sweeping && round === 1, threads); round++) {
    // Models take minutes, and she may have decided something in the meantime.
    await library.refresh();
    worker.connection?.pulls.forget();
    if (bot && !worker.signal?.aborted && round < MOST_ROUNDS && (await awaitsJudgement(worker, bot)))
      continue;
    await settleMain(library, worker.connection);
    break;
  }

  await noteFaults(library);
  // This run's own work may be the evidence that a fix was waiting for.
  await confirmFixes(worker);
  await noticeConflicts(library);
  await eachRegardless([
    () => showProposals(worker),
    ...state.turns.where("unshown", true).map(
      ({ id }) =>
        () =>
          showTurn(worker, id),
    ),
    ...(bot
      ? [
          () => linkNewPulls(worker, bot),
          () => showMerges(worker, bot),
          () => showAlarms(worker, bot),
          () => showConflicts(worker, bot),
          () => showDashboard(worker, bot, { sweeping, threads }),
        ]
      : []),
  ]);
}

/** Returns whether any conversation was owed something. The threads that the forge lists are added to `threads`. */
async function takeInAndWork(
  worker: Worker,
  bot: Connection | null,
  sweeping: boolean,
  threads: Map<number, Thread>,
): Promise<boolean> {
  const { library, connection } = worker;
  const { state } = library;
  const inReview = (turn: Turn): boolean => state.conversations.get(turn.conversation)?.review === true;

  const news = bot && (await takeIn(worker, bot, sweeping));
  for (const { thread } of news?.places.values() ?? []) threads.set(thread.number, thread);
  // What she said on a pull request came before she merged or closed it.
  await doWhatIsOwed(worker, inReview);
  await settleMain(library, connection);
  if (bot && news) {
    await settlePulls(worker, bot, news);
    await endRecordAlarm(bot.forge, news);
  }

  await followFromMain(worker);
  const toAnswer = state.turns
    .where("owed", "response")
    .find((turn) => turn.kind === "message" && holds(worker, turn));
  await noteUnprotected(library, toAnswer?.id);

  const before = state.head.get().commit;
  await doWhatIsOwed(worker);
  for (const conversation of bot ? state.conversations.where("owesAudit", true) : []) {
    if (!worker.signal?.aborted) await auditAtClose(worker, conversation);
  }
  return state.head.get().commit !== before;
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
async function settlePulls(
  { library }: Worker,
  { forge, pulls }: Connection,
  { places }: News,
): Promise<void> {
  for (const { thread, proposal } of places.values()) {
    const status = proposal && library.state.proposals.get(proposal)?.status;
    if (!proposal || status === "merged" || (status === "open") === thread.open) continue;
    const pull = await forge.pull(thread.number);
    if (pull) await pulls.settle(proposal, pull);
  }
}

/** One display that cannot be made must not hide the others. The first failure is thrown at the end. */
async function eachRegardless(steps: (() => Promise<void>)[]): Promise<void> {
  const failures: unknown[] = [];
  for (const step of steps) await step().catch((error: unknown) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}
