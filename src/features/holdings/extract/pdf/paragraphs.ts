import { CJK } from "./glyphs.ts";
import { CAPTION, isSectionName } from "./headings.ts";
import { type Block, type BodyStyle, grouped, isSameSize, type Line, type Paragraph } from "./layout.ts";

export const BULLET = /^[•▪■●◦‣○□]\s*/;
const SENTENCE_END = /[.?!:。？！：][”’"')\]]*[⁰¹²³⁴-⁹,⁻]*$/;
const ITEM = /^(?:\[\d{1,3}\]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|[–-])\s|^[⁰¹²³⁴-⁹*∗†‡]+\s?\S/;
const CONTENTS_ENTRY = /\. ?\. ?\. ?\.\s*\d+$/;
const IMPRINT_NOTE = /^(?:Correspond(?:ence|ing author)|E-?mail|Received\b.*\d|©|Copyright ©)/;
const FOOTNOTE = /^[⁰¹²³⁴-⁹*∗†‡]+\s?\S/;
const RUNS_ON = /^\p{Ll}{2}|^a /u;
const LABEL_CHARS = 28;
const FIRST_WORD = new RegExp(`^(?:[${CJK}]|\\S+)`, "u");

/** Divides a block where the layout shows that a paragraph ends. */
export function paragraphsOf(block: Block, body: BodyStyle): Paragraph[] {
  const steps = block.lines.slice(1).map((line, at) => line.baseline - (block.lines[at]?.baseline ?? 0));
  const leading = steps.sort((a, b) => a - b)[Math.floor((steps.length - 1) / 3)] ?? 0;
  const groups = grouped(block.lines, (line, group) => !breaksBefore(line, group, block, leading, body));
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
  const [first = line, previous = line] = [group[0], group.at(-1)];
  const { size, text } = line;
  const runsOn = /^\p{Ll}/u.test(text) && !ITEM.test(text);
  const isClosed = SENTENCE_END.test(previous.text);
  const slack = block.right - previous.right;
  const wordWidth = ((FIRST_WORD.exec(text)?.[0].length ?? 0) + 1) * ((line.right - line.left) / text.length);
  // A line is short if the next word would have fitted on it.
  const isShort = slack > wordWidth + (isClosed ? 0.3 : 1.5) * size;

  if (runsOn && /\p{L}[-\u00ad]$/u.test(previous.text)) return false;
  if (BULLET.test(text) || (isRow(previous) && isRow(line)) || CONTENTS_ENTRY.test(previous.text))
    return true;
  if (CAPTION.test(first.text) && line.baseline - previous.baseline > leading + 0.25 * size) return true;
  if (runsOn && !isClosed)
    return slack > 0.5 * (block.right - block.left) && isShort && !isCentred(previous, line);
  if (line.baseline - previous.baseline > leading + 0.25 * size) return true;
  if (group.length === 1 && isSectionName(previous.text)) return true;
  if (isClosed && (CAPTION.test(text) || isSectionName(text))) return true;
  if (opensItem(line, first, isClosed)) return true;
  if (hangsUnder(line, first, previous)) return slack > 0.4 * (block.right - block.left);
  if (changesFont(previous, line) && (isClosed || (group.length === 1 && slack > 2 * size))) return true;
  if (isShort && /^[\p{Lu} ]{8,}$/u.test(previous.text) && /\p{Ll}{3}/u.test(text)) return true;
  const isFlushLeft = group.length > 1 && Math.abs((group.at(-2)?.left ?? 0) - previous.left) < 1;
  if ((isCentred(previous, line) && !isFlushLeft) || (size > 1.15 * body.size && !isClosed)) return false;
  const indent = (line.left - previous.left) / size;
  const mayHang = indent > 0.6 && group.length === 1 && /^\p{Lu}/u.test(previous.text);
  if (isShort && !(mayHang && slack < 0.1 * (block.right - block.left))) return true;
  if (indent > 0.6) return isClosed && (group.length > 1 || /^\p{Ll}/u.test(previous.text));
  return indent < -0.6 && group.length > 1 && (isClosed || first.left < previous.left - 0.6 * size);
}

/** A citation such as "[4]" can fall at the start of a line in running text, so it counts only within a list. */
function opensItem(line: Line, first: Line, isClosed: boolean): boolean {
  if (!ITEM.test(line.text) || line.left > first.left + 0.7 * line.size) return false;
  return ITEM.test(first.text) || (isClosed && !line.text.startsWith("["));
}

function hangsUnder(line: Line, first: Line, previous: Line): boolean {
  const isAligned = previous === first || Math.abs(line.left - previous.left) < 1;
  return (
    ITEM.test(first.text) && !ITEM.test(line.text) && isAligned && line.left > first.left + 0.6 * line.size
  );
}

function changesFont(a: Line, b: Line): boolean {
  return a.fonts.length > 0 && b.fonts.length > 0 && !a.fonts.some((font) => b.fonts.includes(font));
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
  if (IMPRINT_NOTE.test(open.lines[0]?.text ?? "")) return false;
  if (isRow(last) || isRow(first) || CAPTION.test(first.text) || BULLET.test(first.text)) return false;
  if (open.lines.length === 1 && (last.font !== first.font || last.text.length < 30)) return false;
  if (RUNS_ON.test(first.text)) return last.text.length > 15 && !ITEM.test(first.text);
  const isNextColumn = first.baseline < last.baseline && first.left > last.right;
  const isFlush = first.left < (next.lines[1]?.left ?? Number.NEGATIVE_INFINITY) + 1;
  return (
    isNextColumn && isFlush && open.lines.length > 1 && first.font === last.font && !ITEM.test(first.text)
  );
}

/** Captions, footnotes and the labels in figures, which may stand between two halves of a paragraph. */
function interrupts(open: Paragraph, { lines, kind }: Paragraph): boolean {
  const [first] = lines;
  if (!first || kind !== "text") return kind === "table";
  if (IMPRINT_NOTE.test(first.text) || FOOTNOTE.test(first.text)) return true;
  const isLabel = lines.length < 3 && first.font !== open.lines.at(-1)?.font;
  return (
    CAPTION.test(first.text) || first.size < 0.94 * (open.lines.at(-1)?.size ?? 0) || isRow(first) || isLabel
  );
}

/** The ticks and labels of a chart would each be a paragraph. They are gathered into one, out of the way. */
export function withLabelsGathered(paragraphs: Paragraph[], body: BodyStyle): Paragraph[] {
  const isLabel = ({ kind, lines }: Paragraph): boolean =>
    kind === "text" &&
    lines.every(
      ({ text, font }) =>
        text.length < LABEL_CHARS &&
        !BULLET.test(text) &&
        !CAPTION.test(text) &&
        !(body.fonts.has(font) && /\p{L}{3}/u.test(text)),
    );
  const runs = grouped(paragraphs, (paragraph, [first]) => isLabel(first) && isLabel(paragraph));
  return runs.flatMap((run) =>
    run.length < 4 ? run : [{ kind: "text", lines: run.flatMap(({ lines }) => lines), endsFull: false }],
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
  // A caption or a footnote may lack its full stop. It must not take up the sentence that it interrupts.
  const isAside = ({ lines }: Paragraph): boolean =>
    [CAPTION, FOOTNOTE].some((kind) => kind.test(lines[0]?.text ?? ""));
  const isTextOpen = recent.some((candidate) => !isAside(candidate) && carriesOn(candidate, next));
  return recent.findLast((candidate, at) => {
    if (!carriesOn(candidate, next) || (isTextOpen && isAside(candidate))) return false;
    const between = recent.slice(at + 1);
    const [last, first] = [candidate.lines.at(-1), next.lines[0]];
    // A formula displayed between two lines of one column is part of the sentence, and must stay in its place.
    const isSameColumn = last && first && first.baseline > last.baseline && first.left < last.right;
    if (isSameColumn && isAside(candidate) && first.baseline - last.baseline > 1.7 * last.size) return false;
    const hasCaption = between.some(({ lines }) => CAPTION.test(lines[0]?.text ?? ""));
    return (
      between.length === 0 ||
      ((hasCaption || !isSameColumn) && between.every((other) => interrupts(candidate, other)))
    );
  });
}
