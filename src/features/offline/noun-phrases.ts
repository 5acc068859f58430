import { wordSet } from "../../kernel/search/stop-words.ts";
import {
  DEGREES,
  DETERMINERS,
  endsPhrase,
  grammarForm,
  isAdjective,
  isAdverb,
  isModifier,
  PLURAL,
  REPORTS,
} from "./word-classes.ts";

const LONGEST_WORDS = 4;
/** They leave a vague noun vague: "beneficial effects" are still only effects. */
const GENERIC_ADJECTIVES = wordSet(
  "beneficial positive negative good poor high low large small key main potential relative absolute short-term long-term subsequent future new general",
);
/** Nouns whose topic is the phrase after them: the risk of stroke is about stroke. */
const LEANING =
  wordSet(`risk risks level levels presence use increase increases decrease decreases reduction reductions
  improvement improvements change changes development incidence prevalence rate rates amount amounts number numbers absence degree
  likelihood odds chance occurrence kind type form addition administration consumption intake dose doses effect effects
  combination variety range onset extent severity measures concentration concentrations treatment exposure decline rise
  variation variations hours days weeks months years proportion majority frequency values application history
  evidence diagnosis assessment determination measurement establishment adoption implementation introduction persistence
  quartile quintile tertile outcome outcomes therapy trend declines intakes burden course benefit benefits gain gains cases terms sign signs probability management prevention provision initiation
  appearance coadministration difference differences alteration alterations elevation elevations impact possibility
  detection monitoring quantification alleviation one-third two-thirds half percentage program programme existence episode tendency tendencies degrees types forms episodes`);
const VAGUE =
  wordSet(`study studies result results finding findings data analysis paper work research trial evidence
  author authors thing things way ways one ones factor factors effect effects difference differences conclusion
  conclusions approach method risk level levels change changes increase decrease reduction improvement association
  relationship role fact idea question answer reason point lot bit today yesterday tomorrow thanks sense problem
  patients subjects participants people group groups example case number use present current need everything nothing stage times impact mild moderate severe model intake values
  mechanism mechanisms observations individuals variable variables characteristics features outcome outcomes benefits state ability
  benefit procedure possibility entity condition conditions parameters issue issues aspects rate rates population setting value
  quartile quintile tertile relation trend influence range approaches`);
/** "Patients with asthma" are of interest for the asthma. */
const PEOPLE = wordSet(
  "patients subjects participants people individuals persons adults children women men cases those infants adolescents boys girls mothers students newborns neonates babies males females veterans workers",
);
/** Nouns that are incomplete without the phrase after them, and the word that brings it in. */
const COMPLETED =
  /^(?:(?:susceptibility|adherence|resistance|response|access|conversion|progression|sensitivity|admission|attitudes?) to|(?:preferences?|need|demand|hospitali[sz]ation|screening|testing|surgery) for|(?:deficienc(?:y|ies)|deficits?|delays?|variants?|variability|mutations?|polymorphisms?|abnormalit(?:y|ies)) in|(?:death|recovery) from|(?:satisfaction|compliance|infection|contact|supplementation) with)$/;
/** Adjectives that no ending gives away, as the first of a pair: "acute and chronic pain". */
const PLAIN_ADJECTIVE =
  /^(?:total|short|long|brief|acute|mild|moderate|severe|early|late|young|old|obese|healthy|direct|local|social|sexual|visual|oral|renal|cardiac|\w{3,}[^e]ed)$|.-(?:cause|\w+ed|containing)$/;
const ACTION = /(?:[ts]ion|ment|ance|ence)$/;
const UNIT = /^(?:[mµμnk]?(?:g|mol|l)(?:\/.*)?|iu|%|(?:hour|day|week|month|year)s?|\\.*)$/i;
const TRAILING =
  wordSet(`alone born undergoing receiving called spent given taken seen appear appears seem seems remain remains
  play plays help helps comes requires needs makes provides offers suggests overall today higher lower used known vary varies differ differs exist exists occur occurs
  shows showed demonstrated revealed found relative similar occurred develop develops presents became become becomes exhibited experiencing leading presenting`);
