import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { behindLfs } from "../../../base/git/lfs.ts";
import type { TreeFile } from "../../../base/git/repository.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { foldersIn } from "./folder-names.ts";
import type { Arrival } from "./gather.ts";

export const INBOX = "store/inbox/";

/** The inbox's own README, hidden files and links are not uploads. */
export function isUpload({ path, mode }: TreeFile): boolean {
  return (
    path.startsWith(INBOX) && path !== `${INBOX}README.md` && !path.includes("/.") && mode.startsWith("100")
  );
}

/** Lays uploads out as files for as long as `work` takes, so that they are read like any others, one at a time. */
export async function withUploads<Result>(
  { repository }: Library,
  uploads: TreeFile[],
  work: (arrivals: Arrival[]) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "carrel-inbox-"));
  try {
    await repository.prefetch(uploads.map(({ oid }) => oid));
    const arrivals: Arrival[] = [];
    for (const [place, { path: inbox, oid }] of uploads.entries()) {
      const blob = await repository.readBlob(oid);
      // One whose bytes cannot be had stays in the inbox, and holds up no other.
      const content = blob && (await behindLfs(repository, blob).catch(() => null));
      if (!content) continue;
      const path = join(folder, String(place));
      await writeFile(path, content);
      arrivals.push({ path, name: basename(inbox), inbox, folders: foldersIn(inbox.slice(INBOX.length)) });
    }
    return await work(arrivals);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
