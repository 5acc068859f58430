import { personalNodes } from "../disclosure/personal.ts";
import type { LibraryView } from "../library/view.ts";
import { namesOf } from "../map/node.ts";
import { aliasesIn } from "./aliases.ts";
import { formsOf } from "./irregular-verbs.ts";
import { MARKS } from "./marks.ts";
import { queryTerms, termsOf } from "./terms.ts";
import { asksWhen, periodsIn } from "./times.ts";
import type { Scope } from "./words-index.ts";

/** One thing that a query asks for. */
export interface QueryTerm {
  /** Any of these satisfies it: a term, a mark, or the terms of a phrase with spaces between them. */
  forms: string[];
  /** A `private` word is part of a personal name, and counts for no neighbour. `time` alone makes no hit. */
  kind: "word" | "private" | "period" | "time";
}

/** Empty when the text has no word. Nothing in the text acts as syntax. */
export function termsOfQuery(view: LibraryView, text: string, scope: Scope): QueryTerm[] {
  const terms = queryTerms(text);
  if (terms.length === 0) return [];
  // An edge is indexed under all the names of its nodes.
  const aliases = scope === "map" ? [] : aliasesIn(view, text);
  const personal = new Set(personalNodes(view).flatMap(namesOf).flatMap(termsOf));
  const words = terms.map((term): QueryTerm => {
    const phrases = aliases.flatMap((named) => (named.terms.includes(term) ? named.phrases : []));
    return {
      forms: [...new Set([...formsOf(term), ...phrases])],
      kind: personal.has(term) ? "private" : "word",
    };
  });
  if (scope !== "transcript") return words;
  const periods = periodsIn(text).map((forms): QueryTerm => ({ forms, kind: "period" }));
  const time: QueryTerm[] = asksWhen(text) ? [{ forms: [MARKS.tellsTime], kind: "time" }] : [];
  return [...words, ...periods, ...time];
}
