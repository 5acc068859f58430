import { LIMITS } from "../../../base/core/limits.ts";
import { hasLfs, storeInLfs } from "../../../base/git/lfs.ts";
import type { Library } from "../../../kernel/library/library.ts";

/** GitHub refuses a push that holds a larger file. */
const FORGE_FILE_BYTES = 100 * 1024 * 1024;

/** The largest file of which this library, on this machine, can keep a copy. */
export async function fileLimit({ forge, repository }: Library): Promise<number> {
  return forge && !(await hasLfs(repository)) ? FORGE_FILE_BYTES : LIMITS.fileBytes;
}

/**
 * What to commit for a master, and where. A large one goes to Git LFS, under the `large` folder that .gitattributes
 * names. Without Git LFS it is kept in git itself, which is heavy, and loses nothing.
 */
export async function storeLargeFile(
  { repository }: Library,
  path: string,
  content: Buffer,
): Promise<{ path: string; content: Buffer; flags: string[] }> {
  if (content.length <= LIMITS.plainGitBytes) return { path, content, flags: [] };
  if (!(await hasLfs(repository))) return { path, content, flags: ["not-in-lfs"] };
  return {
    path: path.replace(/^store\/\w+\//, "$&large/"),
    content: await storeInLfs(repository, content),
    flags: [],
  };
}
