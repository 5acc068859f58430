import { CarrelError } from "../../base/core/errors.ts";
import type { BackupRemote } from "../../base/git/backup-remote.ts";
import { hasLfs } from "../../base/git/lfs.ts";
import { outputOf } from "../../base/git/process.ts";
import { largeFilesIn } from "../../base/git/reachable.ts";
import { Repository } from "../../base/git/repository.ts";
import { RECORD_BRANCH } from "../../kernel/record/paths.ts";

export interface Restored {
  record: string;
  main: string;
  entries: number;
  largeFiles: number;
  /** The hashes of large files that the backup could not give whole. */
  lost: string[];
}

/** Makes an empty folder a library that is its own home, from the backup and nothing else. */
export async function restore(backup: BackupRemote, folder: string): Promise<Restored> {
  const repository = await Repository.create(folder, { bare: false });
  try {
    await backup.fetchInto(repository);
    const record = await repository.resolve(`refs/heads/${RECORD_BRANCH}`);
    const main = await repository.resolve("refs/heads/main");
    if (!record || !main) {
      throw new CarrelError(
        "not-a-library",
        `The backup has no branch named ${record ? "main" : RECORD_BRANCH}.`,
        "Start a new one with `carrel mirror --backup ADDRESS`.",
      );
    }
    const tips = (await repository.git(["rev-parse", "--branches"])).split("\n");
    const large = await largeFilesIn(repository, { tips, known: [record] });
    const lost: string[] = [];
    for (const { pointer, blob } of large)
      if (!(await backup.fetchLarge(repository, pointer, blob))) lost.push(pointer.sha256);
    if (large.length > 0 && (await hasLfs(repository)))
      await repository.git(["lfs", "install", "--local", "--skip-repo"]);
    const args = ["reset", "--quiet", "--hard"];
    const env = { GIT_LFS_SKIP_SMUDGE: lost.length > 0 ? "1" : "0" };
    outputOf(args, await repository.run({ args, env }));
    const entries = Number(await repository.git(["rev-list", "--count", record]));
    return { record, main, entries, largeFiles: large.length, lost };
  } finally {
    await repository.close();
  }
}
