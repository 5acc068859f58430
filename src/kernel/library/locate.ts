import { existsSync } from "node:fs";
import { CarrelError } from "../../base/core/errors.ts";
import type { Machine } from "../../base/core/machine.ts";
import type { Home } from "../../base/git/home.ts";
import { homeOf } from "../../base/git/home-of.ts";
import { Repository } from "../../base/git/repository.ts";
import type { Runtime } from "../feature-list.ts";
import { RECORD_BRANCH } from "../record/paths.ts";
import { authorizeOrigin, withSignInAdvice } from "./credentials.ts";
import { Library, type LibraryParts } from "./library.ts";

const SIGNS_OF_A_LIBRARY = ["HEAD", "refs/heads/main", "refs/remotes/origin/main"];

/** The repository of the library in or around a folder. It reads nothing of the record, and reaches no other machine. */
export async function findLibrary(folder: string): Promise<Repository | null> {
  const repository = existsSync(folder) ? await Repository.open(folder) : null;
  if (repository && (await holdsLibrary(repository))) return repository;
  await repository?.close();
  return null;
}

/** As `findLibrary`, but it must be there, and git is ready to sign in to its home. */
export async function locateLibrary(folder: string, machine: Machine): Promise<Repository> {
  const repository = await findLibrary(folder);
  if (repository) {
    await authorizeOrigin(repository, machine).catch(async (error: unknown) => {
      await repository.close();
      throw error;
    });
    return repository;
  }
  throw new CarrelError(
    "not-a-library",
    `${folder} is not a Carrel library.`,
    "Go into your library's folder with `cd`, name it with -C DIR, or found one with `carrel init DIR`.",
  );
}

async function holdsLibrary(repository: Repository): Promise<boolean> {
  for (const ref of SIGNS_OF_A_LIBRARY) {
    const commit = await repository.resolve(ref);
    if (!commit) continue;
    if ((await repository.has(commit, "carrel.yml")) || (await repository.has(commit, "legend.yml")))
      return true;
  }
  return false;
}

export async function openLibrary(
  folder: string,
  machine: Runtime,
  light: boolean = false,
): Promise<Library> {
  const repository = await locateLibrary(folder, machine);
  return openRepository({ repository, machine, light }).catch(async (error: unknown) => {
    throw await withSignInAdvice(error, repository, machine);
  });
}

/** Closes the repository when it cannot be opened as a library. */
export async function openRepository(parts: Omit<LibraryParts, "home"> & { home?: Home }): Promise<Library> {
  try {
    const home = parts.home ?? (await homeOf(parts.repository));
    await home.refresh();
    const main = home.tip("main");
    if (!main || (!home.tip(RECORD_BRANCH) && !(await parts.repository.read(main, "carrel.yml")))) {
      throw new CarrelError(
        "not-a-library",
        "The repository has no Carrel library on a branch named main.",
        "Push a library's main and record branches to it, or run `carrel github setup`.",
      );
    }
    if (!home.tip(RECORD_BRANCH)) {
      throw new CarrelError(
        "record-rewritten",
        "The library has no record branch, so all that was said in it is missing. Carrel will not start a new one.",
        "Restore it from a copy that has it: there, run `git push origin record`.",
      );
    }
    return await Library.open({ ...parts, home });
  } catch (error) {
    await parts.repository.close();
    throw error;
  }
}
