import { CARREL } from "../../base/core/actor.ts";
import { messageOf } from "../../base/core/errors.ts";
import { isAhead, timestamp } from "../../base/core/machine.ts";
import type { Library } from "../../kernel/library/library.ts";
import { type Chore, scheduleOf } from "../../kernel/reconciler/duties.ts";
import { reconcile } from "../../kernel/reconciler/reconcile.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import { tendFolder } from "./folder.ts";
import { UpkeepTables } from "./record.ts";
import type { ChoreReport } from "./report.ts";

/** Long enough to download a large library. A runner that dies holds its chore up for no longer. */
const CLAIM_MS = 2 * 3_600_000;

export interface Maintained {
  ok: boolean;
  chores: ChoreReport[];
}

interface Options {
  dryRun?: boolean | undefined;
  chores?: readonly Chore[];
  /** `--model`, for files in the inbox. */
  model?: string | undefined;
}

/** Does the chores that are due. One that fails stops no other, and of runners that start together one does each. */
export async function maintain(worker: Worker, options: Options = {}): Promise<Maintained> {
  const { dryRun = false, chores = worker.library.state.features.all("chores") } = options;
  const reports = worker.role === "bot" ? [] : await tendFolder(worker, { dryRun, model: options.model });
  for (const chore of chores) {
    if (worker.signal?.aborted) break;
    const { name } = chore;
    try {
      const obstacle = chore.obstacle?.(worker.library);
      if (obstacle) {
        const outcome = dryRun ? "due" : "failed";
        reports.push({ name, outcome, summary: obstacle.message, last: obstacle.last, due: null });
      }
      if (!chore.schedule(worker.library)) continue;
      const result = await attempt(worker, chore, dryRun);
      const { last = null, due = null } = scheduleOf(chore, worker.library) ?? {};
      reports.push({ name, ...result, last, due });
    } catch (error) {
      reports.push({ name, outcome: "failed", summary: messageOf(error), last: null, due: null });
    }
  }
  // What the chores found and proposed is shown now, and not at the next event.
  if (reports.some(wasRun) && !dryRun && !worker.signal?.aborted) await reconcile(worker);
  return { ok: reports.every(({ outcome }) => outcome !== "failed"), chores: reports };
}

export function wasRun({ outcome }: ChoreReport): boolean {
  return outcome === "done" || outcome === "failed";
}

async function attempt(
  worker: Worker,
  chore: Chore,
  dryRun: boolean,
): Promise<Pick<ChoreReport, "outcome" | "summary">> {
  const isClaimed = !dryRun && !chore.needsNoClaim?.(worker.library);
  const standing = isClaimed ? await claim(worker, chore) : standingOf(worker.library, chore);
  if (dryRun || standing !== "due") return { outcome: standing, summary: null };
  try {
    const { ok, summary } = await chore.run(worker);
    return { outcome: ok ? "done" : "failed", summary };
  } catch (error) {
    return { outcome: "failed", summary: messageOf(error) };
  } finally {
    // If even this cannot be written, the claim runs out by itself.
    if (isClaimed) await release(worker, chore).catch(() => undefined);
  }
}

function standingOf(library: Library, chore: Chore): "due" | "not-due" | "claimed" {
  const schedule = scheduleOf(chore, library);
  const now = library.machine.now();
  if (!schedule || Date.parse(schedule.due) > now.getTime()) return "not-due";
  if (chore.needsNoClaim?.(library)) return "due";
  const held = library.state.of(UpkeepTables).claims.get(chore.name);
  if (held?.last !== schedule.last || isAhead(held.until, now, CLAIM_MS)) return "due";
  return Date.parse(held.until) > now.getTime() ? "claimed" : "due";
}

/** Of several workers that try at once, only the one whose claim is recorded gets `due`. */
function claim({ library, id: worker }: Worker, chore: Chore): Promise<"due" | "not-due" | "claimed"> {
  return library.append(
    { subject: `Begin the ${chore.name}`, actor: CARREL, reason: "It is due" },
    (draft, time) => {
      const standing = standingOf(library, chore);
      const last = chore.schedule(library)?.last ?? null;
      const until = timestamp(new Date(Date.parse(time) + CLAIM_MS));
      if (standing === "due") draft.add({ type: "chore.claimed", chore: chore.name, last, worker, until });
      return standing;
    },
  );
}

/** Finishing a chore ends its claim, so a release is recorded only for one that is unfinished. */
async function release({ library, id: worker }: Worker, chore: Chore): Promise<void> {
  const heading = { subject: `Leave the ${chore.name}`, actor: CARREL, reason: "It was not finished" };
  await library.append(heading, (draft) => {
    const isOurs = draft.state.of(UpkeepTables).claims.get(chore.name)?.worker === worker;
    if (isOurs && standingOf(library, chore) === "claimed")
      draft.add({ type: "chore.released", chore: chore.name, worker });
  });
}
