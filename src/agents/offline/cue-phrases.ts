import { plainText } from "../../core/plain-text.ts";
import { STOP_WORDS } from "../../search/stop-words.ts";
import { BETWEEN, CHINESE_CUES, CUES, type Cue, type Operator } from "./cues.ts";
import { phraseAt, subjectOf, tokensOf } from "./noun-phrases.ts";

export interface Relation {
  subject: string;
  operator: Operator;
  object: string;
  mechanism: string | null;
}

const LONGEST_SENTENCE = 1000;
const MECHANISM_WORDS = 6;

const NOT_A_STATEMENT =
  /[?？]["'”’)]*$|^(?:\/|@|(?:what|why|how|who|does|do|did|is|are|can|could|would|should|please|let|tell|show|explain|find|list|give|summari[sz]e|describe|compare|check|add|make|try|write|help|thanks|thank|hello|hi|suppose|imagine|assume|assuming|maybe|perhaps)[ ,'])/i;
/** Whatever follows one of these is asked, supposed or denied rather than asserted. */
const SUPPOSING =
  /\b(?:whether|wonder|hypothesi[sz]\w+|doubt|unclear|unknown|myth|(?:no|little|insufficient) evidence|not (?:\w+ ){1,3}that|(?:false|untrue|unlikely) that|(?:further|future|more|additional) (?:\w+ )?(?:research|stud(?:y|ies)|work|trials?)|needed|warranted|aim(?:s|ed)?|to (?:determine|assess|evaluate|investigate|examine|test|confirm))\b/;
const UNASSERTED =
  /\b(?:not|no|never|neither|nor|none|cannot|fail(?:s|ed)?|unable|unlikely|might|could|would|should|must|may)\b|n['’]t\b/;
const CLAUSE_END = /;|\b(?:but|whereas|while|although|though)\b/;
const MECHANISM =
  /\b(?:because(?: of)?|via|through|by means of|by way of|owing to|due to|by(?= (?:\w+ly )?[a-z]{2,}ing\b)) /;

interface Found {
  cue: Cue;
  from: number;
  to: number;
}

/**
 * The relations that a sentence asserts in so many words. By the legend, a causal claim is filed as `causes` only
 * when the sentence also says how; otherwise it is `correlates`.
 */
export function relationsIn(sentence: string): Relation[] {
  if (sentence.length > LONGEST_SENTENCE) return [];
  const text = plainText(sentence).replace(/^["“'‘]+|\bnot only /g, "");
  if (NOT_A_STATEMENT.test(text) || /\b(?:[Ii]f|[Uu]nless)\b/.test(text)) return [];
  const found = /\p{sc=Han}{4}/u.test(text) ? inChinese(text) : inEnglish(text);
  const seen = new Set<string>();
  return found
    .filter(({ subject, object }) => {
      const pair = new Set([subject, object].map((phrase) => phrase.toLowerCase()).sort());
      const key = [...pair].join("\n");
      return pair.size === 2 && !seen.has(key) && seen.add(key);
    })
    .map((one) => (one.operator === "causes" && !one.mechanism ? { ...one, operator: "correlates" } : one));
}

function inEnglish(text: string): Relation[] {
  const supposing = text.toLowerCase().search(SUPPOSING);
  let subject: string | null = null;
  return (supposing < 0 ? text : text.slice(0, supposing)).split(CLAUSE_END).flatMap((clause) => {
    // Only ASCII is lowered, so that offsets stay the same.
    const lower = clause.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
    const relations = between(clause, lower);
    const cues = cuesIn(lower);
    const because = MECHANISM.exec(lower.slice(cues[0]?.to));
    const reasonAt = because ? (cues[0]?.to ?? 0) + because.index : clause.length;
    const main = cues.filter(({ from }) => from < reasonAt);

    for (const [i, { cue, from, to }] of main.entries()) {
      const before = clause.slice(main[i - 1]?.to ?? 0, from);
      const next = main[i + 1]?.from ?? reasonAt;
      const coordinated = /(?:^|\band|^ it) *(?:(?:\w+ly|also|is|are|was|were|can|thus) )*$/.test(before);
      subject =
        coordinated && subject
          ? subject
          : i > 0 && !/,|\b(?:and|that|which)\b/.test(before)
            ? null
            : subjectAfter(before, i > 0);
      const object = phraseAt(tokensOf(clause.slice(to, next)));
      const governing =
        lower
          .slice(0, from)
          .split(/\bthat\b/)
          .at(-1) ?? "";
      if (!subject || !object || UNASSERTED.test(governing)) continue;
      const mechanism =
        because && i === main.length - 1 ? mechanismOf(clause.slice(reasonAt + because[0].length)) : null;
      const ends = cue.reversed ? { subject: object, object: subject } : { subject, object };
      relations.push({ ...ends, operator: cue.operator, mechanism });
    }
    return relations;
  });
}

/** After an earlier verb, the words up to "and" are that verb's object, and no part of this subject. */
function subjectAfter(before: string, followsVerb: boolean): string | null {
  return subjectOf(tokensOf(followsVerb ? before.replace(/^.*\band\b/, "") : before));
}

function cuesIn(lower: string): Found[] {
  const all = CUES.flatMap((cue) =>
    [...lower.matchAll(cue.pattern)].map(({ 0: words, index }) => ({
      cue,
      from: index,
      to: index + words.length,
    })),
  ).sort((a, b) => a.from - b.from);
  const kept: Found[] = [];
  for (const found of all) {
    const end = kept.at(-1)?.to ?? 0;
    if (found.from < end) continue;
    if (
      !found.cue.ambiguous ||
      isVerb(lower.slice(end, found.from), lower.slice(found.from, found.to), lower.slice(found.to), end > 0)
    )
      kept.push(found);
  }
  return kept;
}

/** Tells "caffeine increases alertness" from "an increase in alertness" and "with increased alertness". */
function isVerb(before: string, word: string, after: string, followsVerb: boolean): boolean {
  const words = tokensOf(before).filter((token) => !/ly$/.test(token));
  const previous = words.at(-1) ?? "";
  if (/^ (?:in|of|by|with|from|to|for|on|at|than|as|and|or|is|are|was|were)\b|^ ?(?:[,.;:]|$)/.test(after))
    return false;
  if (previous === "to")
    return /^(?:shown|found|known|appears?|appeared|seems?|seemed|tends?|tended|able)$/.test(
      words.at(-2) ?? "",
    );
  if (/^(?:can|will|may|does|do|did|not|also|which|has|have|helps?|might|could)$/.test(previous)) return true;
  if (previous === "and")
    return word.endsWith("s") || (!followsVerb && /\b(?:is|was|are|were)\b/.test(before));
  if (previous === "") return word.endsWith("s") && !followsVerb && before !== "";
  if (previous === ",")
    return words.filter((token) => token === ",").length > 1 && !/^[^,]* (?:is|are|was|were) /.test(after);
  if (STOP_WORDS.has(previous) && previous !== "a")
    return previous === "that" ? word.endsWith("s") : previous === "it";
  if (followsVerb && !/,|\b(?:and|that)\b/.test(before)) return false;
  if (
    /^(?:show(?:s|ed)?|exhibit(?:s|ed)?|demonstrated?|reported|revealed|experienced|found|observed|suggests?|indicates?)$/.test(
      previous,
    )
  )
    return false;
  if (previous === "a" && !/vitamin a $/.test(before)) return false;
  // A bare form agrees only with a plural subject.
  return (
    /(?:s|ed)$/.test(word) || words.some((token) => /[^s]s$|^(?:and|people|children|women|men)$/.test(token))
  );
}

function between(clause: string, lower: string): Relation[] {
  const match = BETWEEN.exec(lower);
  if (!match || UNASSERTED.test(lower)) return [];
  const [first = "", ...rest] = clause.slice(match.index + match[0].length).split(" and ");
  const subject = phraseAt(tokensOf(first));
  const object = phraseAt(tokensOf(rest.join(" and ")));
  return subject && object
    ? [{ subject, operator: match[1] ? "correlates" : "related", object, mechanism: null }]
    : [];
}

/** The first few words of a reason, cut where a phrase ends. */
function mechanismOf(reason: string): string | null {
  const words = tokensOf(reason.split(/[,;:]| (?:and|which|that|when|so|rather) /)[0] ?? "").filter(
    (word) => !/^(?:it|they|this|its|their|the|an?)$/.test(word),
  );
  if (/^(?:I|we|you|us|me|\d.*)$/.test(words[0] ?? "I")) return null;
  const isGrammar = (word: string): boolean => STOP_WORDS.has(word);
  const seam = words.findLastIndex((word, i) => i > 1 && i <= MECHANISM_WORDS && isGrammar(word));
  const kept = words.length <= MECHANISM_WORDS ? words : words.slice(0, seam > 0 ? seam : MECHANISM_WORDS);
  return kept.slice(0, kept.findLastIndex((word) => !isGrammar(word)) + 1).join(" ") || null;
}

function inChinese(text: string): Relation[] {
  if (/如果|假如|假设|可能|也许|是否|请|吗/.test(text)) return [];
  const reason = /因[为為]它?(\p{L}{2,12})(?!\p{L})/u.exec(text)?.[1];
  return text.split(/[，。；！,;.!]/).flatMap((clause) => {
    for (const [pattern, operator] of CHINESE_CUES) {
      const match = pattern.exec(clause.trim().replace(/^研究(?:表明|发现|显示)/, ""));
      const [subject, object] = [match?.[1], match?.at(-1)];
      if (!subject || !object) continue;
      if (/[不没沒未无無我你他她它这這那]|因[为為]/.test(subject) || /[我你他她它]/.test(object)) return [];
      return [{ subject, operator, object, mechanism: match?.groups?.how ?? reason ?? null }];
    }
    return [];
  });
}
