import type { Vocabulary } from "../joining.ts";
import { grouped, type Line, textOf } from "../layout.ts";

/** A break that no writer would make: around a decimal point, before a closing bracket or a nought, or inside a p-value. */
const FORCED = /\d\.\n\d|\d\n[)%]|\d\n\.(?:\n|$)|\.\d+\n0\d|^[<>]?0\.\d+\n\d\**$/;
const BROKEN_P_VALUE = /^[<>]?[01]\.\d+\n\d+\**$/;
const IN_NUMBER = /(?:\d\.\d*|[-−+<>(])\n\d+(?![\d.])|\d\n\.\d*(?![\d.])|[\d.]\n[)%]|^\d\n\d$/;

/** A word processor breaks a number or a word anywhere when its column is too narrow. This puts them together. */
export function withBreaksMended(cells: Line[][][], vocabulary: Vocabulary): Line[][][] {
  const isOfPValues = (at: number): boolean =>
    cells.slice(0, 4).some((row) => /^p(?:[- ]?values?)?\P{L}*$/iu.test(textOf(row[at] ?? [])));
  const isForced = (cell: Line[], at: number): boolean => {
    const text = cell.map((line) => line.text.toLowerCase()).join("\n");
    if (BROKEN_P_VALUE.test(text) && isOfPValues(at)) return true;
    const words = [...text.matchAll(/(?<!\p{L})(\p{L}{5,})\n(\p{L}{1,2})(?!\p{L})/gu)];
    return FORCED.test(text) || words.some(([, head, tail]) => vocabulary.counts.has(`${head}${tail}`));
  };
  if (!cells.some((row) => row.some(isForced))) return cells;
  const widths = (cells[0] ?? []).map((_, at) => {
    const full = cells.filter((row) => row.filter((cell) => cell.length > 0).length > row.length / 2);
    return Math.max(0, ...full.flatMap((row) => row[at] ?? []).map(({ left, right }) => right - left));
  });
  return cells.map((row) => row.map((cell, at) => mended(cell, widths[at] ?? 0, vocabulary)));
}

function mended(cell: Line[], width: number, { counts }: Vocabulary): Line[] {
  const isFull = ({ left, right, size, text }: Line): boolean =>
    right - left > width - size && !text.includes(" ");
  const textIn = (lines: Line[]): string => lines.map(({ text }) => text).join("");
  const wordIn = (lines: Line[]): string => /^\p{L}*/u.exec(textIn(lines))?.[0].toLowerCase() ?? "";
  const groups = grouped(cell, (line, group) => {
    if (!isFull(group.at(-1) ?? line)) return false;
    if (IN_NUMBER.test(`${textIn(group)}\n${line.text}`)) return true;
    const at = cell.indexOf(line);
    const words = [1, 2, 3].map((more) => wordIn([...group, ...cell.slice(at, at + more)]));
    return (
      /^\p{Ll}/u.test(line.text) &&
      words.some((word) => word.length > textIn(group).length && counts.has(word))
    );
  });
  return groups.flatMap((group) => group.slice(0, 1).map((line) => ({ ...line, text: textIn(group) })));
}
