import { type Range, rangeOf } from "../ranges.ts";

/** The quote marks, list marks and indentation that a line opens with. */
export const LINE_OPENING = /^(?:[ \t>]|(?:[-*+]|\d{1,9}[.)])[ \t]){0,80}/;

export const CODE_SPAN =
  /(?<!`)(?<ticks>`{1,9})(?!`)[^\r\n]{1,2000}?(?:\r?\n[^\r\n]{1,2000}?)?(?<!`)\k<ticks>(?!`)/;

/** GitHub's way to write a formula that Markdown must not touch. It needs no help. */
export const FORMULA_IN_CODE = /\$`[^`]{1,10000}`\$/;

/** No formula holds a backtick, so none can begin outside a code span and end inside it. */
const inside = (stop: string): string => String.raw`(?:(?!${stop})(?:\\[^\x60]|[^\\\x60])){1,10000}`;

const ENVIRONMENT = String.raw`(?<name>(?:equation|align|gather|multline|eqnarray|cases|[pbv]?matrix)\*?)`;
const DELIMITED = [
  String.raw`\$\$${inside(String.raw`\$\$`)}\$\$`,
  String.raw`\$${inside(String.raw`\$`)}\$(?!\d)`,
  String.raw`\\\(${inside(String.raw`\\[()]`)}\\\)`,
  String.raw`\\\[${inside(String.raw`\\[[\]]`)}\\\]`,
  String.raw`\\begin\{${ENVIRONMENT}\}${inside(String.raw`\\(?:begin|end)\{\k<name>\}`)}\\end\{\k<name>\}`,
].join("|");

const ADDRESS = /(?:\]\(|\]: )https?:(?:\\.|[^\s\\)]){1,2000}/;

/** The other alternatives step over code, the addresses of links, and escapes. */
const CANDIDATE = new RegExp(
  String.raw`${FORMULA_IN_CODE.source}|${CODE_SPAN.source}|${ADDRESS.source}|(?<formula>${DELIMITED})|\\.`,
  "g",
);

const TEX = /\\[a-zA-Z]|[\^_{]/;
const LINK = /\]\([^\s()]*[:/#]/;
/** As in "from $$ to $$$". */
const BETWEEN_PRICES = /^\$\$,? (?:to|and|or) \$\$$/;
const NEW_BLOCK = /[\r\n][ \t>]*(?:[-*+] |\d{1,9}[.)] |[#|])/;

/**
 * The formulas of a paragraph or a table row, with their delimiters: `$…$`, `$$…$$`, `\(…\)`, `\[…\]` and TeX's
 * environments. remark-math would take "$5 or $6" for one, and sees a row only after `|` has split it.
 */
export function formulasIn(text: string): Range[] {
  if (!/[$\\]/.test(text)) return [];
  const found: Range[] = [];
  const search = new RegExp(CANDIDATE);
  for (let match = search.exec(text); match; match = search.exec(text)) {
    if (!match.groups?.formula) continue;
    if (isFormula(match[0], text.slice(Math.max(0, match.index - 80), match.index)))
      found.push(rangeOf(match));
    else search.lastIndex = match.index + (/^\$[^$]/.test(match[0]) ? 1 : 2);
  }
  return found;
}

function isFormula(candidate: string, before: string): boolean {
  if (LINK.test(candidate)) return false;
  if (NEW_BLOCK.test(candidate) && !isDisplayed(candidate, before)) return false;
  if (candidate.startsWith("\\[")) return isBracketedFormula(candidate.slice(2, -2));
  if (candidate.startsWith("$$")) return /[\p{L}\d]/u.test(candidate) && !BETWEEN_PRICES.test(candidate);
  if (candidate.startsWith("$") && /\d$/.test(before) && !TEX.test(candidate)) return false;
  return candidate.startsWith("\\") || !isMoney(candidate.slice(1, -1));
}

/** Only a formula that is set apart may go on in a line that looks like a list item. */
function isDisplayed(candidate: string, before: string): boolean {
  const line = before.split(/[\r\n]/).at(-1) ?? "";
  const opensLine = line.replace(LINE_OPENING, "") === "";
  const breaksAtBothEnds = /^\S{2}[ \t]*[\r\n].*[\r\n][ \t>]*\S{2}$/s.test(candidate);
  return /^(?:\$\$|\\[[b])/.test(candidate) && (opensLine || breaksAtBothEnds);
}

/** Whether what stands between two dollar signs is prose, as in "$5 or 6$" and "cost ($) and gain ($)". */
function isMoney(between: string): boolean {
  if (/^\s/.test(between) !== /\s$/.test(between) || /^[),;]/.test(between)) return true;
  return !TEX.test(between) && /^\s|^\d\S*\s+\p{L}{2}|^[\d/].*[-–/]$|\p{sc=Han}/u.test(between);
}

/** `\[` and `\]` are also how Markdown writes plain brackets, as round "12" or "OR = 1.2, p < .05". */
export function isBracketedFormula(between: string): boolean {
  const unescaped = between.replace(/[\r\n][ \t>]*/g, " ").replace(/\\[!-/:-@[-`{-~]/g, "0");
  if (TEX.test(unescaped) || /[*|]/.test(unescaped)) return true;
  const padded = /^\s.*\s$/s.test(between);
  return padded ? /[-=<>+/(]/.test(unescaped) : /[=<>+]/.test(unescaped) && !/[,;%]|\.\d/.test(unescaped);
}
