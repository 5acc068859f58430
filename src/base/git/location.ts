import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { CarrelError } from "../core/errors.ts";
import { outputOf, runGit } from "./process.ts";

export interface Location {
  dir: string;
  gitDir: string;
  /** Where objects and refs are. It differs from `gitDir` in a linked work tree. */
  commonDir: string;
  bare: boolean;
  partial: boolean;
}

/** The repository that `folder` belongs to. */
export async function locate(folder: string): Promise<Location | null> {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return null;
  const cwd = realpathSync(folder);
  const args = ["rev-parse", "--is-inside-work-tree", "--is-bare-repository", "--absolute-git-dir"];
  const result = await runGit({ cwd, args: [...args, "--git-common-dir", "--show-cdup"] });
  if (/not a git repository/.test(result.stderr)) return null;
  if (/dubious ownership/.test(result.stderr)) {
    throw new CarrelError(
      "not-allowed",
      `Git will not open ${cwd}, because it belongs to another user.`,
      `If you trust it, run: git config --global --add safe.directory ${shellWord(cwd)}`,
    );
  }
  const [inWorkTree, bare, found = "", common = "", up = ""] = outputOf(args, result).split("\n");
  const gitDir = resolve(found);
  if (inWorkTree !== "true" && bare !== "true" && basename(gitDir) === ".git") return locate(dirname(gitDir));
  const commonDir = resolve(cwd, common);
  return {
    dir: inWorkTree === "true" ? resolve(cwd, up) : gitDir,
    gitDir,
    commonDir,
    bare: inWorkTree !== "true",
    partial: /^\s*(promisor\s*=\s*true|partialclone)/im.test(localSettings(commonDir)),
  };
}

/** The text of a repository's own settings. It can show that one is absent; only git can say what one is. */
export function localSettings(commonDir: string): string {
  const file = join(commonDir, "config");
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}

/** A path as it must be typed in a command that we advise. */
export function shellWord(path: string): string {
  if (/^[\w./:-]+$/.test(path)) return path;
  return process.platform === "win32" ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}
