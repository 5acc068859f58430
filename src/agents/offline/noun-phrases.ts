import { STOP_WORDS, wordSet } from "../../search/stop-words.ts";

const LONGEST_WORDS = 4;
const TOKEN = /[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}+]|[-‐–'’/.](?=[\p{L}\p{N}]))*%?|[,;:]/gu;

const AUXILIARIES =
  wordSet(`is are was were be been being has have had do does did can could may might will would
  appear appears appeared seem seems seemed tend tends tended remain remains remained found shown known thought
  able likely to also proven reported demonstrated observed identified considered indicated
  help helps helped both still often always sometimes then thus therefore further even not never all each well`);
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
  decreasing very most many much several various certain other only favorable favourable important strong major
  larger smaller longer shorter faster slower stronger weaker deeper poorer bigger heavier lighter earlier later`);
/** Nouns that lean on the phrase after them: the risk of stroke is about stroke. */
const LEANING =
  wordSet(`risk risks level levels presence use increase increases decrease decreases reduction reductions
  improvement improvements change changes development incidence prevalence rate rates amount amounts number degree
  likelihood odds chance occurrence kind type form addition administration consumption intake dose doses effect effects
  combination variety range onset extent severity measures concentration concentrations treatment exposure decline rise
  variation variations hours days weeks months years proportion majority frequency values application history`);
const VAGUE =
  wordSet(`study studies result results finding findings data analysis paper work research trial evidence
  author authors thing things way ways one ones factor factors effect effects difference differences conclusion
  conclusions approach method risk level levels change changes increase decrease reduction improvement association
  relationship role fact idea question answer reason point lot bit today yesterday tomorrow thanks sense problem
  patients subjects participants people group groups example case number use present current need everything nothing stage times impact mild moderate severe model intake values
  mechanism mechanisms observations individuals variable variables characteristics features outcome benefits`);
const REPORTS = wordSet(
  "study studies result results finding findings data analysis meta-analysis trial review evidence",
);
/** "Patients with asthma" are of interest for the asthma. */
const PEOPLE = wordSet(
  "patients subjects participants people individuals persons adults children women men cases",
);
const TRAILING =
  wordSet(`alone undergoing receiving called spent given taken seen appear appears seem seems remain remains
  play plays help helps comes requires needs makes provides offers suggests overall today higher lower`);
const CHANGES = /^(?:increase|decrease|reduction|improvement|change)s?$/;
const ADJECTIVE = /(?:ic|ial|ical|inal|ular|ous|ive)$/;
const FINITE = /^(?:is|are|was|were|has|have|had|can|may|does|did)$/;
const QUANTITY = /^(?:[\d.,–-]+(?:%|-?fold|mg|g)?|two|three|four|five|six|ten|mg)$/;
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
  // An aside between commas may stand between the subject and its verb.
  if (last === ",") end = words.lastIndexOf(",", end - 2);
  if (end <= 0) return null;

  const opening = words.slice(0, end).findLastIndex((word) => CLAUSE_WORDS.has(word)) + 1;
  const starts = words.flatMap((word, i) => (word === "," && i >= opening && i < end ? [i + 1] : []));
  for (const from of [opening, ...starts].reverse()) {
    const start = from + Number(/^(?:and|or|yet|thus|also|hence|therefore)$/.test(words[from] ?? ""));
    const clause = words.slice(start, end);
    // In "X is safe and lowers Y" the subject is still the first phrase; in "X is safe and Y lowers Z" it is not.
    const verb = last === "and" ? -1 : clause.findIndex((word) => FINITE.test(word));
    const and = clause.lastIndexOf("and");
    if (verb >= 0) return and > verb ? phraseAt(tokens.slice(start + and + 1, end)) : null;
    if (!PREPOSITIONS.has(clause[0] ?? "")) return phraseAt(tokens.slice(start, end));
  }
  return null;
}

/** The noun phrase with which `tokens` begin, or null when they begin with a pronoun, or anything else but a name. */
export function phraseAt(tokens: string[]): string | null {
  const words = tokens.map(plain);
  const start = words.findIndex((word) => !isModifier(word));
  if (start < 0) return null;
  const length = words
    .slice(start)
    .findIndex((word, i) => (i > 0 ? endsBefore(word, words[start + i + 1]) : endsPhrase(word)));
  if (length === 0) return null;
  const end = length < 0 ? words.length : start + length;
  const [head = "", link = ""] = words.slice(end - 1);
  // In "glycemic and lipid control" the first word is only half a name.
  if (end - start === 1 && /^(?:and|or)$/.test(link) && ADJECTIVE.test(head))
    return phraseAt(tokens.slice(end + 1));
  const own = tokens.slice(start, end);
  const vague = (VAGUE.has(head) && own.length === 1) || REPORTS.has(head);

  const complement = /^(?:of|in|to|for|with|undergoing|receiving)$/.test(link)
    ? phraseAt(tokens.slice(end + 1))
    : null;
  if (
    LEANING.has(head) &&
    complement &&
    (own.length === 1 || link === "of" || (link === "in" && CHANGES.test(head)))
  )
    return complement;
  if (PEOPLE.has(head) && complement && link !== "in") return complement;
  if (link === "of" && complement && !vague) {
    const whole = `${own.join(" ")} of ${complement}`;
    if (whole.split(" ").length <= LONGEST_WORDS) return whole;
    if (own.length === 1) return complement;
  }
  const phrase = own.slice(-LONGEST_WORDS).join(" ");
  return !vague && own.length <= LONGEST_WORDS + 3 && /\p{L}/u.test(phrase) ? phrase : null;
}

function isModifier(word: string): boolean {
  return DETERMINERS.has(word) || DEGREES.has(word) || isAdverb(word) || QUANTITY.test(word);
}

function endsPhrase(word: string): boolean {
  const contraction = /^(?:i['’]\w+|\w+['’](?:re|ll|ve|d)|(?:it|that|there)['’]s)$/.test(word);
  return (
    word === "," || contraction || STOP_WORDS.has(word) || PREPOSITIONS.has(word) || CLAUSE_WORDS.has(word)
  );
}

/** A phrase also ends before an adverb, a verb, or a participle that opens a phrase of its own: "mice [fed on …]". */
function endsBefore(word: string, next: string | undefined): boolean {
  if (endsPhrase(word)) return word !== "will" || next !== undefined;
  const participle = /^\p{Ll}{3,}(?<!e)ed$/u.test(word) && (next === undefined || endsPhrase(next));
  const gerund = word.endsWith("ing") && (DETERMINERS.has(next ?? "") || next === "on");
  return isAdverb(word) || participle || gerund || TRAILING.has(word);
}
