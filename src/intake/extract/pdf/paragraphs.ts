import { CJK } from "./glyphs.ts";
import { CAPTION, isSectionName } from "./headings.ts";
import { type Block, type BodyStyle, isSameSize, type Line, type Paragraph } from "./layout.ts";

export const BULLET = /^[•▪■●◦‣○□]\s*/;
export const SENTENCE_END = /[.?!:。？！：][”’"')\]]*[⁰¹²³⁴-⁹,⁻]*$/;
const ITEM = /^(?:\[\d{1,3}\]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|[–-])\s|^[⁰¹²³⁴-⁹*∗†‡]+\s?\S/;
const FIRST_WORD = new RegExp(`^(?:[${CJK}]|\\S+)`, "u");

/** Divides a block where the layout shows that a paragraph ends. */
export function paragraphsOf(block: Block, body: BodyStyle): Paragraph[] {
  const steps = block.lines.slice(1).map((line, at) => line.baseline - (block.lines[at]?.baseline ?? 0));
  const leading = steps.sort((a, b) => a - b)[Math.floor((steps.length - 1) / 3)] ?? 0;
  const groups: Line[][] = [];
  for (const line of block.lines) {
    const group = groups.at(-1);
    if (group && !breaksBefore(line, group, block, leading, body)) group.push(line);
    else groups.push([line]);
  }
  return groups.map((lines) => {
    const last = lines.at(-1);
    const isWide = last !== undefined && block.right - block.left > 9 * last.size;
    return {
      kind: "text",
      lines,
      endsFull: isWide && block.right - last.right < 0.15 * (block.right - block.left),
    };
  });
}

function breaksBefore(line: Line, group: Line[], block: Block, leading: number, body: BodyStyle): boolean {
  const previous = group.at(-1) ?? line;
  const { size, text } = line;
  const runsOn = /^\p{Ll}/u.test(text) && !ITEM.test(text);
  const isClosed = SENTENCE_END.test(previous.text);
  if (runsOn && /\p{L}[-\u00ad]$/u.test(previous.text)) return false;
  if (BULLET.test(text) || (group.length === 1 && isSectionName(previous.text) && !runsOn)) return true;
  if (isRow(previous) && isRow(line)) return true;
  const wordWidth = ((FIRST_WORD.exec(text)?.[0].length ?? 0) + 1) * ((line.right - line.left) / text.length);
  const slack = block.right - previous.right;
  const isShort = slack > wordWidth + 1.5 * size || (isClosed && slack > wordWidth);
  if (runsOn && !isClosed)
    return slack > 0.5 * (block.right - block.left) && isShort && !isCentred(previous, line);
  if (line.baseline - previous.baseline > leading + 0.25 * size) return true;
  if (isClosed && (CAPTION.test(text) || isSectionName(text))) return true;
  if (
    ITEM.test(text) &&
    (isClosed || ITEM.test(group[0]?.text ?? "")) &&
    line.left <= (group[0]?.left ?? 0) + 1 &&
    isMarked(group, line)
  )
    return true;
  const isSetApart = !line.fonts.some((font) => previous.fonts.includes(font));
  if (isSetApart && (isClosed || group.length === 1) && line.fonts.length > 0 && previous.fonts.length > 0)
    return true;
  if (isCentred(previous, line) || (size > 1.15 * body.size && !isClosed)) return false;
  if (isShort) return true;
  const indent = (line.left - previous.left) / size;
  if (indent > 0.6) return isClosed && (group.length > 1 || /^\p{Ll}/u.test(previous.text));
  return (
    indent < -0.6 && group.length > 1 && (isClosed || (group[0]?.left ?? 0) < previous.left - 0.6 * size)
  );
}

/** A citation such as "[4]" can fall at the start of a line in running text. */
function isMarked(group: Line[], line: Line): boolean {
  return ITEM.test(group[0]?.text ?? "") || !line.text.startsWith("[");
}

function isRow({ text }: Line): boolean {
  return text.slice(6).includes("\t");
}

function isCentred(a: Line, b: Line): boolean {
  return Math.abs(a.left - b.left) > 1 && Math.abs(a.left + a.right - b.left - b.right) < 0.4 * a.size;
}

/** Whether `next` takes up the sentence that `open` left unfinished at the foot of a column or page. */
function carriesOn(open: Paragraph, next: Paragraph): boolean {
  const [last, first] = [open.lines.at(-1), next.lines[0]];
  if (!last || !first || open.kind !== "text" || next.kind !== "text") return false;
  if (!open.endsFull || !isSameSize(last.size, first.size) || SENTENCE_END.test(last.text)) return false;
  if (isRow(last) || isRow(first) || CAPTION.test(first.text) || BULLET.test(first.text)) return false;
  if (/^\p{Ll}{2}|^a /u.test(first.text)) return last.text.length > 20 && !ITEM.test(first.text);
  const isNextColumn = first.baseline < last.baseline && first.left > last.right;
  const isFlush = first.left < (next.lines[1]?.left ?? Number.NEGATIVE_INFINITY) + 1;
  return (
    isNextColumn && isFlush && open.lines.length > 1 && first.font === last.font && !ITEM.test(first.text)
  );
}

/** Captions, footnotes and the labels in figures, which may stand between two halves of a paragraph. */
function interrupts(open: Paragraph, { lines, kind }: Paragraph): boolean {
  const [first] = lines;
  if (!first || kind !== "text") return false;
  const isLabel = lines.length === 1 && first.text.length < 30 && first.font !== open.lines.at(-1)?.font;
  return (
    CAPTION.test(first.text) || first.size < 0.94 * (open.lines.at(-1)?.size ?? 0) || isRow(first) || isLabel
  );
}

/** Rejoins paragraphs that a column break divided. What stood between the halves then follows them. */
export function rejoined(paragraphs: Paragraph[]): Paragraph[] {
  const whole: Paragraph[] = [];
  for (const paragraph of paragraphs) {
    const open = openBefore(whole, paragraph);
    if (open)
      Object.assign(open, { lines: [...open.lines, ...paragraph.lines], endsFull: paragraph.endsFull });
    else whole.push({ ...paragraph });
  }
  return whole;
}

/** The paragraph among `earlier` that `next` continues, if any. */
export function openBefore(earlier: Paragraph[], next: Paragraph): Paragraph | undefined {
  const recent = earlier.slice(-80);
  return recent.findLast((candidate, at) => {
    if (!carriesOn(candidate, next)) return false;
    const between = recent.slice(at + 1);
    const [last, first] = [candidate.lines.at(-1), next.lines[0]];
    // A formula displayed between two lines of one column is part of the sentence, and must stay in its place.
    const isSameColumn = last && first && first.baseline > last.baseline && first.left < last.right;
    const hasCaption = between.some(({ lines }) => CAPTION.test(lines[0]?.text ?? ""));
    return (
      between.length === 0 ||
      ((hasCaption || !isSameColumn) && between.every((other) => interrupts(candidate, other)))
    );
  });
}
