import { overlaps } from "../../../base/core/span.ts";
import { UNREADABLE, UNREADABLE_GROUNDS } from "../../../base/core/unreadable.ts";
import type { Source } from "../../../kernel/library/approved-main.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { type Division, divisionsOf } from "../../../kernel/search/divisions.ts";
import { queryTerms, termsOf } from "../../../kernel/search/terms.ts";
import { fitness } from "../../offline/sentence-quality.ts";
import { type Found, sentencesOf } from "./extractor.ts";
import { signsOf } from "./usual-columns.ts";

/** Where a work speaks of itself, and not of others. */
const WEIGHTS: Record<Division, number> = {
  abstract: 1.8,
  methods: 1.3,
  results: 1,
  conclusion: 1,
  body: 0.7,
  apparatus: 0.2,
};
const OF_OTHERS = /\bet al\b|\[\d[\d,– -]*\]|\b(?:previous(?:ly)?|(?:other|these|earlier|prior) studies)\b/i;

/** With no model: the sentence that has the form of an answer, or else most of a question's rarer words. Finding none proves nothing. */
export function matchByRules(view: LibraryView, source: Source, columns: string[]): Found[] {
  const { reading, outline, sentences } = sentencesOf(view, source);
  const divisions = divisionsOf(outline.passages);
  const read = sentences.map((span) => {
    const text = reading.text(span);
    const division = divisions[outline.passages.findIndex((one) => overlaps(one, span))] ?? "body";
    const quality =
      (0.2 + fitness(text)) *
      WEIGHTS[division] *
      (/\d/.test(text) ? 1.2 : 1) *
      (OF_OTHERS.test(text) ? 0.4 : 1);
    return { span, text, quality, terms: new Set(termsOf(text)) };
  });
  return columns.map((column): Found => {
    const signs = signsOf(column);
    const weights = [...new Set(queryTerms(column))].map((term) => {
      const holding = read.filter(({ terms }) => terms.has(term)).length;
      return { term, weight: Math.log(2 + read.length / (1 + holding)) };
    });
    const byForm = read.map((one) => {
      const [first, ...others] = signs.map((sign) => sign.test(one.text));
      return { ...one, score: first ? one.quality * (1 + others.filter(Boolean).length) : 0 };
    });
    const byWords = read.map((one) => {
      const shared = weights.filter(({ term }) => one.terms.has(term));
      // "Blood samples" says nothing of the sample size.
      const isEnough = shared.length >= (signs.length > 0 ? weights.length : Math.floor(weights.length / 2));
      const weight = shared.length * shared.reduce((sum, { weight }) => sum + weight, 0);
      return { ...one, score: isEnough ? one.quality * weight : 0 };
    });
    const [best] = [byForm, byWords].flatMap((scored) =>
      scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score),
    );
    if (!best)
      return { status: "not-found", value: "", pointers: [], note: "Plain rules matched no sentence." };
    const note = best.text.includes(UNREADABLE) ? UNREADABLE_GROUNDS : undefined;
    return { status: "by-rules", value: "", pointers: [reading.pointer(best.span)], note };
  });
}
