import { sha256 } from "../../base/core/hash.ts";
import { entryPath } from "../record/paths.ts";
import type { Library } from "./library.ts";

/** The hash of the record's first entry. It is the same in every clone, and wherever the folder is moved. */
export async function identityOf({ repository, state }: Library): Promise<string> {
  const { commit } = state.head.get();
  return sha256((commit && (await repository.read(commit, entryPath(1)))) || "");
}
