import type { Assistant } from "../../kernel/operations/assistant.ts";
import type { Session } from "../../kernel/operations/session.ts";
import type { ClaimVerdict } from "../../kernel/record/events/agents.ts";
import { verifyTexts } from "../verification/verify.ts";
import { give, type Passage } from "./passages.ts";

export interface CheckedText {
  score: number | null;
  /** Why there is no score. */
  unscored: string | null;
  checkedBy: string;
  claims: { text: string; verdict: ClaimVerdict; grounds: string; evidence: Passage[] }[];
  /** Claims past the most that one verification takes. */
  skipped: number;
}

export async function verifyFor(assistant: Assistant, session: Session, text: string): Promise<CheckedText> {
  assistant.assertSees("holdings");
  const [verified] = await verifyTexts(session, [assistant.discreet(text)]);
  if (!verified) throw new Error("a text was given, and none was verified");
  const { score, unscored, binding, rulings, skipped } = verified.verification;
  return {
    score,
    unscored: unscored && assistant.discreet(unscored.message),
    checkedBy: binding,
    claims: rulings.map(({ claim, verdict, grounds, evidence }) => ({
      text: verified.wordsOf(claim),
      verdict,
      grounds: assistant.discreet(grounds),
      evidence: give(assistant, evidence),
    })),
    skipped,
  };
}
