import { z } from "zod";
import { plain } from "../../../../base/core/markdown-text.ts";
import { READERS_NOTE } from "../../../../base/core/readers-notes.ts";
import { sentencesOf } from "../../../../base/core/sentences.ts";
import { flattened } from "../../../../base/core/words.ts";
import type { Extraction } from "../extraction.ts";
import { folded } from "../sections.ts";
import type { OpenPdf } from "./read.ts";

const MARKINGS: Record<string, string> = {
  Highlight: "Highlighted",
  Underline: "Underlined",
  Squiggly: "Underlined",
  StrikeOut: "Struck out",
};
const COMMENTS = /^(?:Text|FreeText|Caret|Ink|Square|Circle|Line|Polygon|PolyLine|Stamp|FileAttachment)$/;
/** The flags Hidden and NoView. What she cannot see is not hers. */
const UNSEEN = 2 | 32;
const ANCHOR_LETTERS = 16;
/** AutoCAD writes the lettering of a drawing as comments. */
const DRAWING_PROGRAM = "AutoCAD SHX Text";
const LINKED_PAGES = 2;

const Words = z.object({ str: z.string() }).transform(({ str }) => flattened(str.replace(/\p{Cc}/gu, " ")));
const Numbers = z.union([z.array(z.number()), z.instanceof(Float32Array).transform((all) => [...all])]);
const Annotation = z.object({
  id: z.string().catch(""),
  subtype: z.string(),
  inReplyTo: z.string().catch(""),
  replyType: z.string().catch(""),
  url: z.string().catch(""),
  richText: Words.catch(""),
  annotationFlags: z.number().catch(0),
  contentsObj: Words.catch(""),
  titleObj: Words.catch(""),
  rect: Numbers.catch([]),
  quadPoints: Numbers.catch([]),
});
type Annotation = z.infer<typeof Annotation>;

interface Run {
  str: string;
  width: number;
  height: number;
  transform: number[];
}

/** Some words on a page, and those on either side. */
interface Marked {
  words: string;
  before: string;
  after: string;
}
type Quoter = (marked: Marked) => string;

/** Adds her highlights and comments after the text of each page, each with the sentences that it is about. */
export async function withAnnotations(read: Extraction, document: OpenPdf["document"]): Promise<Extraction> {
  if (!read.readable) return read;
  const pages = read.markdown.split(/^(?=<!-- page \d)/m);
  const links: string[] = [];
  let isAnnotated = false;
  for (const [at, text] of pages.entries()) {
    const page = await document.getPage(at + 1);
    const all = (await page.getAnnotations().catch(() => [])).flatMap(
      (found) => Annotation.safeParse(found).data ?? [],
    );
    if (at < LINKED_PAGES) links.push(...all.flatMap(({ url }) => url || []));
    // Acrobat writes a replacement as a caret and a striking out, which has the caret's words too.
    const replacing = new Set(
      all.flatMap(({ subtype, replyType, inReplyTo }) =>
        subtype === "StrikeOut" && replyType === "Group" ? inReplyTo : [],
      ),
    );
    const annotations = all.filter((one) => isHers(one) && !replacing.has(one.id));
    if (annotations.length === 0) continue;
    const runs = (await page.getTextContent()).items.filter((item) => "str" in item);
    page.cleanup();
    const quote = quoterOf(text);
    const notes = new Set(annotations.map((annotation) => noteOf(annotation, runs, quote)));
    pages[at] = `${[text.trimEnd(), ...notes].join("\n\n")}\n${at + 1 < pages.length ? "\n" : ""}`;
    isAnnotated = true;
  }
  const linked = { ...read, ...(read.imprint && { imprint: { ...read.imprint, links } }) };
  return isAnnotated
    ? { ...linked, markdown: pages.join(""), flags: [...(read.flags ?? []), "annotated"] }
    : linked;
}

function isHers({ subtype, annotationFlags, contentsObj, richText, titleObj }: Annotation): boolean {
  if (annotationFlags & UNSEEN || titleObj === DRAWING_PROGRAM) return false;
  if (Object.hasOwn(MARKINGS, subtype) || subtype === "Ink") return true;
  return COMMENTS.test(subtype) && contentsObj + richText !== "";
}

