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

const Words = z.object({ str: z.string() }).transform(({ str }) => flattened(str.replace(/\p{Cc}/gu, " ")));
const Numbers = z.union([z.array(z.number()), z.instanceof(Float32Array).transform((all) => [...all])]);
const Annotation = z.object({
  subtype: z.string(),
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

/** Adds her highlights and comments after the text of each page, each with the sentences that it is about. */
export async function withAnnotations(read: Extraction, document: OpenPdf["document"]): Promise<Extraction> {
  if (!read.readable) return read;
  const pages = read.markdown.split(/^(?=<!-- page \d)/m);
  let isAnnotated = false;
  for (const [at, text] of pages.entries()) {
    const page = await document.getPage(at + 1);
    const annotations = (await page.getAnnotations().catch(() => []))
      .flatMap((found) => Annotation.safeParse(found).data ?? [])
      .filter(isHers);
    if (annotations.length === 0) continue;
    const runs = (await page.getTextContent()).items.filter((item) => "str" in item);
    page.cleanup();
    const quote = quoterOf(text);
    const notes = annotations.map((annotation) => noteOf(annotation, runs, quote));
    pages[at] = `${[text.trimEnd(), ...notes].join("\n\n")}\n${at + 1 < pages.length ? "\n" : ""}`;
    isAnnotated = true;
  }
  return isAnnotated
    ? { ...read, markdown: pages.join(""), flags: [...(read.flags ?? []), "annotated"] }
    : read;
}

function isHers({ subtype, annotationFlags, contentsObj }: Annotation): boolean {
  if (annotationFlags & UNSEEN) return false;
  return Object.hasOwn(MARKINGS, subtype) || (COMMENTS.test(subtype) && contentsObj !== "");
}

function noteOf(annotation: Annotation, runs: Run[], quote: (words: string) => string): string {
  const { subtype, contentsObj: comment, titleObj: author } = annotation;
  const marking = MARKINGS[subtype];
  const words = marking ? wordsUnder(annotation, runs) : wordsBeside(annotation, runs);
  const passage = quote(words);
  // Some viewers copy the marked words into the comment, and those are the authors'.
  const isCopied =
    marking && folded(comment).length > ANCHOR_LETTERS && folded(passage).includes(folded(comment));
  return [
    author ? `${READERS_NOTE} (${plain(author)})` : READERS_NOTE,
    !isCopied && plain(comment),
    passage
      ? `> ${marking ? `${marking} in` : "Beside"}: “${passage}”`
      : marking && `> ${marking} on this page.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Where a run is only partly marked, its letters are taken to be of one width. */
function wordsUnder({ quadPoints, rect }: Annotation, runs: Run[]): string {
  const quads = Array.from({ length: quadPoints.length / 8 }, (_, at) =>
    quadPoints.slice(8 * at, 8 * at + 8),
  );
  return (quads.length > 0 ? quads : [rect])
    .flatMap((corners) => {
      const [xs = [], ys = []] = [0, 1].map((axis) => corners.filter((_, at) => at % 2 === axis));
      return runs.map(({ str, width, height, transform: [, , , , x = 0, y = 0] }) => {
        const middle = y + height / 3;
        if (middle < Math.min(...ys) || middle > Math.max(...ys) || width === 0) return "";
        const place = (edge: number): number => Math.max(0, Math.round((str.length * (edge - x)) / width));
        return str.slice(place(Math.min(...xs)), place(Math.max(...xs)));
      });
    })
    .join("");
}

function wordsBeside({ rect: [left = 0, bottom = 0, right = 0, top = 0] }: Annotation, runs: Run[]): string {
  const distance = ({ width, transform: [, , , , x = 0, y = 0] }: Run): number =>
    Math.max(0, x - right, left - x - width) + 5 * Math.abs(y - (top + bottom) / 2);
  const lines = runs.filter(({ str }) => str.length >= ANCHOR_LETTERS);
  return lines.sort((a, b) => distance(a) - distance(b))[0]?.str ?? "";
}

/** Whole sentences are quoted from the copy itself, so that no sign, exponent or "not" is cut off. */
function quoterOf(page: string): (words: string) => string {
  let letters = "";
  const sentences = sentencesOf(page.replace(/^.*\n/, "")).map(({ text }) => {
    const from = letters.length;
    letters += folded(text);
    return { text, from, to: letters.length };
  });
  return (words) => {
    const all = folded(words);
    // The ends of a highlight are only estimated.
    const wanted = all.length > ANCHOR_LETTERS ? all.slice(3, -3) : all;
    const anchors = [wanted, wanted.slice(0, ANCHOR_LETTERS), wanted.slice(-ANCHOR_LETTERS)];
    const anchor = anchors.find(
      (one) => letters.includes(one) && letters.indexOf(one) === letters.lastIndexOf(one),
    );
    if (!anchor) return "";
    const start = letters.indexOf(anchor) - wanted.indexOf(anchor);
    const touched = sentences.filter(({ from, to }) => to > start && from < start + wanted.length);
    return flattened(touched.map(({ text }) => text).join(" "));
  };
}
