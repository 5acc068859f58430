import { blocksOf } from "../../../base/core/blocks.ts";
import { plainText } from "../../../base/core/plain-text.ts";
import { excerptsAt } from "../../../base/core/ranges.ts";
import { sentencesIn } from "../../../base/core/sentences.ts";
import type { Excerpt } from "../../../base/core/span.ts";
import { termsOf } from "../../../kernel/search/terms.ts";

const HOLDINGS =
  "(?:holdings|(?:the|your|this|our) library|(?:the|these|those|your) (?:retrieved |provided |available )?(?:sources?|passages?|excerpts?|notes|documents)|your (?:papers|works|trials|studies))";

const COURTESIES = [
  // Questions, and lead-ins to what follows.
  /[?？:：]["'”’)」]*$/,
  /^(?:here(?:'s| is| are) (?:a|an|the|what|how|why|some|my)|below (?:is|are))\b/,
  // Greetings and courtesies.
  /^(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening|luck)|welcome|sure|certainly|of course|okay|ok|got it|cheers|best regards|no problem)\b(?:,? [\p{L}']+){0,3}[.!,]?$/u,
  /^(?:thanks(?! to)|thank you|many thanks|sorry|apologies|you're (?:welcome|right)|you are (?:welcome|right))\b/,
  /^(?:(?:that's|that is|this is|what) an? )?(?:very |really )?(?:good|great|excellent|interesting|fair) (?:question|point|idea)\b/,
  /^(?:你好|您好|谢谢|謝謝|不客气|抱歉|希望这|如果你(?:需要|想|愿意)|如果您|如需|请告诉|こんにちは|ありがとう)/,
  // Offers of help, advice about the conversation, and talk of oneself.
  /^(?:let me|let's|let us|feel free|please|(?:i )?hope (?:this|that)|(?:happy|glad) to|if you(?:'d| would)? (?:like|want|need|wish|prefer|add|share|can|have)|try (?:asking|adding|rephrasing)|you (?:can|could|may|might) (?:also )?(?:ask|add|try|run|want|wish))\b/,
  /^i(?:'ll|'d|'m| will| would| can| could| am)\b|\blet me know\b/,
];

/** Statements that the holdings lack something. */
const NOT_FOUND = [
  /\b(?:i|we) (?:could not|couldn't|cannot|can't) (?:find|locate|say|tell|answer|confirm|verify|check)\b/,
  /\bi (?:do not|don't|did not|didn't) (?:find|see|have|know)\b|\bi (?:found|have|see) (?:no|nothing)\b/,
  new RegExp(
    `${HOLDINGS} (?:\\w+ ){0,3}?(?:(?:do|does|did)(?: not|n't) (?:\\w+ly )?(?:say|mention|cover|address|contain|include|discuss|answer|hold|have|bear|give|specify|state|report|provide)|(?:says?|holds?|contains?|has|have|offers?|gives?) (?:no|nothing|little)\\b|(?:is|are) silent|lacks?\\b)`,
  ),
  new RegExp(
    `\\b(?:nothing|none|no [\\w ]{1,40}|not (?:\\w+ ){1,2}?) ?(?:in|of|by|among) (?:the |your |our )?${HOLDINGS}`,
  ),
  /^no holdings\b|(?:馆藏|館藏|资料|文献库)[中里]?(?:并)?(?:没有|沒有|未)/,
];

const NOT_CLAIMS = [...COURTESIES, ...NOT_FOUND];

/** Whatever its form, a sentence that cites a source says that the source bears it out. */
const CITED = /\p{L}.{0,2000}(?<!\\)\[S\d/su;

/** Where a courtesy or a disclaimer ends, and a statement may begin. */
const TURNS_TO_ASSERT =
  /\b(?:(?:confirms?|found|finds?|shows?|showed|reports?|reported|concluded?|sure|certain) that)\b|[,;] (?:and|but|yet|so|though|although) /;

/** By plain rules, the statements of a text that sources could bear out or contradict. */
export function claimsOf(reply: string): Excerpt[] {
  const ranges = blocksOf(reply)
    .filter(({ kind }) => kind === "prose" || kind === "row" || kind === "heading")
    .flatMap((block) =>
      sentencesIn(reply, block).filter(({ from, to }) => {
        const sentence = reply.slice(from, to);
        return CITED.test(sentence) || (block.kind !== "heading" && isClaim(sentence));
      }),
    );
  return excerptsAt(reply, ranges);
}

export function saysNotFound(sentence: string): boolean {
  const text = plainText(sentence).toLowerCase().replaceAll("’", "'");
  return NOT_FOUND.some((pattern) => pattern.test(text)) && !assertsBesides(text);
}

export function isClaim(sentence: string): boolean {
  const boldHeading = /^(?:\*\*|__)[^*_]{1,60}(?<![.。])(?:\*\*|__)$/.test(sentence);
  const onlyLinkOrCode = /^(?:!?\[[^\]]*\]\(\S*\)|`[^`]*`|<?https?:\S*)\.?$/.test(sentence);
  if (boldHeading || onlyLinkOrCode) return false;
  const text = plainText(sentence).toLowerCase().replaceAll("’", "'");
  if (NOT_CLAIMS.some((pattern) => pattern.test(text)) && !assertsBesides(text)) return false;
  const terms = termsOf(text).length;
  return terms >= 2 || (terms === 1 && text.split(" ").length >= 4);
}

/** "I can confirm that X" and "The holdings are silent, but X" still claim X. */
function assertsBesides(text: string): boolean {
  const turn = /[?？]\W*$/.test(text) ? null : TURNS_TO_ASSERT.exec(text);
  if (!turn || (turn[0].endsWith("that") && /(?:not|n't|no|nothing|none)\b/.test(text.slice(0, turn.index))))
    return false;
  const rest = text.slice(turn.index + turn[0].length).replace(/[:：]\W*$/, "");
  return !NOT_CLAIMS.some((pattern) => pattern.test(rest)) && termsOf(rest).length >= 2;
}
