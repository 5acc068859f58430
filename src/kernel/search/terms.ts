import { stem } from "porter2";
import { QUESTION_FRAMES, STOP_WORDS } from "./stop-words.ts";

const QUERY_TERMS = 64;
const LONGEST_WORD = 64;
const ROOT_LETTERS = 8;
const REMEMBERED_ROOTS = 50_000;
const LEARNED_ENDING = /(?<=.{4})(?:ial|ia|ium|ous|us|um|ic|al|ar|is|[aiy])$/;
/** After a shorter word, as in "m²" or "Ca²⁺", raised figures are part of the name. */
const NOTE_MARK = /(?<=\p{L}{3})[⁰¹²³⁴-⁹]+/gu;
const PREFIX = /\b(anti|non|pre|post|up|down|over|co|re|de|micro|multi|sub|inter|intra|pro)-(?=[a-z]{3})/g;

/** Scripts whose words are not set apart by spaces, or carry their particles with them. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Thai}ー`;
const WORD = new RegExp(
  `[${UNSPACED}]{1,200}|(?:(?![${UNSPACED}])[\\p{L}\\p{N}]\\p{M}{0,8}){1,${LONGEST_WORD}}`,
  "gu",
);
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");

const SPELLED_OUT: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
};
const GREEK: Record<string, string> = {
  α: "alpha",
  β: "beta",
  γ: "gamma",
  δ: "delta",
  κ: "kappa",
  ω: "omega",
};
const IRREGULAR = new Map(
  Object.entries({
    children: "child",
    women: "woman",
    men: "man",
    mice: "mouse",
    feet: "foot",
    teeth: "tooth",
  }),
);

/** Text as the full-text index stores it: folded, stemmed, and unspaced scripts as single characters and pairs. */
export function indexForm(text: string): string {
  return wordsOf(foldNames(text))
    .map((word) => (IS_UNSPACED.test(word) ? [...word, ...pairsOf(word)].join(" ") : rootOf(word)))
    .join(" ");
}

/** The distinct terms that say what a text is about, in the form of `indexForm`. */
export function termsOf(text: string): string[] {
  const terms = wordsOf(foldNames(text).replace(QUESTION_FRAMES, " ")).flatMap((word) => {
    if (IS_UNSPACED.test(word)) return unspacedTerms(word);
    return STOP_WORDS.has(word) ? [] : [rootOf(word)];
  });
  return [...new Set(terms)];
}

/** What to search for: a text's terms or, when it has none, its stop words. */
export function queryTerms(text: string): string[] {
  const content = termsOf(text);
  const terms = content.length > 0 ? content : [...new Set(indexForm(text).split(" "))].filter(Boolean);
  // The question in a long message comes before or after whatever was pasted.
  return terms.length > QUERY_TERMS ? terms.toSpliced(QUERY_TERMS / 2, terms.length - QUERY_TERMS) : terms;
}

/** A name as it stands within the `indexForm` of a text that uses it. */
export function phraseOf(name: string): string {
  return wordsOf(foldNames(name))
    .flatMap((word) => (IS_UNSPACED.test(word) && pairsOf(word).length > 0 ? pairsOf(word) : rootOf(word)))
    .join(" ");
}

/** Evens out ways of writing one name: "IL6" and "IL-6", "HSC" and "HSCs", "cofactor" and "co-factor". */
function foldNames(text: string): string {
  return fold(text.replace(NOTE_MARK, " ").replace(/(?<=[A-Z]{2})s\b/g, ""))
    .replace(/\b([a-z]{2,20})-?(\d[a-z\d]*)/g, "$1$2 $1 $2")
    .replace(PREFIX, "$1");
}

const roots = new Map<string, string>();

/** Coarser than a stem, because the stemmer leaves "bacteria", "bacterium" and "bacterial" apart. */
function rootOf(word: string): string {
  const known = roots.get(word);
  if (known) return known;
  const stemmed = stemOf(word);
  const root = /^[a-z]{6,}$/.test(stemmed)
    ? stemmed.replace(LEARNED_ENDING, "").slice(0, ROOT_LETTERS)
    : stemmed;
  if (roots.size === REMEMBERED_ROOTS) roots.clear();
  roots.set(word, root);
  return root;
}

/** Lower case, without accents, ligatures, possessives or contractions. */
export function fold(text: string): string {
  const plain = /[^\0-\x7F]/u.test(text) ? withoutAccents(text) : text.toLowerCase();
  return plain
    .replace(/\b(?:can|won|shan|ain)['’]t\b|n['’]t\b/g, " not")
    .replace(/(?<=[a-z])['’](?:s|re|ve|ll|d|m)\b/g, "");
}

function withoutAccents(text: string): string {
  return text
    .replace(/[™®\p{DI}]/gu, "")
    .replace(/(\p{M}{8})\p{M}+/gu, "$1") // Normalising a long run of marks takes quadratic time.
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036F]|[\u0591-\u05BD]|[\u064B-\u0652]/g, "")
    .normalize()
    .replace(/[ßæœøłđıς]/g, (letter) => SPELLED_OUT[letter] ?? letter)
    .replace(/(?<!\p{sc=Grek})[αβγδκω](?!\p{sc=Grek})/gu, (letter) => ` ${GREEK[letter]} `);
}

/** The stem of one folded word, the same for its British and American spellings. */
export function stemOf(word: string): string {
  if (!/^[a-z]{3,}$/.test(word)) return word;
  const american = word
    .replace(/(?<=.{3}[iy])s(?=(?:e|es|ed|ing|ations?)$)/, "z")
    .replace(/(?<=.{3})our(?=(?:s|ed|al|able)?$)/, "or")
    .replace(/(?<=[hpkmn])ae(?=[mds])|^oe(?=[sd])|(?<=^f)oe(?=t)/, "e")
    .replace(/(?<=rrh|pn)oe(?=a)/, "e")
    .replace(/(?<=gram)me(?=s?$)|(?<=..log)ue(?=s?$)/, "")
    .replace(/(?<=^(?:def|off|lic|pret)en)c(?=es?$)/, "s")
    .replace("sulph", "sulf")
    .replace(/^grey/, "gray")
    .replace(/(?<=.{2}[tb])re(?=s?$)/, "er");
  return stem(IRREGULAR.get(word) ?? american);
}

function wordsOf(folded: string): string[] {
  return folded.match(WORD) ?? [];
}

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.slice(1).map((character, i) => characters[i] + character);
}

let segmenter: Intl.Segmenter | undefined;

/** Only queries are cut into words, so the stored index does not depend on the runtime's dictionary. */
function unspacedTerms(run: string): string[] {
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  const terms: string[] = [];
  let single = "";
  for (const { segment } of segmenter.segment(run)) {
    const grammar = STOP_WORDS.has(segment) || /^\p{sc=Hira}{1,2}$/u.test(segment);
    const pairs = pairsOf(segment);
    if (grammar || pairs.length > 0) {
      if (!grammar) terms.push(...pairs);
      single = "";
    } else {
      // A word that the dictionary lacks arrives as single characters.
      terms.push(segment, ...pairsOf(single + segment));
      single = segment;
    }
  }
  return terms;
}
