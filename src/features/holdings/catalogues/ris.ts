import { plugins } from "@citation-js/core";
import "@citation-js/plugin-ris";
import { z } from "zod";
import { nameOf } from "../../../base/citations/names.ts";
import { type Found, lineCounter, type Piece } from "./written.ts";

const TAGGED = /^[ \t]*([A-Z][A-Z0-9])[ \u00a0]{1,2}[-–](?:[ \u00a0]|$)/m;
const FILES = ["L1", "L2", "L4"];
const NOTES = ["N1", "RN"];
/** EndNote lists several values under one of these tags, one a line. */
const ONE_A_LINE = ["KW", "UR", ...FILES];
/** What databases and publishers put where a reader's note belongs. */
const NOT_HERS = /^(?:doi:|https?:\/\/\S+$|Export Date:|Cited By|Times Cited|PMID:|\d+(?:\[pmid\])?$)/im;
const NAMES = /^(?:AU|A[1-4]|ED)$/;
/** The tags of the older standard, which Mendeley and many publishers still write. */
const OLDER: Record<string, string> = {
  T1: "TI",
  A1: "AU",
  Y1: "PY",
  N2: "AB",
  JF: "T2",
  JO: "T2",
  JA: "J2",
  ED: "A2",
};

export function* piecesOf(text: string): Generator<Piece> {
  const lineAt = lineCounter(text);
  const piece = (from: number, to: number): Piece => ({
    line: lineAt(from),
    read: () => found(text.slice(from, to)),
  });
  let start: number | null = null;
  for (const { index, 1: tag } of text.matchAll(new RegExp(TAGGED, "gm"))) {
    if (start !== null && (tag === "TY" || tag === "ER")) {
      yield piece(start, index);
      start = null;
    }
    if (tag !== "ER") start ??= index;
  }
  if (start !== null) yield piece(start, text.length);
}

function found(source: string): Found {
  const fields = new Map<string, string[]>();
  const [, ...parts] = source.split(TAGGED);
  for (let at = 0; at < parts.length; at += 2) {
    const [tag = "", value = ""] = [parts[at], parts[at + 1]];
    const values = (ONE_A_LINE.includes(tag) ? value.split("\n") : [value]).flatMap(
      (one) => one.trim() || [],
    );
    for (const one of values) fields.get(tag)?.push(one) ?? fields.set(tag, [one]);
  }
  const take = (...tags: string[]): string[] =>
    tags.flatMap((tag) => {
      const values = fields.get(tag) ?? [];
      fields.delete(tag);
      return values;
    });
  const [tags, notes, [key], links] = [take("KW"), take(...NOTES), take("ID"), take("UR")];
  const paths = [...take(...FILES), ...links.filter((link) => /^(?:file|internal-pdf):/.test(link))];
  for (const [older, tag] of Object.entries(OLDER))
    if (!fields.has(tag) && fields.has(older)) fields.set(tag, take(older));
  const [year = "", date = ""] = [take("PY")[0], take("DA")[0]];
  const page = [take("SP")[0], take("EP")[0]].filter(Boolean).join("-");
  const authors = take("AU");
  const type = take("TY")[0]?.toUpperCase() ?? "GEN";
  const entry = Array.from(fields, ([tag, values]) => [
    tag,
    // Some databases give each paragraph of an abstract a tag of its own.
    NAMES.test(tag)
      ? values
      : (tag === "AB" ? [...new Set(values)].join(" ") : values[0])?.replace(/\s+/g, " "),
  ]);
  const [parsed] = plugins.input.chain(
    { ...Object.fromEntries(entry), TY: type },
    { forceType: "@ris/record", generateGraph: false },
  );
  const record = z.record(z.string(), z.unknown()).parse(parsed);
  const issued = [date, year]
    .map((one) => /^(\d{4})(?:[/-](\d\d?)(?:[/-](\d\d?))?)?/.exec(one))
    .find(Boolean);
  return {
    record: {
      ...record,
      title: record.title ?? fields.get("TI")?.[0] ?? fields.get("BT")?.[0],
      // EndNote ends an institution's name with a comma.
      author:
        authors.length > 0
          ? authors.map((name) => (name.endsWith(",") ? { literal: name.slice(0, -1) } : nameOf(name)))
          : undefined,
      issued: issued ? { "date-parts": [issued.slice(1)] } : year ? { literal: year } : undefined,
      [type === "BOOK" && /^\d+$/.test(page) ? "number-of-pages" : "page"]: page,
      note: notes.filter(isDatabases).join("\n"),
      URL: links.find((link) => !paths.includes(link)),
    },
    // EndNote's and Mendeley's are numbers of records, which nobody cites.
    key: key && /^\d+$|^[0-9a-f-]{36}$/.test(key) ? undefined : key,
    tags,
    notes: notes.filter((note) => !isDatabases(note) && !/^Citation Key: \S+$/i.test(note)),
    paths,
    ...keyAmong(notes),
  };
}

function isDatabases(note: string): boolean {
  return note.search(NOT_HERS) === 0;
}

function keyAmong(notes: string[]): { key?: string } {
  const key = /^Citation Key: (\S+)$/im.exec(notes.join("\n"))?.[1];
  return key ? { key } : {};
}
