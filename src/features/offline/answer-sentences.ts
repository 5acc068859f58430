import { plainText } from "../../base/core/plain-text.ts";
import type { Shown } from "../../kernel/agents/numbering.ts";
import { readsAsReferences } from "../../kernel/search/bibliography.ts";
import type { Division } from "../../kernel/search/divisions.ts";
import { indexForm } from "../../kernel/search/terms.ts";
import { abbreviationsIn, bothWays } from "./abbreviations.ts";
import type { Question } from "./question.ts";
import { fitness, refersBack } from "./sentence-quality.ts";

export interface Placed extends Shown {
  division?: Division;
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

/** The stemmer leaves some relatives apart, such as "sleep" and "sleepless", so a long common beginning also counts. */
export function holds(terms: ReadonlySet<string>, term: string): boolean {
  if (terms.has(term)) return true;
  if (term.length < 5) return false;
  const related = (other: string): boolean =>
    other.length >= 5 &&
    Math.abs(other.length - term.length) <= 3 &&
    (other.startsWith(term) || term.startsWith(other));
  return [...terms].some(related);
}

/** 1 if the sentence holds `term`. Else `title`, `near` or `far`, if the title, a neighbour or the rest of its passage does. */
export function presence(sentence: Sentence, term: string, title: number, near: number, far: number): number {
  if (holds(sentence.terms, term)) return 1;
  const { passage, position } = sentence;
  const distances = passage.sentences
    .filter(({ terms }) => holds(terms, term))
    .map((other) => position - other.position);
  return Math.max(
    holds(passage.title, term) ? title : 0,
    distances.includes(1) && refersBack(sentence.text) ? 0.8 : 0,
    distances.some((distance) => Math.abs(distance) === 1) ? near : 0,
    distances.length > 0 ? far : 0,
  );
}

export function average(weights: Map<string, number>, value: (term: string) => number): number {
  const total = [...weights.values()].reduce((sum, weight) => sum + weight, 0);
  return total === 0
    ? 0
    : [...weights].reduce((sum, [term, weight]) => sum + weight * value(term), 0) / total;
}
