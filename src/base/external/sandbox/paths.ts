import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";

/** The real paths of the folders that a command may read, and of those that it must not, wherever they lie. */
export interface Sight {
  system: string[];
  hidden: string[];
}

export interface Program {
  file: string;
  /** What must be shown besides the system's folders: the file, and the `lib` that was installed with it. */
  needs: string[];
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

function realPaths(paths: string[]): string[] {
  return [...new Set(paths.filter((path) => existsSync(path)).map((path) => realpathSync(path)))];
}

export function sightOf(systemFolders: string[], privateFolders: string[]): Sight {
  // An account with no home has the root folder for one.
  const hidden = realPaths(privateFolders).filter((path) => path !== "/");
  const system = realPaths(systemFolders).filter((path) => !hidden.some((one) => isWithin(path, one)));
  return { system, hidden };
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function programsNamed(name: string, path: string): string[] {
  const places = name.includes("/") ? [name] : path.split(delimiter).map((folder) => join(folder, name));
  return places.filter((place) => isAbsolute(place) && isProgram(place));
}

/** The system's copy comes first, because a version manager's stand-in cannot work without the home folder. */
export function findProgram(name: string, path: string, { system, hidden }: Sight): Program | null {
  const isShown = (place: string): boolean =>
    system.some((one) => isWithin(place, one)) && !hidden.some((one) => isWithin(place, one));
  // Some programs go by the name that they were called by, so a link keeps its own.
  const found = programsNamed(name, path).map((one) => join(realpathSync(dirname(one)), basename(one)));
  const ofSystem = found.find((one) => isShown(realpathSync(one)));
  if (ofSystem) return { file: isShown(ofSystem) ? ofSystem : realpathSync(ofSystem), needs: [] };
  if (!found[0]) return null;
  const file = realpathSync(found[0]);
  return { file, needs: [file, ...librariesOf(file, hidden)] };
}

/** `~/bin` and `~/.local/bin` belong to no one program, so what lies beside them is hers. */
function librariesOf(file: string, hidden: string[]): string[] {
  const prefix = dirname(dirname(file));
  const lib = join(prefix, "lib");
  const isOwn =
    basename(dirname(file)) === "bin" &&
    basename(prefix) !== ".local" &&
    realPaths([lib])[0] === lib &&
    !hidden.some((one) => isWithin(one, prefix));
  return isOwn ? [lib] : [];
}
