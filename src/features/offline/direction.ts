import type { Operator } from "../../kernel/map/legend.ts";

/** 1 is up and -1 is down. Null: the words give no direction. */
export type Direction = 1 | -1 | null;

const UP =
  /^(?:(?:increas|rais|elevat)(?:e[sd]?|ing|ions?)|(?:boost|prolong|lengthen|heighten)(?:s|ed|ing)?|(?:promote|stimulate|augment|accelerate|up-?regulate)[sd]?|rises?|rose|grows?|high(?:er|est)?|great(?:er|est)|more|longer|larger|positive(?:ly)?)$/;
const DOWN =
  /^(?:(?:decreas|reduc|declin)(?:e[sd]?|ing|tions?)|(?:lower|shorten|lessen|inhibit|suppress|prevent|slow|curb)(?:s|ed|ing)?|diminish(?:es|ed)?|suppresses|(?:attenuate|deplete|halve|down-?regulate)[sd]?|falls?|fell|low(?:est)?|less|fewer|shorter|smaller|negative(?:ly)?|inverse(?:ly)?)$/;
/** Better pain is less pain, and better sleep is more. These, and words that may turn a phrase round, leave the sign open. */
const OPEN =
  /^(?:improv|better|best|wors|poor|good|impair|enhanc|benefi|advers|superior|inferior|earl|late|fast|weak(?:er)|strong(?:er)|absen|lack|loss|without|preventi|alleviat|deficien|deficit|withdraw|cessation|stop|discontinu|remov|restrict|inadequa|insufficien|limited|little|few$|short$|small$|management|chang|alter|variation|delay)/;
/** They give the direction of an association, but "has a negative effect on pain" only says that it is bad. */
const OF_ASSOCIATION = /^(?:positive|negative|inverse)/;

/** The directions that the words name, or null when one of them leaves it open. */
function directionsIn(words: string, signsCount: boolean = false): (1 | -1)[] | null {
  const tokens = words.toLowerCase().match(/[a-z]+(?:-[a-z]+)*/g) ?? [];
  if (tokens.some((word) => OPEN.test(word) || (!signsCount && OF_ASSOCIATION.test(word)))) return null;
  return tokens.flatMap((word) => (UP.test(word) ? [1 as const] : DOWN.test(word) ? [-1 as const] : []));
}

/** The words around a node's name that were left out of it, such as "a lower risk of" before "stroke". */
function around(name: string, words: string): [before: string, after: string] | null {
  const at = words.indexOf(name);
  return at < 0 ? null : [words.slice(0, at), words.slice(at + name.length)];
}

export interface Wording {
  subject: string;
  /** The words in which the subject was found. */
  before: string;
  cue: string;
  object: string;
  /** The words in which the object was found. */
  after: string;
  causal: boolean;
}

/** "Lower X is associated with higher Y" runs down. A wrong sign is worse than none, so any doubt gives none. */
export function directionOf({ subject, before, cue, object, after, causal }: Wording): Direction {
  const [first, second] = [around(subject, before), around(object, after)];
  // A comparison with something else, or of two degrees, is more than one sign can hold.
  if (!first || !second || /\b(?:effective|efficacious|accurate|useful|sensitive|factor|than)\b/.test(cue))
    return null;
  // What slows reaction time makes it longer.
  if (/slow|accelerat/.test(cue) && /\b(?:times?|latenc|duration)/.test(object)) return null;
  // "Is associated with" may have its adverb before it.
  const adverb = /\b(?:positive|negative|inverse)ly +$/.exec(first[1])?.[0] ?? "";
  const between = directionsIn(first[1].slice(0, first[1].length - adverb.length));
  const parts = [directionsIn(first[0]), directionsIn(adverb + cue, !causal), directionsIn(second[0])];
  if (between?.length !== 0 || parts.some((part) => part === null || part.length > 1)) return null;
  const [ofSubject, ofCue, ofObject] = parts.map((part) => part?.[0]);
  // "Low iron causes fatigue" does not say that iron lowers it.
  if (!ofCue && !ofObject) return null;
  // In "low X is negatively related to high Y" or "reduced the increase in Y", authors do not multiply alike.
  if (ofCue && (ofObject === -1 || (!causal && ofSubject === -1 && OF_ASSOCIATION.test(adverb || cue))))
    return null;
  return (ofSubject ?? 1) * (ofCue ?? 1) * (ofObject ?? 1) > 0 ? 1 : -1;
}

/** The legend's first operator for a cause, or an association, that runs this way. */
export function signedOperator(
  operators: Operator[],
  direction: Direction,
  causal: boolean,
): string | undefined {
  const sign = direction === 1 ? "positive" : "negative";
  const fitting = operators.filter((one) => one.sign === sign && (causal ? one.causal : one.symmetric));
  return direction ? fitting[0]?.name : undefined;
}

/** By the verb that stands just before the object, or the kind of correlation that ends the clause. */
export function chineseDirection(clause: string, object: string): Direction {
  const lead = clause.endsWith(object) ? clause.slice(0, -object.length) : clause;
  if (/(?:促进|提高|增加|延长|正相[关關])了?$/.test(lead)) return 1;
  return /(?:抑制|降低|减少|缩短|[负負]相[关關])了?$/.test(lead) ? -1 : null;
}

/** A difference that may be chance has no direction worth filing. */
export function reportsNullResult(sentence: string): boolean {
  return /\b(?:not (?:\w+ )?|non-?|in)significan|\btrend\b|\bslightly\b|\bp ?(?:[>≥] ?0?\.\d|= ?0?\.(?:0[5-9]|[1-9]))/i.test(
    sentence,
  );
}
