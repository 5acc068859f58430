import { VERBATIM } from "./expand.ts";

const STRETCH_CHARS = 30_000;
const STRUCTURE = new RegExp(
  `${VERBATIM.source}|\\\\(?:begin|end)\\s*\\{[^{}]*\\}|\\\\.|[{}]|\\n[ \\t]*\\n`,
  "g",
);
const [BEGIN, END] = ["\\begin{document}", "\\end{document}"];

/**
 * The parser takes a thousand times the memory of its input, so a book is parsed in stretches. They part at blank lines outside every
 * group and environment. The first is a whole document, with the preamble; the others are the rest of its text.
 */
export function stretchesOf(source: string): [string, ...string[]] {
  const hasDocument = source.includes(BEGIN);
  const cuts: number[] = [];
  let [depth, last, end] = [0, 0, hasDocument ? -1 : source.length];
  let isInText = !hasDocument;
  for (const { 0: sign, 1: verbatim, index } of source.matchAll(STRUCTURE)) {
    if (sign === BEGIN && !isInText) [isInText, last] = [true, index];
    else if (!isInText || verbatim) continue;
    else if (sign === END && depth === 0) {
      end = index;
      break;
    } else if (/^(?:\{|\\begin\s*\{)/.test(sign)) depth++;
    else if (/^(?:\}|\\end\s*\{)/.test(sign)) depth = Math.max(depth - 1, 0);
    else if (sign.startsWith("\n") && depth === 0 && index - last > STRETCH_CHARS) {
      cuts.push(index);
      last = index;
    }
  }
  if (end < 0 || cuts.length === 0) return [source];
  const rest = cuts.map((from, at) => source.slice(from, cuts[at + 1] ?? end));
  return [`${source.slice(0, cuts[0])}\n${source.slice(end)}`, ...rest];
}
