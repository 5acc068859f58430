import { STOP_WORDS, wordSet } from "../../kernel/search/stop-words.ts";
import { EFFECT_GERUND } from "./cues.ts";

const TOKEN = /[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}+]|[-‐–'’/.](?=[\p{L}\p{N}]))*%?|[,;:<>≤≥=]|\\\w+/gu;

export const DETERMINERS = wordSet(
  "a an the this these those our their its his her my your some any such both each all",
);
export const PREPOSITIONS =
  wordSet(`of in on at for with without among between during after before from by to into within
  across over under through via per versus vs compared following including using than as despite throughout against
  suggesting indicating regarding due independent irrespective regardless according based like unlike < > ≤ ≥ =`);
export const CLAUSE_WORDS = wordSet(
  "that whereas while but although though because since when where so however ; :",
);
/** Words that say how much of a thing there is, and so are no part of its name. */
export const DEGREES =
  wordSet(`increased decreased reduced elevated higher lower greater improved enhanced better worse more less
  fewer significant substantial marked modest slight considerable similar comparable additional overall increasing
  decreasing very most many much several various certain other only favorable favourable important strong major
  larger smaller longer shorter faster slower stronger weaker deeper poorer bigger heavier lighter earlier later
  highest lowest greatest best worst superior inferior differing different possible meaningful notable dramatic
  almost about twofold two-fold threefold three-fold times either great excellent remarkable pronounced distinct`);
export const REPORTS = wordSet(
  "study studies result results finding findings data analysis meta-analysis trial review evidence",
);
/** Here the comparative is part of the name. */
const NAMED_BY_DEGREE =
  /^(?:lower (?:extremit(?:y|ies)|limbs?|back|urinary|respiratory)|(?:higher|lower) (?:intensity|educated)|higher education)$/;
/** They come before a name, and are no part of it: "taking aspirin" is about aspirin. */
const LIGHT_GERUNDS = wordSet(
  "being having taking receiving undergoing developing experiencing achieving adding maintaining",
);
export const PLURAL = /[^siu']s$|^(?:people|children|women|men|mice)$/;
const ADJECTIVE =
  /(?:ic|[^r]ial|ical|inal|[en]tal|rnal|[eou]ral|[io]nal|ular|ous|ive|atory|[^l]ary|motor)$|-(?:term|related|based)$/;
const NOUNS_LIKE_ADJECTIVES = wordSet(
  "music logic traffic clinic fabric plastic topic arithmetic rhetoric metal capital hospital mineral coral signal journal material antibiotic narrative objective incentive additive sedative archive initiative ritual salary diary boundary summary estuary ovary library dictionary vocabulary",
);
const QUANTITY = /^(?:[\d.,–-]+(?:%|-?fold|mg|g)?|two|three|four|five|six|ten|mg)$/;
const NOUNS_IN_LY = wordSet(
  "family assembly early elderly daily weekly monthly italy july fly monopoly butterfly",
);

export function withoutAsides(text: string): string {
  return text.replace(/ ?(?:\([^()]*\)|\[[^[\]]*\]) ?/g, " ");
}

/** The words of a clause, without asides in brackets. A dash parts words as a comma does. */
export function tokensOf(text: string): string[] {
  return withoutAsides(text).replace(/—|--/g, ",").match(TOKEN) ?? [];
}

export function isAdverb(word: string): boolean {
  return (
    /.[^ap]ly$|^(?:furthermore|moreover|nevertheless|nonetheless|perhaps|somewhat|sharply|simply)$/.test(
      word,
    ) && !NOUNS_IN_LY.has(word)
  );
}

/** "A" in "vitamin A" and "US" are names, so only lower-case and sentence-case words can be grammar. */
export function grammarForm(token: string, i: number, tokens: string[]): string {
  const isLetter =
    token === "I"
      ? /^(?:type|class|stage|grade|phase)$/i.test(tokens[i - 1] ?? "")
      : i > 0 && /^[A-Z]$/.test(token);
  return isLetter || /^\p{Lu}{2,}$/u.test(token) ? token : token.toLowerCase();
}

export function isAdjective(word: string): boolean {
  return ADJECTIVE.test(word) && !NOUNS_LIKE_ADJECTIVES.has(word);
}

export function isModifier(word: string, next = ""): boolean {
  if (NAMED_BY_DEGREE.test(`${word} ${next}`)) return false;
  // "Poorly controlled asthma" is not controlled asthma.
  if (word === "independent") return next !== "of";
  if (isAdverb(word)) return !next.endsWith("ed") || DEGREES.has(next);
  if (EFFECT_GERUND.test(word)) return next !== "" && (!endsPhrase(next) || DETERMINERS.has(next));
  if (/^[a-z]{3,}ing$/.test(word) && /^(?:an?|the)$/.test(next) && !endsPhrase(word)) return true;
  return DETERMINERS.has(word) || DEGREES.has(word) || LIGHT_GERUNDS.has(word) || QUANTITY.test(word);
}

export function endsPhrase(word: string): boolean {
  const contraction = /^(?:i['’]\w+|\w+['’](?:re|ll|ve|d)|(?:it|that|there)['’]s)$/.test(word);
  return (
    word === "," ||
    word.startsWith("\\") ||
    contraction ||
    STOP_WORDS.has(word) ||
    PREPOSITIONS.has(word) ||
    CLAUSE_WORDS.has(word)
  );
}
