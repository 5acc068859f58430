// How many quotations from access copies are highlighted on their PDF's page, and whether any is in a wrong place.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { getDocumentProxy } from "unpdf";
import { sentencesOf } from "../src/base/core/sentences.ts";
import type { Span } from "../src/base/core/span.ts";
import { readPdf } from "../src/features/holdings/extract/pdf/pdf.ts";
import { pagesIn } from "../src/features/reading/outline.ts";
import { quotedPages } from "../src/features/reading/quoted-pages.ts";
import { passagesOf } from "../src/kernel/search/passages.ts";
import { isFound, lettersOf, type Match, matchOn } from "../src/surfaces/web/reading/browser/matching.ts";

const PER_FILE = 100;
const NEEDED = 0.95;
const NONE = { tried: 0, found: 0, checked: 0, misplaced: 0, scattered: 0 };

const folder = join(process.argv[3] ?? "", "pdfs");
const isVerbose = process.argv.includes("--verbose");
const totals = {
  sentences: { ...NONE },
  passages: { ...NONE },
  "table rows": { ...NONE },
  "across pages": { ...NONE },
};

async function layersOf(file: Buffer): Promise<string[]> {
  const document = await getDocumentProxy(new Uint8Array(file), { verbosity: 0 });
  const layers = [""];
  for (let sheet = 1; sheet <= document.numPages; sheet++) {
    const page = await document.getPage(sheet);
    const { items } = await page.getTextContent({ includeMarkedContent: true, disableNormalization: true });
    layers.push(items.map((item) => ("str" in item ? item.str : "")).join(""));
  }
  await document.destroy();
  return layers;
}

function evenly<Item>(items: Item[]): Item[] {
  return items.filter((_, at) => at % Math.ceil(items.length / PER_FILE) === 0);
}

/** Where the page has the very letters once, the place is known without the alignment. Null if it does not. */
function isInPlace(layer: string, words: string, { stretches }: Match): boolean | null {
  const [{ letters, offsets }, quoted] = [lettersOf(layer), lettersOf(words).letters];
  const at = letters.indexOf(quoted);
  if (at < 0 || letters.includes(quoted, at + 1)) return null;
  const [start = 0, end = 0] = [offsets[at], offsets[at + quoted.length - 1]];
  return stretches.every((stretch) => stretch.start <= end && stretch.end > start);
}

for (const name of readdirSync(folder).filter((one) => one.endsWith(".pdf"))) {
  const file = readFileSync(join(folder, name));
  const read = await readPdf(file);
  if (!read.readable) continue;
  const [bytes, pages, layers] = [Buffer.from(read.markdown), pagesIn(read.markdown), await layersOf(file)];
  const sentences = sentencesOf(read.markdown).filter(({ text }) => lettersOf(text).letters.length >= 20);
  const isRow = ({ start }: Span): boolean => bytes[bytes.lastIndexOf("\n", start) + 1] === "|".charCodeAt(0);
  const samples: Record<keyof typeof totals, Span[]> = {
    sentences: sentences.filter((one) => !isRow(one)),
    passages: passagesOf(read.markdown),
    "table rows": sentences.filter(isRow),
    "across pages": pages.slice(1).flatMap(({ start }) => {
      const [last, next] = [
        sentences.findLast((one) => one.start < start),
        sentences.find((one) => one.end > start),
      ];
      return last && next ? { start: last.start, end: next.end } : [];
    }),
  };
  for (const [kind, total] of Object.entries(totals))
    for (const span of evenly(samples[kind as keyof typeof totals])) {
      const quoted = quotedPages(bytes, pages, span);
      if (quoted.length === 0) continue;
      const matches = quoted.map((page) => matchOn(layers[page.sheet] ?? "", page));
      const found = isFound(matches);
      const places = quoted.map(({ sheet, words }, at) =>
        isInPlace(layers[sheet] ?? "", words, matches[at] as Match),
      );
      const isScattered = matches.some(
        ({ stretches, found }) => (stretches.at(-1)?.end ?? 0) - (stretches[0]?.start ?? 0) > 2 * found + 40,
      );
      const outcome = {
        tried: true,
        found,
        checked: found && !places.includes(null),
        misplaced: found && places.includes(false),
        scattered: found && isScattered,
      };
      for (const [column, holds] of Object.entries(outcome))
        total[column as keyof typeof NONE] += Number(holds);
      if (!isVerbose || (found && !outcome.misplaced && !outcome.scattered)) continue;
      const lit = quoted.map(({ sheet }, at) =>
        matches[at]?.stretches.map(({ start, end }) => `[${start}]${layers[sheet]?.slice(start, end)}`),
      );
      console.log(
        JSON.stringify({
          name,
          sheet: quoted[0]?.sheet,
          kind,
          ...outcome,
          words: quoted.map(({ words }) => words).join(""),
          lit,
        }),
      );
    }
}

console.table(totals);
const { found, tried } = totals.sentences;
if (found < NEEDED * tried || Object.values(totals).some(({ misplaced }) => misplaced > 0))
  process.exitCode = 1;
