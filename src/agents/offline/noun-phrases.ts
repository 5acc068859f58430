import { STOP_WORDS, wordSet } from "../../search/stop-words.ts";
import { EFFECT_GERUND } from "./cues.ts";

const LONGEST_WORDS = 4;
const TOKEN = /[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}+]|[-‐–'’/.](?=[\p{L}\p{N}]))*%?|[,;:<>≤≥=]|\\\w+/gu;

const AUXILIARIES =
  wordSet(`is are was were be been being has have had do does did can could may might will would
  appear appears appeared seem seems seemed tend tends tended remain remains remained found shown known thought
  able likely to also proven reported demonstrated observed identified indicated
  considered serve serves act acts somehow however help helps helped both still often always sometimes then thus therefore further even not never all each well`);
const DETERMINERS = wordSet(
  "a an the this these those our their its his her my your some any such both each all",
);
const PREPOSITIONS =
  wordSet(`of in on at for with without among between during after before from by to into within
  across over under through via per versus vs compared following including using than as despite throughout against
  suggesting indicating regarding due independent irrespective regardless according based like unlike < > ≤ ≥ =`);
const CLAUSE_WORDS = wordSet(
  "that whereas while but although though because since when where so however ; :",
);
/** Words that say how much of a thing there is, and so are no part of its name. */
const DEGREES =
  wordSet(`increased decreased reduced elevated higher lower greater improved enhanced better worse more less
  fewer significant substantial marked modest slight considerable similar comparable additional overall increasing
  decreasing very most many much several various certain other only favorable favourable important strong major
  larger smaller longer shorter faster slower stronger weaker deeper poorer bigger heavier lighter earlier later
  highest lowest greatest best worst superior inferior differing different possible meaningful notable dramatic`);
/** They make no name of a vague noun: "beneficial effects" are still only effects. */
const VERDICTS = wordSet(
  "beneficial positive negative good poor high low large small key main potential relative absolute short-term long-term subsequent future new",
);
/** Nouns that lean on the phrase after them: the risk of stroke is about stroke. */
const LEANING =
  wordSet(`risk risks level levels presence use increase increases decrease decreases reduction reductions
  improvement improvements change changes development incidence prevalence rate rates amount amounts number numbers absence degree
  likelihood odds chance occurrence kind type form addition administration consumption intake dose doses effect effects
  combination variety range onset extent severity measures concentration concentrations treatment exposure decline rise
  variation variations hours days weeks months years proportion majority frequency values application history
  evidence diagnosis assessment determination measurement establishment adoption implementation introduction persistence
  quartile quintile tertile outcome outcomes therapy trend declines intakes burden course benefit benefits gain gains cases terms sign signs probability management prevention provision initiation`);
const VAGUE =
  wordSet(`study studies result results finding findings data analysis paper work research trial evidence
  author authors thing things way ways one ones factor factors effect effects difference differences conclusion
  conclusions approach method risk level levels change changes increase decrease reduction improvement association
  relationship role fact idea question answer reason point lot bit today yesterday tomorrow thanks sense problem
  patients subjects participants people group groups example case number use present current need everything nothing stage times impact mild moderate severe model intake values
  mechanism mechanisms observations individuals variable variables characteristics features outcome outcomes benefits state ability
  benefit procedure possibility entity condition conditions parameters issue issues aspects rate rates population setting value
  quartile quintile tertile relation trend influence range approaches`);
const REPORTS = wordSet(
  "study studies result results finding findings data analysis meta-analysis trial review evidence",
);
/** "Patients with asthma" are of interest for the asthma. */
const PEOPLE = wordSet(
  "patients subjects participants people individuals persons adults children women men cases those infants adolescents boys girls mothers students newborns",
);
const TRAILING =
  wordSet(`alone born undergoing receiving called spent given taken seen appear appears seem seems remain remains
  play plays help helps comes requires needs makes provides offers suggests overall today higher lower used known vary varies differ differs exist exists occur occurs
  shows showed demonstrated revealed found relative similar`);
const UNDERGOES = /^(?:receive|received|undergo|underwent|take|took|have|had|used?)$/;
const EXPOSED = /^(?:treated with|diagnosed with|(?:exposed|assigned|randomi[sz]ed) to|suffering from)$/;
const CHANGES = /^(?:increase|decrease|reduction|improvement|change|benefit|gain|decline|rise|variation)s?$/;
/** They lead up to a name: "taking aspirin" is about aspirin. */
const LIGHT_GERUNDS = wordSet(
  "being having taking receiving undergoing developing experiencing achieving adding maintaining",
);
const JOINS_IN = /^(?:(?:participat|engag)(?:ing|ion|ement) in|(?:presenting|living|dealing) with)$/;
const REPORTING =
  /^(?:(?:show|suggest|reveal|confirm)(?:s|ed)?|(?:indicate|demonstrate|conclude)[sd]?|found)$/;
const TAKES_A_STATEMENT =
  /^(?:show|suggest|reveal|confirm|indicat|demonstrat|conclu|found|find|report|observ|evidence|impl[yi]|support|mean|know|think|believ|say|said|seem|appear|fact|idea|view|notion|clear)|(?:ed|ly)$/;
const PLURAL = /[^siu']s$|^(?:people|children|women|men|mice)$/;
const ADJECTIVE =
  /(?:ic|[^r]ial|ical|inal|[en]tal|rnal|[eou]ral|[io]nal|ular|ous|ive|atory|[^l]ary|motor)$|-(?:term|related|based)$/;
const NOUNS_LIKE_ADJECTIVES = wordSet(
  "music logic traffic clinic fabric plastic topic arithmetic rhetoric metal capital hospital mineral coral signal journal material antibiotic narrative objective incentive additive sedative archive initiative ritual salary library dictionary vocabulary",
);
const FINITE = /^(?:is|are|was|were|has|have|had|can|may|does|did)$/;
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

function isAdverb(word: string): boolean {
  return (
    /.[^ap]ly$|^(?:furthermore|moreover|nevertheless|nonetheless|perhaps|somewhat|sharply|simply)$/.test(
      word,
    ) && !NOUNS_IN_LY.has(word)
  );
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
    const verb = words.slice(0, end).findLastIndex((word) => FINITE.test(word));
    if (describes(words.slice(verb, end))) return subjectOf(tokens.slice(0, verb));
    return phraseAt(tokens.slice(words.slice(0, end).findLastIndex(endsPhrase) + 1, end));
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
  const plural = words
    .slice(0, end - 1)
    .findLastIndex((word, i) => PLURAL.test(word) && !endsPhrase(word) && !endsPhrase(words[i + 1] ?? ""));
  return plural > opening && /^(?:in|among)$/.test(words[opening] ?? "")
    ? phraseAt(tokens.slice(plural + 1, end))
    : null;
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

/** The noun phrase with which `tokens` begin, or null when they begin with a pronoun, or anything else but a name. */
export function phraseAt(tokens: string[]): string | null {
  const words = tokens.map(plain);
  const start = words.findIndex((word, i) => !isModifier(word, words[i + 1]));
  if (start < 0) return null;
  const length = words
    .slice(start)
    .findIndex((word, i) => (i > 0 ? endsBefore(words, start + i) : endsPhrase(word)));
  if (length === 0) return null;
  const end = length < 0 ? words.length : start + length;
  const [head = "", link = ""] = words.slice(end - 1);
  // In "glycemic and lipid control" the first word is only half a name.
  // In "frequency and severity of fits" both nouns lean on the last.
  const half =
    isAdjective(head) ||
    (end - start === 1 && (LEANING.has(head) || VERDICTS.has(head) || head === "current"));
  if (half && /^(?:and|or|,)$/.test(link))
    return phraseAt(tokens.slice(end + 1 + Number(/^(?:and|or)$/.test(words[end + 1] ?? ""))));
  const own = tokens.slice(start, end);
  const bare = words.slice(start, end - 1).every((word) => VERDICTS.has(word) || word === "risk");
  // "These drugs" stands for something named earlier, as a pronoun does.
  const pointsBack = own.length === 1 && /^(?:this|these|such)$/.test(words[start - 1] ?? "");
  const vague =
    ([head, head.replace(/s$/, "")].some((form) => VAGUE.has(form)) && bare) ||
    REPORTS.has(head) ||
    pointsBack;

  const complement = /^(?:of|in|to|for|with|undergoing|receiving)$/.test(link)
    ? phraseAt(tokens.slice(end + 1))
    : null;
  if (LEANING.has(head) && complement && (bare || link === "of" || (link === "in" && CHANGES.test(head))))
    return complement;
  if (vague && link === "such" && words[end + 1] === "as") return phraseAt(tokens.slice(end + 2));
  if (JOINS_IN.test(`${head} ${link}`)) return complement;
  if (PEOPLE.has(head) && complement && link !== "in") return complement;
  if (PEOPLE.has(head) && /^(?:who|that)$/.test(link) && UNDERGOES.test(words[end + 1] ?? ""))
    return phraseAt(tokens.slice(end + 2));
  if (PEOPLE.has(head) && EXPOSED.test(words.slice(end, end + 2).join(" ")))
    return phraseAt(tokens.slice(end + 2));
  if (link === "of" && complement && !vague) {
    const whole = `${own.join(" ")} of ${complement}`;
    if (whole.split(" ").length <= LONGEST_WORDS) return whole;
    if (own.length === 1) return complement;
    if (!complement.includes(" ")) return whole.split(" ").slice(-LONGEST_WORDS).join(" ");
  }
  const phrase = own.slice(-LONGEST_WORDS).join(" ");
  const occasion = head === "age" && link === "at" ? phraseAt(tokens.slice(end + 1, end + 2)) : null;
  if (occasion) return `age at ${occasion}`;
  const fragment =
    own.length === 1 &&
    (isAdjective(head) || (head.endsWith("ing") && link === "from") || /^\p{Ll}{3,}[^e]ed$/u.test(head));
  return !vague && !fragment && own.length <= LONGEST_WORDS + 3 && /\p{L}/u.test(phrase) ? phrase : null;
}

export function isAdjective(word: string): boolean {
  return ADJECTIVE.test(word) && !NOUNS_LIKE_ADJECTIVES.has(word);
}

function isModifier(word: string, next = ""): boolean {
  // "Poorly controlled asthma" is not controlled asthma.
  if (word === "independent") return next !== "of";
  if (isAdverb(word)) return !next.endsWith("ed") || DEGREES.has(next);
  if (EFFECT_GERUND.test(word)) return next !== "" && (!endsPhrase(next) || DETERMINERS.has(next));
  return DETERMINERS.has(word) || DEGREES.has(word) || LIGHT_GERUNDS.has(word) || QUANTITY.test(word);
}

function endsPhrase(word: string): boolean {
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

/** A phrase also ends before an adverb, a verb, or a participle that opens a phrase of its own: "mice [fed on …]". */
function endsBefore(words: string[], at: number): boolean {
  const [previous = "", word = "", next] = words.slice(at - 1);
  if (endsPhrase(word)) return word !== "will" || next !== undefined;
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
