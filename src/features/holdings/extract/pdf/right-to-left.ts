import { grouped, type Line, type Page, type Run, textOf } from "./layout.ts";

const SCRIPTS = "\\p{sc=Hebrew}\\p{sc=Arabic}\\p{sc=Syriac}\\p{sc=Thaana}\\p{sc=Nko}";
export const RIGHT_TO_LEFT = new RegExp(`(?!\\p{Nd})[${SCRIPTS}]`, "u");
const EDGES = /^([\s.,:;!?()[\]"'«»]*)(.*?)([\s.,:;!?()[\]"'«»]*)$/su;
const MIRRORED: Record<string, string> = { "(": ")", ")": "(", "[": "]", "]": "[" };

/** The share of the letters that are written from right to left. */
export function backwardShare(text: string): number {
  if (!RIGHT_TO_LEFT.test(text)) return 0;
  const letters = text.match(/\p{L}/gu) ?? [];
  return letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length / Math.max(1, letters.length);
}

/** A row's runs in the order in which they are read. PDF.js has turned round the letters within each. */
export function inReadingOrder(row: Run[], isPageBackward: boolean, above: Run[] = []): Run[] {
  const share = backwardShare(row.map(({ text }) => text).join(""));
  if (share === 0 && !endsSentenceOf(above, row)) return row;
  // A space was put after the run that was drawn before it, which may be on either side. The gaps say where.
  const seen = row.map((run) => ({ ...run, text: run.text.trim() })).sort((a, b) => a.left - b.left);
  if (share > 0 && share < (isPageBackward ? 0.15 : 0.6))
    return stretchesOf(seen, isBackward, isBackward).flatMap((stretch) => stretch.reverse());
  const isForward = (run: Run): boolean => !isBackward(run) && /[\p{L}\p{N}]/u.test(run.text);
  const isWord = (run: Run): boolean => !isBackward(run) && /\p{L}/u.test(run.text);
  return stretchesOf(seen, isForward, isWord)
    .reverse()
    .flatMap((stretch) => (stretch.some(isBackward) ? stretch : withEdgesSwapped(stretch)));
}

/** Some programs record the bracket that is seen, and others the one that was typed. */
export function withBracketsFacing(text: string): string {
  if (!RIGHT_TO_LEFT.test(text)) return text;
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const isTurned =
    count(/(?<!\S)[)\]][\p{L}\p{N}]|[\p{L}\p{N}][([](?![\p{L}\p{N}])/gu) >
    count(/(?<!\S)[([][\p{L}\p{N}]|[\p{L}\p{N}][)\]](?![\p{L}\p{N}])/gu);
  return isTurned ? text.replace(/[()[\]]/g, (bracket) => MIRRORED[bracket] ?? bracket) : text;
}

/** A right-to-left page as seen in a mirror, so that its columns, indents and short lines are found as any page's are. */
export function mirroredIfBackward(page: Page): Page {
  if (backwardShare(textOf(page.lines)) < 0.5) return page;
  const width = page.lines.reduce((most, { right }) => Math.max(most, right), 0);
  const mirrored = (line: Line): Line => ({ ...line, left: width - line.right, right: width - line.left });
  return { ...page, lines: page.lines.map(mirrored) };
}

/** Whether a number or a Latin word, alone on its line with a stop to its left, ends the right-to-left line above. */
function endsSentenceOf(above: Run[], row: Run[]): boolean {
  const [first] = row;
  const words = above.map(({ text }) => text).join(" ");
  if (!first || backwardShare(words) < 0.5 || words.trim().split(/\s+/).length < 4) return false;
  const seen = row
    .toSorted((a, b) => a.left - b.left)
    .map(({ text }) => text)
    .join("");
  const rightOf = (runs: Run[]): number => Math.max(...runs.map(({ right }) => right));
  const step = (first.baseline - (above[0]?.baseline ?? 0)) / first.size;
  const isUnder = step > 0.8 && step < 2.5 && Math.abs(rightOf(above) - rightOf(row)) < 3 * first.size;
  return isUnder && /^[.,:;!?]\S/.test(seen);
}

function isBackward({ text }: Run): boolean {
  return RIGHT_TO_LEFT.test(text);
}

/** Gathers what runs against the line: runs that touch, or a phrase that has a word, with the signs within it. */
function stretchesOf(
  seen: Run[],
  runsAgainst: (run: Run) => boolean,
  isWord: (run: Run) => boolean,
): Run[][] {
  const isSign = ({ text }: Run): boolean => !/[\p{L}\p{N}]/u.test(text);
  let at = -1;
  return grouped(seen, (run, stretch) => {
    at = seen.indexOf(run, Math.max(at, 0));
    const gap = (run.left - (stretch.at(-1) ?? run).right) / run.size;
    const next = seen.slice(at).find((other) => !isSign(other));
    if (!runsAgainst(stretch[0]) || gap > 1.5) return false;
    if (gap < 0.14 && /^[%٪]$/.test(run.text)) return true;
    if (!next || !runsAgainst(next)) return false;
    return stretch.some(isWord) || (gap < 0.14 && next.left - run.right < 0.14 * run.size);
  });
}

/** The full stop that is seen to the left of a number comes after it. */
function withEdgesSwapped(stretch: Run[]): Run[] {
  const [first, last] = [stretch[0], stretch.at(-1)];
  if (!first || !last) return stretch;
  const backwards = (text: string): string => [...text].reverse().join("");
  const [, opening = "", middle = "", ending = ""] = EDGES.exec(first.text) ?? [];
  if (first === last) return [{ ...first, text: backwards(ending) + middle + backwards(opening) }];
  const closing = EDGES.exec(last.text)?.[3] ?? "";
  return [
    { ...first, text: backwards(closing) + middle + ending },
    ...stretch.slice(1, -1),
    { ...last, text: last.text.slice(0, last.text.length - closing.length) + backwards(opening) },
  ];
}
