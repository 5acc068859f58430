import { z } from "zod";
import { BadEntry, type Found, lineCounter, listIn, type Piece } from "./written.ts";

/** Zotero's ids are addresses or numbers of records, which nobody cites. */
const NOT_A_KEY = /^https?:|^\d+(?:\/\w+)?$|^[0-9a-f-]{36}$/;

/** Each item is cut out and parsed by itself, so that a fault has a line, and costs no other item. */
export function* piecesOf(text: string): Generator<Piece> {
  const lineAt = lineCounter(text);
  const piece = (from: number, to: number): Piece => ({
    line: lineAt(from),
    read: () => found(text.slice(from, to)),
  });
  const from = /^\s*\{\s*"items"\s*:/.exec(text)?.[0].length ?? 0;
  let [depth, start, isQuoted] = [0, 0, false];
  for (const { 0: sign, index } of text.matchAll(/\\.|["{}\n]/g)) {
    // A lost quotation mark does no harm beyond its line.
    if (sign === '"' || sign === "\n") isQuoted = sign === '"' && !isQuoted;
    if (index < from || isQuoted) continue;
    if (sign === "{" && depth++ === 0) start = index;
    if (sign === "}" && depth > 0 && --depth === 0) yield piece(start, index + 1);
  }
  if (depth > 0) yield { line: lineAt(start), read: unclosed };
}

function unclosed(): never {
  throw new BadEntry(
    "has a brace that is never closed, so nothing from here on was read. Export the file again",
  );
}

function found(source: string): Found {
  const { file, ...record } = z.record(z.string(), z.unknown()).parse(JSON.parse(source));
  const [own, id, annote] = [record["citation-key"] ?? record.citationKey, record.id, record.annote].map(
    (value) => z.string().safeParse(value).data,
  );
  return {
    record,
    key: own ?? (id && !NOT_A_KEY.test(id) ? id : undefined),
    tags: listIn(record.keyword),
    notes: annote ? [annote] : [],
    paths: typeof file === "string" ? file.split(";") : [],
  };
}
