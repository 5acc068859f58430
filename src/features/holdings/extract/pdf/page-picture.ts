import { messageOf } from "../../../../base/core/errors.ts";
import { LIMITS } from "../../../../base/core/limits.ts";
import { pngOf } from "../../../../base/core/picture.ts";

/** `sheet` is counted from 1, at the start of the file. */
export interface PageWanted {
  bytes: Buffer;
  sheet: number;
}

export type Drawn = { png: Buffer } | { problem: string };

/**
 * Tried in turn until the file is small enough. `side` is the longer one, in pixels: at 2,000, a paper's page has about
 * 170 to the inch. A photograph gives up shades before its labels give up sharpness.
 */
const QUALITIES = [
  { side: 2000, shades: 52 },
  { side: 2000, shades: 16 },
  { side: 1568, shades: 16 },
  { side: 1568, shades: 6 },
  { side: 1100, shades: 6 },
];

/** Runs only in the reader. */
export async function pagePicture({ bytes, sheet }: PageWanted): Promise<Drawn> {
  const { PDFiumLibrary } = await import("@hyzyla/pdfium");
  try {
    // Each file gets an instance of its own, whose memory goes with it, so that a damaged one spoils no other.
    const document = await (await PDFiumLibrary.init()).loadDocument(bytes);
    if (sheet > document.getPageCount()) return { problem: "the file has no such page" };
    for (const { side, shades } of QUALITIES) {
      const page = document.getPage(sheet - 1);
      const { originalWidth, originalHeight } = page.getOriginalSize();
      const scale = side / Math.max(originalWidth, originalHeight);
      if (!Number.isFinite(scale)) return { problem: "the page is damaged" };
      const [width, height] = [originalWidth, originalHeight].map((one) =>
        Math.max(1, Math.round(one * scale)),
      );
      const drawn = await page.render({ width, height, scale: 1, render: "bitmap" });
      const png = pngOf(drawn.data, drawn.width, drawn.height, shades);
      if (png.length <= LIMITS.pictureBytes) return { png };
    }
    return { problem: "its picture would be too large" };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
