import type { Work } from "../../kernel/library/manifest.ts";
import { fold, termsOf } from "../../kernel/search/terms.ts";

/** Words of a question that may name a work, and the question as it reads without them. */
export interface Mention {
  by: "author" | "title";
  words: string;
  year: number | null;
  /** "X et al." is a work that X wrote first. */
  firstAuthor: boolean;
  rest: string;
}

const LONGEST_QUESTION = 400;
const NAME = String.raw`(?<words>\p{Lu}[\p{L}-]+)`;
const OTHERS = String.raw`(?: et al\b\.?| (?:and|&) (?:colleagues|others|co-?workers|\p{Lu}[\p{L}-]+))`;
const YEAR = String.raw`(?:,? \(?(?:19|20)\d\d\)?)`;
const PAPER = String.raw`(?:paper|study|article|review|book|report|thesis|preprint|notes?)\b`;
const REPORTS =
  "(?:find|found|conclude|show|report|say|argue|claim|propose|recommend|suggest|measure|observe|use|study|identify|test|do|define|think|write)";

/** A surname counts only where it is used as one, since "Young" and "Parkinson" are also topics. */
const FORMS: [Mention["by"], RegExp][] = (
  [
    ["author", `(?:[Tt]he )?${NAME}${OTHERS}?${YEAR}?(?:['’]s?)?${YEAR}? ${PAPER}`],
    ["author", `(?:[Tt]he ${PAPER} by |[Aa]ccording to |[Ss]ummari[sz]e )${NAME}${OTHERS}?${YEAR}?`],
    ["author", `${NAME}(?:${OTHERS}${YEAR}?|${YEAR})`],
    [
      "author",
      String.raw`(?<=\b(?:[Dd]id|[Dd]oes|[Dd]o) )(?<words>[\p{L}-]+)(?: et al\b\.?)?(?= ${REPORTS}\b)`,
    ],
    ["author", "(?<words>\\p{Lu}[\\p{L}-]+)['’]s(?= (?:main |key )?(?:findings|results|conclusions?))"],
    ["title", String.raw`\b[Tt]he (?<words>(?:(?!the |of |in )[\p{L}\d.-]+ ){1,5}?)${PAPER}`],
    [
      "title",
      String.raw`\b[Tt]he ${PAPER} (?:on|about|of) (?<words>.+?)(?= ${REPORTS}\b| about\b|[?,]|\.?$)`,
    ],
  ] satisfies [Mention["by"], string][]
).map(([by, form]) => [by, new RegExp(form, "u")]);

export function mentionsIn(question: string): Mention[] {
  if (question.length > LONGEST_QUESTION) return [];
  return FORMS.flatMap(([by, form]) => {
    const match = form.exec(question);
    const words = match?.groups?.words ?? "";
    if (!match || termsOf(words).length === 0) return [];
    const year = Number(/\b(?:19|20)\d\d\b/.exec(match[0])?.[0]) || null;
    const firstAuthor = / et al| and col/.test(match[0]);
    return { by, words, year, firstAuthor, rest: question.replace(form, "they") };
  });
}

/** How well a work answers to a mention: 0 when not at all, and most for its first author in the year given. */
export function likeness({ by, words, year, firstAuthor }: Mention, work: Work): number {
  if (by === "title") {
    const title = new Set(termsOf(work.title));
    const terms = termsOf(words);
    const share = terms.filter((term) => title.has(term)).length / terms.length;
    return share > 0.6 ? share : 0;
  }
  const place = work.authors.findIndex((author) => fold(author).split(/[ ,]+/).includes(fold(words)));
  if (place < 0 || (firstAuthor && place > 0) || (year && work.year && Math.abs(year - work.year) > 1))
    return 0;
  return (place === 0 ? 2 : 1) + (year === work.year ? 0.5 : 0);
}
