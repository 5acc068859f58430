import { Refusal } from "../extraction.ts";

export const COMPILE = "Check that it compiles, and add it again or add its PDF.";
/** One that never ends takes the rest, as in TeX, so that its end is looked for only once. */
export const VERBATIM =
  /\\begin\{(verbatim|Verbatim|lstlisting|minted)\}[\s\S]*?(?:\\end\{\1\}|$)|\\verb\*?([^a-z*\s]).*?\2|\\(?:url|href)\{[^{}]*\}/;
const COMMENT = /%.*(?:\n[ \t]*(?=[^\s]))?/;
const SWITCHED_OFF = /\\iffalse\b[\s\S]*?(\\(?:else|fi)\b|$)|\\begin\{comment\}[\s\S]*?(\\end\{comment\}|$)/g;
const DEFINITION =
  /\\(?:(?:(?:re)?new|provide|DeclareRobust)[cC]ommand\*?\s*\{?\\([a-zA-Z]+)\}?\s*(?:\[(\d)\])?\s*(?:\[([^\]]*)\])?|[gex]?def\s*\\([a-zA-Z]+)\s*((?:#\d)*))\s*(?=\{)/g;
/** A paper that restyles one of these still means the same by it. */
const STRUCTURAL =
  /^(?:(?:sub)*section|paragraph|chapter|title|author|maketitle|caption|item|cite[a-z]*|footnote|begin|end|and|emph)$/;
const NEW_LIST = /\\newlist\s*\{(\w+)\}\s*\{(enumerate|itemize|description)\*?\}/g;
const MOST_ROUNDS = 8;
const MOST_GROWTH = 1024 * 1024;

const ACCENTS: Record<string, string> = Object.fromEntries(
  [..."`'^~=u.\"rHvdckb"].map((name, at) => [
    name,
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331".charAt(at),
  ]),
);
const ACCENTED =
  /\\\\|\\([`'^~=."]|[urHvdckb](?![a-zA-Z])) ?(?:\{\\?([a-zA-Z]) ?\}|\\([ij])\b ?|([a-zA-Z]))/g;

interface Definition {
  arity: number;
  /** What the first argument is when it is left out. */
  fallback: string | undefined;
  body: string;
}

/** The source without what TeX would skip. */
export function uncommented(source: string): string {
  return source
    .replace(new RegExp(`${VERBATIM.source}|\\\\.|${COMMENT.source}`, "g"), (found) =>
      found.startsWith("%") ? "" : /^\\(?:url|href)/.test(found) ? found.replace(/\\?%/g, "\\%") : found,
    )
    .replace(SWITCHED_OFF, (all, fi, end) => (fi || end ? "" : all));
}

/** Lists of other names become `enumerate` and `itemize`. The option `list` keeps the name, for `\setlist`. */
function withUsualLists(source: string): string {
  const kinds = new Map([
    ...["enumerate*", "inparaenum", "compactenum"].map((name) => [name, "enumerate"] as const),
    ...["itemize*", "compactitem"].map((name) => [name, "itemize"] as const),
    ...[...source.matchAll(NEW_LIST)].map(([, name, kind]) => [name, kind] as const),
  ]);
  return source.replace(/\\(begin|end)\{([\w*]+)\}(\s*\[)?/g, (all, side, name, bracket = "") => {
    const kind = kinds.get(name);
    if (!kind) return all;
    if (side === "end" || !/^\w+$/.test(name) || /^(?:inpara|compact)/.test(name))
      return `\\${side}{${kind}}${bracket}`;
    return `\\begin{${kind}}[list=${name}${bracket ? "," : "]"}`;
  });
}

/** An uncommented source with the author's own macros written out, in formulas too. */
export function expanded(source: string): string {
  const written = withUsualLists(source).replace(
    /\\DeclareMathOperator(\*?)\s*\{?(\\[a-zA-Z]+)\}?\s*(\{(?:[^{}]|\{[^{}]*\})*\})/g,
    "\\newcommand{$2}{\\operatorname$1$3}",
  );
  const definitions = new Map<string, Definition>();
  let text = rewritten(written, DEFINITION, ([, command, arity, fallback, def, marks = ""], from) => {
    const { inside, end } = argumentAt(written, from);
    const name = command ?? def ?? "";
    // How lists are labelled matters from here on, so it stays in its place.
    if (/^(?:label|the)enum[iv]+$/.test(name)) return { inside: `\\listlabel{${name}}{${inside}}`, end };
    if (!STRUCTURAL.test(name) && !inside.includes("@"))
      definitions.set(name, { arity: Number(arity ?? marks.length / 2), fallback, body: inside });
    return { inside: "", end };
  });
  for (let round = 0; round < MOST_ROUNDS && definitions.size > 0; round++) {
    const before = text;
    let length = before.length;
    text = rewritten(before, /\\(?:[a-zA-Z]+|.)/g, ([macro], from) => {
      const definition = definitions.get(macro.slice(1));
      if (!definition) return { inside: macro, end: from };
      const piece = applied(definition, before, from);
      length += piece.inside.length - macro.length - (piece.end - from);
      if (length > 4 * source.length + MOST_GROWTH) throw endless();
      return piece;
    });
    if (text === before) break;
  }
  // An accent over nothing is the sign itself.
  const signs = text.replace(
    /(?<!\\)\\([~^])\{\}/g,
    (_all, sign) => `\\textascii${sign === "^" ? "circum" : "tilde"}{}`,
  );
  return signs.replace(ACCENTED, (all, accent, braced, dotless, bare) =>
    accent ? `${braced ?? dotless ?? bare}${ACCENTS[accent]}`.normalize("NFC") : all,
  );
}

function endless(): Refusal {
  return new Refusal("over-limit", "Its macros never stop expanding.", COMPILE);
}

interface Piece {
  inside: string;
  end: number;
}

/** As `replace`, but a replacement may take in more than was matched. */
function rewritten(
  text: string,
  pattern: RegExp,
  replace: (match: RegExpExecArray, from: number) => Piece,
): string {
  let [result, at] = ["", 0];
  for (const match of text.matchAll(pattern)) {
    if (match.index < at) continue;
    const { inside, end } = replace(match, match.index + match[0].length);
    result += text.slice(at, match.index) + inside;
    at = end;
  }
  return result + text.slice(at);
}

function applied({ arity, fallback, body }: Definition, text: string, from: number): Piece {
  const values: string[] = [];
  let end = from;
  if (fallback !== undefined) {
    const given = /^\[([^\]]*)\]/.exec(text.slice(end, end + 400));
    values.push(given?.[1] ?? fallback);
    end += given?.[0].length ?? 0;
  }
  while (values.length < arity) {
    const argument = argumentAt(text, end);
    values.push(argument.inside);
    end = argument.end;
  }
  let length = 0;
  const inside = body.replace(/#(\d)/g, (_mark, number) => {
    const value = values[number - 1] ?? "";
    length += value.length;
    if (length > 4 * text.length + MOST_GROWTH) throw endless();
    return value;
  });
  // After ^ or _, a macro is one argument however long it is.
  const isScript = /[_^]\\[a-zA-Z]+$/.test(text.slice(Math.max(0, from - 40), from));
  return { inside: isScript ? `{${inside}}` : inside, end };
}

/** A group in braces, a macro or one character. */
export function argumentAt(text: string, from: number): Piece {
  const token = /\s*(\\[a-zA-Z]+|\\?[\s\S]|$)/y;
  token.lastIndex = from;
  const first = token.exec(text)?.[1] ?? "";
  const start = Math.max(from, token.lastIndex);
  if (first !== "{") return { inside: first, end: start };
  return groupFrom(text, start);
}

/** From a place inside a group to its closing brace. */
export function groupFrom(text: string, start: number): Piece {
  let [at, depth] = [start, 1];
  for (; at < text.length && depth > 0; at++) {
    if (text[at] === "\\") at++;
    else depth += Number(text[at] === "{") - Number(text[at] === "}");
  }
  return { inside: text.slice(start, at - 1), end: at };
}
