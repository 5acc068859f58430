const NOT_HER_WORDS = /```[\s\S]*?(?:```|$)|`[^`\n]*`|^ *>.*$|https?:\/\/\S*[^\s?]/gm;
const QUESTION_MARK = /[?？؟]/;
const ASKING =
  /(?:^|[.!] )[ \t]*(?:(?:please|but|and|so),? )?(?:why|explain|justify|tell me|show me|(?:what|which|where|who|how)(?:'s| (?:is|are|was|were|does|do|did|about|come|evidence|sources?|edges?|papers?|sure))|(?:can|could|would|did|do) you|(?:is|are|does) (?:edges?|this|that|there)|I (?:wonder|(?:don['’]t|do not) (?:understand|see)))\b/im;
const TO_CARREL = /^\s*@(?:carrel|github-actions)\b/i;

/** Whether a comment on a proposal asks for an answer. Code decides, so that a mere remark costs no tokens. */
export function isQuestion(comment: string): boolean {
  const words = comment.replace(NOT_HER_WORDS, "");
  return [QUESTION_MARK, ASKING, TO_CARREL].some((sign) => sign.test(words));
}
