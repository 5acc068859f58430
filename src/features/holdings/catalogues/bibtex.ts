import { plugins } from "@citation-js/core";
import "@citation-js/plugin-bibtex";
import { z } from "zod";
import { LIMITS } from "../../../base/core/limits.ts";
import { groupsIn, pathsIn, withAccents, withoutLayout } from "./bibtex-dialects.ts";
import { BadEntry, type Found, lineCounter, listIn, type Piece, TOO_LONG } from "./written.ts";

/** BibTeX and BibLaTeX. Citation.js is given one entry at a time, since it stops at the first fault. */

const Parsed = z.object({
  type: z.string(),
  label: z.string(),
  properties: z.record(z.string(), z.coerce.string()),
});
type Parsed = z.infer<typeof Parsed>;

const OPENING = /^[ \t]*%.*|(?:^|(?<=\}),?)[ \t]*@[ \t]*([a-z]+)\s*[{(]/gim;
const LABEL = /^([^{(]*[{(])\s*(?:([^=,{}\n]*),)?/;
const MONTH = /^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)$/;
const TAGS = ["keywords", "keyword", "mendeley-tags", "mendeley-groups", "groups"];
const NOTES = ["annote", "annotation", "comment", "review"];
const NAMES = /author|editor|translator/;
const FILES = ["file", "pdf", "local-url"];
/** Each of these fields, when the record has the field of CSL that it goes to. Any other is kept under `custom`. */
const CARRIED: Record<string, string> = {
  title: "title subtitle titleaddon",
  author: "author",
  editor: "editor",
  translator: "translator",
  issued: "date year month day",
  accessed: "urldate",
  abstract: "abstract",
  "container-title": "journal journaltitle journalsubtitle booktitle booksubtitle maintitle",
  "container-title-short": "shortjournal",
  "container-author": "bookauthor",
  "collection-title": "series",
  "collection-number": "number",
  "chapter-number": "chapter",
  "title-short": "shorttitle",
  "event-title": "eventtitle",
  "event-place": "venue",
  "event-date": "eventdate",
  "original-date": "origdate",
  "original-title": "origtitle",
  "number-of-pages": "pagetotal numpages",
  "number-of-volumes": "volumes",
  "publisher-place": "address location",
  publisher: "publisher school institution",
  volume: "volume",
  issue: "number issue",
  number: "number eid",
  page: "pages",
  edition: "edition",
  version: "version",
  genre: "type",
  status: "pubstate",
  language: "language langid",
  note: "note",
  DOI: "doi",
  ISBN: "isbn",
  ISSN: "issn",
  PMID: "pmid",
  PMCID: "pmcid",
  URL: "url",
};
/** BibLaTeX's codes for kinds, which a style would print as they are. */
const GENRES = new Map([
  ["phdthesis", "PhD thesis"],
  ["mathesis", "Master's thesis"],
  ["techreport", "Technical report"],
]);
const CARRIERS = Object.entries(CARRIED).map(([field, sources]) => [field, sources.split(" ")] as const);

/** An `@string`: the definitions that make it, its own last, and how long its words may be. */
interface Abbreviation {
  source: string;
  length: number;
}
type Strings = Map<string, Abbreviation>;

export function* piecesOf(text: string): Generator<Piece> {
  const lineAt = lineCounter(text);
  const strings: Strings = new Map();
  const sources = new Map<string, string>();
  const groups = groupsIn(text);
  const commentEnds = commentsIn(text);
  let commentEnd = 0;
  for (const { type, index, end } of openingsIn(text)) {
    if (type === "comment") commentEnd = Math.max(commentEnd, commentEnds.get(text.indexOf("@", index)) ?? 0);
    if (index < commentEnd || type === "preamble" || type === "comment") continue;
    const source = closed(text.slice(index, end));
    const line = lineAt(index);
    if (type === "string") {
      const name = /[{(]\s*([^\s=]+)/.exec(source ?? "")?.[1];
      if (name && source) strings.set(name.toLowerCase(), withStrings(source, strings));
    } else {
      const name = LABEL.exec(source ?? text.slice(index, index + 300))?.[2]?.trim();
      if (name && source) sources.set(name.toLowerCase(), source);
      const read = (): Found => {
        if (!source) throw new BadEntry("has a brace that is never closed");
        const entry = parsed(source, strings);
        const parent = sources.get(entry.properties.crossref?.toLowerCase() ?? "");
        const one = found(entry, parent ? parsed(parent, strings) : null);
        const unknown = macrosIn(source).filter((macro) => !strings.has(macro) && !MONTH.test(macro));
        return {
          ...one,
          key: name?.replace(/\s+/g, "_"),
          tags: [...(one.tags ?? []), ...(groups.get(name ?? "") ?? [])],
          marks: unknown.map(
            (macro) => `It uses the abbreviation “${macro}”, which the file does not define.`,
          ),
        };
      };
      yield { line, name, read };
    }
  }
}

/** Each runs to the next. Those on a line that starts with % are passed over. */
function* openingsIn(text: string): Generator<{ type: string; index: number; end: number }> {
  let last: { type: string; index: number } | undefined;
  for (const { index, 1: type } of text.matchAll(OPENING)) {
    if (!type) continue;
    if (last) yield { ...last, end: index };
    last = { type: type.toLowerCase(), index };
  }
  if (last) yield { ...last, end: text.length };
}

/** Where each `@comment{…}` that is closed ends, by the place of its @. One in round brackets hides no entry. */
function commentsIn(text: string): Map<number, number> {
  const ends = new Map<number, number>();
  const open: { index: number; depth: number }[] = [];
  let depth = 0;
  for (const { 0: sign, index } of text.matchAll(/\\[\\{}]|[{}]|@[ \t]*comment\s*(?=\{)/gi)) {
    if (sign === "{") depth++;
    else if (sign === "}" && --depth === open.at(-1)?.depth) ends.set(open.pop()?.index ?? 0, index + 1);
    else if (sign.includes("@")) open.push({ index, depth });
  }
  return ends;
}

/** An entry up to its closing brace, without the comments after it. Null if it has none. */
function closed(source: string): string | null {
  const isRound = /^[^{(]*\(/.test(source);
  if (isRound) return source.includes(")") ? source.slice(0, source.lastIndexOf(")") + 1) : null;
  let depth = 0;
  for (const { 0: sign, index } of source.matchAll(/\\[\\{}]|[{}]/g)) {
    if (sign === "{") depth++;
    else if (sign === "}" && --depth === 0) return source.slice(0, index + 1);
  }
  return null;
}

/** The names that stand outside braces and quotes, where a value should be. */
function macrosIn(source: string): string[] {
  let [depth, bare] = [/^[^{(]*\(/.test(source) ? 1 : 0, ""];
  for (const part of source.split(/(\\[\\{}]|[{}])/)) {
    if (part === "{" || part === "}") {
      depth += part === "{" ? 1 : -1;
      bare += "|";
    } else if (depth === 1) bare += part;
  }
  const macros = bare.replace(/"[^"]*"|%.*/g, "|").matchAll(/[=#]\s*([a-z][^\s,#|)]*)/gi);
  return Array.from(macros, ([, name = ""]) => name.toLowerCase());
}

/**
 * With only the definitions that it uses: a file may have thousands. Each may double the one before, so past the limit
 * only the length is worked out.
 */
function withStrings(source: string, strings: Strings): Abbreviation {
  const names = macrosIn(source);
  const length = names.reduce((sum, name) => sum + (strings.get(name)?.length ?? 0), source.length);
  if (length > LIMITS.entryBytes) return { source: "", length };
  const defined = [...new Set(names)].map(
    (name) => strings.get(name)?.source ?? (MONTH.test(name) ? "" : `@string{${name} = {${name}}}`),
  );
  return { source: [...defined, source].join("\n"), length };
}

function parsed(source: string, strings: Strings): Parsed {
  // The key is read apart, since EndNote writes none, and others put any character in one.
  const { source: text, length } = withStrings(source.replace(LABEL, "$1key,"), strings);
  if (length > LIMITS.entryBytes) throw new BadEntry(TOO_LONG);
  const [entry] = plugins.input.chain(text, {
    forceType: "@biblatex/text",
    target: "@biblatex/entries+list",
    generateGraph: false,
  });
  const { properties, ...rest } = Parsed.parse(entry);
  const tidy = Object.entries(properties).map(([field, value]) => {
    if (FILES.includes(field)) return [field, value];
    return [field, withoutLayout(NAMES.test(field) ? withAccents(value) : value)];
  });
  return { ...rest, properties: Object.fromEntries(tidy) };
}

function found(entry: Parsed, parent: Parsed | null): Found {
  const all = entry.properties;
  const isApart = (field: string): boolean =>
    [TAGS, NOTES, FILES].some((fields) => fields.includes(field)) ||
    /^(?:bdsk-file-\d+|crossref)$/.test(field);
  const own = Object.fromEntries(Object.entries(all).filter(([field]) => !isApart(field)));
  // Mendeley doubles a title's braces, which would forbid every style to change its capitals.
  if (own.title) own.title = own.title.replace(/^\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}$/, "$1");
  const family = parent
    ? [
        { ...entry, properties: { ...own, crossref: "parent" } },
        { ...parent, label: "parent" },
      ]
    : [{ ...entry, properties: own }];
  const record = recordOf(family);
  // Every report goes out as @techreport, so that alone must not give it a genre.
  if (record.genre === "techreport" && !own.type) delete record.genre;
  if (GENRES.has(String(record.genre))) record.genre = GENRES.get(String(record.genre));
  // Citation.js reads these as lists, so "Wiley and Sons" comes in two parts.
  for (const field of ["publisher", "publisher-place"]) {
    const value = record[field];
    if (Array.isArray(value)) record[field] = value.join(" and ");
  }
  const carried = CARRIERS.flatMap(([field, sources]) => (record[field] === undefined ? [] : sources));
  const others = Object.entries(own).filter(([field, value]) => value && !carried.includes(field));
  const custom = others.map(([field, value]) => [
    field,
    /url|eprint|link/.test(field) ? value : textOf(value),
  ]);
  const isArxiv = /arxiv/i.test(all.eprinttype ?? all.archiveprefix ?? "");
  const arxiv = (isArxiv && all.eprint) || /arxiv:(\d{4}\.\d{4,5})/i.exec(all.journal ?? "")?.[1];
  if (arxiv) record.URL ??= `https://arxiv.org/abs/${arxiv}`;
  if (all.number && record.type === "article-journal") record.issue ??= textOf(all.number);
  for (const [field, value] of Object.entries(record))
    if (typeof value === "string") record[field] = withoutMarkup(value);
  return {
    record: { ...record, custom: Object.fromEntries(custom) },
    tags: TAGS.flatMap((field) =>
      listIn(
        (all[field] ?? "")
          .split("\n")
          .map(textOf)
          .join(isOneALine(all[field]) ? ";" : " "),
      ),
    ),
    notes: NOTES.flatMap(
      (field) =>
        all[field]
          ?.split(/\n\s*\n/)
          .map(textOf)
          .join("\n\n") ?? [],
    ),
    paths: FILES.flatMap((field) => pathsIn(all[field] ?? "")),
  };
}

/** EndNote writes each keyword on a line of its own. */
function isOneALine(list = ""): boolean {
  return !/[,;]\s*\n|,.*,/.test(list);
}

function recordOf(entries: Parsed[]): Record<string, unknown> {
  const [record] = plugins.input.chain(entries, {
    forceType: "@biblatex/entries+list",
    target: "@csl/list+object",
    generateGraph: false,
  });
  return z.record(z.string(), z.unknown()).parse(record);
}

/** The words that some TeX stands for. What is not sound TeX stays as it was written. */
function textOf(tex: string): string {
  if (!/[\\{}$]|--/.test(tex)) return tex;
  try {
    return withoutMarkup(
      String(recordOf([{ type: "misc", label: "key", properties: { abstract: tex } }]).abstract ?? ""),
    );
  } catch {
    return tex;
  }
}

/** Zotero braces every capital, which Citation.js turns into these. */
function withoutMarkup(text: string): string {
  return text.replace(/<span class="nocase">(.*?)<\/span>/gs, "$1");
}
