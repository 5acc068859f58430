import { hyphenated } from "../../base/core/words.ts";
import type { Work } from "../../kernel/library/manifest.ts";
import { isInScope, type LibraryView } from "../../kernel/library/view.ts";
import { worksNamed } from "../../kernel/library/work-names.ts";
import { termsOf } from "../../kernel/search/terms.ts";
import { listWorks } from "../reading/catalogue.ts";

export const LONGEST_QUESTION = 400;
const NAME = String.raw`\p{Lu}[\p{L}-]+`;
const OTHERS = String.raw`(?: et al\b\.?| (?:and|&) (?:colleagues|others|co-?workers|${NAME}))`;
const YEAR = String.raw`(?:,? ?\(?(?:19|20)\d\d\b\)?)`;
export const PAPER = String.raw`(?:paper|study|trial|article|review|book|report|thesis|preprint|notes?)\b`;
export const REPORTS =
  "(?:find|found|conclude|show|report|say|argue|claim|propose|recommend|suggest|measure|observe|use|study|identify|test|do|define|think|write)";
const IDENTIFIER = String.raw`(?:https?://\S+?/|doi: ?)?\b10\.\d{4,9}/\S*[^\s.,;?]|[\p{L}\d][\p{L}\d_.-]*\.(?:pdf|md|txt|docx|html?|epub)\b|\bPMC\d+|\b(?:arXiv: ?)?\d{4}\.\d{4,5}\b`;
const CITATION = new RegExp(
  String.raw`(?<id>${IDENTIFIER})|(?<![\p{L}-])(?<name>${NAME}${OTHERS}|\p{L}[\p{L}-]+(?: et al\b\.?)?)(?:['’]s)?${YEAR}(?:['’]s)?`,
  "gu",
);
const NO_SURNAME =
  /^(?:in|since|from|after|before|until|between|and|the|of|by|during|summari[sz]e|compare|january|february|march|april|may|june|july|august|september|october|november|december)$/i;

/** A surname counts only where it is used as one, since "Young" and "Parkinson" are also topics. */
const BY_AUTHOR = [
  `(?:[Tt]he )?(?<name>${NAME}${OTHERS}?${YEAR}?(?:['’]s?)?${YEAR}?) ${PAPER}`,
  `(?:[Tt]he ${PAPER} by |[Aa]ccording to |[Ss]ummari[sz]e )(?<name>${NAME}${OTHERS}?${YEAR}?)`,
  `(?<name>${NAME}(?:${OTHERS}${YEAR}?|${YEAR}))`,
  String.raw`(?<=\b(?:[Dd]id|[Dd]oes|[Dd]o) )(?<name>[\p{L}-]+(?: et al\b\.?)?${YEAR}?)(?= ${REPORTS}\b)`,
  `(?<name>${NAME})['’]s(?= (?:main |key )?(?:findings|results|conclusions?))`,
].map((form) => new RegExp(form, "u"));
const OTHERWISE = [
  `(?<name>${IDENTIFIER})`,
  String.raw`\b[Tt]he (?<name>(?:(?!the |of |in )[\p{L}\d.-]+ ){1,5}?)(?!trial)${PAPER}`,
  String.raw`\b[Tt]he (?!trial)${PAPER} (?:on|about|of) (?<name>.+?)(?= ${REPORTS}\b| about\b|[?,]|\.?$)`,
].map((form) => new RegExp(form, "u"));

/** Words of a question that name held works, and the question as it reads without them. */
export interface Mention {
  works: Work[];
  words: string;
  rest: string;
}

export function mentionIn(view: LibraryView, question: string): Mention | null {
  if (question.length > LONGEST_QUESTION) return null;
  for (const form of [...BY_AUTHOR, ...OTHERWISE]) {
    const words = form.exec(question)?.groups?.name ?? "";
    if (termsOf(words).length === 0) continue;
    const works = BY_AUTHOR.includes(form) ? worksBy(view, words) : worksCalled(view, words);
    if (works.length > 0) return { works, words, rest: question.replace(form, "they") };
  }
  return null;
}

/** As `worksNamed`, within the scope. In a sentence she may also inflect a title's words. */
export function worksCalled(view: LibraryView, written: string): Work[] {
  const name = written.replace(/ (?:and|&) (?:colleagues|others|co-?workers)/, "");
  const named = worksNamed(view, name);
  if (named.length > 0 || termsOf(name).length === 0) return named.filter((work) => isInScope(view, work));
  return listWorks(view, { words: name }).works;
}

/** Those of which the name's first word is an author. */
export function worksBy(view: LibraryView, name: string): Work[] {
  const first = `-${hyphenated(/^[\p{L}-]+/u.exec(name)?.[0] ?? "")}-`;
  return worksCalled(view, name).filter(({ authors }) =>
    authors.some((author) => `-${hyphenated(author)}-`.includes(first)),
  );
}

/** What can only be a work's name, held or not: an author and year, an identifier, or a file's name. */
export function citationsIn(view: LibraryView, text: string): string[] {
  return [...text.slice(0, LONGEST_QUESTION).matchAll(CITATION)].flatMap(({ 0: all, groups = {} }) => {
    const { id, name = "" } = groups;
    const isName =
      !NO_SURNAME.test(name) && (/^\p{Lu}.*\p{Ll}/u.test(name) || worksBy(view, name).length > 0);
    return id || isName ? all : [];
  });
}
