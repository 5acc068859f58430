import { realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Arrival } from "../intake/gather.ts";

const PUBLICATION = /\.(?:pdf|epub)$/i;
/** Where Zotero, Mendeley and EndNote keep what is attached. */
const MANAGERS_STORE =
  /\/storage\/[A-Z0-9]{8}\/[^/]+$|\/Mendeley (?:Desktop|Reference Manager)\/|\.Data\/PDF\//;
const EXPORTED = /^files\/\d+\/[^/]+\.(?:html?|docx|md|txt)$/i;

/** Finds the files that entries name: among those that came with the catalogue, or else in a few places on this machine. */
export class Attachments {
  /** The arrivals that go with an entry, or that an entry must not bring in. */
  readonly claimed = new Set<Arrival>();
  private readonly byName = new Map<string, Arrival[]>();
  /** Thousands of a library's files may share a name, such as fulltext.pdf. */
  private readonly byPath = new Map<string, Arrival[]>();

  constructor(arrivals: Arrival[]) {
    for (const arrival of arrivals) {
      const name = comparable(arrival.name);
      this.byName.get(name)?.push(arrival) ?? this.byName.set(name, [arrival]);
      const path = comparable([...(arrival.folders ?? []), arrival.name].join("/"));
      this.byPath.get(path)?.push(arrival) ?? this.byPath.set(path, [arrival]);
    }
  }

  /** `paths` are all that the catalogue names. What is returned gives a file, or a sentence that says why there is none. */
  finder(catalogue: Arrival, paths: string[]): (path: string) => Arrival | string {
    const endings = new Map<string, number>();
    for (const parts of [...new Set(paths)].map(partsOf))
      for (let length = 1; length <= parts.length; length++) {
        const ending = comparable(parts.slice(-length).join("/"));
        endings.set(ending, (endings.get(ending) ?? 0) + 1);
      }
    return (path) => {
      const name = partsOf(path).at(-1) ?? "";
      const beside = this.beside(catalogue, path, endings);
      if (beside) this.claimed.add(beside);
      if (beside && !isLinked(beside)) return { ...beside, folders: undefined };
      const found = catalogue.isInPlace ? onThisMachine(catalogue, beside?.path ?? path) : null;
      if (found?.isAllowed) return { path: found.real, name };
      return found
        ? `Its file “${name}” lies outside the export, and was not read. If it is yours to add, name it or its folder beside the catalogue.`
        : `Its file “${name}” was not found.`;
    };
  }

  /** The arrival whose path ends most like this one, unless another does as well, or another entry's path does. */
  private beside(catalogue: Arrival, path: string, endings: Map<string, number>): Arrival | undefined {
    const parts = partsOf(path).map(comparable);
    const exact = comparable([...(catalogue.folders ?? []), ...parts].join("/"));
    const ranked = (this.byPath.get(exact) ?? this.byName.get(parts.at(-1) ?? "") ?? [])
      .filter((arrival) => arrival !== catalogue)
      .map((arrival) => {
        const own = [...(arrival.folders ?? []), arrival.name].map(comparable);
        let shared = 1;
        while (shared < parts.length && own.at(-1 - shared) === parts.at(-1 - shared)) shared++;
        return { arrival, shared: own.join("/") === exact ? Number.POSITIVE_INFINITY : shared };
      })
      .sort((a, b) => b.shared - a.shared);
    const [best, next] = ranked;
    if (!best || best.shared === next?.shared) return undefined;
    const isSole = best.shared > parts.length || endings.get(parts.slice(-best.shared).join("/")) === 1;
    return isSole ? best.arrival : undefined;
  }
}

/** Someone else's export could hold a link to any file of hers. */
function isLinked({ isInPlace, path, folders = [] }: Arrival): boolean {
  if (!isInPlace || folders.length === 0) return false;
  const root = resolve(path, ...folders.map(() => ".."));
  return realOf(path) !== join(realOf(root) ?? root, relative(root, path));
}

/**
 * Someone else's catalogue could name any file of hers. So only a publication is read, and only from beneath the
 * catalogue's own folder or from a reference manager's store, wherever links lead.
 */
function onThisMachine(catalogue: Arrival, path: string): { real: string; isAllowed: boolean } | null {
  // On Windows, even to look at a network path sends her credentials to that host.
  if (/^[/\\]{2}/.test(path)) return null;
  const folder = realOf(dirname(catalogue.path)) ?? "";
  const endNote = join(catalogue.name.replace(/\.\w+$/, ".Data"), "PDF", path);
  // Mendeley leaves off the first slash.
  const real = [path, endNote, `/${path}`]
    .map((one) => realOf(resolve(folder, one.replaceAll("\\", "/"))))
    .find((one) => one && statSync(one).isFile());
  if (!real) return null;
  const within = relative(folder, real).replaceAll(sep, "/");
  const isBeneath = !isAbsolute(within) && !/(?:^|\/)\./.test(within);
  const holdsHome = !relative(folder, realOf(homedir()) ?? homedir()).startsWith("..");
  const isStored = MANAGERS_STORE.test(real.replaceAll(sep, "/"));
  const isPublication =
    PUBLICATION.test(real) && (isStored || (isBeneath && (!holdsHome || within.startsWith("files/"))));
  return { real, isAllowed: isPublication || EXPORTED.test(within) };
}

function realOf(path: string): string | null {
  try {
    return realpathSync(path);
  } catch {
    return null;
  }
}

function partsOf(path: string): string[] {
  return path.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
}

function comparable(name: string): string {
  return name.normalize().toLowerCase();
}
