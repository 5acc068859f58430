import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { sha256 } from "../../../base/core/hash.ts";
import { behindLfs } from "../../../base/git/lfs.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Arrival } from "./gather.ts";

const INBOX = "store/inbox/";

export interface Upload {
  path: string;
  oid: string;
  mode: string;
}

/** The inbox's own README, hidden files and links are not uploads. */
export function isUpload({ path, mode }: Upload): boolean {
  return (
    path.startsWith(INBOX) && path !== `${INBOX}README.md` && !path.includes("/.") && mode.startsWith("100")
  );
}

export async function uploadsOnMain({ repository, main }: Library): Promise<Upload[]> {
  return (await repository.list(main.commit, INBOX.slice(0, -1))).filter(isUpload);
}

/** Lays uploads out as files for as long as `work` takes, so that they are read like any others, one at a time. */
export async function withUploads<Result>(
  { repository }: Library,
  uploads: Upload[],
  work: (arrivals: (Arrival & { sha256: string })[]) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "carrel-inbox-"));
  try {
    await repository.prefetch(uploads.map(({ oid }) => oid));
    const arrivals: (Arrival & { sha256: string })[] = [];
    for (const [place, { path: inbox, oid }] of uploads.entries()) {
      const blob = await repository.readBlob(oid);
      // One whose bytes cannot be had stays in the inbox, and holds up no other.
      const content = blob && (await behindLfs(repository, blob).catch(() => null));
      if (!content) continue;
      const path = join(folder, String(place));
      await writeFile(path, content);
      arrivals.push({ path, name: basename(inbox), inbox, sha256: sha256(content) });
    }
    return await work(arrivals);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
