import { plainText } from "../../base/core/plain-text.ts";
import { STOP_WORDS, wordSet } from "../../kernel/search/stop-words.ts";
import { fold, stemOf } from "../../kernel/search/terms.ts";

/** A word of a statement, with what the quotation check needs to know about it. */
export interface Word {
  /** Equal for words that say the same: a stem, a number's value, a unit's symbol, a direction. */
  key: string;
  kind: "content" | "grammar" | "number" | "unit" | "negation" | "direction";
  text: string;
  /** Counts up at each comma, bracket or conjunction that opens a new clause. */
  clause: number;
}

const TOKEN =
  /(?<![\p{L}\d.])(?:(?<=^|[\s(=])-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d*\.\d+|\d+)(?:\.\d+)?|[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|\d+|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}\d]){1,64}|[%<>≤≥,;:()，；]/gu;

const NEGATIONS =
  wordSet(`not no never neither nor none without cannot nothing unable fail fails failed lack lacks
  lacked lacking absence absent unlikely hardly  不 没 沒 未 无 無 非`);
const CLAUSE_OPENERS = wordSet("but whereas while although though however because");
const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const NUMBERS = new Map([
  ...NUMBER_WORDS.map((word, i): [string, string] => [word, `${i}`]),
  ...TENS.map((word, i): [string, string] => [word, `${20 + 10 * i}`]),
  ...[..."零一二三四五六七八九十"].map((word, i): [string, string] => [word, `${i}`]),
]);

const UNITS = new Map(
  `% percent|mg milligram|g gram|kg kilogram|μg microgram mcg ug|ng nanogram|ml milliliter|l liter|dl|mmol|mol|nm nanometer|
  μm micrometer micron|mm millimeter|cm centimeter|m meter|km kilometer|mile|ms millisecond|s second sec|min minute|
  h hour hr|day|week wk|month|year yr|decade|century|hz hertz|khz|mhz|ghz|kb|mb|gb|tb|c celsius|f fahrenheit|k kelvin|
  fold time|hundred|thousand|million|billion|trillion|kcal|mmhg|ppm|ppb`
    .split("|")
    .map((names) => names.trim().split(" "))
    .flatMap((names) => names.map((name): [string, string] => [stemOf(name), names[0] ?? name])),
);

/** Scales with two ends. Words at one end stand in for each other, and contradict those at the other. */
const SCALES = [
  [
    "increase raise rise rose elevate enhance boost augment higher high highest greater more larger upregulate promote stimulate induce activate accelerate amplify gain lengthen prolong longer 增 升 高",
    "decrease reduce reduction lower low lowest less fewer smaller diminish decline fall fell downregulate inhibit suppress prevent block attenuate repress inactivate slow loss shorten shorter 减 降 低",
  ],
  [
    "improve better best ameliorate alleviate superior",
    "worsen worse worst impair exacerbate aggravate inferior",
  ],
  ["positive", "negative inversely"],
  ["before earlier early", "after later late"],
  ["above > ≥", "below < ≤"],
  ["most majority", "least minority few"],
  ["faster", "slower"],
  ["stronger strong", "weaker weak"],
  ["older", "younger"],
  ["maximum", "minimum"],
  ["always often common frequently", "rarely seldom"],
];
const DIRECTIONS = new Map(
  SCALES.flatMap((ends, scale) =>
    ends.flatMap((words, end) =>
      words.split(" ").map((word): [string, string] => [stemIn(word), `${end ? "-" : "+"}scale${scale}`]),
    ),
  ),
);
// These share a stem with a direction word, and have no direction.
const LEVEL_WORDS = wordSet("activity activities active position positions lateral");

export function wordsOf(statement: string): Word[] {
  const text = fold(plainText(statement))
    .replace(/(?<=whether )or not\b|\bor not(?= ?(?:[,.;)]|$))/g, " ")
    .replace(/\bnot only\b/g, "notonly")
    .replace(/\b(non|(?:up|down)(?=-regulat))-(?=[a-z])/g, "$1")
    .replace(
      /\b(?:leads?|led|leading|gives? rise|gave rise|giving rise) to\b|\bresult(?:ed|ing) in\b/g,
      "causes",
    )
    .replace(/(?<!\b(?:the|our|these|their|of) )\bresults? in\b/g, "causes")
    .replace(/\bprior to\b/g, "before")
    .replace(/\bper cent\b/g, "%")
    .replaceAll("−", "-")
    .replace(/(?<=\d)·(?=\d)/g, ".");
  const words: Word[] = [];
  let clause = 0;
  for (const token of text.match(TOKEN) ?? []) {
    const punctuation = /^[,;:()，；]$/.test(token);
    if (punctuation || CLAUSE_OPENERS.has(token)) clause++;
    if (!punctuation) words.push({ ...classify(token, words.at(-1)), text: token, clause });
  }
  return words;
}

function classify(token: string, previous: Word | undefined): Pick<Word, "key" | "kind"> {
  if (/^-?[\d.,]+$/.test(token)) return { key: `${Number(token.replaceAll(",", ""))}`, kind: "number" };
  const number = NUMBERS.get(token);
  if (number) return { key: number, kind: "number" };
  if (NEGATIONS.has(token)) return { key: "not", kind: "negation" };
  const stem = stemIn(token);
  const unit = UNITS.get(stem);
  if (unit && previous?.kind === "number") return { key: unit, kind: "unit" };
  const direction = LEVEL_WORDS.has(token) ? undefined : DIRECTIONS.get(stem);
  if (direction) return { key: direction, kind: "direction" };
  return { key: unit ?? stem, kind: STOP_WORDS.has(token) || token === "notonly" ? "grammar" : "content" };
}

/** British and American spellings are the same word: "tumour", "anaemia", "oestrogen", "litre", "randomised". */
function stemIn(word: string): string {
  const spelling = word
    .replace(/(?<=\w{3})our(?=s?$|al|ed|ing|able)/, "or")
    .replace(/[ao]e(?=\w{3})/, "e")
    .replace(/(?<=\w{2}[tb])re(?=s?$)/, "er")
    .replace(/(?<=\w{3}[iy])s(?=e[sdr]?$|ing|ation)/, "z");
  return stemOf(spelling);
}

/** The change whose size a word gives, as in "a greater fall" or "greater weight loss". It is that change that has a direction. */
export function changeSizedBy(word: Word, words: Word[]): Word | undefined {
  if (!/^(?:greater|larger)$/.test(word.text)) return undefined;
  const at = words.indexOf(word);
  const change = words[at + (words[at + 1]?.kind === "content" ? 2 : 1)];
  return change?.kind === "direction" && change.clause === word.clause ? change : undefined;
}

/** Whether one word denies the other: "raises" and "lowers", "likely" and "unlikely", "hyper-" and "hypo-". */
export function areOpposites(a: Word, b: Word): boolean {
  if (a.kind === "direction" && b.kind === "direction")
    return a.key !== b.key && a.key.slice(1) === b.key.slice(1);
  const denies = (one: string, other: string): boolean =>
    (other.length > 3 &&
      /^(?:un|in|im|ir|non|dis|ab)$/.test(one.slice(0, -other.length)) &&
      one.endsWith(other)) ||
    ["up down", "over under"].includes(`${one} ${other}`) ||
    (one.startsWith("hyper") && other === one.replace("hyper", "hypo"));
  return denies(a.text, b.text) || denies(b.text, a.text);
}
