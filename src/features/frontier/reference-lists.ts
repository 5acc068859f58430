import { pointerTo } from "../../base/core/pointer.ts";
import { READERS_NOTE } from "../../base/core/readers-notes.ts";
import type { Span } from "../../base/core/span.ts";
import { Tables } from "../../base/external/table.ts";
import { textFor } from "../../kernel/disclosure/withdrawn.ts";
import type { AccessCopy, Work } from "../../kernel/library/manifest.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { layoutOf, sentencesBeside } from "../verification/manuscript/roles/citing-sentences.ts";
import { type Entry, YEAR } from "../verification/manuscript/roles/entries.ts";
import { marksIn } from "../verification/manuscript/roles/marks.ts";
import { WrittenCitations } from "../verification/roles/written-citations.ts";
import { type Parts, partsOf } from "./entry-parts.ts";

/** One work that a text lists, and the sentences that cite it. */
export interface Listed {
  entry: string;
  parts: Parts;
  sentences: Span[];
}

export interface ReferenceList {
  listed: Listed[];
  /** Entries with neither a year nor an identifier, such as a web address alone. */
  unread: number;
}

/** A copy never changes, so it is read once. */
class ListTables extends Tables {
  readonly lists = this.table<ReferenceList>("reference_lists");
}

/** Carrel's front matter and her notes in the margin are not the authors' words. */
const NOT_THEIRS = new RegExp(
  String.raw`^---\n[\s\S]*?\n---\n|\n${READERS_NOTE}[\s\S]*?(?=\n<!-- page |$)`,
  "g",
);
const OPENS =
  /^(?:\p{Ll}{2,3} ){0,2}\p{Lu}[\p{L}'’ -]{1,40}(?:, \p{Lu}| \p{Lu}{1,3}\b)|^(?:\p{Lu}\. ?)+\p{Lu}|^[—–_-]{2}/u;

const PLACE_AND_PUBLISHER = /^[\p{L} ]+, \p{Lu}\p{Ll}+: /u;
const PIECES_BEFORE_A_LIST = 3;
const LONGEST_GAP = 10;
const MOST_PIECES = 5;

export function referencesOf(view: LibraryView, copy: AccessCopy): ReferenceList {
  const { lists } = view.state.of(ListTables);
  const known = lists.get(copy.id);
  if (known) return known;
  const list = referencesIn(
    textFor("person", view, pointerTo("doc", copy.id)),
    copy.extractor.startsWith("jats/"),
  );
  lists.put(copy.id, list);
  return list;
}

/** `isExact`: each paragraph of the list is one entry, as in XML. On a printed page, an entry may be broken in two. */
export function referencesIn(whole: string, isExact: boolean): ReferenceList {
  const text = whole.replace(NOT_THEIRS, (part) => "\n".repeat(Buffer.byteLength(part)));
  const layout = layoutOf(text);
  const entries = isExact ? numbered(layout.entries.flatMap(withoutKey), text) : rejoined(layout.entries);
  const found = new Map(entries.map(({ text: entry }) => [entry, listedAs(entry)]));
  const written = new WrittenCitations([...found.values()].flatMap(({ parts }) => signatures(parts)));
  const isCiting = entries.length > 0 || text.includes("[^");
  const sentences = isCiting
    ? sentencesBeside({ text, entries: [], keys: [] }, { ...layout, entries }, [], written)
    : [];
  for (const { span, cited } of sentences)
    for (const { entry } of cited) {
      if (!entry) continue;
      const listed = found.get(entry) ?? listedAs(entry);
      found.set(entry, listed);
      listed.sentences.push(span);
    }
  const listed = [...found.values()].filter(
    ({ parts: { year, names, doi, arxiv } }) => doi || arxiv || (year && names.length > 0),
  );
  return { listed, unread: listed.length > 0 ? found.size - listed.length : 0 };
}

function listedAs(entry: string): Listed {
  return { entry, parts: partsOf(entry), sentences: [] };
}

/** Enough of a work for "Vale (2021)" to be known as a citation of it. */
function signatures({ names, year }: Parts): Work[] {
  const blank = { id: "", title: "", species: "", doi: null, arxiv: null, isbn: null, ssrn: null };
  return names.map((name) => ({ ...blank, authors: [name], year: Number(year) }));
}

function rejoined(pieces: Entry[]): Entry[] {
  const isNumbered = pieces.slice(0, PIECES_BEFORE_A_LIST).some(({ number }) => number === 1);
  const entries: { first: Entry; more: string[] }[] = [];
  for (const piece of pieces) {
    const last = entries.at(-1);
    const { number, key, text } = piece;
    const opens = isNumbered
      ? number === 1 || (number !== undefined && Math.abs(number - (last?.first.number ?? 0)) < LONGEST_GAP)
      : key !== undefined || opensAfter([last?.first.text, ...(last?.more ?? [])].join(" "), text);
    if (!last || opens) entries.push({ first: piece, more: [] });
    else last.more.push(...[key, number, text].flatMap((part) => (part ? String(part) : [])));
  }
  return entries.flatMap(({ first, more }, at) => {
    let { text } = first;
    // What follows a finished list, such as the paper's own DOI, is not more of its last entry.
    const isFinished = (): boolean => at === entries.length - 1 && YEAR.test(text) && text.endsWith(".");
    for (const part of more.slice(0, MOST_PIECES)) if (!isFinished()) text += ` ${part}`;
    return unbundled({ ...first, text });
  });
}

/** Where a list is set closely, the next entry may follow in the same paragraph. */
function unbundled(entry: Entry): Entry[] {
  const next = (entry.number ?? Number.NaN) + 1;
  const at = entry.text.indexOf(` [${next}] `);
  if (at < 0) return [entry];
  const rest = { number: next, text: entry.text.slice(at + ` [${next}] `.length) };
  return [{ ...entry, text: entry.text.slice(0, at) }, ...unbundled(rest)];
}

function opensAfter(last: string, text: string): boolean {
  const isEnded = (YEAR.test(last) || last.endsWith(".")) && !/(?:[,&]| and)$/.test(last);
  const isSigned = OPENS.test(text) && (YEAR.test(text) || /^\S+,? \p{Lu}{1,3}[.,]/u.test(text));
  const isDated = /^[^\d:]+\. \(?(?:1[5-9]|20)\d\d[a-z]?\)?\.(?: |$)/.test(text);
  return isEnded && (isSigned || isDated) && !PLACE_AND_PUBLISHER.test(text);
}

/** In XML, a paragraph of one word is an entry too, and not the key of the next. */
function withoutKey({ key, ...entry }: Entry): Entry[] {
  return key ? [{ text: key }, entry] : [entry];
}

/** XML may leave the numbering to the reader. It counts only if the text cites by numbers that end where the list does. */
function numbered(entries: Entry[], text: string): Entry[] {
  if (entries.some(({ number }) => number !== undefined)) return entries;
  const cited = new Set(marksIn(text, false, () => false).flatMap(({ numbers }) => numbers));
  const fits = cited.has(entries.length) && !cited.has(entries.length + 1) && cited.size > entries.length / 2;
  return fits ? entries.map((entry, at) => ({ ...entry, number: at + 1 })) : entries;
}
