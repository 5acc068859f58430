import { join } from "node:path";
import { z } from "zod";
import { linesOf, sample } from "./role-trial.ts";

/** A claim in other words than its source's. */
export interface Paraphrase {
  text: string;
  /** `open`: the abstract that it cites does not settle it. `denied`: it says that an effect was not found, which was. */
  truth: "true" | "false" | "open" | "denied";
  /** The files that it is about. */
  papers: string[];
}

export type Half = "tuning" | "held-out";

const Claim = z.object({
  claim: z.string(),
  cited_doc_ids: z.array(z.int()),
  evidence: z.record(z.string(), z.array(z.object({ label: z.enum(["SUPPORT", "CONTRADICT"]) }))),
});

const Question = z.object({
  paper: z.string(),
  intervention: z.string(),
  comparator: z.string(),
  outcome: z.string(),
  effect: z.enum(["increased", "decreased", "no difference"]),
});

const EFFECTS = {
  increased: "significantly increased",
  decreased: "significantly decreased",
  "no difference": "made no significant difference to",
};

/** Rules are tuned on the papers whose number is a multiple of `step`. */
function isIn(half: Half, step: number, paper = ""): boolean {
  return (Number(paper.replace(/\D/g, "")) % step === 0) === (half === "tuning");
}

export function scifactClaims(data: string, half: Half, limit: number): Paraphrase[] {
  const all = linesOf(join(data, "scifact", "claims.jsonl"), Claim)
    .map(({ claim, cited_doc_ids, evidence }): Paraphrase => {
      const label = Object.values(evidence)[0]?.[0]?.label;
      const truth = label === "SUPPORT" ? "true" : label ? "false" : "open";
      return { text: claim, truth, papers: cited_doc_ids.map((id) => `${id}.md`) };
    })
    .filter(({ papers }) => isIn(half, 2, papers[0]));
  return ["true", "false", "open"].flatMap((truth) =>
    sample(
      all.filter((one) => one.truth === truth),
      limit,
    ),
  );
}

/** Each finding that the doctors marked, its reverse, and its denial if it is of an effect. */
export function trialClaims(data: string, half: Half, limit: number): Paraphrase[] {
  const findings = linesOf(join(data, "trials", "questions.jsonl"), Question)
    // Every trial has an even number.
    .filter(({ paper }) => isIn(half, 4, paper))
    .map(({ paper, intervention, comparator, outcome, effect }) => {
      const worded = (words: string): string =>
        `Compared with ${comparator.trim()}, ${intervention.trim()} ${words} ${outcome.trim()}.`;
      const reversed = worded(effect === "increased" ? EFFECTS.decreased : EFFECTS.increased);
      const denials = effect === "no difference" ? [] : [worded(EFFECTS["no difference"])];
      return { text: worded(EFFECTS[effect]), reversed, denials, papers: [paper] };
    });
  return sample(findings, limit).flatMap(({ text, reversed, denials, papers }): Paraphrase[] => [
    { text, truth: "true", papers },
    { text: reversed, truth: "false", papers },
    ...denials.map((denial): Paraphrase => ({ text: denial, truth: "denied", papers })),
  ]);
}
