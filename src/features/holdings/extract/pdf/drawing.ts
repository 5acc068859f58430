import { type getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { z } from "zod";
import { UNREADABLE } from "../../../../base/core/unreadable.ts";
import type { ActualTexts } from "./actual-text.ts";

type PdfPage = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>["getPage"]>>;
type Operators = Awaited<ReturnType<typeof getResolvedPDFJS>>["OPS"];
type Matrix = [number, number, number, number, number, number];

/** A thin level line, measured as a `Run` is. */
export interface Rule {
  left: number;
  right: number;
  y: number;
}

export interface Glyph {
  text: string;
  size: number;
  baseline: number;
  left: number;
  right: number;
  meant?: string;
}

export interface Font {
  name: string;
  /** Of each character that the page draws, as a multiple of the type size. */
  widths: Map<string, number>;
  /** All that the page draws in it, in that order and without spaces, and the glyph of each unit of that. */
  drawn: string;
  glyphs: Glyph[];
}

interface State {
  matrix: Matrix;
  /** Where the line of text begins. */
  line: Matrix;
  font?: Font;
  size: number;
  leading: number;
  rise: number;
  /** How far the pen has gone along the line. */
  advance: number;
  letterSpacing: number;
  wordSpacing: number;
  stretch: number;
}

/** What a page shows that its text does not say. */
export interface Drawing {
  /** By their height, rounded. */
  rules: Map<number, Rule[]>;
  fonts: Map<string, Font>;
  /** The share of the page under pictures. It is 0 where their words have been recognised already. */
  pictured: number;
}

const UNMOVED: Matrix = [1, 0, 0, 1, 0, 0];
const PLAIN_TEXT = { size: 0, leading: 0, rise: 0, advance: 0, letterSpacing: 0, wordSpacing: 0, stretch: 1 };
const THICKEST_RULE = 2;
const INVISIBLE = 3;
const WITHOUT_ANNOTATIONS = 0;
const named = z.object({ name: z.string() });

// PDF.js hands over fonts with this method, which Node 20 lacks.
if (!("transferToFixedLength" in ArrayBuffer.prototype)) {
  Object.defineProperty(ArrayBuffer.prototype, "transferToFixedLength", {
    configurable: true,
    writable: true,
    value(this: ArrayBuffer, length?: number): ArrayBuffer {
      return this.slice(0, length);
    },
  });
}

export async function drawingOf(page: PdfPage, actualTexts: ActualTexts): Promise<Drawing> {
  const { OPS } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: WITHOUT_ANNOTATIONS });
  const [x0 = 0, y0 = 0, x1 = 612, y1 = 792] = page.view;
  const drawing: Drawing = { rules: new Map(), fonts: new Map(), pictured: 0 };
  let state: State = { matrix: [1, 0, 0, -1, -x0, y1], line: UNMOVED, ...PLAIN_TEXT };
  const saved: State[] = [];
  // Pictures are not decoded, so all that is left of one is a frame that was set up and had nothing drawn in it.
  let isFrame = false;
  let isRecognised = false;
  const spans: Font["glyphs"][] = [];
  let span: Font["glyphs"] | undefined;
  const addIfRule = (bounds: ArrayLike<number>): void => {
    const { left, right, top, bottom } = boxOf(bounds, state.matrix);
    if (bottom - top > THICKEST_RULE || right - left < 2) return;
    const y = (top + bottom) / 2;
    const level = drawing.rules.get(Math.round(y)) ?? [];
    drawing.rules.set(Math.round(y), level);
    level.push({ left, right, y });
  };
  fnArray.forEach((operator, at) => {
    const args = argsArray[at];
    if (operator === OPS.save) saved.push(state);
    else if (operator === OPS.paintFormXObjectBegin) {
      saved.push(state);
      if (args[0]) state = { ...state, matrix: product(state.matrix, args[0]) };
      isFrame = false;
    } else if (operator === OPS.transform) {
      state = { ...state, matrix: product(state.matrix, args) };
      isFrame = true;
    } else if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) {
      const [a, b, c, d] = state.matrix;
      if (isFrame) drawing.pictured += Math.abs(a * d - b * c) / ((x1 - x0) * (y1 - y0));
      if (isFrame) addIfRule([0, 0, 1, 1]);
      state = saved.pop() ?? state;
      isFrame = false;
    } else if (operator === OPS.constructPath) {
      if (args[0] !== OPS.endPath && args[2]) addIfRule(args[2]);
      isFrame &&= args[0] === OPS.endPath;
    } else if (operator === OPS.shadingFill) isFrame = false;
    else if (operator === OPS.beginMarkedContentProps && args[0] === "Span" && typeof args[1] !== "number") {
      span = [];
      spans.push(span);
    } else if (operator === OPS.endMarkedContent) span = undefined;
    else if (operator === OPS.setTextRenderingMode) isRecognised ||= args[0] === INVISIBLE;
    else if (operator === OPS.setFont) {
      const font = drawing.fonts.get(args[0]) ?? { name: "", widths: new Map(), drawn: "", glyphs: [] };
      drawing.fonts.set(args[0], font);
      state = { ...state, font, size: args[1] };
    } else if (operator === OPS.showText) {
      state = { ...state, advance: record(args[0], state, span) };
      isFrame = false;
    } else if (operator === OPS.setTextMatrix) state = { ...state, line: args[0], advance: 0 };
    else state = afterTextOperator(state, OPS, operator, args);
  });
  spans.forEach((glyphs, at) => {
    const signs = glyphs.filter(({ text }) => /^\p{Co}$/u.test(text));
    const meant = signs.length > 0 ? [...(actualTexts(spans.length)?.[at]?.trim() ?? "")] : [];
    for (const [place, sign] of signs.entries())
      sign.meant = (meant.length === signs.length && meant[place]) || UNREADABLE;
  });
  for (const [id, font] of drawing.fonts) {
    const loaded = page.commonObjs.has(id) ? named.safeParse(page.commonObjs.get(id)).data : undefined;
    font.name = loaded?.name.replace(/^[A-Z]{6}\+/, "") ?? "";
  }
  return isRecognised ? { ...drawing, pictured: 0 } : drawing;
}

