import { type Range, rangeOf } from "../ranges.ts";
import { CODE_SPAN } from "./formulas.ts";

const OPERAND = String.raw`\p{N}\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}`;
const ENDS_OPERAND = new RegExp(String.raw`[${OPERAND})\]}%°′^]$`, "u");
const BEGINS_OPERAND = new RegExp(String.raw`^(?:[${OPERAND}(]|[-.]\d)`, "u");

const SIGN = new RegExp(
  [
    // A subscript: (a+b)_i, x_{1}.
    String.raw`(?<=[)\]}])_(?=[\p{L}\p{N}])|_(?=\{)`,
    // "More than" at the start of a line: >50%.
    String.raw`>(?=[\d=])(?<=^[ \t]{0,20}(?:> |[-*+] |\d{1,9}[.)] ){0,9}>)`,
    // Brackets and then an argument, where a link would have an address: f[i](x), [Na+](out), [1.2, 3.4](n=40).
    String.raw`\](?<=(?<!!)\[[^[\]\x60#:]{1,60}\])(?=\((?!\s*<?(?:[/#]|www\.|[^\s()]*:))[^()\n]{1,200}\))`,
  ].join("|"),
  "u",
);
const MARK = new RegExp(
  String.raw`${CODE_SPAN.source}|\\.|(?<run>\*+|(?<!~)~~(?!~))|(?<sign>${SIGN.source})`,
  "gmu",
);

interface Run extends Range {
  marks: string;
}

/** The characters of a paragraph or a table row that Markdown would take for markup, though they are signs in a sum. */
export function signsIn(text: string): Range[] {
  const signs: Range[] = [];
  const open: Run[] = [];
  for (const match of text.matchAll(MARK)) {
    if (match.groups?.sign) signs.push(rangeOf(match));
    if (!match.groups?.run) continue;
    const run = { ...rangeOf(match), marks: match[0] };
    const [before, after] = [text.slice(Math.max(0, run.from - 2), run.from), text.slice(run.to, run.to + 2)];
    const opener = open.at(-1);
    if (opener && /\S$/.test(before) && closes(text, opener, run)) {
      open.pop();
      // Three asterisks open or close two spans at once.
      const surplus = run.marks.length - opener.marks.length;
      if (surplus < 0) open.push({ ...opener, marks: opener.marks.slice(run.marks.length) });
      if (surplus > 0 && open.at(-1)?.marks.length === surplus) open.pop();
    } else if (isArithmetic(before, run.marks, after)) signs.push(run);
    else if (/^\S/.test(after)) open.push(run);
  }
  // As in the note under a table: *p < .05.
  const significanceKeys = open.filter(({ to }) => /^p ?[<=≤]/i.test(text.slice(to, to + 3)));
  return [...signs, ...significanceKeys];
}

function closes(text: string, opener: Run, run: Run): boolean {
  const [opening, closing] = [opener.marks, run.marks];
  if (opening[0] !== closing[0] || (opening !== closing && opening.length < 3 && closing.length < 3))
    return false;
  const inWord =
    ENDS_OPERAND.test(text.charAt(run.from - 1)) && BEGINS_OPERAND.test(text.slice(run.to, run.to + 2));
  if (!inWord || closing === "~~") return true;
  if (closing !== "*") return !/\d/.test(text.charAt(run.to));
  // Only a symbol in italics ends inside a word, as in *n*th and *F*(1, 20).
  return run.from - opener.to < 30 && /^\p{L}+$/u.test(text.slice(opener.to, run.from));
}

/** Whether marks that close nothing are a product, a power, a range or a star of significance. */
function isArithmetic(before: string, marks: string, after: string): boolean {
  if (/^[),;\]]/.test(after)) return marks !== "**" || !/\p{L}$/u.test(before);
  if (marks === "*" && /\p{sc=Han}$/u.test(before) && /^\p{sc=Han}/u.test(after)) return true;
  if (marks === "*") return ENDS_OPERAND.test(before) || (/\p{L}$/u.test(before) && /^\d/.test(after));
  if (/\p{L}{2}$/u.test(before) && !/^\d/.test(after)) return false;
  return ENDS_OPERAND.test(before) && (BEGINS_OPERAND.test(after) || /^(?:[\s.]|$)/.test(after));
}
