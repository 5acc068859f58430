import { plainText } from "../../../base/core/plain-text.ts";

const QUESTION =
  /[?？؟][!"'”’)]*$|^(?:(?:what|why|how|who|which|when|where) (?:is|are|was|were|does|do|did|can|about)|how (?:many|much)|does|did|(?:do|can|could|would|will) (?:you|I|we))\b(?! not)/i;
/** "Please note that …" and "Tell the scribe that …" go on to state something. */
const REQUEST =
  /^(?:please,? )?(?:tell me|show|list|give|find|explain|describe|summari[sz]e|compare|suppose|imagine|I wonder)(?:[.!]?$| (?!of ))/i;
const COURTESY =
  /^(?:(?:hello|hi|hey|good (?:morning|afternoon|evening|night)|(?:many )?thanks|thank you|(?:very|so) much|a lot|cheers|ok(?:ay)?|great|bye|goodbye|sorry|I see|got it|that (?:helps|(?:is|was) (?:very )?(?:helpful|useful)))(?:\W+|$))+$/i;
/** Words that name something only inside one paper. */
const VAGUE =
  /^(?:(?:the|this|these|our|an?) )?(?:(?:primary|secondary|main) )?(?:interventions?|treatments?|outcomes?|end ?points?|results?|findings?|effects?|stud(?:y|ies)|trials?|papers?|patients?|participants?|(?:control|intervention|treatment) (?:group|arm)|it|they|this|that|thereby|and\/or)$/i;

/** False for a sentence that plainly only asks, or is only polite. Whether any other is a conclusion is the scribe's to judge. */
export function statesSomething(sentence: string): boolean {
  const text = plainText(sentence).trim();
  return ![QUESTION, REQUEST, COURTESY].some((form) => form.test(text));
}

export function isVague(label: string): boolean {
  return VAGUE.test(label.trim());
}
