import type { Shown } from "../../kernel/agents/numbering.ts";
import { wordSet } from "../../kernel/search/stop-words.ts";
import { longFormsIn, spelledOut, withoutAsides } from "./abbreviations.ts";
import { align, type Gap } from "./alignment.ts";
import {
  borrowsNegation,
  DOUBTS,
  mayTurn,
  negationDiffers,
  overstates,
  restsOnConcession,
  rolesSwapped,
  splices,
  takesSizeForDirection,
} from "./distortions.ts";
import { areOpposites, type Word, wordsOf } from "./wording.ts";

export interface Ruling {
  evidence: number[];
  verdict: "supported" | "contradicted" | "unsupported";
}

interface Source {
  evidence: number[];
  words: Word[];
  /** The keys of the words in the title and passage around it, which may supply a claim's subject. */
  context: ReadonlySet<string>;
}

const LONGEST_CLAIM = 10_000;
const LONGEST_WORDS = 400;
/** The share of a claim's content words that one sentence must hold before the two are compared. */
const SAME_STATEMENT = 0.7;

const REPORTING =
  wordSet(`according author authors paper study source note notes found find finds show shows showed
  shown report reports reported state states stated say says said write writes wrote conclude concludes concluded`);
/** "Raises cortisol levels" says no more than "raises cortisol". */
const MEASURES = wordSet("level levels amount amounts");
const UNIVERSALS = wordSet("all every only notonly entirely");

/**
 * Rules on a claim by its wording alone: does a source sentence say this, or the same thing with a number,
 * a negation, a direction or the roles changed? It misses paraphrase, and then says "unsupported".
 */
export function checkClaim(claim: string, passages: Shown[]): Ruling {
  const words = claim.length > LONGEST_CLAIM ? [] : wordsOf(claim);
  const sources = passages
    .flatMap(wordingsOf)
    .flatMap((passage) => sourcesIn(passage, /[.!?。]\s*\p{L}/u.test(claim)));
  const ruling = rule(words, sources);
  const reported = withoutAttribution(words);
  return ruling.verdict === "unsupported" && reported !== words ? rule(reported, sources) : ruling;
}

function rule(words: Word[], sources: Source[]): Ruling {
  const unsupported: Ruling = { evidence: [], verdict: "unsupported" };
  if (words.length > LONGEST_WORDS || words.filter(({ kind }) => kind !== "grammar").length < 2)
    return unsupported;

  // The closest sentence decides, so that a looser match cannot outvote the sentence that was misquoted.
  let best = { ...unsupported, closeness: 0 };
  for (const source of sources) {
    if (coverage(words, source.words) < SAME_STATEMENT) continue;
    const gaps = align(words, source.words);
    const verdict = compare(words, source, gaps);
    const closeness = (gaps.length + Number(verdict === "supported") / 2) / source.evidence.length ** 0.1;
    if (verdict !== "unsupported" && closeness > best.closeness)
      best = { evidence: source.evidence, verdict, closeness };
  }
  return { evidence: best.evidence, verdict: best.verdict };
}

/** Drops an opening such as "Ito (2019) found that" or "According to the paper,", which the source would not say. */
function withoutAttribution(words: Word[]): Word[] {
  const that = words.findIndex(({ text }, i) => text === "that" && REPORTING.has(words[i - 1]?.text ?? ""));
  const end = words[0]?.text === "according" ? words.findIndex(({ clause }) => clause > 0) : that + 1;
  const plain = words
    .slice(0, end)
    .every(
      ({ kind, text }) =>
        kind !== "negation" && !DOUBTS.has(text) && (kind !== "number" || /^\d{4}$/.test(text)),
    );
  return end > 0 && end <= 8 && plain && words.length - end >= 3 ? words.slice(end) : words;
}

/** The passage as it stands, without its brackets, and with the abbreviations that it introduces written in full. */
function wordingsOf(passage: Shown): Shown[] {
  const longForms = longFormsIn(passage.sentences.map(({ text }) => text).join(" "));
  const rewordings = [withoutAsides, (text: string) => spelledOut(text, longForms)]
    .map((reword) => passage.sentences.map(({ n, text }) => ({ n, text: reword(text) })))
    .filter((sentences) => sentences.some(({ text }, i) => text !== passage.sentences[i]?.text));
  return [passage, ...rewordings.map((sentences) => ({ ...passage, sentences }))];
}

