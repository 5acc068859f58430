const QUOTED = /“[^”]*”|"[^"]*"/g;
const ADVICE = [
  /(?<=^(?:[-*] )?|[.!?:;]\s+)(?:you|she|the researcher) (?:should|ought to|needs? to|(?:might|may) (?:want|wish) to|would do well to)\b/im,
  /\bI(?: would|['’]d)? (?:recommend|advise|urge|suggest (?:that )?(?:you|she))\b/,
  /\bmy (?:advice|recommendation)\b/i,
];

/** What the half page of a prism holds in place of an answer. */
export const NOTICED = "the chief things that were noticed. Give no advice, and no verdict.";

/** Words that a reading quotes are somebody else's, and say nothing about its own form. */
export function unquoted(text: string): string {
  return text.replace(QUOTED, "“”");
}

/** Finds only outright advice, in English. Looser patterns would send back honest readings, so the rest is left to the prompt. */
export function adviceIn(text: string): string | null {
  const [words] = ADVICE.flatMap((pattern) => pattern.exec(unquoted(text)) ?? []);
  return words ? `It gives advice ("${words}"). Say only what you notice.` : null;
}
