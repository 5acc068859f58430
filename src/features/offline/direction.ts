import type { Operator } from "../../kernel/map/legend.ts";

/** 1 is up, -1 is down, and 0 is that no difference was found. Null: the words leave it open. */
export type Direction = 1 | -1 | 0 | null;

/** The direction of a whole statement, from those that its subject, its verb and its object name, if they name one. */
export function directionOf(...parts: (Direction | undefined)[]): Direction {
  const [subject = 1, verb, object] = parts;
  if (verb === 0) return 0;
  // "Less iron causes fatigue" does not say that iron lowers it.
  if (parts.includes(null) || !(verb || object)) return null;
  // In "reduced the increase in Y" and "is inversely related to less Y", authors do not multiply alike.
  if (verb && object) return null;
  return (subject ?? 1) * (verb ?? 1) * (object ?? 1) > 0 ? 1 : -1;
}

/** The legend's first operator for a cause, or an association, that runs this way. */
export function signedOperator(
  operators: Operator[],
  direction: Direction,
  causal: boolean,
): string | undefined {
  if (direction === null) return undefined;
  const sign = ["negative", "zero", "positive"][direction + 1];
  return operators.find((one) => one.sign === sign && (causal ? one.causal : one.symmetric))?.name;
}

/** By the verb that stands just before the object, or the kind of correlation that ends the clause. */
export function chineseDirection(clause: string, object: string): Direction {
  const lead = clause.endsWith(object) ? clause.slice(0, -object.length) : clause;
  if (/(?:促进|提高|增加|延长|正相[关關])了?$/.test(lead)) return 1;
  return /(?:抑制|降低|减少|缩短|[负負]相[关關])了?$/.test(lead) ? -1 : null;
}

/** A difference that may be chance has no direction worth filing. */
export function reportsNullResult(sentence: string): boolean {
  return /\b(?:not (?:\w+ )?|non-?|in)significan|\btrend\b|\bslightly\b|\bp ?(?:[>≥] ?0?\.\d|= ?0?\.(?:0[5-9]|[1-9]))/i.test(
    sentence,
  );
}
