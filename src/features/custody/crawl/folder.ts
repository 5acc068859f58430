import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { count } from "../../../base/core/words.ts";
import { lfsPointerIn } from "../../../base/git/lfs.ts";
import type { Repository } from "../../../base/git/repository.ts";
import { forShell, inOctal, restoringCommand } from "../../../base/git/restoring.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { readMaster } from "../../holdings/intake/master.ts";
import { uncommittedIn } from "../rules/work-trees.ts";
import { claimedHash } from "./content.ts";
import type { Damage } from "./damage.ts";
import { isClutter } from "./inventory.ts";

const SHELVES = ["store/masters", "store/access", "store/quarantine"];
const LINES_GIVEN = 5;
const POINTER_ROOM = 1024;

/** Harm in her folder alone. Git has the file, and `restore` is the line that puts it back. */
export type FolderDamage = Damage & { restore: string };

/** The held files that her folder lacks or has changed. What a sparse checkout leaves out is not among them. */
export async function folderDamage(library: Library): Promise<FolderDamage[]> {
  const { repository } = library;
  // A clone that was never checked out has no index.
  if (repository.bare || !existsSync(join(repository.gitDir, "index"))) return [];
  const changed = await uncommittedIn(repository, repository.dir, ["--untracked-files=no", "--", ...SHELVES]);
  const paths = new Set(changed.flatMap(({ path, isNew }) => (isNew || isClutter(path) ? [] : path)));
  if (paths.size === 0) return [];
  // A personal name is masked when it is shown, which would break the line.
  const quote = (word: string): string =>
    disclosed(library, word) === word ? forShell(word) : inOctal(word, /[^/]/gu);
  const files = (await repository.list("HEAD", "store")).filter(
    ({ path }) => paths.has(path) && !/^store\/\w+\/README\.md$/.test(path),
  );
  await repository.prefetch(files.map(({ oid }) => oid));
  const damage: FolderDamage[] = [];
  for (const { path, oid } of files) {
    const sha256 = await claimedHash(repository, oid);
    const kind = await stateOf(repository, path, sha256);
    if (kind === "whole") continue;
    const restore = restoringCommand("HEAD", path, { folder: repository.dir, quote });
    const message =
      kind === "missing"
        ? `${path} is missing from this folder. Git still has it.`
        : `${path} was changed in this folder. Git still has the original. Copy your changes elsewhere if you want them.`;
    damage.push({ kind, path, sha256, message, restore });
  }
  return damage;
}

/** A large file is whole as its bytes, and as its pointer too. */
async function stateOf(
  { dir }: Repository,
  path: string,
  sha256: string | null,
): Promise<"whole" | "altered" | "missing"> {
  const here = join(dir, path);
  if (!existsSync(here) || !lstatSync(here).isFile()) return "missing";
  const read = await readMaster({ path: here, name: path }, POINTER_ROOM);
  if ("readable" in read) return "altered";
  const pointed = read.content && lfsPointerIn(read.content)?.sha256;
  return read.sha256 === sha256 || (pointed && pointed === sha256) ? "whole" : "altered";
}

/** The harm in brief, as plain text, and the lines that undo it. */
export function folderSummary(
  repository: Repository,
  damage: FolderDamage[],
): { summary: string; restore: string[] } {
  const missing = damage.filter(({ kind }) => kind === "missing");
  const restoreAll = missing.length > LINES_GIVEN ? [restoringAllMissing(repository)] : [];
  const others = restoreAll.length > 0 ? damage.filter(({ kind }) => kind !== "missing") : damage;
  const named = others.slice(0, LINES_GIVEN);
  const sentences = [
    restoreAll.length > 0 && `${missing.length} files are missing from this folder. Git still has them.`,
    ...named.map(({ message }) => message),
    others.length > named.length && `The crawl lists ${count(others.length - named.length, "other")}.`,
  ];
  return {
    summary: sentences.filter(Boolean).join(" "),
    restore: [...restoreAll, ...named.map(({ restore }) => restore)],
  };
}

function restoringAllMissing({ dir }: Repository): string {
  const git = `git -C ${forShell(dir)} --literal-pathspecs`;
  const list = `${git} diff --name-only -z --no-renames --diff-filter=D HEAD -- ${SHELVES.join(" ")}`;
  return `${list} | ${git} checkout HEAD --pathspec-from-file=- --pathspec-file-nul`;
}
