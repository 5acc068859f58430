import { existsSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { CarrelError } from "../../../base/core/errors.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { type Arrival, gather } from "./gather.ts";

const SETTING = "carrel.dropFolder";
/** A file is taken in once it has stayed the same for this long. */
export const STILL_MS = 3000;
/** What browsers and sync programs call a file that they are still writing. */
const UNFINISHED = ["crdownload", "part", "partial", "download", "tmp", "icloud"];

/** The folder is remembered in this clone's git settings, since no path of a machine enters the library. */
export async function dropFolder({ repository }: Library, given: string | undefined): Promise<string> {
  const folder = given ?? (await repository.git(["config", "--local", "--default=", "--get", SETTING]));
  if (!folder)
    throw new CarrelError(
      "usage",
      "This library has no drop folder on this machine.",
      "Name one: `carrel watch FOLDER`.",
    );
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new CarrelError("bad-input", `${folder} is not a folder.`, "Make it, or name another.");
  const [real, library] = [realpathSync(folder), realpathSync(repository.dir)];
  if (isWithin(real, library) || isWithin(library, real))
    throw new CarrelError(
      "bad-input",
      `${folder} overlaps the library's own folder.`,
      "Choose one beside it.",
    );
  if (given) await repository.git(["config", "--local", "--", SETTING, real]);
  return real;
}

function isWithin(inner: string, outer: string): boolean {
  const path = relative(outer, inner);
  return !/^\.\.([/\\]|$)/.test(path) && !isAbsolute(path);
}

/** Each look tells which files are new and have stopped changing. It never moves or deletes one. */
export class DropWatcher {
  private readonly library: Library;
  private readonly folder: string;
  private lastLook = new Map<string, string>();

  constructor(library: Library, folder: string) {
    this.library = library;
    this.folder = folder;
  }

  /** The files that are as they were at the last look, and have not been taken in like that. */
  look(): Arrival[] {
    const before = this.lastLook;
    const present = this.finishedFiles();
    this.lastLook = new Map(present.map(({ path }) => [path, stampOf(path)]));
    return present.filter(({ path }) => {
      const stamp = this.lastLook.get(path);
      return stamp && before.get(path) === stamp && this.library.memo.get(`dropped ${path}`)?.value !== stamp;
    });
  }

  noteTaken(arrivals: Arrival[]): void {
    for (const { path } of arrivals)
      this.library.memo.put(`dropped ${path}`, { value: this.lastLook.get(path) ?? "" });
  }

  private finishedFiles(): Arrival[] {
    try {
      return gather([this.folder]).filter(({ path }) => !isUnfinished(this.folder, path));
    } catch (error) {
      // It is empty, or its drive is away for now.
      if (error instanceof CarrelError && error.isBadInput) return [];
      throw error;
    }
  }
}

export function isUnfinished(folder: string, path: string): boolean {
  return UNFINISHED.some(
    (ending) =>
      new RegExp(`\\.${ending}($|[/\\\\])`).test(relative(folder, path)) || existsSync(`${path}.${ending}`),
  );
}

/** Empty for a file that has gone. */
function stampOf(path: string): string {
  const file = statSync(path, { throwIfNoEntry: false });
  return file ? `${file.size} ${file.mtimeMs}` : "";
}
