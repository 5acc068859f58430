import { plainText } from "../../base/core/plain-text.ts";
import type { Operator } from "../../kernel/map/legend.ts";
import { STOP_WORDS } from "../../kernel/search/stop-words.ts";
import { CHINESE_CUES, CUE_VERB, CUES, type Cue } from "./cues.ts";
import {
  chineseDirection,
  type Direction,
  directionOf,
  reportsNullResult,
  signedOperator,
} from "./direction.ts";
import { named, PLURAL } from "./noun-phrases.ts";

export interface Relation {
  subject: string;
  operator: string;
  object: string;
  mechanism: string | null;
}

type Directed = Relation & { direction: Direction };

const LONGEST_SENTENCE = 600;
const MECHANISM_WORDS = 7;

/** Anywhere outside the cue, one of these may take back what the rest says. */
const DOUBT =
  /[?？"“”]|n['’]t\b|\b(?:not?|never|neither|nor|none|nobody|cannot|fail\w*|if|unless|whether|perhaps|maybe|possibl[ey]|probably|unlikely|hypothes\w+|assum\w+|suppos\w+|expect\w*|aim\w*|claim\w*|alleg\w+|according|sa(?:ys?|id)|argue[sd]?|believe[sd]?|thought|in theory|view|opinion|retracted|myth|false\w*|wrong\w*|doubt\w*|unclear|uncertain|controvers\w+|conflicting|disput\w+|refut\w+)\b/i;
/** After the object, these belong to a further thought. */
const MODAL = /\b(?:may|might|could|would|should)\b/;
/** To do better than a rival is not to have an effect, nor is to do no better to have none. */
const RIVAL =
  /\b(?:than|compared (?:with|to)|comparison (?:with|to)|relative to|versus|vs\.?) (?!(?:the |a )?(?:placebo|controls?|sham|usual care)\b)/i;
/** A heading that has run into its first sentence, and under which a paper states what is so. */
const HEADING =
  /^(?:(?:[A-Z]+[ /])*(?:CONCLUSIONS?|RESULTS|FINDINGS|BACKGROUND|INTRODUCTION|CONTEXT|INTERPRETATION|IMPORTANCE|SIGNIFICANCE|RELEVANCE|SUMMARY|POINTS):? |(?:Conclusions?|Results?|Findings|Background|Introduction|Interpretation|Summary|Abstract)(?:: | (?=\p{Lu})))/u;
/** Any other heading, set in capitals or printed with no space after it. */
const OTHER_HEADING = /^(?:\p{Lu}{4,} (?:\p{Lu}|\d)|\p{Lu}{7,} |\p{Lu}\p{Ll}{6,}\p{Lu})/u;
/** A bracket that touches a word, as in "CD4(+) cells", is part of a name and no aside. */
const ASIDE = /(?: \((?![a-z+-]\))[^()]*\)| ?\[[^[\]]*\])(?![\p{L}\d-])/gu;
/** What may come before the subject: a connective, a setting, or a report of what was found. */
const OPENING =
  /^(?:(?:however|moreover|furthermore|overall|thus|therefore|also|finally|additionally|similarly|importantly|interestingly|notably|specifically|hence|taken together),? |(?:in|among|after|compared) [^,;]{1,70}, |(?:(?!to |some |other |early )[\w.-]+,? ){1,9}(?:show(?:s|ed|n)?|found|(?:demonstrate|indicate|conclude)[sd]?|(?:confirm|reveal)(?:s|ed)?) that,? |I think (?:that )?)+/i;
/** Where an object's name is surely over. */
const OBJECT_END =
  /[.!;]$|[,;] |(?<!increases?|decreases?|reductions?|improvements?) (?=(?:and|but|in|among|after|during|by|compared|than|because|through|via|when|even|while|whereas|significantly|irrespective|regardless|over|which|as well as|(?:at|for) [\d.]+|independent(?:ly)? of) )/;
/** Among whom the subject was seen. */
const AMONG_PEOPLE =
  / (?:in|among) (?:[\w-]+ ){0,3}(?:patients|people|adults|children|women|men|population)(?: with(?: [\w-]+){1,3})?$/;
const SETTING = /(?:^|, | that,? )(?:in|among|after) /i;
/** In "frost damaged trees in May were felled", the cue was no verb. */
const MAIN_VERB =
  /^(?:(?!\b(?:and|but|because|when|while|whereas|that|which|who)\b)[^,;])* (?:is|are|was|were|has|have|had) /;
const SURE_NOUN = / |(?:ion|ity|ety|ness|ment|ism|ia|sis|[ae]nce|ure|ache|pain|[^u]s)$/;
/** After "and", a verb or one last word. In "root and leaf growth", anything longer may hold the end of the name. */
const FRESH_START = new RegExp(
  `^ and (?:(?:\\w+ly |also )?${CUE_VERB}|(?:that|is|are|was|were|has|have) |[\\w-]+(?:[.;]|$| in ))`,
);
/** Such a noun, alone, leans on the words after it: "changes in diet", "uptake by roots". */
const LEANING_NOUN = /^\S+(?:ion|ing|[ae]nce|ity|th|[^aeiosu]s|[^t]es)$/;
const AT_THE_END = /^[.!]?$/;
const MECHANISM = /^ (?:because(?: of)?|via|through|by(?= [a-z]{2,}ing )) ([^,;:]+?)[.!]?$/;
const PATTERNS = CUES.map((cue) => ({ cue, pattern: new RegExp(`^(.+?) (${cue.words}) (.+)$`) }));

/**
 * The relation that a sentence opens with, if it is plainly "A does this to B". A wrong edge costs more than a missed one, so any
 * other sentence gives none. One with a direction gets a signed operator, if `operators` has one. Any other causal
 * claim is `causes` only when the sentence also says how; otherwise it is `correlates`.
 */