export function rulesBetween({ rules }: Drawing, top: number, bottom: number): Rule[] {
  const levels = Math.min(Math.round(bottom) - Math.round(top) + 1, 100);
  return Array.from({ length: levels }, (_, at) => rules.get(Math.round(top) + at) ?? [])
    .flat()
    .filter(({ y }) => y >= top && y <= bottom);
}

function afterTextOperator(state: State, OPS: Operators, operator: number, args: [number, number]): State {
  const moved = (x: number, y: number): State => ({
    ...state,
    line: product(state.line, [1, 0, 0, 1, x, y]),
    advance: 0,
  });
  if (operator === OPS.beginText) return { ...state, line: UNMOVED, advance: 0 };
  if (operator === OPS.moveText) return moved(...args);
  if (operator === OPS.setLeadingMoveText) return { ...moved(...args), leading: -args[1] };
  if (operator === OPS.nextLine) return moved(0, -state.leading);
  if (operator === OPS.setCharSpacing) return { ...state, letterSpacing: args[0] };
  if (operator === OPS.setWordSpacing) return { ...state, wordSpacing: args[0] };
  if (operator === OPS.setHScale) return { ...state, stretch: args[0] / 100 };
  if (operator === OPS.setLeading) return { ...state, leading: args[0] };
  return operator === OPS.setTextRise ? { ...state, rise: args[0] } : state;
}

/** A number among the glyphs is a step to the side. Returns how far along the line the pen ends. */
function record(
  shown: (number | { unicode: string; width: number; isSpace: boolean })[],
  { font, ...state }: State,
  span?: Font["glyphs"],
): number {
  const [a, , c, d, x, y] = product(state.matrix, state.line);
  const [size, baseline] = [Math.abs(state.size) * Math.hypot(c, d), y + d * state.rise];
  let { advance } = state;
  for (const one of shown) {
    const left = x + a * advance;
    const width = ((typeof one === "number" ? -one : (one?.width ?? 0)) * state.size * state.stretch) / 1000;
    const spacing =
      typeof one === "number" ? 0 : state.letterSpacing + (one?.isSpace ? state.wordSpacing : 0);
    advance += width + spacing * state.stretch;
    if (!font || typeof one === "number" || !one?.unicode) continue;
    font.widths.set(one.unicode, one.width / 1000);
    const glyph = { text: one.unicode.replace(/\s/g, ""), size, baseline, left, right: left + a * width };
    span?.push(glyph);
    font.drawn += glyph.text;
    for (let unit = 0; unit < glyph.text.length; unit++) font.glyphs.push(glyph);
  }
  return advance;
}

function product([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix): Matrix {
  return [a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * k + c * l + e, b * k + d * l + f];
}

function boxOf(
  { 0: x0 = 0, 1: y0 = 0, 2: x1 = 0, 3: y1 = 0 }: ArrayLike<number>,
  [a, b, c, d, e, f]: Matrix,
): Record<"left" | "right" | "top" | "bottom", number> {
  const xs = [a * x0 + c * y0 + e, a * x1 + c * y1 + e];
  const ys = [b * x0 + d * y0 + f, b * x1 + d * y1 + f];
  return { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
}
