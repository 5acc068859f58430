import { CAPTION } from "./headings.ts";
import { type Page, textOf } from "./layout.ts";

const STAMP_CHARS = 400;
const SLIDE_TYPE = 16;
/** The share of a page's height, at its head and at its foot, in which an archive prints its terms at any length. */
const EDGE = 0.15;
const STAMP_WORDS =
  /\b(?:confidential|(?:library|author['’]s|personal|review|certified) copy|do not|received|downloaded|copyright|declassified|approved for|property of|scanned|digiti[sz]ed)\b/i;

/** The pages, counted from 1, that are a picture with no text but a stamp. A figure has a caption, and a slide large type. */
export function scannedPagesOf(pages: Page[]): number[] {
  return pages.flatMap(({ lines, sideways, height, pictured = 0 }, at) => {
    const all = [...lines, ...sideways];
    const inner = lines.filter(({ baseline }) => Math.min(baseline, height - baseline) > EDGE * height);
    const isBare =
      pictured > 0.6
        ? textOf([...inner, ...sideways]).length < STAMP_CHARS
        : pictured > 0.25 && textOf(all).length < 80;
    const large = textOf(all.filter(({ size }) => size >= SLIDE_TYPE));
    const isSlide = large.length > 25 && !STAMP_WORDS.test(large);
    return isBare && !isSlide && !all.some(({ text }) => CAPTION.test(text)) ? [at + 1] : [];
  });
}