export function relationsIn(sentence: string, operators: Operator[] = []): Relation[] {
  if (sentence.length > LONGEST_SENTENCE) return [];
  const text = plainText(sentence).replace(/^["“] ?([^"“”]+)["”]$/, "$1");
  return (/\p{sc=Han}{4}/u.test(text) ? inChinese(text) : inEnglish(text))
    .filter(({ subject, object }) => subject.toLowerCase() !== object.toLowerCase())
    .map(({ direction, ...one }) => {
      const causal = one.operator === "causes";
      const unsigned = direction === 0 ? "disjoint" : causal && !one.mechanism ? "correlates" : one.operator;
      return { ...one, operator: signedOperator(operators, direction, causal) ?? unsigned };
    });
}

function inEnglish(text: string): Directed[] {
  if (RIVAL.test(text)) return [];
  const whole = text.replace(ASIDE, "").replace(HEADING, "");
  if (OTHER_HEADING.test(whole)) return [];
  const statement = uncapitalised(whole.replace(OPENING, ""));
  return PATTERNS.flatMap(({ cue, pattern }) => {
    const [, before = "", words = "", after = ""] = pattern.exec(statement) ?? [];
    if (!words || DOUBT.test(text.replace(words, "")) || MODAL.test(text.split(words)[0] ?? "")) return [];
    if (cue.direction !== 0 && reportsNullResult(text)) return [];
    // After a singular, a verb with no ending is a noun: "the price increase".
    if (/^(?:\w+ly |also )*\w+(?<!s|ed)$/.test(words) && !PLURAL.test(before)) return [];
    // In "old trees display reduced growth", the verb is the word before the cue.
    if (/^\w+ed$/.test(words) && mayHoldAVerb(before) && !/^(?:the|an?) /.test(after)) return [];
    // No effect in one group, or under one condition, says nothing of the rest.
    if (cue.direction === 0 && (SETTING.test(whole) || AMONG_PEOPLE.test(before))) return [];
    const relation = around(cue, before, after);
    // To affect regions or platelets is to act there, and is not to vary with them.
    return !relation ||
      (/(?:affect|influenc)/.test(words) && cue.direction !== 0 && PLURAL.test(relation.object))
      ? []
      : relation;
  }).slice(0, 1);
}

function mayHoldAVerb(subject: string): boolean {
  const words = subject.split(" ");
  return words.length > 1 && words.some((word) => PLURAL.test(word));
}

function around(cue: Cue, before: string, after: string): Directed | null {
  const end =
    OBJECT_END.exec(cue.operator === "subset" ? after.replace(" that ", ", ") : after)?.index ?? after.length;
  const rest = after.slice(end);
  const [first, second] = [named(before.replace(AMONG_PEOPLE, "")), named(after.slice(0, end))];
  if (!first || !second || MAIN_VERB.test(rest)) return null;
  if (isCutShort(second.name, rest)) return null;
  // In "caused by faults in the wiring", the place is part of the cause.
  if (cue.reversed && /^,? in /.test(rest)) return null;
  // "Raises thirst in men but lowers thirst in women" has no one sign.
  if (rest.split(/ (?:but|while|whereas) /)[1]?.includes(second.name)) return null;
  // Whatever follows a null result may be the condition under which it holds.
  if (cue.direction === 0 && !AT_THE_END.test(rest)) return null;
  const [subject, object] = cue.reversed ? [second, first] : [first, second];
  const signable = cue.operator === "causes" || cue.operator === "correlates";
  const direction = signable ? directionOf(subject.direction, cue.direction, object.direction) : null;
  // "Less sleep causes obesity" does not say that sleep does.
  if (cue.operator === "causes" && !direction && (subject.direction ?? 1) < 0) return null;
  const mechanism = cue.operator === "causes" && direction !== 0 ? mechanismIn(rest) : null;
  return { subject: subject.name, operator: cue.operator, object: object.name, mechanism, direction };
}

/** Whether the words after a name may be the rest of it. */
function isCutShort(name: string, rest: string): boolean {
  if (rest.startsWith(" and ") && !FRESH_START.test(rest)) return true;
  if (LEANING_NOUN.test(name) && /^(?:,| and| in| by) /.test(rest) && !MECHANISM.test(rest))
    return !AMONG_PEOPLE.test(rest.replace(/\.$/, ""));
  // In "rapid and lasting relief" the first word is only half a name.
  const isListed =
    /^(?:,| and) (?!but |which |because |including |(?:increase|reduce|improve|lower|raise)s )/.test(rest);
  return isListed && !SURE_NOUN.test(name);
}

/** Takes away a capital that a word has only because it opens the sentence. */
function uncapitalised(text: string): string {
  return text.replace(/^(?:A(?= )|(?!\p{sc=Greek})\p{Lu}\p{Ll}+(?:-\p{Ll}+)*(?![\p{L}\d-]))/u, (word) => {
    const rest = text.slice(word.length);
    const isName = /^(?:['’]s | \p{Lu}\p{Ll}| is an (?:example|instance) of )/u.test(rest);
    return isName && !STOP_WORDS.has(word.toLowerCase()) ? word : word.toLowerCase();
  });
}

/** A reason is given whole or not at all. */
function mechanismIn(rest: string): string | null {
  const words = (MECHANISM.exec(rest)?.[1] ?? "")
    .split(" ")
    .filter((word) => !/^(?:it|they|its|their|the|an?)$/.test(word));
  return words.length > MECHANISM_WORDS || /^(?:I|we|you|this|\d.*)$/.test(words[0] ?? "")
    ? null
    : words.join(" ") || null;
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
