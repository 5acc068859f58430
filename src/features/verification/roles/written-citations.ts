import { type Range, rangeOf } from "../../../base/core/ranges.ts";
import { hyphenated } from "../../../base/core/words.ts";
import { retractedWorks } from "../../../kernel/disclosure/retracted.ts";
import { surname } from "../../../kernel/library/citation.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";

/** A citation in a sentence's own words. */
export interface WrittenCitation extends Range {
  /** Such as "Vale and Reed (2021)". */
  name: string;
  /** Empty when she holds no such work. Several may fit. */
  works: Work[];
  /** The sentence is put in its mouth, and does not only mention it. */
  attributes: boolean;
}

export interface AuthorAndYear extends WrittenCitation {
  surnames: string[];
  /** It says "et al." */
  hasMore: boolean;
  /** With its letter, as in "2020b". */
  year: string;
}

const PARTICLES = "(?:(?:[Vv]an|[Vv]on|[Dd]e[lnr]?|[Dd][aiou]s?|[Ll][ae]|[Tt]e[nr]) )*";
const NAME = String.raw`${PARTICLES}(?:[dl]['’]|al-)?\p{Lu}[\p{L}\p{M}'’-]*[\p{L}\p{M}]`;
const OTHERS = String.raw`(?:(?:, ${NAME}){1,5},|,)? (?:\*?et al\b\.?\*?|and (?:colleagues|others|co-?workers))|(?:, ${NAME}){0,5},? (?:and|&|und|e) (?<last>${NAME})`;
const YEAR = String.raw`(?:1[5-9]|20)\d\d[a-z]?`;
/** What may follow a citation's first page, up to its end: ", 9 and 12", or "ff." */
const MORE_PAGES = String.raw`(?:(?:,|,? and) ?(?!${YEAR})\d{1,5}(?:[-–]\d+)?)*(?: ?ff?\.?)?(?=[;)\]])`;
const AUTHOR_YEAR = new RegExp(
  String.raw`(?<![\p{L}\d])(?<first>${NAME})(?<others>${OTHERS})?(?:['’]s?)?,? (?<bracket>[(\[])?(?<years>${YEAR}(?:[,;] ?${YEAR}(?=[,;:)\]])|(?<=[a-z])[,/] ?[a-z](?=[,;:)\]]))*)(?![\d%]|[.,]\d)(?:[,:] ?(?:(?:pp?|ch|chap)\. ?\d{1,5}|\d{1,3})(?:(?:-{1,2}|[–—])\d+)?(?!\d)(?:${MORE_PAGES})?)?(?:(?<=[(\[][^)\]]*)[)\]])?`,
  "gu",
);
const NO_NAME =
  /^(?:jan(?:uary)?|feb(?:ruary)?|march|april|may|june|july|aug(?:ust)?|sept(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|spring|summer|autumn|fall|winter|in|since|until|by|from|before|after|between|during|the|around|circa)$/i;
const LONGEST_NAME = 120;
/** A capital that does not merely begin the sentence or the brackets' "See". */
const WORD_OF_A_NAME = /(?:[([]|[\p{L};,] )(?!See )(\p{Lu}\p{L}+) $/u;
const NAME_IN_BRACKETS = /(?<=[([]|\d; )(?!See )(?:\p{Lu}\p{L}+ )+$/u;
const LEAD = /^\W*(?:(?:according to|in|as) )?$/i;

/** Finds citations by author and year, and the works that they name. */
export class WrittenCitations {
  private readonly known: LibraryView | Work[];
  private byFirstAuthor: Map<string, Work[]> | undefined;

  /** It knows the works of a library, or only those that are listed. */
  constructor(known: LibraryView | Work[]) {
    this.known = known;
  }

  /** One for each stretch of the sentence, with the works of all its years. */
  in(sentence: string): WrittenCitation[] {
    const all = this.all(sentence);
    return all
      .filter(({ from }, at) => from !== all[at - 1]?.from)
      .map(({ from, to, name, attributes }) => {
        const works = new Set(all.flatMap((one) => (one.from === from ? one.works : [])));
        return { from, to, name, works: [...works], attributes };
      });
  }

  /** One for each work, so "Vale (2020a, 2021)" is two. */
  all(sentence: string): AuthorAndYear[] {
    return [...sentence.matchAll(AUTHOR_YEAR)].flatMap((match) => {
      const { first = "", others = "", last, bracket, years = "" } = match.groups ?? {};
      const year = years.slice(0, 4);
      const names = [first, ...(others.match(new RegExp(NAME, "gu")) ?? [])].map((name) =>
        name.replace(/['’]s$/, ""),
      );
      // In "However, Vale and Reed (2021)", the first word is no author.
      const start = Math.max(
        0,
        names.findIndex(
          (name, at) => at < Math.max(1, names.length - 1) && this.worksBy([name], Number(year)).length > 0,
        ),
      );
      const [surnames, hasMore] = [names.slice(start), last === undefined && others !== ""];
      const [name = ""] = surnames;
      const lead = sentence.slice(0, match.index + match[0].indexOf(name));
      const worksOf = (one: string): Work[] =>
        namedInFull(this.worksBy(surnames, Number.parseInt(one, 10), hasMore), lead, name);
      const works = worksOf(year);
      const before = lead.slice(0, lead.length - earlierWords(works, lead, name).length);
      const isInBrackets = /[([][^)\]]*$/.test(before);
      const isCitation =
        !NO_NAME.test(first) && (others.includes("et al") || isInBrackets || bracket !== undefined);
      if (works.length === 0 && !isCitation) return [];
      const { to } = rangeOf(match);
      const closes = bracket === undefined && /[)\]]$/.test(match[0]);
      const authors = sentence.slice(before.length, match.index + first.length + others.length);
      return yearsIn(years).map((one) => ({
        from: before.length,
        to: to - Number(closes),
        name: `${authors} (${one})`,
        works: worksOf(one),
        attributes: isInBrackets || LEAD.test(before),
        surnames,
        hasMore,
        year: one,
      }));
    });
  }

  /** Those of this first author and year; and of them, the ones whose other authors are as written. */
  worksBy([first = "", ...rest]: string[], year: number, hasMore = false): Work[] {
    const ofYear = (this.catalogue().get(keyOf(first)) ?? []).filter((work) => work.year === year);
    const withRest = ofYear.filter(({ authors }) =>
      rest.every((name) => authors.some((one) => keyOf(surname(one)) === keyOf(name))),
    );
    const exact = withRest.filter(({ authors }) =>
      hasMore ? authors.length > 2 : authors.length === rest.length + 1,
    );
    return exact.length > 0 ? exact : withRest;
  }

  private catalogue(): Map<string, Work[]> {
    if (this.byFirstAuthor) return this.byFirstAuthor;
    const { known } = this;
    const all = Array.isArray(known)
      ? known
      : [...known.main.works(), ...retractedWorks(known.main).map((one) => one.work)];
    const works = new Map<string, Work[]>();
    for (const work of all) {
      const key = keyOf(surname(work.authors[0] ?? ""));
      if (key && !works.get(key)?.push(work)) works.set(key, [work]);
    }
    this.byFirstAuthor = works;
    return works;
  }
}

/** The words of its first author's name that come before `name`, such as "World Health ". */
function restOfName({ authors }: Work, name: string): string {
  const whole = surname(authors[0] ?? "");
  return whole.endsWith(name) ? whole.slice(0, -name.length) : "";
}

/** The World Health Organization is not the International Labour Organization, though both end alike. */
function namedInFull(works: Work[], lead: string, name: string): Work[] {
  const longer = works.filter((work) => /\p{Lu}/u.test(restOfName(work, name)));
  const spelledOut = longer.filter((work) => lead.endsWith(restOfName(work, name)));
  if (spelledOut.length > 0) return spelledOut;
  const word = WORD_OF_A_NAME.exec(lead.slice(-LONGEST_NAME))?.[1];
  if (!word) return works;
  return works.filter((work) => !longer.includes(work) || restOfName(work, name).includes(word));
}

/** The end of `lead` that belongs to the author's name, and so is no part of what the sentence claims. */
function earlierWords(works: Work[], lead: string, name: string): string {
  const known = works.map((work) => restOfName(work, name)).find((rest) => rest && lead.endsWith(rest));
  return known ?? NAME_IN_BRACKETS.exec(lead.slice(-LONGEST_NAME))?.[0] ?? "";
}

/** "2020a, b" is 2020a and 2020b. */
function yearsIn(written: string): string[] {
  let year = "";
  return written.split(/[,;/] ?/).map((part) => {
    year = /^\d{4}/.exec(part)?.[0] ?? year;
    return year + part.replace(/^\d+/, "");
  });
}

/** Writers disagree on particles and on the first of two surnames, so the last word decides. */
function keyOf(name: string): string {
  return hyphenated(name.split(" ").at(-1) ?? "");
}
