import { CARREL } from "../../base/core/actor.ts";
import type { Library } from "../../kernel/library/library.ts";
import { FOREIGN_LANDING } from "../../kernel/proposals/landings.ts";
import { REWRITTEN } from "../../kernel/proposals/rewritten-main.ts";
import { draftLapses } from "../backup/lapses.ts";
import { draftFixCheck } from "../findings/disposal.ts";

/**
 * Raises findings for what leaves her work unprotected, and that no command of hers would otherwise bring up. Each is
 * also put under one reply: the reply to `turn`, if it has none yet.
 */
export async function noteUnprotected(library: Library, turn?: string): Promise<void> {
  const heading = {
    subject: "Say what is unprotected",
    actor: CARREL,
    reason: "It would otherwise go unnoticed",
  };
  await library.append(heading, (draft) => {
    draftLapses(draft, library, turn);
    // On a forge, an alarm issue opens and closes for this.
    for (const finding of library.forge ? [] : draft.state.findings.where("kind", FOREIGN_LANDING)) {
      const { kind, about, message, status } = finding;
      if (!message.startsWith(REWRITTEN)) continue;
      if (draft.state.standing.get().foreign?.to === about)
        draft.findingUnder(turn, { kind, about, message }, CARREL);
      else if (status === "open") draftFixCheck(draft, library, finding);
    }
  });
}
