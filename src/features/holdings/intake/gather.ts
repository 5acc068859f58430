import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { CarrelError, messageOf, systemCode } from "../../../base/core/errors.ts";
import type { Unreadable } from "../extract/extraction.ts";
import { nameOfFolder } from "./folder-names.ts";

/** What operating systems and editors leave in folders. A file that is named outright is always taken. */
export const CLUTTER = /^(\.|~\$|Thumbs\.db$|desktop\.ini$|__MACOSX$|Icon\r$)/;

export interface Arrival {
  /** Where it is on this machine. That never enters the library. */
  path: string;
  name: string;
  /** The names of the folders that it came in, the outermost first. They are offered as tags. */
  folders?: string[] | undefined;
  /** Its path on `main`, which begins with store/inbox/, if it came that way. Shelving it takes it out of there. */
  inbox?: string;
  /** Its path on `main`, if it lies in the store already. The store only grows, so it is catalogued where it is. */
  storedAt?: string | undefined;
  /** It is a copy of a file that lies uncommitted in her inbox. */
  isLoose?: boolean;
  /** Set on a file inside the ZIP at `path`, and on the bundle of the LaTeX document there. */
  unpack?(mostBytes: number): Promise<Buffer | Unreadable>;
  /** Set on a ZIP whose files have arrived before it. */
  isUnpacked?: boolean | undefined;
  /** Set on a ZIP that was not opened. */
  refused?: Unreadable;
  /** Its path among the files that were sent with it, when `path` is only a copy. */
  sentAs?: string;
  /** `path` is where she keeps it, and not a copy. Only such a catalogue may lead to other files on this machine. */
  isInPlace?: boolean;
}

/** The files at and under some paths, each once, in order of name. */
export function gather(paths: string[]): Arrival[] {
  const arrivals: Arrival[] = [];
  const folders = new Set<string>();
  const visit = (path: string, within: string[]): void => {
    try {
      if (statSync(path).isDirectory()) {
        const real = realpathSync(path);
        if (folders.has(real)) return;
        folders.add(real);
        const inner = [...within, nameOfFolder(path)];
        for (const name of readdirSync(path).sort()) if (!CLUTTER.test(name)) visit(join(path, name), inner);
        return;
      }
    } catch (error) {
      // Inside a folder, what cannot be opened is reported with the rest, and stops nothing.
      if (within.length === 0) throw unopenable(path, error);
    }
    arrivals.push({ path, name: basename(path), folders: within, isInPlace: true });
  };
  for (const path of paths) visit(path, []);
  if (arrivals.length > 0) return arrivals;
  throw new CarrelError(
    "bad-input",
    `There are no files in ${paths.join(", ")}.`,
    "Name a file, or a folder that holds some.",
  );
}

function unopenable(path: string, error: unknown): CarrelError {
  const happened =
    systemCode(error) === "ENOENT"
      ? `There is no ${path}.`
      : `${path} cannot be opened (${messageOf(error)}).`;
  return new CarrelError(
    "bad-input",
    happened,
    "Check the path, and put it in quotation marks if it has a space. Nothing was added.",
  );
}
