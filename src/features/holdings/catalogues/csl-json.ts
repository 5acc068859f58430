import { z } from "zod";
import { type Found, lineCounter, listIn, type Piece } from "./written.ts";

/** Zotero's ids are addresses or numbers of records, which nobody cites. */
const NOT_A_KEY = /^https?:|^\d+(?:\/\w+)?$|^[0-9a-f-]{36}$/;

/** Each item is cut out and parsed by itself, so that a fault has a line, and costs no other item. */
export function piecesOf(text: string): Piece[] {
  const lineAt = lineCounter(text);
  const pieces: Piece[] = [];
  const from = /^\s*\{\s*"items"\s*:/.exec(text)?.[0].length ?? 0;
  let [depth, start] = [0, 0];
  const end = (at: number): void => {
    const source = text.slice(start, at);
    pieces.push({ line: lineAt(start), read: () => found(source) });
  };
  for (const { 0: sign, index } of text.matchAll(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[{}]/g)) {
    if (index < from) continue;
    if (sign === "{" && depth++ === 0) start = index;
    if (sign === "}" && depth > 0 && --depth === 0) end(index + 1);
  }
  if (depth > 0) end(text.length);
  return pieces;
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
