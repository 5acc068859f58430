import { type Block, blocksOf } from "./blocks.ts";
import { formulasIn } from "./dialect/formulas.ts";
import { masked } from "./dialect/literals.ts";
import { excerptsAt, type Range, trimmed } from "./ranges.ts";
import { type Excerpt, firstBytes } from "./span.ts";

const SENTENCE_BYTES = 600;

const CLOSERS = String.raw`["'”’»)\]*_」』）】》]{0,4}`;
const MARKERS = String.raw`(?:[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹⁻,–]{0,30})?(?:\s{0,3}\\?\[(?:\^\w{1,20}|S?\d{1,4}(?:[,;–-] ?S?\d{1,4}){0,20})\\?\](?!\()){0,20}`;
/** A stop with all that belongs to it. Code spans are matched too, so that the stops inside them are passed over. */
const STOP = new RegExp(`\`[^\`\\n]{1,200}\`|([.!?…。！？｡؟।]{1,6})(${CLOSERS}${MARKERS})`, "g");

/** Abbreviations that never end a sentence. */
const NEVER_LAST =
  /^(?:Mr|Mrs|Ms|Dr|Drs|Prof|St|Mt|Rev|Hon|Gen|Sen|Messrs|[Ee]\.g|[Ii]\.e|[Cc]f|vs|v|viz|approx|ca|incl|esp|resp|wrt|bzw|vgl|ggf|sog|bzgl|evtl|z\.B|d\.h)$/;
/** Abbreviations of two words, set with a space: at the first stop, and at the second. */
const SPACED = /(?<![\p{L}\d])(?:d\.\sh|z\.\s[BT]|u\.\s[aU]|i\.\s[Aed]|e\.\sg|s\.\s[ou]|v\.\sa|p\.\sex)\.$/u;
const BEFORE_A_LABEL =
  /^(?:figs?|eqs?|eqn|refs?|tabs?|sect?|ch|chap|vols?|nos?|nr|pp?|para|art|suppl|app|thm|def|eds?|c|fol|abb|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)$/i;
const SOMETIMES_LAST = /^(?:\p{Lu}|(?:\p{L}{1,2}\.-?)+\p{L}|al|etc|Inc|Ltd|Co|Corp|Jr|Sr|spp?|Univ|Dept)$/u;
const OPENER =
  /^(?:The|This|That|These|Those|There|It|Its|We|Our|They|Their|He|She|In|On|At|For|A|An|As|But|However|Thus|Here|When|If|To|Both|Most|Some|No|Yet)[ ,]/;

/**
 * The sentences of prose, list items, headings and table rows; code has none. An excerpt is one run of bytes, so a
 * sentence wrapped over several lines keeps its line breaks and the quote marks after them.
 */
export function sentencesOf(markdown: string): Excerpt[] {
  const blocks = blocksOf(markdown).filter((block) => block.kind !== "code");
  const ranges = blocks.flatMap((block) => sentencesIn(markdown, block));
  return excerptsAt(markdown, ranges);
}

/** The sentences of one block. Anything but prose counts as a single sentence. */
export function sentencesIn(markdown: string, block: Block): Range[] {
  const text = markdown.slice(block.from, block.to);
  const ends = block.kind === "prose" ? sentenceEnds(masked(text, formulasIn(text))) : [];
  return [...ends, text.length]
    .flatMap((to, i) => {
      const from = ends[i - 1] ?? 0;
      const quoteMarks = /^[ \t]*[\r\n][\s>]*/.exec(text.slice(from, to))?.[0].length ?? 0;
      return cutToSize(text, trimmed(text, { from: from + quoteMarks, to }));
    })
    .filter(({ from, to }) => /[\p{L}\p{N}\p{So}]/u.test(text.slice(from, to)))
    .map(({ from, to }) => ({ from: block.from + from, to: block.from + to }));
}

function sentenceEnds(text: string): number[] {
  const ends: number[] = [];
  for (const { 0: whole, 1: stop, 2: tail = "", index } of text.matchAll(STOP)) {
    if (!stop) continue;
    const end = index + whole.length;
    const before = text.slice(Math.max(ends.at(-1) ?? 0, index - 24), index);
    if (endsSentence(before, stop, tail, text.slice(end, end + 40))) ends.push(end);
  }
  return ends;
}

function endsSentence(before: string, stop: string, tail: string, after: string): boolean {
  if (/[。！？｡]/.test(stop)) return !/^(?:と|って)/.test(after) || tail === "";
  if (!/^\s/.test(after)) return /^\p{sc=Han}/u.test(after) && /\p{sc=Han}$/u.test(before);
  if ([0, 2, 3, 4].some((more) => SPACED.test(`${before}${stop}${after.slice(0, more)}`))) return false;
  const next = after.replace(/^[\s>]+/, "");
  if (/^[,;:)\]±=×]|^\. /.test(next)) return false;
  // One short word in brackets, such as "(syst.)", is an abbreviation.
  if (/\(\p{Ll}{1,8}$/u.test(before)) return false;
  // "mRNA" and "p53" open sentences, and so does anything typed without capitals after an ordinary word.
  const lower = /^\p{Ll}+(?![\p{L}\d]|-\p{Lu})/u.test(next);
  if (stop !== ".") return !lower || (tail === "" && /[!?]/.test(stop));

  const word = /[\p{L}\p{M}\d.-]*$/u.exec(before)?.[0].normalize() ?? "";
  if (/S\d/.test(tail)) return !(lower && word === "al");
  if (NEVER_LAST.test(word)) return false;
  if (BEFORE_A_LABEL.test(word) && /^(?:[\d([]|[A-Z]\.?\d|[A-Z]\b|[IVX]+\b)/.test(next)) return false;
  if (/(?:vitamin|hepatitis|type|group|appendix|phase|class|war) \p{Lu}$|°\s?[CF]$/iu.test(before))
    return !lower;
  if (SOMETIMES_LAST.test(word)) return OPENER.test(next) || (word === "etc" && /^\p{Lu}/u.test(next));
  if (/^\s*[*_]*\d{1,3}(?:\.\d{1,2})*$/.test(before)) return false;
  return !lower || (tail === "" && /^\p{Ll}{5,}$/u.test(word));
}

/** Cuts an overlong run after a clause, failing that after a word, and failing that between two characters. */
function cutToSize(text: string, range: Range): Range[] {
  const pieces: Range[] = [];
  let from = range.from;
  while (from < range.to) {
    const window = text.slice(from, Math.min(range.to, from + SENTENCE_BYTES + 2));
    const fits = Buffer.byteLength(window) <= SENTENCE_BYTES;
    const to = from + (fits ? window.length : bestCut(window, firstBytes(window, SENTENCE_BYTES).length));
    pieces.push(trimmed(text, { from, to }));
    from = to;
  }
  return pieces;
}

function bestCut(window: string, limit: number): number {
  for (const boundary of [/;\s|；/g, /[,:]\s|[，、：]/g, /\s/g, /[^\u200d](?![\p{M}\p{EMod}\u200d])/gu]) {
    const ends = [...window.matchAll(boundary)].map((match) => match.index + match[0].length);
    const cut = ends.findLast((end) => end <= limit) ?? 0;
    if (cut > limit / 2) return cut;
  }
  return limit;
}
