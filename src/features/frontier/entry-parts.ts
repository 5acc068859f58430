import { hyphenated } from "../../base/core/words.ts";
import { doisIn } from "../holdings/extract/doi.ts";
import { YEAR } from "../verification/manuscript/roles/entries.ts";

/** What an entry in a list of references says of a work, whatever its style. */
export interface Parts {
  /** The first author's names, without initials. Styles disagree on which of them is the surname. */
  names: string[];
  initial: string;
  year: string;
  /** As written. Where nothing marks its end, the journal's name is part of it. */
  title: string;
  /** Where else the title may end, the longest first. */
  shorter: string[];
  /** What stands for the title may be only a journal's name, as in physics. */
  mayBeJournal: boolean;
  /** Volume and first page. */
  place: string;
  doi: string | null;
  arxiv: string | null;
}

const PARTICLE = "(?:van|von|de[lnr]?|d[aiou]s?|l[ae]|te[nr])";
const WORD = String.raw`(?:[dl]['’]|al-)?\p{Lu}[\p{L}\p{M}'’-]*[\p{Ll}\p{M}]`;
const SURNAME = `(?:${PARTICLE} ){0,2}${WORD}(?: (?:${PARTICLE} )?${WORD})?`;
const DOTTED = String.raw`\p{Lu}\.(?:[ -]?\p{Lu}\.){0,3}`;
const BARE = String.raw`\p{Lu}(?:-?\p{Lu}){0,3}(?: \p{Lu}(?= \p{Lu}| \d|[,.]))?(?: (?:Jr|Sr|2nd|3rd))?(?=[ ,.:;])`;
/** "Nora J. Vale and Tom Reed" begins as "Vale N. Straw mulch" does. */
const MIDDLE_INITIAL = String.raw`${WORD} ${DOTTED} ${WORD}(?: and \p{Lu}|, (?:and )?${WORD} \p{Lu}|\. \d{4}\.)`;
const AND = "(?:[,;]? (?:and|&|und) |[,;] )";
const ET_AL = String.raw`(?:,? et al\b\.?)?`;
const listOf = (one: string, between = AND): RegExp =>
  new RegExp(`^(${one})(?:${between}${one})*${ET_AL}`, "u");
/** "Vale, N. J.", "N. J. Vale", "Vale NJ", and last, whole names up to a full stop. */
const AUTHORS = [
  listOf(`${SURNAME}, ${DOTTED}`),
  listOf(`${DOTTED} ?${SURNAME}`),
  listOf(`(?!^${MIDDLE_INITIAL})${SURNAME} ${BARE}`, `(?:${AND}| )`),
  /^([^,.]+?(?:\b\p{Lu}\.[^,.]+?)*?)(?:(?:,| and ).*?)?(?<!\b\p{Lu})(?=\. |\.? \(?\d{4}\b|, [“"])/u,
];
const DATE = new RegExp(
  String.raw`^(?:\(eds?\.?\)\W*)?\(?(${YEAR.source})(?:,[^)]{0,20}(?=\)))?\)?[.,:]? `,
  "u",
);
const ARXIV =
  /arxiv(?:\.org\/(?:abs|pdf)\/|[:. ]+(?:preprint )?)(\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?\/\d{7})/i;
const ADDRESSES =
  /<?https?:\S+|\bdoi:? ?(?=10\.)|\b10\.\d{4,9}\/\S+|\barxiv:\s?\S+|\bPM(?:C?ID:? ?|C)\d+|\b\d{7,}\b/gi;
const NO_NAME = new RegExp(`^(?:${PARTICLE}|the|and|of|for|et|al|jr)$`);
const SHORT_TITLE_WORDS = 3;
const LONGEST_ENTRY = 3000;

export function partsOf(entry: string): Parts {
  const text = entry.slice(0, LONGEST_ENTRY).replace(ADDRESSES, "").trim();
  const [authors = "", first = ""] = AUTHORS.map((style) => style.exec(text)).find(Boolean) ?? [];
  const afterAuthors = text.slice(authors.length).replace(/^[\s.,:;]+/, "");
  const [date = "", dated] = DATE.exec(afterAuthors) ?? [];
  const rest = afterAuthors.slice(date.length);
  const quoted = /^[“"‘](.{4,}?)[,.]?(?:[”"]|’(?!\p{L}))/u.exec(rest);
  const end =
    /[.?!](?= |$)|(?<!\b(?:in|of|to|for|from|and)) \(?(?:1[5-9]|20)\d\d\)?(?=[ ;:,]+\d|\.?$)| \d+ \d/.exec(
      rest,
    );
  const title = quoted?.[1] ?? rest.slice(0, end?.index);
  const after = rest.slice(quoted?.[0].length ?? title.length);
  const year = dated ?? YEAR.exec(after)?.[0] ?? YEAR.exec(text)?.[0] ?? "";
  const runsOn = !quoted && !/\p{L}{2}/u.test(after);
  const cuts = [...title.matchAll(runsOn ? /[,:;(]| \[| (?=\p{Lu})/gu : /[,:;(]| \[/g)];
  const place = placeIn(after.replace(year, " "));
  const isShort = title.split(" ").length <= SHORT_TITLE_WORDS;
  return {
    ...nameParts(first),
    year: year.slice(0, 4),
    title,
    shorter: cuts.map(({ index }) => title.slice(0, index)).reverse(),
    mayBeJournal: !quoted && place !== "" && (isShort || (runsOn && !/ \p{Ll}{4}/u.test(title))),
    place,
    doi: doiIn(entry),
    arxiv: ARXIV.exec(entry)?.[1] ?? null,
  };
}

export function nameParts(author: string): Pick<Parts, "names" | "initial"> {
  const words = author.split(/[\s,.]+/).filter(Boolean);
  const isInitials = (word: string): boolean => words.length > 1 && /^(?:-?\p{Lu}){1,3}$/u.test(word);
  const given = words.find(isInitials) ?? author.split(", ")[1] ?? author;
  const names = words.filter((word) => !isInitials(word)).map(hyphenated);
  return {
    names: names.filter((name) => name && !NO_NAME.test(name)),
    initial: hyphenated(given).slice(0, 1),
  };
}

/** A DOI that a line's end has cut short is a wrong one, and so is none. */
function doiIn(entry: string): string | null {
  const [found] = doisIn(entry);
  if (!found || /^10\.48550\//.test(found.doi)) return null;
  const goesOn =
    /^\.? (?!\d{7,8}\b)[\w().-]*\d[\w().-]*$/.test(found.after) && !/^\.? \(?\d{4}\)?\.?$/.test(found.after);
  return goesOn || !/\/.*\d/.test(found.doi) ? null : found.doi;
}

function placeIn(details: string): string {
  const numbers = details.match(/\d+(?:\s?[-–]+\s?\p{L}?\d+)?/gu) ?? [];
  const [volume, ...others] = numbers;
  const page = others.find((one) => /\D/.test(one)) ?? others.at(-1);
  // In "12(3)" the last number is an issue, which many papers share.
  if (!volume || !page || /\D/.test(volume) || (others.length === 1 && details.includes(`(${page})`)))
    return "";
  return `${volume} ${Number.parseInt(page, 10)}`;
}
