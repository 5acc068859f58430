import { isBracketedFormula } from "./dialect/formulas.ts";

/** Controls, and the direction overrides that make text read differently from how it is stored. */
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

const MARKUP = new RegExp(
  [
    /[`[\]|~]/u,
    /\\(?=[!-/:-@[-`{-~]|begin\{|$)/u,
    /(?<! )\*|\*(?! )/u,
    /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u,
    /<(?=[A-Za-z/!?]|[^\s<>@]*@|$)/u,
    /&(?=#?\w+;)/u,
    // Two dollar signs make a formula, and one that is no price could end a formula that began before this text.
    /\$(?!\d)|\$(?=.*\$)|\$(?<=\$.*\$)/u,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gu",
);

function oneLine(text: string): string {
  return text
    .replace(/[\t-\r\u0085\u2028\u2029]/g, " ")
    .replace(UNPRINTABLE, "")
    .replace(/ {2,}/g, " ")
    .trim();
}

/** A bare address would become a link that shows our backslashes, so such an address is kept from linking. */
function unlinkIfEscaped(word: string): string {
  return word.includes("\\") ? word.replace(/(?<=https?):(?=\/\/)|(?<=www)\./gi, "\\$&") : word;
}

/** Escaped brackets round "a + b" would be read as the delimiters of a formula, unless its signs are escaped too. */
function keepBrackets(markdown: string): string {
  return markdown.replace(/\\\[((?:\\[^[\]]|[^\\]){1,10000})\\\]|\\./g, (all, between?: string) =>
    between && isBracketedFormula(between)
      ? all.replace(/\\[!-/:-@[-`{-~]|([-\\^_{*=<>+/(])/g, (mark, sign) => (sign ? `\\${sign}` : mark))
      : all,
  );
}

/** Untrusted text as one line of inert inline Markdown that reads the same. Safe in a table cell or link label. */
export function plain(text: string): string {
  return keepBrackets(oneLine(text).replace(MARKUP, "\\$&"))
    .replace(/[^ ]+/g, unlinkIfEscaped)
    .replace(/^(?:>|#(?=#{0,5}(?: |$))|[-+](?= |$)|[-=:](?=[-=: ]*$))/, "\\$&")
    .replace(/^(\d{1,9})([.)])(?= |$)/, "$1\\$2")
    .replace(/ (#+)$/, " \\$1");
}

/** Untrusted text as a code span, on one line. In a table cell, a `|` in it still needs a backslash. */
export function code(text: string): string {
  const line = oneLine(text) || " ";
  const longest = (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const ticks = "`".repeat(longest + 1);
  const pad = line.startsWith("`") || line.endsWith("`") ? " " : "";
  return `${ticks}${pad}${line}${pad}${ticks}`;
}

/** Untrusted text as an inert block quote that keeps its lines and paragraphs. Follow it with a blank line. */
export function quote(text: string): string {
  return keepBrackets(
    text
      .split(/\r\n|\r|\n/)
      .map(plain)
      .join("\n"),
  )
    .trim()
    .replace(/\n{3,}/g, "\n\n")
    .split("\n")
    .map((line) => `> ${line}`.trimEnd())
    .join("\n");
}

/** One line of at most `maxCharacters` code points, ellipsis included, cut at a word where there is one nearby. */
export function clip(text: string, maxCharacters: number): string {
  if (maxCharacters < 1) return "";
  const line = oneLine(text);
  const characters = Array.from(line.slice(0, 2 * maxCharacters + 2));
  if (characters.length <= maxCharacters) return line;
  const space = characters.lastIndexOf(" ", maxCharacters - 1);
  let end = space >= (maxCharacters - 1) / 2 ? space : maxCharacters - 1;
  while (end > 0 && /[\p{M}\u200d]/u.test(characters[end] ?? "")) end -= 1;
  const kept = characters.slice(0, end).join("");
  return `${kept.replace(/[ ,;:.\u200d]+$/, "")}…`;
}
