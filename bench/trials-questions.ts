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

/** Questions that the results do not answer. A text answers one when it is from the right paper and has these words. */
export const OTHER_KINDS: { kind: string; asks(topic: string): string; answer: RegExp }[] = [
  {
    kind: "methods",
    asks: (topic) => `How were people randomised in the trial of ${topic}?`,
    answer:
      /computer[- ]generated|envelopes|random(?:i[sz]ation)? (?:number|list|sequence|code)|blocks? (?:of|size|random)/i,
  },
  {
    kind: "methods",
    asks: (topic) => `Who was eligible for the study of ${topic}?`,
    answer: /inclusion criteria|(?:were|was) eligible|eligibility criteria|eligible (?:\w+ )?(?:were|if)/i,
  },
  {
    kind: "methods",
    asks: (topic) => `Which statistical tests did the study of ${topic} use?`,
    answer:
      /(?:t[- ]tests?|ANOVA|chi-squared?|Whitney|Wilcoxon|Fisher)[^.]* (?:was|were) used|(?:using|used) [^.]*(?:t[- ]test|ANOVA|chi-square|Whitney|Wilcoxon|Fisher)/i,
  },
  {
    kind: "aims",
    asks: (topic) => `What was the aim of the study of ${topic}?`,
    answer: /\b(?:aims?|objectives?|purpose|goal) of (?:this|the|our)|\b(?:aimed|sought) to/i,
  },
  {
    kind: "limitations",
    asks: (topic) => `What are the limitations of the study of ${topic}?`,
    answer: /\blimitations?\b/i,
  },
  {
    kind: "keywords",
    asks: (topic) => `${topic} sample size power`,
    answer: /sample size[^.]*power|power[^.]*sample size|\d ?% power/i,
  },
];

export const OFF_TOPIC = [
  "Who won the World Cup in 1998?",
  "What is the capital of Mongolia?",
  "How do I bake sourdough bread?",
  "Why did the Western Roman Empire fall?",
  "What did Kant mean by the categorical imperative?",
  "How does inflation affect house prices?",
  "Does a carbon tax reduce emissions?",
  "What is the mass of the top quark?",
  "How do black holes form?",
  "Which programming language is best for a web server?",
  "Does fertiliser improve the yield of wheat?",
  "What is the life expectancy of a blue whale?",
  "How many people speak Portuguese?",
  "What were the results of the last general election?",
  "Is nuclear power safer than coal?",
  "How is the blood pressure of a giraffe regulated?",
  "What training do airline pilots receive?",
  "Do minimum wages increase unemployment among young adults?",
  "What is the best treatment for rust on a bicycle?",
  "When was the printing press invented?",
];
