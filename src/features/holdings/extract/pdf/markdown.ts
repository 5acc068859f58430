import { quantitiesOf } from "../../../../base/core/quantities.ts";
import { CAPTION } from "./headings.ts";
import { joinLines, type Vocabulary, withJoint } from "./joining.ts";
import { isSameSize, type Paragraph } from "./layout.ts";
import { BULLET, openBefore } from "./paragraphs.ts";
import { tableMarkdown } from "./tables/markdown.ts";

const UNREAD = "[This page is a picture, and its words have not been read.]";
const PREFIX = { title: "# ", heading: "## ", text: "", table: "" };

/** Sets out the pages, each under its mark. A word or a number divided between two pages is given whole on the first. */
export function markdownOf(pages: Paragraph[][], vocabulary: Vocabulary, unread: number[] = []): string {
  const mended = pages.map((page) =>
    page.map((paragraph) => ({ ...paragraph, lines: [...paragraph.lines] })),
  );
  mended.forEach((page, at) => {
    resumeFirst(mended[at - 1] ?? [], page);
    mendDividedWord(mended[at - 1] ?? [], page, vocabulary);
    mendDividedNumber(mended[at - 1] ?? [], page, vocabulary);
  });
  const parts = mended.flatMap((page, at) => [
    `<!-- page ${at + 1} -->`,
    ...(unread.includes(at + 1) ? [UNREAD] : []),
    ...page.map((paragraph) => rendered(paragraph, vocabulary)).filter((text) => text !== ""),
  ]);
  return `${parts.join("\n\n")}\n`;
}

/** A figure at the head of a page gives way to the sentence that runs on from the page before. */
function resumeFirst(before: Paragraph[], page: Paragraph[]): void {
  const at = page.findIndex(
    (next) =>
      next.lines.length > 1 &&
      /^\p{Ll}/u.test(next.lines[0]?.text ?? "") &&
      before.slice(-8).some((open) => openBefore([open], next)),
  );
  const floats = page.slice(0, Math.max(at, 0));
  const size = page[at]?.lines[0]?.size ?? 0;
  const isCaption = ({ lines }: Paragraph): boolean => CAPTION.test(lines[0]?.text ?? "");
  const isText = ({ kind, lines }: Paragraph): boolean =>
    kind !== "text" ||
    (lines.length > 2 && lines.every((line) => isSameSize(line.size, size) && line.text.length > 10));
  if (floats.some(isCaption) && floats.every((float) => isCaption(float) || !isText(float)))
    page.unshift(...page.splice(at, 1));
}

function mendDividedWord(before: Paragraph[], page: Paragraph[], vocabulary: Vocabulary): void {
  const divided = before.filter(({ lines }) => /\p{L}[-\u00ad]$/u.test(lines.at(-1)?.text ?? ""));
  for (const next of divided.length > 0 ? page : []) {
    const open = divided.findLast((candidate) => openBefore([candidate], next));
    const [last, first] = [open?.lines.at(-1), next.lines[0]];
    const rest = first && /^\p{Ll}\S*/u.exec(first.text)?.[0];
    if (!open || !last || !first || !rest) continue;
    open.lines.splice(-1, 1, { ...last, text: withJoint(last.text, first.text, vocabulary) + rest });
    next.lines[0] = { ...first, text: first.text.slice(rest.length).trim() };
    return;
  }
}

/** A sign, a figure or a unit that is alone on its side of a page's end would be read as another number. */
function mendDividedNumber(before: Paragraph[], page: Paragraph[], vocabulary: Vocabulary): void {
  const next = page.find(({ kind, lines }) => kind !== "table" && !CAPTION.test(lines[0]?.text ?? ""));
  const first = next?.lines[0];
  if (!next || !first || /^(?:\[\d|\d{1,3}[.)]\s)/.test(first.text)) return;
  // Only a line that opens with a word in lower case is otherwise taken to run on.
  const open = openBefore(before, { ...next, lines: [{ ...first, text: `of ${first.text}` }] });
  const last = open?.lines.at(-1);
  if (!open || !last) return;
  const goesOn = /^(?:[-−–±×%]|\.?\d)/.test(first.text);
  const isDivided = /\d$/.test(last.text)
    ? goesOn || Boolean(quantitiesOf(`1 ${first.text}`)[0]?.unit)
    : goesOn && /(?:[-−–<>=≤≥±×~]|\d[,·])$/.test(last.text);
  if (!isDivided) return;
  const rest = /^(?:[^\p{L}\s]+\s+)*\S*/u.exec(first.text)?.[0] ?? "";
  open.lines.splice(-1, 1, { ...last, text: withJoint(last.text, first.text, vocabulary) + rest });
  next.lines[0] = { ...first, text: first.text.slice(rest.length).trim() };
}

function rendered({ kind, lines, table }: Paragraph, vocabulary: Vocabulary): string {
  if (table) return harmless(tableMarkdown(table, vocabulary));
  const text = joinLines(lines, vocabulary)
    .replace(/(?: ?\.){6,} ?/g, " … ")
    .replaceAll("\u00ad", "")
    .replace(/~~( ?)~~/g, "$1")
    .trim();
  const words = harmless(text.replace(BULLET, ""));
  if (/^[\s_.:,;–—-]*$/.test(text) || words === "") return "";
  return (kind === "text" && BULLET.test(text) ? "- " : PREFIX[kind]) + words;
}

/** Keeps printed characters from being read as markup that would hide, fetch or swallow text. */
function harmless(text: string): string {
  return text
    .replace(/<(?=[!?]|\/?[a-z][a-z\d-]*(?:\s[^<>]*)?\/?>)|^<(?=\/?[a-z][a-z\d-]*(?:\s|$))/gi, "&lt;")
    .replace(/\](?=\()/g, "]\\")
    .replace(
      /^((?:[-+*] |\d{1,9}[.)] )*)(#{1,6}(?= |$)|>|```|~~~|\[(?=[^\]]*\]:)|[-_*=](?=[-_*= ]*$))/,
      "$1\\$2",
    );
}
