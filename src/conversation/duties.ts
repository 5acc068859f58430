import { supersedeStandIns } from "../features/amendments/stand-ins.ts";
import { confirmFixes } from "../features/findings/disposal.ts";
import { resumePausedRoles } from "../features/grants/paused-roles.ts";
import { proposeInbox } from "../features/holdings/uploads.ts";
import type { Worker } from "../kernel/reconciler/worker.ts";

/** What follows from the present state of approved `main`. Each writes nothing when nothing is due. */
export async function followFromMain(worker: Worker): Promise<void> {
  await proposeInbox(worker);
  await supersedeStandIns(worker.library);
  await resumePausedRoles(worker);
  await confirmFixes(worker);
}
