import { create } from "../../browser/dom.ts";
import type { Stretch } from "./matching.ts";

const MARGIN_PIXELS = 24;

/** Highlights stretches of a page's text layer. Its spans hold the layer's text, in order. */
export function mark(layer: Element, stretches: Stretch[]): void {
  if (layer.querySelector("mark")) return;
  let offset = 0;
  for (const span of layer.querySelectorAll("span[role=presentation]")) {
    const text = span.textContent;
    const pieces: (string | Node)[] = [];
    let done = 0;
    for (const { start, end } of stretches) {
      const [from, to] = [Math.max(done, start - offset), Math.min(text.length, end - offset)];
      if (from >= to) continue;
      pieces.push(text.slice(done, from), create("mark", { textContent: text.slice(from, to) }));
      done = to;
    }
    if (pieces.length > 0) span.replaceChildren(...pieces, text.slice(done));
    offset += text.length;
  }
}

/** The box round all that is highlighted within an element. */
export function boxOfMarks(within: Element): DOMRect | null {
  const boxes = [...within.querySelectorAll("mark")].map((one) => one.getBoundingClientRect());
  if (boxes.length === 0) return null;
  const [left, top] = [Math.min(...boxes.map((box) => box.left)), Math.min(...boxes.map((box) => box.top))];
  const [right, bottom] = [
    Math.max(...boxes.map((box) => box.right)),
    Math.max(...boxes.map((box) => box.bottom)),
  ];
  return new DOMRect(left, top, right - left, bottom - top);
}

/** Brings the highlight to the middle of its view or, if it is too large for that, its first words to the top. */
export function scrollToMarks(view: HTMLElement, within: Element = view): void {
  const [all, first] = [boxOfMarks(within), within.querySelector("mark")?.getBoundingClientRect()];
  if (!all || !first) return;
  const frame = view.getBoundingClientRect();
  const [spareHeight, spareWidth] = [view.clientHeight - all.height, view.clientWidth - all.width];
  view.scrollBy(
    (spareWidth >= 0 ? all.left - spareWidth / 2 : first.left - MARGIN_PIXELS) - frame.left,
    (spareHeight >= 2 * MARGIN_PIXELS ? all.top - spareHeight / 2 : first.top - MARGIN_PIXELS) - frame.top,
  );
}
