import { LIMITS } from "../../../../base/core/limits.ts";
import { type Extraction, type Unreadable, unreadable } from "../extraction.ts";
import { isPaywall, paywalled } from "../paywall.ts";
import { EXTRACTORS } from "../versions.ts";
import { withAnnotations } from "./annotations.ts";
import { isCover } from "./boilerplate.ts";
import { authorsOf, yearOf } from "./byline.ts";
import { printedPagesOf } from "./folios.ts";
import { withoutFurniture } from "./furniture.ts";
import { withHeadings } from "./headings.ts";
import { vocabularyOf } from "./joining.ts";
import { type Block, type BodyStyle, bodyStyleOf, type Page, type Paragraph, textOf } from "./layout.ts";
import { markdownOf } from "./markdown.ts";
import { blocksOf } from "./order.ts";
import { paragraphsOf, rejoined, withLabelsGathered } from "./paragraphs.ts";
import { type Metadata, type OpenPdf, openPdf, readMetadata, readPage } from "./read.ts";
import { mirroredIfBackward } from "./right-to-left.ts";
import { scannedPagesOf } from "./scanned-pages.ts";
import { tablesOn } from "./tables/find.ts";
import { withLostTablesNoted } from "./tables/markdown.ts";
import { SPARSE_PAGE_CHARS, type Title, titleOf } from "./title.ts";

const OPENING_PAGES = 5;
/** A web page that was printed runs to a few sheets at most. */
const PAYWALL_PAGES = 6;
const BLANK_PAGE: Page = { height: 1, lines: [], sideways: [], margins: [] };
const RECOGNISE = "Run it through an OCR program such as OCRmyPDF, and add the result.";

export async function readPdf(bytes: Buffer): Promise<Extraction> {
  let pdf: OpenPdf;
  try {
    pdf = await openPdf(bytes);
  } catch (error) {
    if ((error as { name?: string } | null)?.name !== "PasswordException") return damaged(bytes);
    return unreadable(
      "encrypted",
      "The PDF is locked with a password.",
      "Open it with the password, save or print a copy without one, and add that.",
    );
  }
  try {
    return await withAnnotations(await readDocument(pdf, bytes), pdf.document);
  } finally {
    await pdf.document.destroy();
  }
}

const LACKS_WORDS =
  "[Words in a Chinese, Japanese or Korean font could not be read, and are missing from this copy.]";

async function readDocument({ document, lacksTable }: OpenPdf, bytes: Buffer): Promise<Extraction> {
  if (document.numPages > LIMITS.filePages) {
    const [count, limit] = [document.numPages, LIMITS.filePages].map((pages) => pages.toLocaleString("en"));
    return unreadable(
      "over-limit",
      `The PDF has ${count} pages, and the limit is ${limit}.`,
      "Split it into parts and add those.",
    );
  }
  // PDF.js makes what it can of half a file, and the loss would go unnoticed.
  if (isCutShort(bytes)) return damaged(bytes);
  const pages: Page[] = [];
  for (let number = 1; number <= document.numPages; number++) {
    pages.push(await readPage(document, number).catch(() => BLANK_PAGE));
  }
  if (pages.length === 0 || pages.includes(BLANK_PAGE)) return damaged(bytes);
  if (lacksTable() && isMostlyMissing(pages)) {
    return unreadable(
      "no-text",
      "The PDF's Chinese, Japanese or Korean fonts do not say which characters they draw.",
      "Print it to a new PDF from a viewer that shows it correctly, or run it through an OCR program, and add the result.",
    );
  }
  const body = bodyStyleOf(pages);
  const trimmed = withoutFurniture(pages, body).map(mirroredIfBackward);
  const read = lackOfText(trimmed) ?? composed(trimmed, body, await readMetadata(document));
  // PDF.js leaves out what such a font draws, so the mark cannot stand in its place.
  if (read.readable && lacksTable()) {
    read.flags = [...(read.flags ?? []), "unreadable-glyphs"];
    read.markdown = read.markdown.replace("-->\n", `-->\n\n${LACKS_WORDS}\n`);
  }
  return read.readable && pages.length <= PAYWALL_PAGES && isPaywall(read.markdown) ? paywalled(read) : read;
}

/** A whole PDF ends by saying where its index starts. Servers may append a little of their own after that. */
function isCutShort(bytes: Buffer): boolean {
  const end = bytes.lastIndexOf("startxref");
  return end < 0 || bytes.includes(" 0 obj", end);
}

function damaged(bytes: Buffer): Unreadable {
  return isCutShort(bytes)
    ? unreadable(
        "truncated",
        "The PDF stops short, as happens when a download is interrupted.",
        "Download it again.",
      )
    : unreadable(
        "unreadable",
        "The PDF is damaged.",
        "Download it again or, if a PDF viewer can open it, print it to a new PDF and add that.",
      );
}

