import { CJK } from "./glyphs.ts";
import type { Line } from "./layout.ts";

const WORD = /\p{L}+(?:-\p{L}+)*/gu;
const ENDS_CJK = new RegExp(`[${CJK}]$`, "u");
const STARTS_CJK = new RegExp(`^[${CJK}]`, "u");
const ADDRESS = /https?:|www\.|\b10\.\d{4,9}\/|doi[:.]|\w@\w/i;
/** After these a stroke is a minus, and not a dash. */
const LONE_MINUS = /(?:\b(?:of|to|from|by|at|was|were|is|are|between)|[=<>≤≥]) [-−]$/;
const COMPOUND_HEAD = /^(?:self|well|non|cross|half|quasi)$/;
const COMPOUND_TAIL =
  /^(?:based|related|specific|driven|oriented|dependent|induced|like|known|term|scale|level|free)$/;
const WORD_ENDING =
  /^(?:ing|ings|able|ability|less|ness|ment|ments|ally|ance|age|ages|ions?|ers?|ships?|out|ever|fore|mente|ized?|ists?|ities|work|works)$/;
const WORD_OPENING =
  /^(?:pre|pro|con|com|per|for|out|over|under|inter|with|there|where|sub|dis|des|trans|the|and|par|para|ein|aus|auf|vor|über|unter)$/;

/** A document is its own dictionary: how it spells a word within a line decides how a divided one is mended. */
export interface Vocabulary {
  counts: Map<string, number>;
  /** False for a word processor's output, where every hyphen at a line end is the author's. */
  dividesWords: boolean;
}

export function vocabularyOf(lines: Line[]): Vocabulary {
  const counts = new Map<string, number>();
  const divided: [string, string][] = [];
  let head: string | undefined;
  for (const { text } of lines) {
    const words: string[] = text.toLowerCase().match(WORD) ?? [];
    if (head !== undefined) divided.push([head, words.shift()?.split("-")[0] ?? ""]);
    head = /\p{L}[-\u00ad]$/u.test(text) ? words.pop()?.split("-").at(-1) : undefined;
    for (const parts of words.map((word) => word.split("-"))) {
      const pairs = parts.slice(1).map((part, at) => `${parts[at]}-${part}`);
      for (const key of [...parts, ...pairs]) counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  const known = (joint: string): number => divided.filter((halves) => counts.has(halves.join(joint))).length;
  return { counts, dividesWords: known("-") < 3 || known("") > 0 };
}

export function joinLines(lines: Line[], vocabulary: Vocabulary): string {
  const texts = lines.map(({ text }) => text.replaceAll("\t", " "));
  return texts.map((text, at) => withJoint(text, texts[at + 1], vocabulary, texts[at - 1])).join("");
}

/** A line as it should end, given the line that follows: with a space, with its hyphen, or with neither. */
export function withJoint(
  line: string,
  next: string | undefined,
  vocabulary: Vocabulary,
  before = "",
): string {
  if (next === undefined) return line.replace(/\u00ad$/, "-");
  const token = line.slice(line.lastIndexOf(" ") + 1);
  const address =
    token === line && /[/._=-]$/.test(before) ? before.slice(before.lastIndexOf(" ") + 1) + token : token;
  if (ADDRESS.test(address)) return continuesAddress(token, next) ? line : `${line} `;
  if (line.endsWith("\u00ad")) return line.slice(0, -1);
  if (LONE_MINUS.test(line) && /^\.?\d/.test(next)) return line;
  if (/\S-$/.test(line)) {
    if (
      /^(?:and|or|und|oder|bzw\.) /.test(next) &&
      !isKnown(token.slice(0, -1) + next.split(" ")[0], vocabulary)
    )
      return `${line} `;
    return isTrueHyphen(token, next, vocabulary) ? line : line.slice(0, -1);
  }
  if (/\S[–—/]$/.test(line) || (ENDS_CJK.test(line) && STARTS_CJK.test(next))) return line;
  return `${line} `;
}

function continuesAddress(token: string, next: string): boolean {
  const [rest = ""] = next.split(" ", 1);
  if (/^(?:https?:|www\.|doi:|\[|\(|\d{1,3}\.$)/i.test(rest) && !/^\/\/|:\/\/$/.test(token)) return false;
  if (/[-_=]$|:\/\/$|https?:$|doi\.org\/$|10\.\d{4,9}\/$/.test(token) || /^[/._]\w|^\/\//.test(rest))
    return true;
  return (
    /[/.]$/.test(token) &&
    /^[a-z\d]/.test(rest) &&
    /\d|\w[/._-]\w|\/$|^(?:html?|pdf|org|com|edu)\b/.test(rest)
  );
}

function isKnown(word: string, { counts }: Vocabulary): boolean {
  return counts.has(word.toLowerCase());
}

function isTrueHyphen(token: string, next: string, vocabulary: Vocabulary): boolean {
  const left = /\p{L}+(?=-$)/u.exec(token.slice(-60))?.[0];
  const right = /^\p{L}+/u.exec(next)?.[0];
  if (!left || !right) return true;
  const [head, tail] = [left.toLowerCase(), right.toLowerCase()];
  const [solid = 0, hyphenated = 0] = [head + tail, `${head}-${tail}`].map((word) =>
    vocabulary.counts.get(word),
  );
  if (solid > 0 || hyphenated > 0) return hyphenated > solid;
  const changesCase = /^\p{Lu}/u.test(right) ? /\p{Ll}/u.test(left + right) : /\p{Lu}$/u.test(left);
  if (changesCase || head.length < 2 || tail.length < 2) return true;
  if (
    !vocabulary.dividesWords &&
    (isKnown(tail, vocabulary) || (isKnown(head, vocabulary) && head.length > 4))
  )
    return true;
  if (WORD_ENDING.test(tail) || WORD_OPENING.test(head)) return false;
  if (COMPOUND_HEAD.test(head) || (COMPOUND_TAIL.test(tail) && head.length > 3)) return true;
  const isInChain = token.slice(0, -1).includes("-") || next.startsWith(`${right}-`);
  const shortest = isInChain ? 2 : 3;
  return [head, tail].every((word) => word.length >= shortest && isKnown(word, vocabulary));
}
