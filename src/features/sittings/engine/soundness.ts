import { quotationsIn, standsIn } from "../../../base/core/quotations.ts";
import { sentencesOf } from "../../../base/core/sentences.ts";
import { type Span, sliceText } from "../../../base/core/span.ts";
import type { Citation } from "../../../kernel/record/events/conversation.ts";
import type { Named } from "./bench.ts";

/** What the words of a synthesis are checked against. */
export interface Facts {
  spoke: (Named & { words: string })[];
  absent: Named[];
  uncalled: Named[];
  /** Her question, and whatever else the sitting read that is no seat's. */
  read: string[];
  cite(text: string): Citation[];
  textAt(pointer: string): string;
}

const AGREES = "agree[sd]?|disagree[sd]?|concur(?:s|red)?|dissent(?:s|ed)?|object(?:s|ed)";
const HOLDS = `${AGREES}|says?|said|argue[sd]?|thinks?|thought|holds?|held|believe[sd]?|warn(?:s|ed)?|note[sd]|sees?|saw|finds?|found|recommend(?:s|ed)?|urge[sd]?|doubt(?:s|ed)?|favou?r(?:s|ed)?|support(?:s|ed)?|oppose[sd]?|endorse[sd]?|accept(?:s|ed)?|insist(?:s|ed)?|points? out|pointed out|ask(?:s|ed)|wrote|share[sd]?|(?:is|are|was|were) (?:right|wrong|in agreement)`;
const ADVERBS = String.raw`(?:(?:both|all|also|too|would|does|do|did|not|has|have|had|\p{L}+ly) )*`;
const AND = "(?:, and |, or |, | and | or | nor )(?:the )?";
const SILENT =
  "absent|unheard|unavailable|gave no|(?:not|never) (?:yet )?(?:been )?(?:called|heard|asked|seated|present|picked|here|sp(?:eak|oke)|answer|reply|clear|commit|rule|made)";
const STILL_HOLDS = new RegExp(
  String.raw`\b(?:but|yet|and|though) (?:he |she |it |they )?${ADVERBS}(?:${HOLDS})\b`,
  "u",
);
const EVERYONE =
  /\b(?:(?:all|every|both)(?: of)?(?: the)?(?: \w+)? (?:voices?|seats?|lens(?:es)?|minds?|personas?) (?:are |were )?(?:agree|concur)|(?:everyone|^all(?: \w+)?) (?:agree|concur)|(?:voices|seats|lenses|chorus|council|table) (?:is|are|was|were) unanimous)/i;
const ANOTHER_SITTING = /\b(?:(?:at|in|from) sitting \d|(?:earlier|last|previous) sitting)/i;
const SINGLE_QUOTES = /(?<=^|[\s(])['‘]([^\n]+?)['’](?=[\s.,;:)!?]|$)/g;

/** The text with a notice in place of each unsound sentence, and what was wrong with each. */
export function soundPart(text: string, facts: Facts): { text: string; faults: string[] } {
  const bytes = Buffer.from(text);
  const cited = facts.cite(text).flatMap(({ pointers }) => pointers.map(facts.textAt));
  const faults: string[] = [];
  let [kept, at] = ["", 0];
  for (const span of statementsIn(text)) {
    const words = sliceText(bytes, span);
    const fault = falseAscription(words, facts) ?? falseQuotation(words, facts, cited);
    if (!fault) continue;
    faults.push(`This ${fault}: ${words}`);
    kept += `${sliceText(bytes, { start: at, end: span.start })}*(Carrel removed a sentence that ${fault}.)*`;
    at = span.end;
  }
  return { text: kept + sliceText(bytes, { start: at, end: bytes.length }), faults };
}

