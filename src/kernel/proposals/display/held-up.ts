import type { LibraryView } from "../../library/view.ts";

export const HELD_UP = "**Main has a change that no administrator approved.**";

/** For the top of a description. A comment on each pull request would be an e-mail for each. */
export function heldUpNote({ state }: LibraryView): string | null {
  const { foreign } = state.standing.get();
  return (
    foreign &&
    `> ${HELD_UP} Nothing that is merged after it is in force until an administrator has read it, and has written \`/ratify ${foreign.to.slice(0, 12)} <your reason>\`.`
  );
}
