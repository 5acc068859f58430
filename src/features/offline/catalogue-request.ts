import type { LibraryView } from "../../kernel/library/view.ts";
import { wordSet } from "../../kernel/search/stop-words.ts";
import { type Filter, listWorks } from "../reading/catalogue.ts";

const YEAR = String.raw`((?:1[5-9]|20)\d\d)\b`;
const VALUE = String.raw`(.+?)(?= (?:by|tagged|do|does|did|are|is|have|that|which|in (?:my|the) library)\b|$)`;
const CONDITIONS: [string, (a: string, b: string, year: number) => Filter][] = [
  [`(?:between|from|in) ${YEAR} ?(?:and|to|[-–]) ?${YEAR}`, (a, b) => ({ since: +a, until: +b })],
  [`(?:from |in )?${YEAR} (?:onwards?|on$|(?:or|and) (?:later|after|newer))`, (a) => ({ since: +a })],
  [`(?:from |in )?${YEAR} (?:or|and) (?:earlier|before|older)`, (a) => ({ until: +a })],
  [`since ${YEAR}`, (a) => ({ since: +a })],
  [`(?:after|(?:newer|later) than) ${YEAR}`, (a) => ({ since: +a + 1 })],
  [`(?:before|prior to|(?:older|earlier) than) ${YEAR}`, (a) => ({ until: +a - 1 })],
  [`(?:until|up to|through) ${YEAR}`, (a) => ({ until: +a })],
  [`(?:from|in|of) ${YEAR}`, (a) => ({ since: +a, until: +a })],
  [String.raw`(?:last|past) (\d{1,2}) years`, (a, _, year) => ({ since: year - +a })],
  [
    "(this|last) year",
    (a, _, year) => (/this/i.test(a) ? { since: year } : { since: year - 1, until: year - 1 }),
  ],
  [
    String.raw`by (.+?)(?: et al\.?)?(?= (?:on|about|tagged|do|does|are|is|have|in)\b|$)`,
    (author) => ({ author }),
  ],
  [`tagged (?:as |with )?${VALUE}`, (tag) => ({ tag })],
  [`(?:on|about) ${VALUE}`, (words) => ({ words })],
];
const KIND = /\b(preprint|book|report|standard|regulation|note)s\b/i;
const WORKS = /\b(?:papers|works|articles|studies|documents|publications|pdfs|files|holdings)\b/i;
const HERS =
  /\b(?:(?:I|we)(?:['’]ve)? (?:hold|have|own|got)|in (?:my|the|this|our) (?:library|collection))\b/i;
const LISTING = /\b(?:how many|list|count|show|which|what|any|my|number of)\b/i;
const WORDS = wordSet(`what whats which how many much number count list show give tell me us all any anything
  everything the a my our this i we you ve s do does did is are was were there have has hold holds held own got in of
  from that and or library collection catalogue contain published written authored dated total altogether now
  currently so far papers works articles studies documents publications pdfs files holdings preprints books reports
  standards regulations notes`);

/** What she wants listed or counted. Null unless every word is about the catalogue: "How many papers found harm?" is not. */
export function catalogueRequest(view: LibraryView, message: string, year: number): Filter | null {
  let filter: Filter = {};
  let rest = message;
  for (const [form, read] of CONDITIONS)
    rest = rest
      .replace(new RegExp(String.raw`\b${form}`, "i"), (_, a: string, b: string) => {
        filter = { ...filter, ...read(a, b, year) };
        return "";
      })
      .replace(/ +/g, " ")
      .replace(/(?: and|,)? $/, "");
  if (!(rest.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).every((word) => WORDS.has(word))) return null;
  const kind = KIND.exec(rest)?.[1];
  const ofWorks = WORKS.test(rest) || kind !== undefined;
  const isAsked = filter.words
    ? ofWorks && (HERS.test(rest) || /how many|list/i.test(rest))
    : HERS.test(rest) ||
      /library (?:hold|contain)/i.test(rest) ||
      (ofWorks && (LISTING.test(rest) || Object.keys(filter).length > 0)) ||
      (/^any(?:thing)?$/i.test(rest) && filter.author !== undefined);
  // In "How many studies on zinc found harm?", what follows "on" is more than a topic, and "0 works" would mislead.
  const { words, author } = filter;
  const mayBeMore = words?.includes(" ") || /^\p{Ll}.* | \p{Ll}+$/u.test(author ?? "");
  if (mayBeMore && !HERS.test(rest) && listWorks(view, { words, author }).works.length === 0) return null;
  return isAsked ? { ...filter, ...(kind && { kind }) } : null;
}
