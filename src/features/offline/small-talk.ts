import { plainText } from "../../base/core/plain-text.ts";
import { COMMON_WEIGHT, readQuestion } from "./question.ts";

const INVITATION = "Ask about anything in your holdings, and I will quote the passages that bear on it.";
const COURTESIES: [RegExp, string][] = [
  [/\b(?:thanks?|cheers|danke|obrigad[oa]|gracias|merci)\b|谢谢/i, "You are welcome."],
  [/\b(?:bye|goodbye|good night|see you)\b/i, "Goodbye. All that was said here is on the record."],
  [/^(?:hello|hi|hey|good (?:morning|afternoon|evening))\b|^你好/i, `Hello. ${INVITATION}`],
  [/\b(?:are|can|do) you\b|^help\W*$/i, `I work offline, and cannot write answers of my own. ${INVITATION}`],
  [/^(?:ok(?:ay)?|yes|yeah|no|sure|great|nice|cool|good|awesome|wow|sorry|got it|i see)\b[^?]*$/i, "Noted."],
];
const ASKS =
  /[?？]|^(?:what|which|who|whom|whose|when|where|why|how|is|are|was|were|do|does|did|can|could|should|would|please|tell|show|give|explain|describe|summari[sz]e|define|list|find|compare)\b|\b(?:wonder|to know|looking for|tell me)\b|什么|吗/i;
const WORDS_IN_A_STATEMENT = 3;

/** A line for a message that names no topic, such as thanks or a greeting. Null for any other. */
export function smallTalkReply(message: string): string | null {
  if ([...readQuestion(message).terms.values()].some((weight) => weight > COMMON_WEIGHT)) return null;
  const text = plainText(message);
  return COURTESIES.find(([form]) => form.test(text))?.[1] ?? null;
}

/** Whether a message tells and does not ask. A few bare words are a search. */
export function isStatement(message: string): boolean {
  const text = plainText(message);
  if (ASKS.test(text)) return false;
  const told = /[.!。]$|^(?:I|we|my)\b|\b(?:is|are|was|were|has|have|because)\b/i.test(text);
  return told && (text.split(" ").length >= WORDS_IN_A_STATEMENT || text.endsWith("。"));
}