/** One stray symbol in such a font costs little. A text set in it leaves only figures and the odd Latin word. */
function isMostlyMissing(pages: Page[]): boolean {
  const text = textOf(pages.flatMap((page) => page.lines));
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return count(/\p{Lo}/gu) < 50 * pages.length && count(/\p{L}/gu) < 1000 * pages.length;
}

/** A scan may still have some text: a library's cover sheet, or a stamp on every page. */
function lackOfText(pages: Page[]): Unreadable | null {
  const texts = pages.map((page) => textOf([...page.lines, ...page.sideways]));
  const worded = texts.filter(
    (text, at) => /\p{L}/u.test(text) && !(at === 0 && pages.length > 1 && isCover(text)),
  ).length;
  const scanned = scannedPagesOf(pages).length;
  const isScan = worded === 0 || scanned === pages.length;
  // Where the scanned pages are known, they can be named, and the printed ones kept.
  if (
    isScan ||
    (pages.length > 3 && worded <= Math.max(1, pages.length / 10) && 2 * scanned < pages.length)
  ) {
    return unreadable(
      "no-text",
      "The PDF has no text to read: its pages are scanned pictures, or blank.",
      RECOGNISE,
    );
  }
  const sample = texts
    .map((text) => text.slice(0, 2000))
    .join("")
    .replace(/[\s.]/g, "");
  if (sample.length > 200 && sample.replace(/[^\p{L}\p{M}\p{N}]/gu, "").length < 0.5 * sample.length) {
    return unreadable(
      "no-text",
      "The PDF's fonts do not say which letters they draw, so its text comes out as gibberish.",
      RECOGNISE,
    );
  }
  return null;
}

function composed(pages: Page[], body: BodyStyle, metadata: Metadata): Extraction {
  const blocks = tablesOn(pages).map((page) =>
    page.flatMap(({ lines, tables }) => blocksOf(lines, body, tables)),
  );
  const vocabulary = vocabularyOf(blocks.flat().flatMap((block) => block.lines));
  const margins = pages.map((page) => page.margins);
  const opening = {
    pages: blocks.slice(0, OPENING_PAGES),
    margins: margins.slice(0, OPENING_PAGES).flat(),
    body,
    vocabulary,
  };
  const title = titleOf(opening, metadata.titles);
  const paragraphs = blocks.map((page, at) => {
    const plain = paragraphsOn(page, title, body);
    const marked =
      at === 0 && isCover(textOf(pages[0]?.lines ?? []))
        ? plain
        : withHeadings(plain, body, at === (title?.page ?? 0));
    return withLostTablesNoted(withLabelsGathered(rejoined(marked), body));
  });
  const first = pages[title?.page ?? 0] ?? BLANK_PAGE;
  const isBook = textOf(first.lines).length < SPARSE_PAGE_CHARS;
  const imprint = (isBook ? pages.slice(0, OPENING_PAGES) : [first]).flatMap((page) => [
    ...page.margins,
    ...page.lines.map(({ text }) => text),
  ]);
  const unreadPages = scannedPagesOf(pages);
  return {
    readable: true,
    mediaType: "application/pdf",
    extractor: EXTRACTORS.pdf,
    markdown: markdownOf(paragraphs, vocabulary, unreadPages),
    pages: pages.length,
    printedPages: printedPagesOf(pages, metadata.pageLabels),
    unreadPages,
    encoding: null,
    title: title?.text ?? null,
    authors: authorsOf(first.lines, title?.lines ?? [], metadata.author),
    year: yearOf(imprint),
    fields: {},
    imprint: { margins, metadata: metadata.identifiers },
  };
}

function paragraphsOn(blocks: Block[], title: Title | null, body: BodyStyle): Paragraph[] {
  const titleLines = title?.lines ?? [];
  return blocks.flatMap((block): Paragraph[] => {
    if (block.table) return [{ kind: "table", table: block.table, lines: block.lines, endsFull: false }];
    const at = block.lines.findIndex((line) => titleLines.includes(line));
    if (at < 0) return paragraphsOf(block, body);
    const after = block.lines.slice(at).filter((line) => !titleLines.includes(line));
    const heading: Paragraph[] =
      block.lines[at] === titleLines[0] ? [{ kind: "title", lines: titleLines, endsFull: false }] : [];
    return [
      ...paragraphsOf({ ...block, lines: block.lines.slice(0, at) }, body),
      ...heading,
      ...paragraphsOf({ ...block, lines: after }, body),
    ];
  });
}
