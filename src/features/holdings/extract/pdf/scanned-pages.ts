import { CAPTION } from "./headings.ts";
import { type Page, textOf } from "./layout.ts";

const STAMP_CHARS = 400;
const SLIDE_TYPE = 16;

/** The pages, counted from 1, that are a picture with no text but a stamp. A figure has a caption, and a slide large type. */
export function scannedPagesOf(pages: Page[]): number[] {
  return pages.flatMap(({ lines, sideways, pictured = 0 }, at) => {
    const all = [...lines, ...sideways];
    const isBare = textOf(all).length < (pictured > 0.6 ? STAMP_CHARS : pictured > 0.25 ? 80 : 0);
    const isSlide = textOf(all.filter(({ size }) => size >= SLIDE_TYPE)).length > 25;
    return isBare && !isSlide && !all.some(({ text }) => CAPTION.test(text)) ? [at + 1] : [];
  });
}
