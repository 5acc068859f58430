import { STOP_WORDS, wordSet } from "../../kernel/search/stop-words.ts";
import type { Direction } from "./direction.ts";

export interface Named {
  name: string;
  /** What stood before the name, as in "a lower risk of". Absent if nothing did. */
  direction?: Direction;
}

const LONGEST_WORDS = 5;
const ARTICLE =
  /^(?:(?:the|an?) )?(?:(?:statistically )?(?:significant|substantial|marked|considerable|modest)(?:ly)? |[\d.]+(?:%|-fold) )?/;
const DEGREES: [RegExp, Direction][] = [
  [/^(?:higher(?! education)|greater|increased|elevated|longer|more|increases? (?:in|of)) /, 1],
  [
    /^(?:lower(?! (?:back|limb|extremit))|decreased|reduced|shorter|less|fewer|(?:decrease|reduction)s? (?:in|of)) /,
    -1,
  ],
  [/^(?:better|worse|poorer|improved|improvements? (?:in|of)) /, null],
];
/** The risk of stroke is about stroke. */
const MEASURE =
  /^(?:(?:risks?|odds|likelihood|incidence|prevalence|rates?|levels?|use|presence) of|risk for|(?:treatment|supplementation) with|(?:engagement|participation) in|exposure to) (?:developing |incident )?/;

/** A phrase that holds one of these needs the rest of its paper to be understood, or is more than a name. */
const NO_PART_OF_A_NAME = wordSet(`
  study trial result finding data analysis paper research evidence author group patient subject participant
  intervention placebo controls baseline model method approach strategy technique procedure protocol program programme
  factor variable parameter measure effect difference change association relationship role combination addition
  increase decrease reduction improvement increased decreased reduced improved increasing decreasing reducing improving
  higher greater better worse less fewer significant similar different several various certain additional new novel
  former latter previous present current following first second last one two three four five six ten half twice
  show shown found made gave give took take get got say said seem appear tend help need remain become became
  using including regarding compared versus despite like unlike across alone often always sometimes still well
  today yesterday thing way lot kind range variety benefit phase session comparable distinct specific include
  reveal indicate reflect suggest produce provide require differing rise fall subsequent seldom little check verify caused led hurt
  demonstrate display exhibit predict diverse particular multiple resulting
  highest lowest greatest largest smallest best worst composite collection project`);
/** These may be part of a name, but make none by themselves. */
const EMPTY = wordSet(`
  risk level rate number amount value score time duration frequency intensity severity quality size dose use intake
  treatment therapy drug supplementation training exposure management care condition state status response activity function
  outcome symptom event problem performance process system case type concentration loss gain development
  people person individual adult child children women men high low poor good total overall mean average early late
  long short long-term short-term large small positive negative adverse clinical general potential important major
  administration ingestion infusion consumption involvement incidence prevalence control expression intention serum plasma chronic acute severe
  activation inhibition suppression induction formation production generation accumulation restoration regulation
  alteration modification mutation deletion depletion deficiency defect deficit abnormality shift identification
  transcription proliferation differentiation maturation migration invasion progression killing diagnosis participation
  density extent efficacy efficiency stability flexibility sensitivity cell gene tissue region area site frequent
  protection resistance tolerance susceptibility adherence compliance stimulation interaction binding release uptake`);
/** "Agreement" with what? */
const NEEDS_A_COMPLEMENT = /^\p{L}{4,}(?<!employ)ments?$/u;
/** An adverb belongs to a name only with a participle, as in "poorly controlled asthma". */
const LOOSE_ADVERB = /(?:al|ic|ive|ous|[ae]nt|ed|ate|ct|ar|ong|ere)(?<!\be?ar)ly (?!\S+(?:ed|ing) )/;
/** After a noun, a past form may be the verb of a clause: "salt raised thirst". */
const INNER_VERB = /(?<!ly|\bof) \p{L}{2,}[^e\s-]ed /u;
const ADJECTIVE =
  /(?:(?<!mus|log|traff)ic|ical|[ntr]ial|[eior]nal|ental|ular|ous|[st]ive|atory|[ai]ble|[^e]ed|[^aip]ly|[rdsv]ily)$|^(?:pre|post)-/;
export const PLURAL = /[^siu'’]s$|\b(?:people|children|women|men|mice)$/;
const WORD = /^\p{L}[\p{L}\p{M}\d]*(?:[-‐'’][\p{L}\d]+)*$/u;
/** Any other abbreviation may mean something only in the paper that it comes from. */
const WELL_KNOWN = wordSet("ADHD AIDS BMI CO2 COPD COVID DNA GDP HbA1c HDL HIV IQ LDL pH PTSD REM RNA UV");

/** The thing that all of these words name. Null if there is any doubt that they name one, to someone who reads only them. */
export function named(phrase: string): Named | null {
  const whole = phrase.replace(ARTICLE, "");
  const [degree, direction] = DEGREES.find(([words]) => words.test(whole)) ?? [];
  const name = (degree ? whole.replace(degree, "") : whole).replace(ARTICLE, "").replace(MEASURE, "");
  const parts = name
    .replace(/\btype [12] | risk factors$/, "")
    .split(/ of |(?<=^age) at /)
    .map((part) => part.split(" "));
  const words = parts.flat();
  const isName =
    parts.length <= 2 &&
    name.split(" ").length <= LONGEST_WORDS &&
    parts.every(isNounPhrase) &&
    ![NEEDS_A_COMPLEMENT, LOOSE_ADVERB, INNER_VERB].some((fault) => fault.test(name)) &&
    // "The brief" is one that an earlier sentence spoke of.
    !/^the \S+$/.test(phrase) &&
    words.some((word) => !isAmong(EMPTY, word) && !isLocal(word));
  return isName ? { name, ...(direction !== undefined && { direction }) } : null;
}

function isNounPhrase(words: string[]): boolean {
  return (
    words.every((word, at) => (at > 0 && /^[A-Z]\d*$/.test(word)) || isNameWord(word)) &&
    !ADJECTIVE.test(words.at(-1) ?? "") &&
    // What follows a plural is a verb: "smokers report".
    !words.slice(0, -1).some((word) => PLURAL.test(word) && word !== "diabetes")
  );
}

function isNameWord(word: string): boolean {
  const isInitials = /^\p{Lu}\p{L}$/u.test(word) && isLocal(word);
  return (
    WORD.test(word) && !isInitials && !STOP_WORDS.has(word.toLowerCase()) && !isAmong(NO_PART_OF_A_NAME, word)
  );
}

function isLocal(word: string): boolean {
  return word.split("-").some((part) => /.\p{Lu}|^\p{Lu}.$/u.test(part) && !WELL_KNOWN.has(part));
}

function isAmong(words: ReadonlySet<string>, word: string): boolean {
  const lower = word.toLowerCase();
  return [lower, lower.replace(/s$/, ""), lower.replace(/ies$/, "y")].some((form) => words.has(form));
}
