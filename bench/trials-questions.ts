import { join } from "node:path";
import { z } from "zod";
import { linesOf } from "./role-trial.ts";

const Line = z.object({
  paper: z.string(),
  question: z.string(),
  intervention: z.string(),
  comparator: z.string(),
  outcome: z.string(),
  evidence: z.array(z.string()),
});
export type TrialQuestion = z.infer<typeof Line>;

const SHARE_OF_PAIRS = 0.7;

/** Every paper's number is even, so the halves go by half of it. */
export function questionsOf(data: string, half: "tuning" | "held-out"): TrialQuestion[] {
  return linesOf(join(data, "trials", "questions.jsonl"), Line).filter(
    ({ paper }) => Number(paper.replace(/\D/g, "")) % 4 < 2 === (half === "tuning"),
  );
}

/** The same question in other words, to show that nothing hangs on the data's template. */
export function reworded({ intervention, comparator, outcome }: TrialQuestion, i: number): string {
  const wordings = [
    `Did ${intervention} change ${outcome} relative to ${comparator}?`,
    `How did ${outcome} turn out under ${intervention} and under ${comparator}?`,
    `Is ${intervention} any better than ${comparator} for ${outcome}`,
    `Tell me what happened to ${outcome} with ${intervention} or ${comparator}.`,
  ];
  return wordings[i % wordings.length] ?? "";
}

export function holdsEvidence(text: string, { evidence }: TrialQuestion): boolean {
  const held = new Set(pairsOf(text));
  return evidence
    .map((piece) => [...new Set(pairsOf(piece))])
    .some(
      (pairs) =>
        pairs.length > 0 && pairs.filter((pair) => held.has(pair)).length >= SHARE_OF_PAIRS * pairs.length,
    );
}

function pairsOf(text: string): string[] {
  const words = text.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? [];
  return words.slice(1).map((word, i) => `${words[i]} ${word}`);
}
