import { plainText } from "../../base/core/plain-text.ts";
import { type Range, rangeOf } from "../../base/core/ranges.ts";
import type { Operator as LegendEntry } from "../../kernel/map/legend.ts";
import { STOP_WORDS } from "../../kernel/search/stop-words.ts";
import { CHINESE_CUES, CUES, type Cue, type Operator } from "./cues.ts";
import {
  chineseDirection,
  type Direction,
  directionOf,
  reportsNullResult,
  signedOperator,
} from "./direction.ts";
import { NAMED_RELATIONS } from "./named-relations.ts";
import { phraseAt } from "./noun-phrases.ts";
import { subjectOf } from "./subjects.ts";
import { isAdjective, tokensOf, withoutAsides } from "./word-classes.ts";

export interface Relation {
  subject: string;
  operator: string;
  object: string;
  mechanism: string | null;
}

type Directed = Relation & { direction?: Direction };

const LONGEST_SENTENCE = 1000;
const MECHANISM_WORDS = 6;

const NOT_A_STATEMENT =
  /[?？]["'”’)]*$|^(?:\/|@|(?:what|why|how|who|does|do|did|is|are|can|could|would|should|please|let|tell|show|explain|find|list|give|summari[sz]e|describe|compare|check|add|make|try|write|help|thanks|thank|hello|hi|suppose|imagine|assume|assuming|maybe|perhaps)[ ,'])/i;
const SUPPOSING =
  /\b(?:whether|wonder|(?<!(?:supports?|confirms?|with) (?:the|our) )hypothesi[sz]\w*|doubt\w*|(?<=(?:is|are|was|were|remains?|still|ly) )(?:unclear|unknown|uncertain)|myth|(?:little|insufficient) evidence|(?:further|future|more|additional) (?:\w+ )?(?:research|stud(?:y|ies)|work|trials?|investigations?)|warranted|aim(?:s|ed(?! at))?|to (?:determine|assess|evaluate|investigate|examine|test|confirm))\b/;
const DENYING =
  /\b(?:not|no|never|neither|nor|none|nothing|nobody|cannot|fail(?:s|ed)?|unable|unlikely|(?:false|untrue) that)\b|n['’]t\b/;
const MODAL = /\b(?:may|might|could|would|should|must)\b/;
const HEDGE = /\b(?:may|might|could)\b/g;
/** "Tea, but not coffee, is …" and "Tea rather than coffee is …" are about tea. */
const EXCLUDED =
  /,? (?:but not|rather than) (?!(?:after|in|with|for|at|when) )(?:[\w-]+ ){0,3}?[\w-]+(?:,|(?= (?:is|are|was|were|\w+[^s]s with) ))/g;
/** "Among adults with no car, …" denies nothing of what follows. */
const SETTING = /^(?:in|among|compared (?:with|to)) (?!no|neither)[^,]+,/;
const PADDING =
  /^["“'‘\s:–—-]+|\bnot only |\b(?:modest|small|slight|weak|moderate)(?:ly)?,? but (?=(?:\w+ly )?(?:significant|consistent|meaningful))|\b(?:I|[Ww]e) (?:think|believe|conclude|argue) /g;
/** Words that only come between a subject and what is said of it. */
const INTERJECTED =
  /, (?:however|therefore|in turn|in particular|too|as expected|not (?:just|limited to) [^,]{1,60}|(?:irrespective|regardless|independent) of [^,]{1,60}), | (?:is|are|was|were) (?:an? |the )?(?:(?!not? )\w+ ){0,2}factors? that /g;
/** An opening concession ends at its comma, as does a whole statement before "and", and their doubts with them. */
const CLAUSE_END =
  /;|(?<=^(?:although|though|while|whereas|despite) [^,]{1,200}),(?![^,]{0,30},)|(?<= (?:is|are|was|were) [^,]{1,100}), and (?=(?:[\w-]+ ){1,5}(?:is|are|was|were) )|\b(?:but|whereas|while|whilst|[Aa]lthough|though)\b/;
const SAME_SUBJECT = /(?:^|\band|^ it) *(?:(?:\w+ly|also|is|are|was|were|can|may|might|thus) )*$/;
/** "…, leading to floods" is said of the subject of the whole statement. */
const CONSEQUENCE = /(?:,|thus|thereby) (?:leading to|resulting in)$/;
const BARE_VERB = /^ (?:(?:it|they) )?(?:(?:\w+ly|also|is|are|was|were|has|have|can|may|does|did) )*$/;
/** "Lead, which damages nerves, is …" returns to its subject. */
const AFTER_AN_ASIDE = /^[^,]+, (?:which|who) [^,]+, (?:(?:\w+ly|also|is|are|was|were|can|may) )*$/;
const AUXILIARY = /^(?:can|will|may|might|could|does|do|did|not|also|which|has|have|helps?|both)$/;
const TAKES_AN_OBJECT =
  /^(?:(?:show|exhibit|reveal|suggest|report)(?:s|ed)?|(?:demonstrate|experience|observe|indicate)[sd]?|found)$/;
const NO_OBJECT =
  /^ (?:in|of|by|with|from|to|for|on|at|than|as|and|or|that|is|are|was|were)\b|^ ?(?:[,.;:]|$)/;
const MECHANISM =
  /\b(?:because(?: of)?|via|through|by means of|by way of|owing to|due to|by(?= (?:\w+ly )?[a-z]{2,}ing\b)) /;

const NAME_GOES_ON =
  /^(?:['’]s (?:disease|syndrome|law|theorem)| \p{Lu}\p{Ll}| et al| (?:syndrome|boson|coli)\b)/u;
const IS_AN_INDIVIDUAL = /^ (?:is|was) (?:an? (?:instance|example|member)|one) of /;
const WELL_KNOWN_NAME =
  /^(?:\w{3,}ese|\w+(?:[^c]ian|ican|pean|anean)|English|British|French|German|Dutch|Spanish|Western|Arctic|Africa|America|Asia|Europe|China|India|Earth|Mars|Venus|Jupiter)$/;

interface Found extends Range {
  cue: Cue;
}

/**
 * The relations that a sentence asserts in so many words. One with a direction gets a signed operator, if `operators`
 * has one. Any other causal claim is `causes` only when the sentence also says how; otherwise it is `correlates`.
 */
export function relationsIn(sentence: string, operators: LegendEntry[] = []): Relation[] {
  if (sentence.length > LONGEST_SENTENCE) return [];
  const text = plainText(sentence).replace(PADDING, "").replace(EXCLUDED, "").replace(INTERJECTED, " ");
  if (NOT_A_STATEMENT.test(text) || /\b(?:(?<![Ee]ven )[Ii]f|[Uu]nless)\b/.test(text)) return [];
  const found = /\p{sc=Han}{4}/u.test(text) ? inChinese(text) : inEnglish(uncapitalised(text));
  const signs = reportsNullResult(text) ? [] : operators;
  const seen = new Set<string>();
  return found
    .map(({ direction = null, ...one }) => ({
      one,
      signed: signedOperator(signs, direction, one.operator === "causes"),
    }))
    .filter(({ one: { subject, object }, signed }) => {
      const pair = new Set([subject, object].map((phrase) => phrase.toLowerCase()).sort());
      const key = [...pair, signed].join("\n");
      return pair.size === 2 && !seen.has(key) && seen.add(key);
    })
    .map(({ one, signed }) => ({
      ...one,
      operator: signed ?? (one.operator === "causes" && !one.mechanism ? "correlates" : one.operator),
    }));
}

/** Takes away a capital that a word has only because it opens the sentence, or follows a label such as "Results:". */
function uncapitalised(text: string): string {
  return text
    .replace(/(?<=^|: )\p{Lu}\p{Ll}+(?:-\p{Ll}+)*(?![\p{L}\d-])/gu, (word, at: number) => {
      const rest = text.slice(at + word.length);
      const isName =
        NAME_GOES_ON.test(rest) ||
        IS_AN_INDIVIDUAL.test(rest) ||
        rest.includes(` ${word}`) ||
        WELL_KNOWN_NAME.test(word);
      return isName ? word : word.toLowerCase();
    })
    .replace(/^(?:The|An?|This|These|Our|In|Both) /, (word) => word.toLowerCase());
}

function inEnglish(text: string): Directed[] {
  const relations: Directed[] = [];
  let subject: string | null = null;
  let subjectWords = "";
  let topic: string | null = null;
  for (const clause of text.split(CLAUSE_END)) {
    // Only ASCII is lowered, so that offsets stay the same.
    const lower = clause.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
    const cues = cuesIn(lower);
    const reason = MECHANISM.exec(lower.slice(cues[0]?.to));
    const reasonAt = reason ? (cues[0]?.to ?? 0) + reason.index : clause.length;
    const main = cues.filter(({ from }) => from < reasonAt);

    for (const [i, { cue, from, to }] of main.entries()) {
      const before = clause.slice(main[i - 1]?.to ?? 0, from);
      if (CONSEQUENCE.test(lower.slice(0, to))) subject = (i > 0 && subject) || topicOf(before);
      else if (
        !subject ||
        !(SAME_SUBJECT.test(before) || (i > 0 && AFTER_AN_ASIDE.test(clause.slice(0, from))))
      )
        subject =
          subjectAfter(before.replace(/\bneither (.+) nor /i, "$1 and "), i > 0) ??
          (i === 0 && BARE_VERB.test(before) ? topic : null);
      const after = clause.slice(to, main[i + 1]?.from ?? reasonAt);
      const object = phraseAt(tokensOf(after));
      const operator = operatorAfter(lower.slice(0, from).replace(SETTING, ""), cue);
      if (!subject || !object || !operator) continue;
      const last = i === main.length - 1;
      const mechanism = reason && last ? mechanismOf(clause.slice(reasonAt + reason[0].length)) : null;
      const ends = cue.reversed ? { subject: object, object: subject } : { subject, object };
      // A subject that was carried over keeps the words that it first came with.
      if (before.includes(subject)) subjectWords = before;
      const adverb = before.includes(subject) ? "" : before.replace(/^.*?((?:\w+ly )?)$/, " $1");
      const wording = { subject, before: subjectWords + adverb, cue: lower.slice(from, to), object, after };
      const signable = operator === "causes" || operator === "correlates";
      const direction = signable ? directionOf({ ...wording, causal: operator === "causes" }) : null;
      relations.push({ ...ends, operator, mechanism, direction });
    }
    topic = topicOf(clause) ?? topic;
  }
  return relations.length > 0 ? relations : withoutAsides(text).split(CLAUSE_END).flatMap(namedRelation);
}

/** The subject of a clause, which "it" or a bare verb in the next one goes on about. */
function topicOf(clause: string): string | null {
  const verb = / (?:is|are|was|were|has|have|had|did|does|do) /.exec(clause);
  const opening = clause.slice(0, verb?.index ?? 0).replace(/^ ?(?:although|though|while) /, "");
  return subjectOf(tokensOf(opening));
}

/** A correlation that "may" hold is filed as the weakest operator. Any other doubt gives no edge. */
function operatorAfter(leading: string, { operator }: Cue): Operator | null {
  if (isAsserted(leading)) return operator;
  const ofNeither = leading.replace(/\bneither (.+) nor /, "$1 and ");
  if (/^(?:causes|correlates)$/.test(operator) && isAsserted(ofNeither)) return "disjoint";
  const weak = operator === "correlates" || operator === "related";
  return weak && isAsserted(leading.replace(HEDGE, "")) ? "related" : null;
}

/** Whether what follows these words is stated as a fact. A modal before "that" belongs to the reporting. */
function isAsserted(leading: string): boolean {
  return (
    !SUPPOSING.test(leading) && !DENYING.test(leading) && !MODAL.test(leading.replace(/^.*\bthat\b/, ""))
  );
}

/** After an earlier verb, the words up to "and" are that verb's object, and no part of this subject. */
function subjectAfter(before: string, followsVerb: boolean): string | null {
  if (!followsVerb) return subjectOf(tokensOf(before));
  return /,|\b(?:and|that|which)\b/.test(before)
    ? subjectOf(tokensOf(before.replace(/^.*\band\b/, "")))
    : null;
}

function cuesIn(lower: string): Found[] {
  const all = CUES.flatMap((cue) =>
    [...lower.matchAll(cue.pattern)].map((match) => ({ cue, ...rangeOf(match) })),
  );
  const kept: Found[] = [];
  for (const found of all.sort((a, b) => a.from - b.from)) {
    const end = kept.at(-1)?.to ?? 0;
    if (found.from >= end && (!found.cue.ambiguous || isVerb(lower, found, end))) kept.push(found);
  }
  return kept;
}

/** Tells "caffeine increases alertness" from "an increase in alertness" and "with increased alertness". */
function isVerb(lower: string, { from, to }: Range, lastVerbEnd: number): boolean {
  const [before, word, after] = [lower.slice(lastVerbEnd, from), lower.slice(from, to), lower.slice(to)];
  const words = tokensOf(before).filter((token) => !token.endsWith("ly"));
  const previous = words.at(-1) ?? "";
  const inflected = /(?:s|ed)$/.test(word);
  if (NO_OBJECT.test(after) || TAKES_AN_OBJECT.test(previous)) return false;
  if (AUXILIARY.test(previous)) return true;
  if (/-term$|^(?:estimated|potential|possible|positive|negative|beneficial|adverse)$/.test(previous))
    return false;
  switch (previous) {
    case "to":
      return /^(?:shown|found|known|proven|proved|demonstrated|observed|reported|able|sufficient|enough|(?:appear|seem|tend|help)(?:s|ed)?)$/.test(
        words.at(-2) ?? "",
      );
    case "and":
      return word.endsWith("s") || (lastVerbEnd === 0 && /\b(?:is|was|are|were)\b/.test(before));
    case "":
      return word.endsWith("s") && lastVerbEnd === 0 && before !== "";
    case ",":
      return (
        inflected &&
        lastVerbEnd === 0 &&
        words.indexOf(",") < words.length - 1 &&
        // Among the items of a list, "increased age" is one more item.
        !(
          word.endsWith("ed") &&
          /^(?: [\w-]+){1,3}, /.test(after) &&
          words.filter((one) => one === ",").length > 2
        ) &&
        !/^[^,]* (?:is|are|was|were) /.test(after)
      );
    case "that":
      return word.endsWith("s");
  }
  if (STOP_WORDS.has(previous) && !/\b(?:it|vitamin a) $/.test(before)) return false;
  if (lastVerbEnd > 0 && !/,|\b(?:and|that)\b/.test(before)) return false;
  // A bare form agrees only with a plural subject.
  return inflected || words.some((token) => /[^s]s$|^(?:and|people|children|women|men)$/.test(token));
}

function namedRelation(clause: string): Relation[] {
  for (const [pattern, operator] of NAMED_RELATIONS) {
    const match = pattern.exec(clause);
    if (!match) continue;
    const [subject, object] = [match[1], match[2]].map((words) => phraseAt(tokensOf(words ?? "")));
    const rest =
      operator === "disjoint"
        ? clause.replace(/\b(?:no|(?:could )?not(?= (?:find|observe|detect|show) an))\b/i, "")
        : clause;
    if (!isAsserted(rest.toLowerCase())) return [];
    if (subject && object) return [{ subject, operator, object, mechanism: null }];
  }
  return [];
}

/** The first few words of a reason, cut where a phrase ends. */
function mechanismOf(reason: string): string | null {
  // In "through hormonal and neural signals" the first word is only half a reason.
  const whole = reason.replace(/^(\w+) and /, (both, word: string) => (isAdjective(word) ? "" : both));
  const [first = ""] = whole.split(/[,;:]| (?:and|which|when|so|rather) /);
  const words = tokensOf(first).filter((word) => !/^(?:it|they|this|its|their|the|an?)$/.test(word));
  if (/^(?:I|we|you|us|me|\d.*)$/.test(words[0] ?? "I")) return null;
  const isGrammar = (word: string): boolean => STOP_WORDS.has(word);
  const seam = words.findLastIndex((word, i) => i > 1 && i <= MECHANISM_WORDS && isGrammar(word));
  const kept = words.length <= MECHANISM_WORDS ? words : words.slice(0, seam > 0 ? seam : MECHANISM_WORDS);
  return kept.slice(0, kept.findLastIndex((word) => !isGrammar(word)) + 1).join(" ") || null;
}

function inChinese(text: string): Directed[] {
  if (/如果|假如|假设|可能|也许|是否|请|吗/.test(text)) return [];
  const reason = /因[为為]它?(\p{L}{2,12})(?!\p{L})/u.exec(text)?.[1];
  return text.split(/[，。；！,;.!]/).flatMap((clause) => {
    for (const [pattern, operator] of CHINESE_CUES) {
      const match = pattern.exec(clause.trim().replace(/^研究(?:表明|发现|显示)/, ""));
      const [subject, object] = [match?.[1], match?.at(-1)];
      if (!subject || !object) continue;
      if (/[不没沒未无無我你他她它这這那]|因[为為]/.test(subject) || /[我你他她它]/.test(object)) return [];
      const direction = chineseDirection(match?.[0] ?? "", object);
      return [{ subject, operator, object, mechanism: match?.groups?.how ?? reason ?? null, direction }];
    }
    return [];
  });
}
