import { STOP_WORDS, wordSet } from "../../search/stop-words.ts";

const LONGEST_WORDS = 4;
const TOKEN = /[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}+]|[-‐–'’/.](?=[\p{L}\p{N}]))*%?|[,;:]/gu;

const AUXILIARIES =
  wordSet(`is are was were be been being has have had do does did can could may might will would
  appear appears appeared seem seems seemed tend tends tended remain remains remained found shown known thought
  able likely to also both still often always sometimes then thus therefore further even not never all each well`);
const DETERMINERS = wordSet(
  "a an the this these those our their its his her my your some any such both each all",
);
const PREPOSITIONS =
  wordSet(`of in on at for with without among between during after before from by to into within
  across over under through via per versus vs compared following including using than as despite throughout against
  regarding due independent irrespective regardless according relative based like unlike`);
const CLAUSE_WORDS = wordSet(
  "that whereas while but although though because since when where so however ; :",
);
/** Words that say how much of a thing there is, and so are no part of its name. */
const DEGREES =
  wordSet(`increased decreased reduced elevated higher lower greater improved enhanced better worse more less
  fewer significant substantial marked modest slight considerable similar comparable additional overall increasing
  decreasing very most many much several various certain other only favorable favourable important strong major`);
/** Nouns that lean on the phrase after them: the risk of stroke is about stroke. */
const LEANING =
  wordSet(`risk risks level levels presence use increase increases decrease decreases reduction reductions
  improvement improvements change changes development incidence prevalence rate rates amount amounts number degree
  likelihood odds chance occurrence kind type form addition administration consumption intake dose doses effect effects
  combination variety range onset extent severity measures concentration concentrations treatment exposure decline rise`);
const VAGUE =
  wordSet(`study studies result results finding findings data analysis paper work research trial evidence
  author authors thing things way ways one ones factor factors effect effects difference differences conclusion
  conclusions approach method risk level levels change changes increase decrease reduction improvement association
  relationship role fact idea question answer reason point lot bit today yesterday tomorrow thanks sense problem
  patients subjects participants people group groups example case number use present current need everything nothing`);
const NOUNS_IN_LY = wordSet(
  "family assembly supply anomaly early elderly daily weekly monthly italy july fly monopoly butterfly",
);

/** The words of a clause, without asides in brackets. */
export function tokensOf(text: string): string[] {
  return text.replace(/\([^()]*\)|\[[^[\]]*\]/g, " ").match(TOKEN) ?? [];
}

function isAdverb(word: string): boolean {
  return /..ly$/.test(word) && !NOUNS_IN_LY.has(word);
}

/** "A" in "vitamin A" and "US" are names, so only lower-case and sentence-case words can be grammar. */
function plain(token: string, i = 0): string {
  return /^\p{Lu}{2,}$/u.test(token) || (i > 0 && token === "A") ? token : token.toLowerCase();
}

/** The subject of the verb that follows `tokens`. */
export function subjectOf(tokens: string[]): string | null {
  const words = tokens.map(plain);
  let end = words.findLastIndex((word) => !AUXILIARIES.has(word) && !isAdverb(word)) + 1;
  const last = words[end - 1] ?? "";
  if (last === "which" || last === "that") {
    end -= words[end - 2] === "," ? 2 : 1;
    return phraseAt(tokens.slice(words.slice(0, end).findLastIndex(endsPhrase) + 1, end));
  }
  // An aside between commas stands between the subject and its verb.
  if (last === ",") end = words.lastIndexOf(",", end - 2);
  if (end <= 0) return null;

  let start = words.slice(0, end).findLastIndex((word) => CLAUSE_WORDS.has(word)) + 1;
  const comma = words.slice(0, end).lastIndexOf(",");
  if (comma >= start) start = comma + 1;
  while (/^(?:and|or|yet|thus|also|hence|therefore)$/.test(words[start] ?? "")) start++;
  const clause = words.slice(start, end);
  // After another verb, as in "X is safe and lowers Y", the subject is still the first phrase.
  const verb = clause.findIndex((word) => /^(?:is|are|was|were|has|have|had|can|may|does|did)$/.test(word));
  if (verb >= 0 && last !== "and") {
    const and = clause.lastIndexOf("and");
    return and > verb ? phraseAt(tokens.slice(start + and + 1, end)) : null;
  }
  return phraseAt(tokens.slice(start, end));
}

/** The noun phrase with which `tokens` begin, or null when they begin with a pronoun, or anything else but a name. */
export function phraseAt(tokens: string[]): string | null {
  const words = tokens.map(plain);
  const start = words.findIndex(
    (word) =>
      !(
        DETERMINERS.has(word) ||
        DEGREES.has(word) ||
        isAdverb(word) ||
        /^[\d.,–-]+(?:%|-?fold)?$/.test(word)
      ),
  );
  if (start < 0) return null;
  const length = words
    .slice(start)
    .findIndex((word, i) => endsPhrase(word) || (i > 0 && isTrailing(word, words[start + i + 1])));
  const end = length < 0 ? words.length : start + length;
  const head = words[end - 1] ?? "";
  if (end === start) return null;

  if (/^(?:of|in|to|for|with)$/.test(words[end] ?? "")) {
    const complement = phraseAt(tokens.slice(end + 1));
    if (
      LEANING.has(head) &&
      (end - start === 1 || /^(?:of|in)$/.test(words[end] ?? "")) &&
      (end - start === 1 ||
        (VAGUE.has(head) && /^(?:increase|decrease|reduction|improvement|change|changes|risk)$/.test(head)))
    )
      return complement;
    const whole = `${tokens.slice(start, end).join(" ")} of ${complement}`;
    if (complement && words[end] === "of" && !VAGUE.has(words[start] ?? "")) {
      return whole.split(" ").length <= LONGEST_WORDS
        ? whole
        : end - start === 1
          ? complement
          : name(tokens.slice(start, end));
    }
  }
  const vague =
    VAGUE.has(head) &&
    (end - start === 1 || /^(?:study|studies|results?|findings?|data|analysis|trial)$/.test(head));
  return vague ? null : name(tokens.slice(start, end));
}

function name(tokens: string[]): string | null {
  const phrase = tokens.slice(-LONGEST_WORDS).join(" ");
  return tokens.length <= LONGEST_WORDS + 2 && /\p{L}.|.\p{L}/u.test(phrase) ? phrase : null;
}

function endsPhrase(word: string): boolean {
  return (
    /^[,;:]$/.test(word) ||
    STOP_WORDS.has(word) ||
    PREPOSITIONS.has(word) ||
    CLAUSE_WORDS.has(word) ||
    /^(?:i['’]\w+|\w+['’](?:re|ll|ve|d)|(?:it|that|there)['’]s)$/.test(word)
  );
}

/** An adverb, or a participle that opens a phrase of its own: "mice [treated with …]". */
function isTrailing(word: string, next: string | undefined): boolean {
  const participle = /^\p{Ll}{3,}(?<!e)ed$/u.test(word) && (next === undefined || endsPhrase(next));
  const gerund = word.endsWith("ing") && DETERMINERS.has(next ?? "");
  return (
    isAdverb(word) ||
    participle ||
    gerund ||
    /^(?:alone|undergoing|receiving|appears?|seems?|remains?|plays?|helps?|overall|today)$/.test(word)
  );
}
