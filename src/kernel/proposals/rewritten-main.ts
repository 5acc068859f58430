import type { Library } from "../library/library.ts";

export const REWRITTEN = "Main was rewritten";

/** Git prunes a commit that no ref holds, and then `main` could not be put back. */
const KEPT = "refs/carrel/approved-main";

/** What has happened when `main` lacks the last approved commit, and the two ways out. */
export function rewriteOf({ forge, home, state }: Library): { problem: string; remedy: string } {
  const { approved } = state.standing.get();
  const ratify = `/ratify ${home.tip("main")?.slice(0, 12)} <your reason>`;
  const push =
    home.kind === "remote"
      ? `git fetch origin ${approved} && git merge ${approved} && git push origin main`
      : null;
  return {
    problem: `${REWRITTEN}, and no longer holds all that was approved. Proposals wait until that is settled.`,
    remedy: forge
      ? `To put it back, run \`git fetch origin ${approved} && git push --force origin ${approved}:main\` in a clone. To accept main as it now is, comment \`${ratify}\`.`
      : `To put back what was lost, run \`${push ?? `git merge ${approved}`}\` in the library's folder. To accept main as it now is, run \`carrel say "${ratify}"\`.`,
  };
}

export function rewriteWarning(library: Library): string {
  const { problem, remedy } = rewriteOf(library);
  return `${problem} ${remedy}`;
}

/** Holds on to the approved commit for as long as `main` lacks it, and no longer. */
export async function keepApproved({ repository, state, mainIsRewritten }: Library): Promise<void> {
  const wanted = mainIsRewritten ? await repository.resolve(state.standing.get().approved ?? "") : null;
  if (wanted !== (await repository.resolve(KEPT)))
    await repository.git(["update-ref", ...(wanted ? [KEPT, wanted] : ["-d", KEPT])]);
}
