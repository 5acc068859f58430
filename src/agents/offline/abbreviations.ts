import { termsOf } from "../../search/terms.ts";

const INTRODUCED = /((?:[\p{L}-]+ ){1,8})\((\p{Lu}{2,6})s?\)/gu;

/**
 * Each abbreviation that a text introduces, as in "deep brain stimulation (DBS)", or that spells the initials of three
 * terms in a row of the question, with the terms that it stands for.
 */
export function abbreviationsIn(text: string, asked: string[]): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const run of asked.slice(2).map((_, i) => asked.slice(i, i + 3))) {
    const initials = run.map((term) => term[0]).join("");
    if (/^[a-z]+$/.test(initials) && new RegExp(`\\b${initials.toUpperCase()}\\b`).test(text))
      found.set(initials, run);
  }
  for (const [, before = "", short = ""] of text.matchAll(INTRODUCED)) {
    const terms = termsOf(before).slice(-short.length);
    const [term] = termsOf(short);
    if (term && terms.map((one) => one[0]).join("") === short.toLowerCase()) found.set(term, terms);
  }
  return found;
}

/** The terms, together with the other way of writing each abbreviation among them. */
export function bothWays(terms: string[], abbreviations: Map<string, string[]>): Set<string> {
  const own = new Set(terms);
  const others = [...abbreviations].flatMap(([short, long]) =>
    own.has(short) ? long : long.every((term) => own.has(term)) ? [short] : [],
  );
  return new Set([...terms, ...others]);
}
