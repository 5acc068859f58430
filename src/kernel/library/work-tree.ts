import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Repository } from "../../base/git/repository.ts";
import type { FeatureList } from "../feature-list.ts";
import { describeFault, isGovernanceFile, REQUIRED_FILES, readGovernanceFile } from "./governance/files.ts";

/** Carrel reads commits, so an edit that is only saved does nothing. This says so before she wonders why. */
export async function uncommittedRules(repository: Repository, features: FeatureList): Promise<string[]> {
  if (repository.bare) return [];
  const places = [...REQUIRED_FILES, "templates", "prompts"];
  const uncommitted = ["--modified", "--others", "--exclude-standard"];
  const listing = await repository.git(["ls-files", "-z", ...uncommitted, "--", ...places]);
  return Promise.all(
    listing
      .split("\0")
      .filter((path) => isGovernanceFile(features, path))
      .map(async (path) => {
        const bytes = await readFile(join(repository.dir, path)).catch(() => null);
        const read = bytes && readGovernanceFile(features, path, bytes);
        const fault = read && "problem" in read ? ` Mend it first: ${describeFault(read)}` : "";
        return `Your changes to ${path} are not in force until you commit them.${fault}`;
      }),
  );
}
