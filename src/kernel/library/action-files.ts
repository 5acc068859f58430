import type { Repository } from "../../base/git/repository.ts";

export const WORKFLOW = ".github/workflows/carrel.yml";
export const REVIEWS_WORKFLOW = ".github/workflows/carrel-reviews.yml";
/** The folder that holds the library's own copy of Carrel. */
export const VENDORED = ".github/carrel/";

/** An Action that refuses to run in a copy of the library has these words in its description. */
const CHECKS_ITS_PLACE = "only in the library's own repository";

/** Whether pushing this commit of `main` to any repository on GitHub would start Carrel there. */
export async function runsAnywhere(repository: Repository, commit: string): Promise<boolean> {
  const action = await repository.read(commit, `${VENDORED}action.yml`);
  const workflow = action && (await repository.read(commit, WORKFLOW));
  return Boolean(
    workflow && !workflow.includes("github.repository_id") && !action.includes(CHECKS_ITS_PLACE),
  );
}
