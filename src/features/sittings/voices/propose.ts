import type { Actor } from "../../../base/core/actor.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { sha256 } from "../../../base/core/hash.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import { titleOfChange } from "./proposal-kind.ts";
import { type VoiceChange, VoicesTables } from "./record.ts";

export type VoiceMotion = Omit<VoiceChange, "type" | "proposal" | "change">;

/** Opens the proposal of a promotion or an import, and returns its number. */
export function proposeVoice(draft: Drafting, motion: VoiceMotion, reason: string, actor: Actor): number {
  const { items } = draft.state;
  const voices = draft.state.of(VoicesTables);
  const waiting = items
    .among(voices.proposed.where("voice", motion.voice).map(({ change }) => `voice:${change}`))
    .find(({ status }) => status === "waiting");
  if (waiting)
    throw new CarrelError(
      "bad-input",
      `Proposal ${waiting.proposal}, about ${motion.voice}, is still waiting.`,
      "Decide that one first.",
    );
  const proposal = draft.proposal({ kind: "amendment", title: titleOfChange(motion), reason }, actor);
  const change = sha256(JSON.stringify([proposal, motion]));
  draft.add({ type: "voice.proposed", proposal, change, ...motion, actor });
  return proposal;
}
