// A test of form, with word lists of its own so that the scribe's rules do not mark their own work.
const LONGEST_WORDS = 4;
const GRAMMAR =
  /^(?:the|an|of|in|on|at|to|for|with|by|from|as|than|and|or|but|not|no|between|among|after|during|more|less|both)$/;
const NEVER =
  /^(?:is|are|was|were|be|been|has|have|had|may|might|can|could|does|did|it|its|we|our|they|their|this|these|those|that|which|who|there|however|significantly)$/;
const EMPTY =
  /^(?:(?:result|finding|effect|patient|group|level|risk|factor|change|outcome|association|difference|increase|decrease|role|use|rate)s?|stud(?:y|ies)|data|evidence|high(?:er)?|low(?:er)?|significant|[\d.%]+)$/;

/** Whether both labels look like the names of things in this sentence, and of two different things. */
export function areSensible(labels: string[], sentence: string): boolean {
  const said = new Set(wordsOf(sentence));
  const names = labels.map(wordsOf);
  const isName = (words: string[]): boolean =>
    words.length <= LONGEST_WORDS &&
    words.every((word) => said.has(word) && !NEVER.test(word)) &&
    ![words[0], words.at(-1)].some((word) => GRAMMAR.test(word ?? "")) &&
    words.some((word) => !EMPTY.test(word) && !GRAMMAR.test(word));
  return names.every(isName) && new Set(names.map(String)).size === 2;
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]+(?:[-‐–'’/.][\p{L}\d]+)*/gu) ?? [];
}
