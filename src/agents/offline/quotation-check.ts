import { wordSet } from "../../search/stop-words.ts";
import type { Shown } from "../shown.ts";
import { align, type Gap } from "./alignment.ts";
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

const LONGEST_WORDS = 400;
/** The share of a claim's content words that one sentence must hold before the two are compared. */
const SAME_STATEMENT = 0.7;

const REPORTING =
  wordSet(`according author authors paper study source note notes found find finds show shows showed
  shown report reports reported state states stated say says said write writes wrote conclude concludes concluded`);
const DOUBTS = wordSet("whether hypothesized hypothesised hypothesize hypothesis if myth false untrue");
const HEDGES = wordSet("may might could possibly perhaps");
const UNIVERSALS = wordSet("all every only entirely");
const SYMMETRIC = /^(?:and|or|with|associat|correlat|relat|link|interact|bind|similar|between|vs|versus)/;

/**
 * Rules on a claim by its wording alone: does a source sentence say this, or the same thing with a number,
 * a negation, a direction or the roles changed? It misses paraphrase, and then says "unsupported".
 */
export function checkClaim(claim: string, passages: Shown[]): Ruling {
  const words = withoutAttribution(wordsOf(claim));
  const unsupported: Ruling = { evidence: [], verdict: "unsupported" };
  if (words.length > LONGEST_WORDS || words.filter(({ kind }) => kind !== "grammar").length < 2)
    return unsupported;

  // The closest sentence decides, so that a looser match cannot outvote the sentence that was misquoted.
  let best = { ...unsupported, closeness: 0 };
  for (const source of passages.flatMap((passage) => sourcesIn(passage, /[.!?。]\s*\S/.test(claim)))) {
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
  const plain = words.slice(0, end).every(({ kind, text }) => kind !== "negation" && !DOUBTS.has(text));
  return end > 0 && end <= 8 && plain && words.length - end >= 3 ? words.slice(end) : words;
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

  const opposed = replaced.filter(([mine, theirs]) => areOpposites(mine, theirs));
  const reversed = added.filter(
    (word) =>
      opposed.some(([mine]) => mine === word) ||
      (!keys.has(word.key) && source.words.some((other) => areOpposites(word, other))),
  );
  const missing = added.filter(
    (word) => word.kind === "content" && !keys.has(word.key) && !reversed.includes(word),
  );
  // Another noun in the same place makes it a statement about something else.
  const elsewhere = missing.some((word) => !source.context.has(word.key) || (quoted && isReplaced(word)));
  if (elsewhere) return "unsupported";

  const figures = added.filter(({ kind }) => kind === "number" || kind === "unit");
  const flips =
    reversed.length +
    Number(negationDiffers(claim, source.words, gaps)) +
    Number(rolesSwapped(claim, source.words));
  if (flips > 1) return "unsupported";
  if (flips === 1) return quoted || missing.length === 0 ? "contradicted" : "unsupported";
  if (figures.some(isReplaced)) return "contradicted";

  const unfounded = added.some(
    (word) =>
      (figures.includes(word) && !hasFigure(source.words, word, claim)) ||
      ((word.kind === "direction" || UNIVERSALS.has(word.text)) && !keys.has(word.key)) ||
      (quoted && word.kind === "content" && isReplaced(word)),
  );
  return unfounded || overstates(claim, source.words, gaps) || splices(gaps) ? "unsupported" : "supported";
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

/** A source's negation counts if it is quoted, or if it bears on a word that the claim takes over. */
function negationDiffers(claim: Word[], source: Word[], gaps: Gap[]): boolean {
  const shared = new Set(gaps.map(({ next }) => next));
  const dropped = source.filter((word, i) => {
    if (word.kind !== "negation" || shared.has(word)) return false;
    const rest = source.slice(i + 1).filter(({ clause }) => clause === word.clause);
    const that = rest.findIndex(({ text }) => text === "that");
    const scope = rest.filter(({ kind }) => kind !== "grammar").slice(0, word.text === "non" ? 1 : 3);
    const between = source.slice(0, i).some((other) => shared.has(other) && other.clause === word.clause);
    const governed = that >= 0 && that < 6 ? rest : scope;
    return governed.some(
      (other) =>
        other.kind !== "grammar" &&
        (shared.has(other) || (between && other === scope[0] && claim.some(({ key }) => key === other.key))),
    );
  });
  const added = gaps.flatMap((gap) => gap.claim).filter(({ kind }) => kind === "negation");
  return dropped.length > 0 !== added.length > 0;
}

/** Whether the words on the two sides of a verb or a "than" have changed places, other than by a passive. */
function rolesSwapped(claim: Word[], source: Word[]): boolean {
  const once = (words: Word[], key: string): number => {
    const first = words.findIndex((word) => word.key === key);
    return first === words.findLastIndex((word) => word.key === key) ? first : -1;
  };
  const shared = claim
    .map((word, i) => ({ word, mine: once(claim, word.key) === i ? i : -1, theirs: once(source, word.key) }))
    .filter(({ mine, theirs }) => mine >= 0 && theirs >= 0);
  const things = shared.filter(({ word }) => word.kind === "content");
  const passive = (words: Word[], i: number): boolean =>
    words[i + 1]?.text === "by" && /(?:ed|en)$/.test(words[i]?.text ?? "");

  return shared.some(({ word, mine, theirs }) => {
    const verb =
      word.kind === "direction" ||
      word.text === "than" ||
      (word.kind === "content" && !SYMMETRIC.test(word.key));
    if (!verb) return false;
    const before = things.findLast((thing) => thing.mine < mine);
    const after = things.find((thing) => thing.mine > mine);
    if (!before || !after) return false;
    const crossed = before.theirs > theirs && after.theirs < theirs;
    const kept = before.theirs < theirs && after.theirs > theirs;
    if (passive(claim, mine) !== passive(source, theirs))
      return (
        kept &&
        source[theirs + 2]?.kind !== "number" &&
        claim[mine + 2]?.kind !== "number" &&
        source[theirs + 1]?.key !== claim[mine + 1]?.key &&
        (source[theirs + 2]?.key === after.word.key || claim[mine + 2] === after.word)
      );
    const mutual = source.slice(after.theirs, before.theirs).some(({ key }) => SYMMETRIC.test(key));
    return crossed && (word.text === "than" || !mutual);
  });
}

/** Whether the claim states as fact what the source only asks, supposes or allows. */
function overstates(claim: Word[], source: Word[], gaps: Gap[]): boolean {
  if (claim.some(({ text }) => DOUBTS.has(text) || HEDGES.has(text) || text === "can")) return false;
  const first = gaps.find(({ next }) => next && next.kind !== "grammar")?.next;
  const leading = source
    .slice(0, first ? source.indexOf(first) : 0)
    .filter(({ clause }) => clause === first?.clause);
  const hedged = gaps
    .slice(1, -1)
    .some((gap) => gap.source.length < 3 && gap.source.some(({ text }) => HEDGES.has(text)));
  return hedged || leading.some(({ text }) => DOUBTS.has(text));
}

/** Whether the claim joins the subject of one clause to what a contrasting clause says of something else. */
function splices(gaps: Gap[]): boolean {
  return gaps.slice(1, -1).some(({ source }) => {
    const turn = source.findLastIndex(({ text }) => /^(?:whereas|while|but)$/.test(text));
    return turn >= 0 && source.slice(turn).some(({ kind }) => kind === "content");
  });
}
