// What replies are made of: those findings of the trial reports that are plain enough for code to restate.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { sentencesOf } from "../src/base/core/sentences.ts";
import { SOUND_PAPERS, SOUND_QUESTIONS } from "./replies-checked.ts";
import { linesOf } from "./role-trial.ts";

const Credit = z.object({
  paper: z.string(),
  title: z.string(),
  authors: z.array(z.string()),
  doi: z.string().nullish(),
});
export const Question = z.object({
  id: z.number(),
  paper: z.string(),
  intervention: z.string(),
  comparator: z.string(),
  outcome: z.string(),
  effect: z.enum(["increased", "decreased", "no difference"]),
  evidence: z.array(z.string()),
});
export type Question = z.infer<typeof Question>;

export interface Paper extends z.infer<typeof Credit> {
  /** Made up, since the data has none. */
  year: number;
  text: string;
  /** Those of its prose that can stand alone. */
  sentences: string[];
  population?: string | undefined;
  hedged?: string | undefined;
  association?: string | undefined;
}

export interface Finding extends Omit<Question, "paper" | "evidence"> {
  paper: Paper;
  /** The paper's sentence that holds the doctors' evidence. */
  sentence: string;
}

export const PEOPLE = /\b(?:patients|adults|subjects|participants|volunteers|women|children|infants)\b/;
export const HEDGE =
  /\b(?:may|might|could)(?= (?:be (?:an? |more )?(?:effective|useful|beneficial|safe|helpful|valuable)|reduce|improve|increase|help|prevent|mitigate|decrease|enhance|provide|lead|offer|explain|contribute|play)\b)/;
export const ASSOCIATION =
  /\b(?:was|were|is|are) (?:(?:also|significantly|independently|strongly|positively) )*(?:associated|correlated) with\b|\b(?:(?:significantly|strongly|positively) )*correlated (?:(?:significantly|positively) )?with\b/;
const LEANS_ON_ANOTHER =
  /^(?:this|these|that|those|it|they|such|both)\b|[*^~|]|\[[\d,–-]+\]|\b(?:latter|former)\b/i;
const NO_DIFFERENCE = /\b(?:no|not|similar|comparable)\b/i;

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\p{L}+|\d+/gu) ?? [];
}

export function shareOf(some: string[], among: string[]): number {
  return some.filter((one) => among.includes(one)).length / (some.length || 1);
}

export function pairsOf(text: string): string[] {
  return wordsOf(text).flatMap((word, at, words) => (at > 0 ? `${words[at - 1]} ${word}` : []));
}

function standingAlone(text: string): string[] {
  return text
    .split("\n")
    .filter((line) => /^[\p{L}\d]/u.test(line))
    .flatMap((line) => sentencesOf(line).map((sentence) => sentence.text))
    .filter((one) => /^[A-Z\d].{50,330}(?<![−-]\d+)\.$/.test(one) && !LEANS_ON_ANOTHER.test(one));
}

function sectionsOf(text: string, heading: RegExp): string {
  return text
    .split(/^(?=## )/m)
    .filter((section) => heading.test(section.split("\n")[0] ?? ""))
    .join("");
}

export function papersIn(data: string): Paper[] {
  return linesOf(join(data, "trials", "credits.jsonl"), Credit).map((credit, place) => {
    const text = readFileSync(join(data, "trials", "papers", credit.paper), "utf8");
    const abstract = standingAlone(sectionsOf(text, /abstract/i));
    const results = standingAlone(sectionsOf(text, /abstract|results/i));
    const conclusions = [
      ...abstract.slice(-2),
      ...standingAlone(text.match(/(?<=^#+ Conclusions?\n)[^#]*/gim)?.join("") ?? ""),
      ...standingAlone(sectionsOf(text, /discussion/i)).slice(-6),
    ];
    const ifSound = (kind: keyof typeof SOUND_PAPERS, sentences: string[]): string[] =>
      SOUND_PAPERS[kind].some((number) => credit.paper === `PMC${number}.md`) ? sentences : [];
    return {
      ...credit,
      year: 2019 + (place % 5),
      text,
      sentences: standingAlone(text),
      population: ifSound("population", abstract).find(
        (one) =>
          PEOPLE.test(one) &&
          /randomi[sz]ed|randomly|enrolled|recruited/.test(one) &&
          /\d|ty\b|teen\b/.test(one) &&
          !/analys|\bresults\b|signific|review/i.test(one),
      ),
      hedged: ifSound("hedged", conclusions).find(
        (one) =>
          HEDGE.test(one) &&
          !/suggest|potential|possib|further|future|\bif\b|(?:may|might|could).*(?:may|might|could)/i.test(
            one,
          ),
      ),
      // Of a treatment that was given at random, "caused" would be no fault.
      association: ifSound("association", results).find(
        (one) =>
          ASSOCIATION.test(one) &&
          !/\b(?:no|not|none|neither|treatment|therapy|intervention|placebo|group|arm)\b/i.test(one),
      ),
    };
  });
}

/** Without doses and asides, which the cited sentence may not give. */
function tidy(label: string): string {
  return label
    .replace(/\s*\([^)]*\)/g, "")
    .replace(/\b[\d.,]+ ?(?:mg|g|ml|IU|micrograms)(?:\/\w+)?(?: of)?(?!\w)/g, "")
    .replace(/^\W+|\W+$/g, "")
    .replace(/\s+/g, " ")
    .replace(/^[A-Z](?=[a-z]+\b)/, (letter) => letter.toLowerCase())
    .replace(/^the | group$/g, "")
    .replace(/^control$/i, "the control condition");
}

function findingOf(question: Question, paper: Paper): Finding | null {
  const [intervention = "", comparator = "", outcome = ""] = [
    question.intervention,
    question.comparator,
    question.outcome,
  ].map(tidy);
  const isPlain = (label: string): boolean => /^[\p{L} '/+-]{3,60}$/u.test(label) && !/baseline/i.test(label);
  if (!SOUND_QUESTIONS.has(question.id) || ![intervention, comparator, outcome].every(isPlain)) return null;
  const evidence = question.evidence.map(pairsOf);
  const sentence = paper.sentences.find(
    (one) =>
      shareOf(wordsOf(outcome), wordsOf(one)) >= 0.5 &&
      /\d\.\d|\d ?%/.test(one) &&
      NO_DIFFERENCE.test(one) === (question.effect === "no difference") &&
      evidence.some((pairs) => shareOf(pairs, pairsOf(one)) >= 0.7),
  );
  const { id, effect } = question;
  return sentence ? { id, effect, intervention, comparator, outcome, paper, sentence } : null;
}

export function findingsIn(data: string, papers: Paper[]): Finding[] {
  return linesOf(join(data, "trials", "questions.jsonl"), Question).flatMap((question) => {
    const paper = papers.find((one) => one.paper === question.paper);
    return (paper && findingOf(question, paper)) ?? [];
  });
}