const UNDERGOES =
  /^(?:receive|received|undergo|underwent|take|took|have|had|used?|(?:report|develop)(?:ed)?|(?:experience|consume)d?|eat|ate|drink|drank)$/;
const EXPOSED =
  /^(?:(?:treated|diagnosed|born|infected|living|presenting) with|living in|affected by|(?:exposed|assigned|randomi[sz]ed) to|suffering from)$/;
const CHANGES = /^(?:increase|decrease|reduction|improvement|change|benefit|gain|decline|rise|variation)s?$/;
const JOINS_IN =
  /^(?:(?:participat|engag)(?:ing|ion|ement) in|(?:residing|living) in|(?:treatment|therapy) with|(?:presenting|living|dealing) with)$/;

/** The noun phrase with which `tokens` begin, or null when they begin with a pronoun, or anything else but a name. */
export function phraseAt(tokens: string[]): string | null {
  const words = tokens.map(grammarForm);
  const start = words.findIndex(
    (word, i) =>
      !isModifier(word, words[i + 1]) && !(/^(?:and|or)$/.test(word) && DEGREES.has(words[i - 1] ?? "")),
  );
  if (start < 0) return null;
  const length = words
    .slice(start)
    .findIndex((word, i) => (i > 0 ? endsBefore(words, start + i) : endsPhrase(word)));
  if (length === 0 || (UNIT.test(words[start] ?? "") && words[start]?.includes("/"))) return null;
  const end = length < 0 ? words.length : start + length;
  const [head = "", link = ""] = words.slice(end - 1);
  // In "glycemic and lipid control" the first word is only half a name.
  // In "frequency and severity of fits" both nouns lean on the last.
  const half =
    isAdjective(head) ||
    PLAIN_ADJECTIVE.test(head) ||
    (end - start === 1 && (LEANING.has(head) || GENERIC_ADJECTIVES.has(head) || head === "current"));
  if (half && /^(?:and|or|,)$/.test(link))
    return phraseAt(tokens.slice(end + 1 + Number(/^(?:and|or)$/.test(words[end + 1] ?? ""))));
  const own = tokens.slice(start, end);
  const bare = words.slice(start, end - 1).every((word) => GENERIC_ADJECTIVES.has(word) || word === "risk");
  // "These drugs" stands for something named earlier, as a pronoun does.
  const pointsBack = own.length === 1 && /^(?:this|these|such)$/.test(words[start - 1] ?? "");
  const vague =
    ([head, head.replace(/s$/, "")].some((form) => VAGUE.has(form)) && bare) ||
    (REPORTS.has(head) && !/^\p{Lu}{2,}$/u.test(own.at(-2) ?? "")) ||
    pointsBack;

  // "Weight gain in children" and "the mood of patients with gout" are whole without the people.
  const ofPeople =
    /^(?:of|in)$/.test(link) && !(bare && (vague || LEANING.has(head))) && namesPeople(words.slice(end + 1));
  const complement =
    !ofPeople && (/^(?:of|in|to|for|with|from|undergoing|receiving)$/.test(link) || (link === "on" && bare))
      ? phraseAt(tokens.slice(end + 1))
      : null;
  if (own.length === 1 && complement && COMPLETED.test(`${head} ${link}`))
    return `${own[0]} ${link} ${lastWords(complement, LONGEST_WORDS - 2)}`;
  if (LEANING.has(head) && complement && (bare || link === "of" || (link === "in" && CHANGES.test(head))))
    return complement;
  if (vague && link === "such" && words[end + 1] === "as") return phraseAt(tokens.slice(end + 2));
  if (JOINS_IN.test(`${head} ${link}`) && (complement || own.length === 1)) return complement;
  if (PEOPLE.has(head) && link === "and" && PEOPLE.has(words[end + 1] ?? "") && words[end + 2] === "with")
    return phraseAt(tokens.slice(end + 1));
  if (PEOPLE.has(head) && link === "experiencing") return phraseAt(tokens.slice(end + 1));
  if (own.length === 1 && !LEANING.has(head) && link === "based" && words[end + 1] === "on")
    return phraseAt(tokens.slice(end + 2));
  if (PEOPLE.has(head) && complement && !/^(?:in|from|on)$/.test(link)) return complement;
  if (PEOPLE.has(head) && /^(?:who|that)$/.test(link) && UNDERGOES.test(words[end + 1] ?? ""))
    return phraseAt(tokens.slice(end + 2));
  if (PEOPLE.has(head) && EXPOSED.test(words.slice(end, end + 2).join(" ")))
    return phraseAt(tokens.slice(end + 2));
  if (link === "of" && complement && !vague) {
    const whole = `${own.join(" ")} of ${complement}`;
    if (whole.split(" ").length <= LONGEST_WORDS) return whole;
    if (own.length === 1) return complement;
    // Of "gradual partial erosion of river banks", what is eroded matters more than how.
    if (ACTION.test(head) && complement.split(" ").length === 2) return `${own.at(-1)} of ${complement}`;
    if (!complement.includes(" ")) return whole.split(" ").slice(-LONGEST_WORDS).join(" ");
  }
  // "Perception of risk" and "model of care" are names, though a word of each is too vague alone.
  const [second = "", beyond = ","] = words.slice(end + 1);
  if (
    link === "of" &&
    own.length === 1 &&
    endsPhrase(beyond) &&
    (vague ? head === "model" && complement : second === "risk")
  )
    return `${own[0]} of ${second}`;
  const phrase = own.slice(-LONGEST_WORDS).join(" ");
  if (link === "to" && words[end + 2] === "ratio") return tokens.slice(end - 1, end + 3).join(" ");
  const occasion = head === "age" && link === "at" ? phraseAt(tokens.slice(end + 1, end + 2)) : null;
  if (occasion) return `age at ${occasion}`;
  // Outcomes are a thing to be named once they are said to be good or bad.
  if (/^outcomes?$/.test(head) && vague && !pointsBack) {
    const judged = tokens.slice(Math.max(end - 2, 0), end).join(" ");
    if (
      /^(?:better|worse|poor(?:er)?|good|improved|favou?rable|negative|positive|long-term|short-term) /i.test(
        judged,
      )
    )
      return judged;
  }
  const fragment =
    own.length === 1 &&
    (isAdjective(head) ||
      isAdverb(head) ||
      (head.endsWith("ing") && link === "from") ||
      /^\p{Ll}{3,}[^e]ed$/u.test(head));
  return !vague && !fragment && own.length <= LONGEST_WORDS + 3 && /\p{L}/u.test(phrase) ? phrase : null;
}

