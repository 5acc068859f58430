import { wordSet } from "../../kernel/search/stop-words.ts";
import { phraseAt } from "./noun-phrases.ts";
import {
  CLAUSE_WORDS,
  endsPhrase,
  grammarForm,
  isAdverb,
  isModifier,
  PLURAL,
  PREPOSITIONS,
  REPORTS,
} from "./word-classes.ts";

const AUXILIARIES =
  wordSet(`is are was were be been being has have had do does did can could may might will would
  appear appears appeared seem seems seemed tend tends tended remain remains remained found shown known thought
  able likely to also proven reported demonstrated observed identified indicated
  considered serve serves act acts somehow however help helps helped both still often always sometimes then thus therefore further even not never all each well`);
const REPORTING =
  /^(?:(?:show|suggest|reveal|confirm)(?:s|ed)?|(?:indicate|demonstrate|conclude|observe)[sd]?|found|identif(?:y|ies|ied))$/;
const TAKES_A_STATEMENT =
  /^(?:show|suggest|reveal|confirm|indicat|demonstrat|conclu|found|find|report|observ|evidence|impl[yi]|support|mean|know|think|believ|say|said|seem|appear|fact|idea|view|notion|clear)|(?:ed|ly)$/;
const FINITE = /^(?:is|are|was|were|has|have|had|can|may|does|did)$/;

/** The subject of the verb that follows `tokens`. */
export function subjectOf(tokens: string[]): string | null {
  const words = tokens.map(grammarForm);
  let end = words.findLastIndex((word) => !AUXILIARIES.has(word) && !isAdverb(word)) + 1;
  const last = words[end - 1] ?? "";
  if (last === "which" || last === "that") {
    end -= words[end - 2] === "," ? 2 : 1;
    const verb = words.slice(0, end).findLastIndex((word) => FINITE.test(word));
    if (describes(words.slice(verb, end))) return subjectOf(tokens.slice(0, verb));
    return phraseAt(tokens.slice(words.slice(0, end).findLastIndex(precedesPhrase) + 1, end));
  }
  // An aside between commas may stand between the subject and its verb.
  if (last === ",") end = words.lastIndexOf(",", end - 2);
  if (end <= 0) return null;

  // "X was rare, and is linked to Y" goes on about X.
  if (last === "and" && words[end - 2] === ",") return subjectOf(tokens.toSpliced(end - 2, 1));

  const opening = words.slice(0, end).findLastIndex((_, i) => opensClause(words, i)) + 1;
  const starts = words.flatMap((word, i) => (word === "," && i >= opening && i < end ? [i + 1] : []));
  for (const from of [opening, ...starts].reverse()) {
    const start = from + Number(/^(?:and|or|yet|thus|also|hence|therefore)$/.test(words[from] ?? ""));
    const clause = words.slice(start, end);
    // In "X is safe and lowers Y" the subject is still the first phrase; in "X is safe and Y lowers Z" it is not.
    const verb = last === "and" ? -1 : clause.findIndex((word) => FINITE.test(word));
    const and = clause.lastIndexOf("and");
    if (verb >= 0 && describes(clause.slice(verb))) return phraseAt(tokens.slice(start, start + verb));
    if (verb >= 0) return and > verb ? phraseAt(tokens.slice(start + and + 1, end)) : null;
    if (
      !PREPOSITIONS.has(clause[0] ?? "") &&
      !/^(?:who|which|especially|particularly|such)$/.test(clause[0] ?? "")
    )
      return phraseAt(tokens.slice(start, end));
  }
  // "In older adults poor sleep is …" lacks its comma.
  const article = words
    .slice(0, end)
    .findLastIndex(
      (word, i) =>
        /^(?:the|an?)$/.test(word) &&
        i > opening + 1 &&
        !endsPhrase(words[i - 1] ?? "") &&
        !/(?:ing|ed)$/.test(words[i - 1] ?? ""),
    );
  if (article > 0 && PREPOSITIONS.has(words[opening] ?? "")) return phraseAt(tokens.slice(article, end));
  const plural = words
    .slice(0, end - 1)
    .findLastIndex((word, i) => PLURAL.test(word) && !endsPhrase(word) && !endsPhrase(words[i + 1] ?? ""));
  return plural > opening && /^(?:in|among)$/.test(words[opening] ?? "")
    ? phraseAt(tokens.slice(plural + 1, end))
    : null;
}

function precedesPhrase(word: string): boolean {
  return endsPhrase(word) || REPORTING.test(word);
}

/** In "gout is a painful disease linked to diet", what is linked is gout. */
function describes([verb = "", article = "", ...rest]: string[]): boolean {
  return (
    /^(?:is|was|are|were) (?:an?|the)$/.test(`${verb} ${article}`) &&
    !rest.some((word) => endsPhrase(word) && !isModifier(word))
  );
}

/** "That" in "drugs that block it" opens no statement, and "shows" in "the trial shows tea helps" does. */
function opensClause(words: string[], at: number): boolean {
  const [previous = "", word = "", next = ""] = [words[at - 1], words[at], words[at + 1]];
  if (word === "that" && /(?:ed|[^su]s)$/.test(next))
    return previous === "" || endsPhrase(previous) || TAKES_A_STATEMENT.test(previous);
  return CLAUSE_WORDS.has(word) || (REPORTING.test(word) && (previous === "we" || REPORTS.has(previous)));
}