/** Each sentence; and, for a claim that may run over a full stop, each pair of neighbours. */
function sourcesIn({ title, sentences }: Shown, pairs: boolean): Source[] {
  const read = sentences.map(({ n, text }) => ({ n, words: wordsOf(text).slice(0, LONGEST_WORDS) }));
  const context = new Set([wordsOf(title), ...read.map(({ words }) => words)].flat().map(({ key }) => key));
  return read.flatMap(({ n, words }, i) => {
    const next = read[i + 1];
    const alone = { evidence: [n], words, context };
    if (!pairs || !next) return [alone];
    const after = next.words.map((word) => ({ ...word, clause: word.clause + LONGEST_WORDS }));
    return [alone, { evidence: [n, next.n], words: [...words, ...after], context }];
  });
}

function coverage(claim: Word[], source: Word[]): number {
  const content = claim.filter(({ kind }) => kind === "content");
  const found = content.filter((word) =>
    source.some((other) => other.key === word.key || areOpposites(word, other)),
  );
  return content.length === 0 ? Number(claim.length > 3) : found.length / content.length;
}

function compare(claim: Word[], source: Source, gaps: Gap[]): Ruling["verdict"] {
  const keys = new Set(source.words.map(({ key }) => key));
  const replaced = gaps.flatMap((gap, i) => replacements(gap, i === 0));
  const isReplaced = (word: Word): boolean => replaced.some(([mine]) => mine === word);
  const added = gaps.flatMap((gap) => gap.claim);
  const quoted = added.length <= claim.length / 4;
  if (source.evidence.length > 1 && !quoted) return "unsupported";

  const unused = source.words.filter((word) => !claim.some(({ key }) => key === word.key));
  const opposed = replaced.filter(([mine, theirs]) => areOpposites(mine, theirs));
  const reversed = added.filter(
    (word) =>
      opposed.some(([mine]) => mine === word) ||
      (!keys.has(word.key) && unused.some((other) => areOpposites(word, other))),
  );
  const missing = added.filter(
    (word) => word.kind === "content" && !keys.has(word.key) && !reversed.includes(word),
  );
  // Another noun in the same place makes it a statement about something else.
  const elsewhere = missing.some(
    (word) => !(source.context.has(word.key) || MEASURES.has(word.text)) || (quoted && isReplaced(word)),
  );
  if (elsewhere) return "unsupported";

  const figures = added.filter(({ kind }) => kind === "number" || kind === "unit");
  const flips =
    reversed.length + Number(negationDiffers(source.words, gaps)) + Number(rolesSwapped(claim, source.words));
  if (flips > 1) return "unsupported";
  if (flips === 1) return quoted || missing.length === 0 ? "contradicted" : "unsupported";
  if (figures.some(isReplaced)) return "contradicted";

  const unfounded = added.some(
    (word) =>
      (figures.includes(word) && !hasFigure(source.words, word, claim)) ||
      ((word.kind === "direction" || UNIVERSALS.has(word.text)) && !keys.has(word.key)) ||
      (quoted && word.kind === "content" && isReplaced(word)),
  );
  const distorted =
    overstates(claim, source.words, gaps) ||
    splices(gaps) ||
    takesSizeForDirection(claim, source.words) ||
    (!quoted && (restsOnConcession(source.words, gaps) || mayTurn(claim))) ||
    borrowsNegation(claim, source.words);
  return unfounded || distorted ? "unsupported" : "supported";
}

/** Pairs of words of one kind that stand in the same place. At the ends, only the nearest source words count. */
function replacements({ claim, source, next }: Gap, first: boolean): [Word, Word][] {
  const reach = claim.length + 1;
  const near = first ? source.slice(-reach) : next ? source : source.slice(0, reach);
  return claim.flatMap((mine) =>
    near
      .filter((theirs) => theirs.kind === mine.kind && theirs.key !== mine.key)
      .map((theirs): [Word, Word] => [mine, theirs]),
  );
}

/** Whether the source has this number beside the same unit, or this unit beside the same number. */
function hasFigure(source: Word[], word: Word, claim: Word[]): boolean {
  const step = word.kind === "number" ? 1 : -1;
  const beside = claim[claim.indexOf(word) + step];
  const bare = step === 1 && beside?.kind !== "unit";
  return source.some(({ key }, i) => key === word.key && (bare || source[i + step]?.key === beside?.key));
}
