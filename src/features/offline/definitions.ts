import type { Question } from "./question.ts";

/** The score of `defines` from which a sentence counts as a definition. */
export const CLEAR_DEFINITION = 0.85;

/** These match index form: stemmed words in lower case, as `indexForm` writes them. */
const IS_A =
  "(?:is|are) (?:a|an|the|defin)|refer to|mean|denot|stand for|(?:ist|sind) (?:ein|eine|der|die|das)|e (?:um|uma|o|a|definid\\S*)|es (?:un|una|el|la)|est (?:un|une|le|la)";
const CALLED = "call|term|known as|defin|heisst|heissen|nennt man|chamad\\S*|llamad\\S*|appel\\S*";

/** From 0 to 1, how plainly a sentence defines the thing asked about. `form` is its index form, between spaces. */
export function defines({ terms }: Question, { text, form }: { text: string; form: string }): number {
  const words = [...terms.keys()];
  const last = words.at(-1);
  if (!words.every((word) => form.includes(` ${word} `))) return 0;
  const opening = `^ (?:\\S+ ){0,${terms.size + 1}}${last} (?:\\S+ )?`;
  const bare = `^ (?:(?:a|an|the|ein|eine|der|die|das|o|um|uma|el|la|le|un|une) )?${words.join(" ")} (?:\\S+ )?`;
  if (new RegExp(`${bare}(?:${IS_A}) `).test(form)) return 1;
  if (new RegExp(` (?:${CALLED}) (?:(?:a|an|the) )?${words.join(" ")} `).test(form)) return 0.9;
  if (new RegExp(` (?:heisst|heissen) (?:\\S+ ){1,3}${words.join(" ")} wenn `).test(form)) return 0.85;
  if (words.length === 1 && text.includes(`(${last?.toUpperCase()})`)) return 0.85;
  if (new RegExp(`${opening}(?:${IS_A}) `).test(form)) return 0.6;
  if (new RegExp(` (?:${CALLED}) (?:\\S+ ){0,${terms.size}}${last} (?:$|as )`).test(form)) return 0.7;
  return new RegExp(`${opening}(?:is|are|consist|describ|occur) (?!one of )`).test(form) ? 0.4 : 0;
}
