import { keepUnrecorded } from "../agents/calling/unrecorded.ts";
import { release } from "./claims.ts";
import { doDuties } from "./duties.ts";
import { exposure, isExposed } from "./exposure.ts";
import { noteMove } from "./moving.ts";
import { needsAnotherRound, settle } from "./settle.ts";
import { show } from "./show.ts";
import { doOwedStages, isAnotherAtWork } from "./work.ts";
import { botOf, type Worker } from "./worker.ts";

export interface Reconciled {
  /** Something waits on time alone: another worker's claim, or word of who moved `main`. */
  unfinished: boolean;
}

/**
 * Every surface comes here. It trusts no event and remembers nothing between runs, so it may be stopped anywhere and
 * run again, by any number at once.
 */
export async function reconcile(
  worker: Worker,
  { sweep }: { sweep: boolean } = { sweep: false },
): Promise<Reconciled> {
  const { library } = worker;
  try {
    return await reconcileOnce(worker, sweep).catch(async (error: unknown) => {
      await library.recoverFrom(error);
      keepUnrecorded(library.state);
      return reconcileOnce(worker, sweep);
    });
  } catch (error) {
    // If even this cannot be written, the claims run out by themselves.
    await release(worker).catch(() => undefined);
    throw error;
  }
}

async function reconcileOnce(worker: Worker, sweep: boolean): Promise<Reconciled> {
  const { library, connection } = worker;
  const bot = botOf(worker);
  if (bot && (await isExposed(library, bot))) {
    worker.progress(exposure().message);
    return { unfinished: false };
  }
  if (connection) await noteMove(library, connection.forge);
  for (let number = 1; ; number++) {
    const round = { sweeping: sweep && number === 1 };
    const main = library.home.tip("main");
    await doDuties("take-in", worker, round);
    await settle(worker, round, main);
    const before = library.state.head.get().commit;
    await doOwedStages(worker);
    await doDuties("work", worker, round);
    const recordGrew = library.state.head.get().commit !== before;
    if (!recordGrew || !(await needsAnotherRound(worker, number))) break;
  }
  await doDuties("review", worker, { sweeping: sweep });
  await show(worker, { sweeping: sweep });
  if (worker.signal?.aborted) await release(worker);
  return { unfinished: library.state.standing.get().doubted !== null || isAnotherAtWork(worker) };
}
