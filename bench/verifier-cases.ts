import { join } from "node:path";
import { z } from "zod";
import { sentencesOf } from "../src/base/core/sentences.ts";
import { PASSAGES_PER_CLAIM } from "../src/features/verification/roles/evidence.ts";
import type { Search } from "../src/kernel/search/search.ts";
import { linesOf, sample } from "./role-trial.ts";

const OVERLAP = 0.7;
const QUOTATIONS = 500;
const SHORTEST_QUOTED_WORDS = 8;

const Abstract = z.object({ doc_id: z.int(), title: z.string(), abstract: z.array(z.string()) });
export type Abstract = z.infer<typeof Abstract>;

const Claim = z.object({
  claim: z.string(),
  evidence: z.record(z.string(), z.array(z.object({ label: z.enum(["SUPPORT", "CONTRADICT"]) }))),
});

export interface Case {
  text: string;
  kind: "contradicted" | "supported" | "quoted" | "trimmed" | "flipped";
}

type Edit = (sentence: string) => string;

/** What a person leaves out of a quotation, or changes in it. They are blind to sense, so a few do alter the meaning. */
const TRIMS: Edit[] = [
  (sentence) => sentence.replace(/ ?(?:\([^()]*\)|\[[^[\]]*\])/g, ""),
  (sentence) => sentence.replace(/^(?:[A-Z]{4,}[A-Z ]*:? (?=[A-Z])|[^,]{1,30}, |.{1,40}? that )/, ""),
  (sentence) => sentence.replace(/(?<=.{50}), [^,]*$/, "."),
  (sentence) => sentence.split(" ").slice(2).join(" "),
  (sentence) => `${sentence.split(" ").slice(0, -3).join(" ")}.`,
  (sentence) => sentence.toLowerCase().replace(/\.$/, ""),
  (sentence) => `“${sentence}”`,
];

const OPPOSITES = [
  "increased decreased",
  "increases decreases",
  "higher lower",
  "more less",
  "positive negative",
].map((pair) => pair.split(" "));

/** One change of negation, direction or number. */
const FLIPS: Edit[] = [
  (sentence) => sentence.replace(/(?<!whether or) not /, " "),
  (sentence) => sentence.replace(/ (is|are|was|were) (?!not?\b)/, " $1 not "),
  (sentence) =>
    sentence.replace(
      new RegExp(`\\b(?:${OPPOSITES.flat().join("|")})\\b`),
      (word) => OPPOSITES.find((pair) => pair.includes(word))?.find((other) => other !== word) ?? word,
    ),
  (sentence) => sentence.replace(/(?<= )\d+(?=[ %]|\.\d)/, (number) => `${2 * Number(number) + 1}`),
];

export function abstractsIn(data: string): Abstract[] {
  return linesOf(join(data, "scifact", "corpus.jsonl"), Abstract);
}

/** The labelled claims, and sentences of the abstracts, whole, trimmed and flipped. */
export function casesIn(data: string, abstracts: Abstract[], limit: number): Case[] {
  const claims = linesOf(join(data, "scifact", "claims.jsonl"), Claim);
  const labelled = (label: string, kind: Case["kind"]): Case[] => {
    const found = claims.filter(({ evidence }) => Object.values(evidence)[0]?.[0]?.label === label);
    return sample(
      found.map(({ claim }) => ({ text: claim, kind })),
      limit,
    );
  };
  const sentences = abstracts
    .flatMap(({ abstract }) => abstract.map((sentence) => ({ text: sentence.trim().replace(/\s+/g, " ") })))
    .filter(({ text }) => text.split(" ").length >= SHORTEST_QUOTED_WORDS);
  const edited = (kind: Case["kind"], edits: Edit[]): Case[] =>
    sample(sentences, sentences.length, kind)
      .flatMap(({ text }, turn) => {
        // Sentences take turns at the edits that would change them.
        const versions = edits.map((edit) => edit(text)).filter((version) => version && version !== text);
        const version = versions[turn % versions.length];
        return version ? [{ text: version, kind }] : [];
      })
      .slice(0, size);
  const size = Math.min(limit, QUOTATIONS);
  return [
    ...labelled("CONTRADICT", "contradicted"),
    ...labelled("SUPPORT", "supported"),
    ...sample(sentences, size, "quoted").map(({ text }): Case => ({ text, kind: "quoted" })),
    ...edited("trimmed", TRIMS),
    ...edited("flipped", FLIPS),
  ];
}

/** The baseline: one sentence of the passages that the verifier is shown has most of the claim's words. */
export function overlaps(search: Search, claim: string): boolean {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  const words = wordsOf(claim);
  return search
    .find(claim, "store", PASSAGES_PER_CLAIM)
    .flatMap(({ text }) => sentencesOf(text).map((sentence) => new Set(wordsOf(sentence.text))))
    .some((sentence) => words.filter((word) => sentence.has(word)).length >= OVERLAP * words.length);
}
