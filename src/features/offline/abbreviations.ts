import { termsOf } from "../../kernel/search/terms.ts";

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

const BRACKETED = /\((\p{L}[\p{L}\d-]{1,8}?)s?\)/gu;

/** The words before each bracketed abbreviation that hold its letters in order, as in "polyethylene (PE)". */
export function longFormsIn(text: string): Map<string, string> {
  const forms = new Map<string, string>();
  for (const { 1: short = "", index } of text.matchAll(BRACKETED)) {
    if (!/\p{Lu}.*\p{Lu}/u.test(short)) continue;
    const letters = [...short.toLowerCase().replaceAll("-", "")];
    const lead = /[\p{L}\d'/ -]*$/u.exec(text.slice(Math.max(0, index - 100), index))?.[0] ?? "";
    const words = lead.trim().split(" ");
    const endings = words.slice(-letters.length - 2).map((_, i) =>
      words
        .slice(-i - 1)
        .join(" ")
        .replace(/^\d+-/, ""),
    );
    const long = endings.find((ending) => spells(ending.toLowerCase(), letters));
    if (long) forms.set(short, long);
  }
  return forms;
}

function spells(words: string, letters: string[]): boolean {
  const found = [...words].reduce((count, letter) => count + Number(letter === letters[count]), 0);
  return words[0] === letters[0] && found === letters.length;
}

/** The text without what stands in brackets. */
export function withoutAsides(text: string): string {
  return text.replace(/ ?(?:\([^()]*\)|\\?\[[^[\]]*\](?!\())/g, "");
}

/** The text with each of these abbreviations written in full, except where it is being introduced. */
export function spelledOut(text: string, longForms: Map<string, string>): string {
  const long = (word: string): string | undefined =>
    longForms.get(word) ?? longForms.get(word.replace(/s$/, ""));
  return text.replace(
    /(?<![\p{L}\d(])[\p{L}\d]+(?:-[\p{L}\d]+)*/gu,
    (joined) => long(joined) ?? joined.replace(/[^-]+/g, (word) => long(word) ?? word),
  );
}

/** The terms, together with the other way of writing each abbreviation among them. */
export function bothWays(terms: string[], abbreviations: Map<string, string[]>): Set<string> {
  const own = new Set(terms);
  const others = [...abbreviations].flatMap(([short, long]) =>
    own.has(short) ? long : long.every((term) => own.has(term)) ? [short] : [],
  );
  return new Set([...terms, ...others]);
}
