import { plainText } from "../../base/core/plain-text.ts";
import type { Operator } from "../../kernel/map/legend.ts";
import { STOP_WORDS } from "../../kernel/search/stop-words.ts";
import { CHINESE_CUES, CUES, type Cue } from "./cues.ts";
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
/** What may come before the subject: a label, a connective, a setting, or a report of what was found. */
const OPENING =
  /^(?:(?:conclusions?|results?|findings|background|interpretation): |(?:however|moreover|furthermore|overall|thus|therefore|also|finally|additionally|similarly|importantly|interestingly|notably|specifically|hence|taken together),? |(?:in|among|after|compared) [^,;]{1,70}, |(?:(?!to |some |other |early )[\w.-]+,? ){1,9}(?:show(?:s|ed|n)?|found|(?:demonstrate|indicate|conclude)[sd]?|(?:confirm|reveal)(?:s|ed)?) that,? |I think (?:that )?)+/i;
/** Where an object's name is surely over. */
const OBJECT_END =
  /[.!;]$|[,;] |(?<!increases?|decreases?|reductions?|improvements?) (?=(?:and|but|in|among|after|during|by|compared|than|because|through|via|when|even|while|whereas|significantly|irrespective|regardless|over|which|as well as|(?:at|for) [\d.]+|independent(?:ly)? of) )/;
/** Among whom the subject was seen. */
const AMONG_PEOPLE =
  / (?:in|among) (?:[\w-]+ ){0,3}(?:patients|people|adults|children|women|men|population)(?: with(?: [\w-]+){1,3})?$/;
/** In "frost damaged trees in May were felled", the cue was no verb. */
const MAIN_VERB =
  /^(?:(?!\b(?:and|but|because|when|while|whereas|that|which|who)\b)[^,;])* (?:is|are|was|were|has|have|had) /;
const SURE_NOUN = / |(?:ion|ity|ety|ness|ment|ism|ia|sis|[ae]nce|ure|ache|pain|[^u]s)$/;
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
  const statement = uncapitalised(text.replace(/ ?(?:\([^()]*\)|\[[^[\]]*\])/g, "").replace(OPENING, ""));
  return PATTERNS.flatMap(({ cue, pattern }) => {
    const [, before = "", words = "", after = ""] = pattern.exec(statement) ?? [];
    if (!words || DOUBT.test(text.replace(words, "")) || MODAL.test(text.split(words)[0] ?? "")) return [];
    if (cue.direction !== 0 && reportsNullResult(text)) return [];
    // After a singular, a verb with no ending is a noun: "the price increase".
    if (/^(?:\w+ly |also )*\w+(?<!s|ed)$/.test(words) && !PLURAL.test(before)) return [];
    return around(cue, before, after) ?? [];
  }).slice(0, 1);
}

function around(cue: Cue, before: string, after: string): Directed | null {
  const end =
    OBJECT_END.exec(cue.operator === "subset" ? after.replace(" that ", ", ") : after)?.index ?? after.length;
  const rest = after.slice(end);
  const [first, second] = [named(before.replace(AMONG_PEOPLE, "")), named(after.slice(0, end))];
  if (!first || !second || MAIN_VERB.test(rest)) return null;
  // In "rapid and lasting relief" the first word is only half a name.
  if (
    /^(?:,| and) (?!but |which |because |including |(?:increase|reduce|improve|lower|raise)s )/.test(rest) &&
    !SURE_NOUN.test(second.name)
  )
    return null;
  // "Raises thirst in men but lowers thirst in women" has no one sign.
  if (rest.split(/ (?:but|while|whereas) /)[1]?.includes(second.name)) return null;
  // No effect in mice that lack a gene says nothing of other mice.
  if (cue.direction === 0 && /\b(?:that|who|when|but|except|only)\b/.test(rest)) return null;
  const [subject, object] = cue.reversed ? [second, first] : [first, second];
  const signable = cue.operator === "causes" || cue.operator === "correlates";
  const direction = signable ? directionOf(subject.direction, cue.direction, object.direction) : null;
  // "Less sleep causes obesity" does not say that sleep does.
  if (cue.operator === "causes" && !direction && (subject.direction ?? 1) < 0) return null;
  const mechanism = cue.operator === "causes" && direction !== 0 ? mechanismIn(rest) : null;
  return { subject: subject.name, operator: cue.operator, object: object.name, mechanism, direction };
}

/** Takes away a capital that a word has only because it opens the sentence. */
function uncapitalised(text: string): string {
  return text.replace(/^(?:A(?= )|\p{Lu}\p{Ll}+(?:-\p{Ll}+)*(?![\p{L}\d-]))/u, (word) => {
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
