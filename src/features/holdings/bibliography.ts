import { flattened, hyphenated } from "../../base/core/words.ts";
import { describeRetraction, retractedWorks } from "../../kernel/disclosure/retracted.ts";
import type { ApprovedMain } from "../../kernel/library/approved-main.ts";
import { surname } from "../../kernel/library/citation.ts";
import type { Work } from "../../kernel/library/manifest.ts";

const SUGGESTED = "Title, authors and year were suggested by a model, and have not been checked.";
const CORPORATE =
  /\b(?:association|agency|bureau|collaboration|commission|committee|consortium|council|department|group|institute|ministry|office|organi[sz]ation|society|team|university)\b/i;
const SUFFIX = /^(?:[JS]r\.?|II|III|IV)$/;

const OTHER = { bibtex: "misc", csl: "document" };
const TYPES: Record<string, typeof OTHER> = {
  paper: { bibtex: "article", csl: "article-journal" },
  preprint: { bibtex: "misc", csl: "article" },
  book: { bibtex: "book", csl: "book" },
  standard: { bibtex: "misc", csl: "standard" },
  regulation: { bibtex: "misc", csl: "regulation" },
  report: { bibtex: "techreport", csl: "report" },
};

const TEX: Record<string, string> = {
  "\\": "\\textbackslash{}",
  // BibTeX counts braces even after a backslash, so a lone one would run on into the next entry.
  "{": "\\textbraceleft{}",
  "}": "\\textbraceright{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
};

type Name = { family: string; given?: string; suffix?: string } | { literal: string };

export interface Cited extends Work {
  key: string;
  note: string | undefined;
}

/** In order of key. A retracted work stays, with a note that says so, or her `\cite` of it would break. */
export function citedWorks(main: ApprovedMain): Cited[] {
  const taken = new Set<string>();
  const retracted = new Map(retractedWorks(main).map((one) => [one.work.id, one]));
  return [...main.works(), ...retractedWorks(main).map(({ work }) => work)]
    .sort((a, b) => (a.id < b.id ? -1 : 1))
    .map((work) => {
      const short = keyOf(main.manifest.works.get(work.id) ?? work);
      const key = taken.has(short) ? `${short}${work.id.slice(6)}` : short;
      taken.add(key);
      const retraction = retracted.get(work.id);
      const notes = [
        retraction && `This work was ${describeRetraction(retraction)}`,
        work.describedBy === "model" && SUGGESTED,
      ];
      return { ...work, key, note: notes.filter(Boolean).join(". ") || undefined };
    })
    .sort((a, b) => (a.key < b.key ? -1 : 1));
}

/** From the work as first catalogued, and its id, so that neither a correction nor a newcomer breaks her `\cite`. */
function keyOf({ id, authors, title, year }: Work): string {
  const words =
    hyphenated(`${surname(authors[0] ?? "").replaceAll(" ", "")} ${title}`).match(/[a-z]+/g) ?? [];
  return `${words.find((word) => !/^(?:an?|the|on)$/.test(word)) ?? "work"}${year ?? ""}-${id.slice(0, 6)}`;
}

export function bibtexOf(works: Cited[]): string {
  return works.map(bibtexEntry).join("\n");
}

function bibtexEntry(work: Cited): string {
  const { key, title, authors, year, doi, arxiv, isbn } = work;
  const fields = {
    author: authors.map((author) => bibtexName(nameOf(author))).join(" and "),
    // The inner braces keep a style from changing its capitals.
    title: `{${tex(title)}}`,
    year,
    doi: doi && verbatim(doi),
    eprint: arxiv && verbatim(arxiv),
    archiveprefix: arxiv && "arXiv",
    isbn: isbn && tex(isbn),
    url: verbatim(addressOf(work) ?? ""),
    note: work.note && tex(work.note),
  };
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `  ${name} = {${value}},\n` : []));
  return `@${(TYPES[work.species] ?? OTHER).bibtex}{${key},\n${lines.join("")}}\n`;
}

export function cslOf(works: Cited[]): Record<string, unknown>[] {
  return works.map((work) => ({
    id: work.key,
    type: (TYPES[work.species] ?? OTHER).csl,
    title: work.title,
    author: work.authors.length > 0 ? work.authors.map(nameOf) : undefined,
    issued: work.year === null ? undefined : { "date-parts": [[work.year]] },
    DOI: work.doi ?? undefined,
    ISBN: work.isbn ?? undefined,
    URL: addressOf(work),
    note: work.note,
  }));
}

function addressOf({ arxiv, ssrn }: Work): string | undefined {
  if (arxiv) return `https://arxiv.org/abs/${arxiv}`;
  return ssrn ? `https://ssrn.com/abstract=${ssrn}` : undefined;
}

function nameOf(author: string): Name {
  const parts = author.split(",").flatMap((part) => part.trim() || []);
  const suffix = parts.find((part) => SUFFIX.test(part));
  const [first = "", second, third] = parts.filter((part) => part !== suffix);
  const family = second ? first : surname(first);
  const given = second ?? first.slice(0, -family.length).trim();
  if (!given || third || CORPORATE.test(author) || /\band\b/i.test(author)) return { literal: author };
  return { family, given, ...(suffix && { suffix }) };
}

function bibtexName(name: Name): string {
  if ("literal" in name) return `{${tex(name.literal)}}`;
  return [name.family, name.suffix, name.given].flatMap((part) => (part ? tex(part) : [])).join(", ");
}

function tex(text: string): string {
  return flattened(text).replace(/[\\{}~^<>&%$#_]/g, (character) => TEX[character] ?? `\\${character}`);
}

/** Styles read these fields as addresses, where a backslash would be kept. */
function verbatim(text: string): string {
  return text.replace(/[\\{}\s\p{Cc}]/gu, encodeURIComponent);
}
