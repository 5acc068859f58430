import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rm, stat, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheFolder } from "../../base/core/machine.ts";
import { Repository } from "../../base/git/repository.ts";
import type { Library } from "../../kernel/library/library.ts";
import { openRepository } from "../../kernel/library/locate.ts";
import { RECORD_BRANCH } from "../../kernel/record/paths.ts";

const ABANDONED_AFTER_MS = 24 * 60 * 60_000;

/**
 * Calls `work` with a clone of approved `main` and the record, with an index of its own, and then deletes it. It borrows the
 * library's objects, so masters are not copied, and it has no remote, so nothing done in it can reach the library.
 */
export async function withClone<Result>(
  library: Library,
  work: (clone: Library) => Promise<Result>,
): Promise<Result> {
  const parent = join(cacheFolder(library.machine), "migrations");
  await mkdir(parent, { recursive: true });
  await removeAbandoned(parent);
  const folder = await mkdtemp(join(parent, "clone-"));
  try {
    const clone = await cloneInto(library, folder);
    return await work(clone).finally(() => clone.close());
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function cloneInto({ repository, home, main, machine }: Library, folder: string): Promise<Library> {
  const tips = { main: main.commit, [RECORD_BRANCH]: home.tip(RECORD_BRANCH) ?? "" };
  for (const tip of repository.partial ? Object.values(tips) : [])
    await repository.prefetch((await repository.list(tip)).map(({ oid }) => oid));
  const clone = await Repository.create(join(folder, "library.git"), { bare: true });
  try {
    const info = join(clone.gitDir, "objects", "info");
    await mkdir(info, { recursive: true });
    await writeFile(join(info, "alternates"), `${join(repository.commonDir, "objects")}\n`);
    const large = join(repository.commonDir, "lfs");
    if (existsSync(large)) await symlink(large, join(clone.gitDir, "lfs"), "junction");
    for (const [branch, tip] of Object.entries(tips))
      await clone.git(["update-ref", `refs/heads/${branch}`, tip]);
  } catch (error) {
    await clone.close();
    throw error;
  }
  const env = { ...machine.env, CARREL_HOME: folder };
  return openRepository({
    repository: clone,
    machine: { env, now: () => machine.now(), features: machine.features },
  });
}

/** A run that was killed leaves its clone behind. */
async function removeAbandoned(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const made = await stat(join(parent, name)).catch(() => null);
    if (made && Date.now() - made.mtimeMs > ABANDONED_AFTER_MS)
      await rm(join(parent, name), { recursive: true, force: true });
  }
}
