import { supersedeStandIns } from "../kernel/proposals/amendments/stand-ins.ts";
import { confirmFixes } from "./findings.ts";
import { resumePausedRoles } from "./paused-roles.ts";
import { proposeInbox } from "./uploads.ts";
import type { Worker } from "./worker.ts";

/** What follows from the present state of approved `main`. Each writes nothing when nothing is due. */
export async function followFromMain(worker: Worker): Promise<void> {
  await proposeInbox(worker);
  await supersedeStandIns(worker.library);
  await resumePausedRoles(worker);
  await confirmFixes(worker);
}
