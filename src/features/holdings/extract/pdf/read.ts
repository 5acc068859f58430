import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { getDocumentProxy } from "unpdf";
import { z } from "zod";
import { packagePath } from "../../../../base/core/package-files.ts";
import { type ActualTexts, actualTextsIn } from "./actual-text.ts";
import { type Drawing, drawingOf } from "./drawing.ts";
import { withFractions } from "./fractions.ts";
import { withScriptEll } from "./glyphs.ts";
import type { Page, Run } from "./layout.ts";
import { linesOf } from "./lines.ts";
import { withOverlines } from "./overlines.ts";
import { withRadicals } from "./radicals.ts";
import { withShifts } from "./shifts.ts";
import { withStraysPlaced } from "./stray-scripts.ts";
import { withStrikes } from "./struck.ts";
import { withSymbols } from "./symbol-fonts.ts";

type PdfDocument = Awaited<ReturnType<typeof getDocumentProxy>>;

export interface Metadata {
  titles: string[];
  author: string;
  identifiers: string[];
  pageLabels: string[] | null;
}

/** Text at one of four quarter turns, and the size of the page as seen from that side. */
interface View {
  runs: Run[];
  height: number;
}

const ACTUAL_TEXTS = new WeakMap<PdfDocument, ActualTexts>();
const SIDE_MARGIN = 0.12;
const IDENTIFIER_FIELD = /doi|identifier|arxiv|^subject$|^title$/i;
const infoSchema = z.looseObject({ Custom: z.record(z.string(), z.unknown()).catch({}) });

export interface OpenPdf {
  document: PdfDocument;
  /** Whether a font has asked for one of Adobe's character tables for East Asian scripts, and this copy of Carrel lacks it. */
  lacksTable(): boolean;
}

export async function openPdf(bytes: Buffer): Promise<OpenPdf> {
  let lacksTable = false;
  /** The tables come with the workbench's viewer. The PDF chooses the name, so it must lead to no other folder. */
  class CharacterTables {
    async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
      if (kind !== "cMapUrl") throw new Error("No outside resource is loaded for a PDF.");
      try {
        const path = packagePath("dist", "workbench", "pdf", "cmaps", basename(filename));
        return new Uint8Array(await readFile(path));
      } catch (error) {
        lacksTable = true;
        throw error;
      }
    }
  }
  // PDF.js takes over the memory that it is handed, so it gets a copy.
  const document = await getDocumentProxy(new Uint8Array(bytes), {
    verbosity: 0,
    useSystemFonts: false,
    disableFontFace: true,
    maxImageSize: 0,
    cMapPacked: true,
    BinaryDataFactory: CharacterTables,
  });
  ACTUAL_TEXTS.set(document, actualTextsIn(bytes));
  return { document, lacksTable: () => lacksTable };
}

export async function readMetadata(document: PdfDocument): Promise<Metadata> {
  const found = await document.getMetadata().catch(() => null);
  const info = infoSchema.safeParse(found?.info).data;
  const entries: [string, unknown][] = [
    ...Object.entries({ ...info?.Custom, ...info }),
    ...(found?.metadata ?? []),
  ];
  const values = (name: RegExp): string[] =>
    entries.flatMap(([key, value]) => (name.test(key) && typeof value === "string" ? [value.trim()] : []));
  return {
    titles: values(/^(dc:)?title$/i),
    author: values(/^author$/i)[0] ?? "",
    identifiers: values(IDENTIFIER_FIELD),
    pageLabels: await document.getPageLabels().catch(() => null),
  };
}

export async function readPage(document: PdfDocument, number: number): Promise<Page> {
  const page = await document.getPage(number);
  const { items } = await page.getTextContent({ disableNormalization: true });
  const [x0 = 0, y0 = 0, x1 = 612, y1 = 792] = page.view;
  const [width, height] = [x1 - x0, y1 - y0];
  const drawing = await drawingOf(page, ACTUAL_TEXTS.get(document) ?? (() => null));
  page.cleanup();
  const views: View[] = [height, width, height, width].map((side) => ({ runs: [], height: side }));
  for (const item of items) {
    if (!("str" in item) || item.str === "") continue;
    const [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0]: number[] = item.transform;
    const angle = Math.atan2(b, a) / (Math.PI / 2);
    const size = Math.abs(a * d - b * c) / Math.hypot(a, b);
    // Slanting text is a watermark or the label of a chart.
    if (Math.abs(angle - Math.round(angle)) > 0.1 || !(size > 0)) continue;
    const turn = (Math.round(angle) + 4) % 4;
    const [x, y] = [e - x0, f - y0];
    const left = [x, y, width - x, height - y][turn] ?? 0;
    views[turn]?.runs.push({
      text: item.str,
      left,
      right: left + item.width,
      baseline: [height - y, x, y, width - x][turn] ?? 0,
      size: Math.round(size * 10) / 10,
      font: item.fontName,
    });
  }
  const read = views.map((view, turn) => ({ ...view, runs: asDrawn(view.runs, drawing, turn === 0) }));
  return { ...pageOf(read), pictured: drawing.pictured };
}

/** The drawing is measured upright, so text at another turn gets only its fonts from it. */
function asDrawn(runs: Run[], drawing: Drawing, isUpright: boolean): Run[] {
  const spelt = (isUpright ? withShifts(runs, drawing.fonts) : runs).map((run) => ({
    ...run,
    text: withSymbols(run.text, drawing.fonts.get(run.font)),
  }));
  if (!isUpright) return spelt;
  const rooted = withRadicals(withStrikes(spelt, drawing), drawing);
  return withStraysPlaced(withOverlines(withFractions(rooted, drawing), drawing), drawing.fonts);
}

function pageOf(views: View[]): Page {
  const isMarginal = (run: Run, { height }: View): boolean =>
    Math.min(run.baseline, height - run.baseline) < SIDE_MARGIN * height;
  const weight = (view: View, turn: number): number =>
    view.runs.reduce((sum, run) => sum + (turn > 0 && isMarginal(run, view) ? 0 : run.text.length), 0);
  const weights = views.map(weight);
  const main = views[weights.indexOf(Math.max(...weights))];
  const page: Page = {
    height: main?.height ?? 0,
    lines: linesOf(withScriptEll(main?.runs ?? [])),
    sideways: [],
    margins: [],
  };
  for (const view of views.filter((other) => other !== main)) {
    for (const line of linesOf(view.runs)) {
      if (isMarginal(line, view) || line.text.startsWith("arXiv:")) page.margins.push(line.text);
      else page.sideways.push(line);
    }
  }
  return page;
}
