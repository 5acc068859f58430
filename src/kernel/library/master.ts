import { CarrelError } from "../../base/core/errors.ts";
import { behindLfs } from "../../base/git/lfs.ts";
import type { Library } from "./library.ts";
import { movesAt, placed } from "./moves.ts";

/** A held file as it came. It is downloaded if it is in Git LFS, or if the clone is partial. */
export async function masterOf(
  { main, repository }: Library,
  id: string,
): Promise<{ name: string; content: Buffer }> {
  const file = main.manifest.files.get(id);
  const path = file && placed(file, await movesAt(repository, main.commit)).path;
  const blob = path && (await repository.read(main.commit, path));
  if (!file || !blob) throw new CarrelError("not-found", "The library holds no such file.", "");
  return { name: file.name, content: await behindLfs(repository, blob) };
}
