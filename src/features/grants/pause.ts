import { series } from "../../base/core/words.ts";
import type { Part } from "../../kernel/agents/calling/cast.ts";
import type { Failure } from "../../kernel/agents/calling/failure.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Power } from "./grant-file.ts";
import { grantsInForce } from "./grants.ts";

export const AWAITING_GRANT = "awaiting-grant";

const HOW_TO_GRANT: Record<Power, string> = {
  write: "write FOLDER for 7 days REASON",
  execute: 'execute NAME "PROGRAM ARGUMENTS" for 7 days REASON',
};

/** A template cannot give a power. A role for which it wants one is not called until a grant is in force. */
export function pauseOf(
  view: LibraryView,
  { role, seat }: Part,
  conversation: string | undefined,
  time: string,
): Failure | null {
  const claimant = { role, conversation, time };
  const lacking = seat.wants.filter((power) => grantsInForce(view, claimant, power).length === 0);
  if (lacking.length === 0) return null;
  const lines = lacking.map((power) => `\`/grant ${role} ${HOW_TO_GRANT[power]}\``);
  const message =
    `The ${role} is paused: this template wants it to ${series(lacking)}, and no grant allows that. ` +
    `To allow it, write ${series(lines)}, and merge the proposal. Or choose another \`/template\`.`;
  return { cause: AWAITING_GRANT, message };
}