/** Sentences, with those that one quotation runs through joined, and the mark of a block quote kept. */
function statementsIn(text: string): Span[] {
  const bytes = Buffer.from(text);
  const statements: Span[] = [];
  for (const { start, end } of sentencesOf(text)) {
    const last = statements.at(-1);
    const isOpen = last && (sliceText(bytes, last).match(/["“”«»「」]/g)?.length ?? 0) % 2 === 1;
    const mark = /(?<=^|\n) {0,3}> ?$/.exec(sliceText(bytes, { start: 0, end: start }))?.[0].length ?? 0;
    if (isOpen && !/\n\s*\n/.test(sliceText(bytes, { start: last.end, end: start }))) last.end = end;
    else statements.push({ start: start - mark, end });
  }
  return statements;
}

function falseAscription(sentence: string, facts: Facts): string | null {
  const words = sentence.replace(/[*_`]/g, "").replace(/\s+/g, " ");
  if (ANOTHER_SITTING.test(words)) return null;
  const absent = facts.absent.find((seat) => speaksFor(words, seat, facts));
  if (absent) return `ascribes a view to ${absent.name}, who was absent`;
  const uncalled = facts.uncalled.find((seat) => speaksFor(words, seat, facts));
  if (uncalled) return `ascribes a view to ${uncalled.name}, who was not called`;
  return facts.absent.length > 0 && EVERYONE.test(words)
    ? "has every seat agree, though one was absent"
    : null;
}

/**
 * A silent seat may be named only to say that it was silent. But "theory" and "Ash" are also ordinary words, so a lens's
 * name, or one that the matter itself uses, counts only where a view is plainly given to it.
 */
function speaksFor(words: string, seat: Named, facts: Facts): boolean {
  const name = patternFor(seat);
  const has = (pattern: string, text = words): boolean =>
    new RegExp(pattern, seat.tier === "lens" ? "iu" : "u").test(text);
  if (!has(name)) return false;
  const anyone = `(?:${[...facts.spoke, ...facts.absent, ...facts.uncalled].map(patternFor).join("|")})`;
  const listed = `${name}(?:${AND}${anyone})*(?: lens(?:es)?)?`;
  const silence = new RegExp(
    String.raw`${listed},? \(?(?:(?:who|which|was|were|is|are|being|both|had|has|did|could) )*(?:${SILENT})|(?:[Ww]ithout|absence of|not (?:call|hear from)) (?:the )?(?:${anyone}${AND})*${name}|${name}['’]s absence`,
    "giu",
  );
  const rest = words.replace(silence, "\0");
  const after = rest.split("\0").slice(1).join(" ");
  if (STILL_HOLDS.test(after) || has(`^,? ${ADVERBS}(?:${AGREES})\\b`, after)) return true;
  const matter = [...facts.read, ...facts.spoke.map((one) => one.words)].join(" ");
  if (seat.tier !== "lens" && !new RegExp(name, "iu").test(matter)) return has(name, rest);
  const isUnpicked = seat.tier === "lens" && facts.uncalled.includes(seat);
  const plainly = isUnpicked
    ? [`${listed} ${ADVERBS}(?:${AGREES})\\b`, `${name} lens ${ADVERBS}(?:${HOLDS})\\b`]
    : [
        `${listed} ${ADVERBS}(?:${HOLDS})\\b`,
        `${name}['’]s (?:view|point|objection|dissent|case|note|reading|argument|warning)`,
        `(?:[Aa]ccording to|(?:${AGREES}) with|[Ss]o (?:does|did)) (?:the )?${name}`,
      ];
  return plainly.some((pattern) => has(pattern, rest));
}

function falseQuotation(sentence: string, facts: Facts, cited: string[]): string | null {
  const words = sentence.replace(SINGLE_QUOTES, "“$1”");
  const citations = facts.cite(words);
  if (citations.some(({ misquoted }) => misquoted)) return "quotes words that are not in the source it cites";
  const unquoted = words.replace(/“[^”]*”|"[^"]*"/g, "");
  const named = facts.spoke.filter((seat) => new RegExp(patternFor(seat), "iu").test(unquoted));
  const sources = [...(named.length > 0 ? named : facts.spoke).map((seat) => seat.words), ...cited];
  // Words that are put in a seat's mouth are not made true by standing in a passage that the sentence does not cite.
  sources.push(...(named.length > 0 ? facts.read.slice(0, 1) : facts.read));
  const isFound = (quotation: string): boolean => sources.some((source) => standsIn(quotation, source));
  if (quotationsIn(words.replace(/\s+/g, " ")).every(isFound)) return null;
  return `quotes words that are not ${named.length > 0 ? "that seat's" : "a seat's or a source's"}`;
}

function patternFor({ name }: Named): string {
  const short = name.replace(/ \(.*/, "").replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return String.raw`(?<![\p{L}\p{N}-])${short}(?![\p{L}\p{N}-])`;
}