function namesPeople(words: string[]): boolean {
  const end = words.findIndex((word, i) => endsPhrase(word) && !isModifier(word, words[i + 1]));
  return words.slice(0, end < 0 ? undefined : end).some((word) => PEOPLE.has(word));
}

/** The end of a phrase, which does not begin with a preposition. */
function lastWords(phrase: string, count: number): string {
  return phrase
    .split(" ")
    .slice(-count)
    .join(" ")
    .replace(/^(?:of|to|in|for|from|with|at) /, "");
}

/** A phrase also ends before an adverb, a verb, or a participle that opens a phrase of its own: "mice [fed on …]". */
function endsBefore(words: string[], at: number): boolean {
  const [previous = "", word = "", next] = words.slice(at - 1);
  if (endsPhrase(word)) return word !== "will" || next !== undefined;
  if (/^[\d.]+%$/.test(word) || (/^[\d.]+$/.test(word) && UNIT.test(next ?? ""))) return true;
  const participle =
    /^\p{Ll}{3,}(?<!e)ed$/u.test(word) &&
    (next === undefined || endsPhrase(next) || isModifier(next) || PLURAL.test(previous));
  const gerund =
    word.endsWith("ing") &&
    next !== undefined &&
    (DETERMINERS.has(next) ||
      next === "on" ||
      PEOPLE.has(previous) ||
      (PLURAL.test(previous) && next !== ","));
  return isAdverb(word) || participle || gerund || TRAILING.has(word);
}
