import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { CarrelError } from "../core/errors.ts";
import { withTemporaryFolder } from "../core/temporary-folder.ts";
import { withLock } from "./pid-lock.ts";
import { Repository } from "./repository.ts";

/** A bare clone of `url` that downloads a file only when it is read. Its home's first refresh fills it. */
export async function openMirror(
  dir: string,
  url: string,
  header: (() => Promise<string>) | null,
): Promise<Repository> {
  const folder = resolve(dir);
  const mirror = await withLock(`${folder}.pid`, async () => {
    if (!existsSync(folder) || readdirSync(folder).length === 0) await createMirror(folder, url);
    // A cache that keeps only files loses these folders while they are empty.
    if (existsSync(join(folder, "HEAD"))) {
      for (const name of ["refs", "objects"]) mkdirSync(join(folder, name), { recursive: true });
    }
    const repository = await Repository.open(folder);
    if (!repository?.bare || repository.gitDir !== realpathSync(folder)) {
      throw new CarrelError(
        "conflict",
        `${folder} is meant for Carrel's copy of the library, but holds something else.`,
        "Move it away, and Carrel will make a new copy.",
      );
    }
    if ((await repository.origin()) !== url) await repository.git(["config", "--", "remote.origin.url", url]);
    return repository;
  });
  if (header) mirror.authorize(url, header);
  return mirror;
}

/** Built to one side, so that a crash leaves no half-made mirror. */
async function createMirror(folder: string, url: string): Promise<void> {
  const build = async (draft: string): Promise<void> => {
    const repository = await Repository.create(draft, { bare: true });
    for (const [key, value] of Object.entries({ url, promisor: "true", partialCloneFilter: "blob:none" })) {
      await repository.git(["config", "--", `remote.origin.${key}`, value]);
    }
    rmSync(folder, { recursive: true, force: true });
    renameSync(draft, folder);
  };
  await withTemporaryFolder(".mirror-", build, dirname(folder));
}
