import { plainText } from "../../base/core/plain-text.ts";
import type { Shown } from "../../kernel/agents/numbering.ts";
import { readsAsReferences } from "../../kernel/search/bibliography.ts";
import type { Division } from "../../kernel/search/divisions.ts";
import type { Section } from "../../kernel/search/sections.ts";
import { indexForm } from "../../kernel/search/terms.ts";
import { abbreviationsIn, bothWays } from "./abbreviations.ts";
import type { Question } from "./question.ts";
import { fitness } from "./sentence-quality.ts";

export interface Placed extends Shown {
  division?: Division;
  section?: Section;
}

export interface Sentence {
  n: number;
  text: string;
  /** The text in index form, with a space at each end. */
  form: string;
  terms: ReadonlySet<string>;
  fitness: number;
  passage: Passage;
  position: number;
}

interface Passage {
  rank: number;
  division: Division;
  section: Section;
  /** The work's byline and title. */
  work: string;
  title: ReadonlySet<string>;
  sentences: Sentence[];
}

export function sentencesShown(asked: Question, passages: Placed[]): Sentence[] {
  const abbreviations = abbreviationsIn(
    passages.flatMap((shown) => shown.sentences.map(({ text }) => text)).join(" "),
    [...asked.terms.keys()],
  );
  return passages.flatMap((shown, rank) => read(shown, rank, abbreviations));
}

function read(shown: Placed, rank: number, abbreviations: Map<string, string[]>): Sentence[] {
  const title = indexForm(shown.title);
  const references = readsAsReferences(shown.sentences.map(({ text }) => text).join(" "));
  const passage: Passage = {
    rank,
    division: shown.division ?? "body",
    section: shown.section ?? "body",
    work: shown.title,
    title: bothWays(title.split(" "), abbreviations),
    sentences: [],
  };
  passage.sentences = shown.sentences.map(({ n, text: markdown }, position) => {
    const text = plainText(markdown);
    // A name in a citation is not what the sentence is about.
    const form = indexForm(text.replace(/\(\p{Lu}[^()]{2,200}(?:19|20)\d\d[a-z]?\)/gu, ""));
    const fit = references || (form === title && shown.sentences.length > 1) ? 0 : fitness(text);
    const terms = bothWays(form.split(" "), abbreviations);
    return { n, text, form: ` ${form} `, terms, fitness: fit, passage, position };
  });
  return passage.sentences;
}

/** 1 if the sentence holds `term`. Else `title`, `near` or `far`, if the title, a neighbour or the rest of its passage does. */
export function presence(sentence: Sentence, term: string, title: number, near: number, far: number): number {
  if (sentence.terms.has(term)) return 1;
  const { passage, position } = sentence;
  const holders = passage.sentences.filter(({ terms }) => terms.has(term));
  return Math.max(
    passage.title.has(term) ? title : 0,
    holders.some((other) => Math.abs(other.position - position) === 1) ? near : 0,
    holders.length > 0 ? far : 0,
  );
}

export function average(weights: Map<string, number>, value: (term: string) => number): number {
  const total = [...weights.values()].reduce((sum, weight) => sum + weight, 0);
  return total === 0
    ? 0
    : [...weights].reduce((sum, [term, weight]) => sum + weight * value(term), 0) / total;
}
