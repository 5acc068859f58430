import type { PullIssue } from "../../support/github/model.ts";
import type { Scene } from "../reconciler/scene.ts";

export function newestPull({ repo }: Scene): PullIssue {
  const pull = repo.openPulls().at(-1);
  if (!pull) throw new Error("No pull request is open.");
  return pull;
}

/** Ada merges the newest pull request, and Carrel attends. */
export async function mergeNewest(scene: Scene): Promise<void> {
  await scene.repo.merge(scene.ada, newestPull(scene).number);
  await scene.attend();
}

/** Ada adds to a file on main, or makes it. */
export async function amend(
  { repo, ada }: Scene,
  path: string,
  change: (text: string) => string,
): Promise<string> {
  return (await repo.push(ada, "main", { [path]: change((await repo.read("main", path)) ?? "") })).commit;
}
