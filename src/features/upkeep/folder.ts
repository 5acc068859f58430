import { messageOf } from "../../base/core/errors.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import { folderDamage, folderSummary } from "../custody/crawl/folder.ts";
import { inboxSummary, takeInInbox } from "../holdings/folder-inbox.ts";
import { looseFiles } from "../holdings/intake/loose-files.ts";
import { rereadStanding } from "../reread/due.ts";
import { upgradeNotice } from "../upgrade/standing.ts";
import type { ChoreReport } from "./report.ts";

type Options = { dryRun: boolean; model?: string | undefined };
type Result = Pick<ChoreReport, "outcome" | "summary" | "restore"> | null;

/** Her folder has no schedule: it is looked at every time, and reported only when there is something to say. */
export async function tendFolder(worker: Worker, options: Options): Promise<ChoreReport[]> {
  const reports: ChoreReport[] = [];
  for (const [name, tend] of Object.entries({ inbox, folder, reread, upgrade })) {
    const result = await tend(worker, options).catch(
      (error: unknown): Result => ({ outcome: "failed", summary: messageOf(error) }),
    );
    if (result) reports.push({ name, ...result, last: null, due: null });
  }
  return reports;
}

async function inbox({ library, progress }: Worker, { dryRun, model }: Options): Promise<Result> {
  const files = await (dryRun ? looseFiles(library) : takeInInbox(library, { progress, model }));
  if (files.length === 0) return null;
  const isWork = files.some(({ standing }) => ["new", "proposed", "held"].includes(standing));
  return { outcome: isWork ? (dryRun ? "due" : "done") : "not-due", summary: inboxSummary(library, files) };
}

/** It can take hours, and ends in a decision, so it is hers to begin. */
async function reread({ library }: Worker): Promise<Result> {
  const standing = rereadStanding(library);
  return standing?.isDue ? { outcome: "due", summary: `${standing.summary} Run \`carrel reread\`.` } : null;
}

async function upgrade({ library }: Worker): Promise<Result> {
  const notice = await upgradeNotice(library);
  return notice && { outcome: "due", summary: `${notice.summary} ${notice.remedy.replaceAll("`", "")}` };
}

async function folder({ library }: Worker, { dryRun }: Options): Promise<Result> {
  const damage = await folderDamage(library);
  if (damage.length === 0) return null;
  return { outcome: dryRun ? "due" : "failed", ...folderSummary(library.repository, damage) };
}