function noteOf(annotation: Annotation, runs: Run[], quote: Quoter): string {
  const { subtype, contentsObj, richText, titleObj: author } = annotation;
  const comment = contentsObj || richText;
  const marking = MARKINGS[subtype];
  const marked = marking
    ? wordsUnder(annotation, runs)
    : { words: wordsBeside(annotation, runs), before: "", after: "" };
  const passage = quote(marked);
  // Some viewers copy the marked words into the comment, and those are the authors'.
  const letters = folded(comment).length;
  const isCopied =
    marking &&
    letters > 0 &&
    letters >= Math.min(ANCHOR_LETTERS, folded(marked.words).length - 3) &&
    folded(passage).includes(folded(comment));
  const beside = subtype === "Ink" ? "Drawn by hand, and not read, beside" : "Beside";
  return [
    author ? `${READERS_NOTE} (${plain(author)})` : READERS_NOTE,
    !isCopied && plain(comment),
    passage
      ? `> ${marking ? `${marking} in` : beside}: “${passage}”`
      : marking && `> ${marking} on this page.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Where a run is only partly marked, its letters are taken to be of one width. */
function wordsUnder({ quadPoints, rect }: Annotation, runs: Run[]): Marked {
  const quads = Array.from({ length: quadPoints.length / 8 }, (_, at) =>
    quadPoints.slice(8 * at, 8 * at + 8),
  );
  const pieces = (quads.length > 0 ? quads : [rect]).flatMap((corners) => {
    const [xs = [], ys = []] = [0, 1].map((axis) => corners.filter((_, at) => at % 2 === axis));
    return runs.flatMap(({ str, width, height, transform: [, , , , x = 0, y = 0] }, run) => {
      const middle = y + height / 3;
      if (middle < Math.min(...ys) || middle > Math.max(...ys) || width === 0) return [];
      const place = (edge: number): number => Math.max(0, Math.round((str.length * (edge - x)) / width));
      const [from, to] = [place(Math.min(...xs)), place(Math.max(...xs))];
      return str.slice(from, to) ? { run, str, from, to } : [];
    });
  });
  const [first, last] = [pieces[0], pieces.at(-1)];
  const textOf = (from: number, to: number): string =>
    runs
      .slice(Math.max(0, from), to)
      .map(({ str }) => str)
      .join("");
  return {
    words: pieces.map(({ str, from, to }) => str.slice(from, to)).join(""),
    before: first ? textOf(first.run - ANCHOR_LETTERS, first.run) + first.str.slice(0, first.from) : "",
    after: last ? last.str.slice(last.to) + textOf(last.run + 1, last.run + ANCHOR_LETTERS) : "",
  };
}

function wordsBeside({ rect: [left = 0, bottom = 0, right = 0, top = 0] }: Annotation, runs: Run[]): string {
  const distance = ({ width, transform: [, , , , x = 0, y = 0] }: Run): number =>
    Math.max(0, x - right, left - x - width) + 5 * Math.abs(y - (top + bottom) / 2);
  const lines = runs.filter(({ str }) => str.length >= ANCHOR_LETTERS);
  return lines.sort((a, b) => distance(a) - distance(b))[0]?.str ?? "";
}

/** Whole sentences are quoted from the copy itself, so that no sign, exponent or "not" is cut off. */
function quoterOf(page: string): Quoter {
  let letters = "";
  const sentences = sentencesOf(page.replace(/^.*\n/, "")).map(({ text }) => {
    const from = letters.length;
    letters += folded(text);
    return { text, from, to: letters.length };
  });
  return ({ words, before, after }) => {
    const all = folded(words);
    // The ends of a highlight are only estimated.
    const wanted = all.length > ANCHOR_LETTERS ? all.slice(3, -3) : all;
    if (wanted === "") return "";
    const cut = (all.length - wanted.length) / 2;
    const lead = folded(before).slice(-ANCHOR_LETTERS) + all.slice(0, cut);
    const tail = all.slice(all.length - cut) + folded(after).slice(0, ANCHOR_LETTERS);
    const end = wanted.slice(-ANCHOR_LETTERS);
    // Each with the place in it where the marked words begin. Words that recur are told apart by their neighbours.
    const anchors: [string, number][] = [
      [lead + wanted + tail, lead.length],
      [wanted, 0],
      [wanted + tail, 0],
      [lead + wanted, lead.length],
      [wanted.slice(0, ANCHOR_LETTERS), 0],
      [end, end.length - wanted.length],
    ];
    const anchor = anchors.find(
      ([one]) => letters.includes(one) && letters.indexOf(one) === letters.lastIndexOf(one),
    );
    if (!anchor) return "";
    const start = letters.indexOf(anchor[0]) + anchor[1];
    const touched = sentences.filter(({ from, to }) => to > start && from < start + wanted.length);
    return flattened(touched.map(({ text }) => text).join(" "));
  };
}
