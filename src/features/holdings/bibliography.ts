import type { CslName } from "../../base/citations/csl.ts";
import { flattened } from "../../base/core/words.ts";
import { addressOf, type Cited, nameOf, OTHER, TYPES } from "../../kernel/library/catalogue.ts";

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

function bibtexName(name: CslName): string {
  if (name.literal) return `{${tex(name.literal)}}`;
  return [name.family, name.suffix, name.given].flatMap((part) => (part ? tex(part) : [])).join(", ");
}

function tex(text: string): string {
  return flattened(text).replace(/[\\{}~^<>&%$#_]/g, (character) => TEX[character] ?? `\\${character}`);
}

/** Styles read these fields as addresses, where a backslash would be kept. */
function verbatim(text: string): string {
  return text.replace(/[\\{}\s\p{Cc}]/gu, encodeURIComponent);
}
