import { type Legend, type Operator, operatorNamed } from "./legend.ts";
import type { Tuple } from "./tuple.ts";

const CAUSES = "causes";
const LINKED = [CAUSES, "correlates"];
const UNLINKED = ["disjoint", "orthogonal"];
const ONE_WAY = ["subset", "element"];

/** Whether the first operator has a sign, and the second reports otherwise. */
function differs(signed: Operator, other: Operator): boolean {
  if (!signed.sign || signed.sign === other.sign) return false;
  if (signed.sign !== "zero") return other.sign ? other.sign !== "zero" : UNLINKED.includes(other.name);
  // Two things can vary together though neither has an effect on the other.
  if (signed.causal) return other.causal === true || other.name === CAUSES;
  return other.sign !== undefined || LINKED.includes(other.name);
}

/** The edges, leaving mechanisms aside, that report another result than this one, by their signs. */
function oppositesOf(tuple: Tuple, legend: Legend): Tuple[] {
  const own = operatorNamed(legend, tuple.operator);
  if (!own) return [];
  return legend.operators
    .filter((other) => differs(own, other) || differs(other, own))
    .flatMap(({ name, symmetric }) =>
      // "A raises B" and "B lowers A" are a feedback loop, and both may hold.
      (symmetric || own.symmetric ? [tuple, reversed(tuple)] : [tuple]).map((pair) => ({
        ...pair,
        operator: name,
      })),
    );
}

/** The edges, leaving mechanisms aside, that cannot be true together with this one. */
export function rivalsOf(tuple: Tuple, legend: Legend): Tuple[] {
  const denying = LINKED.includes(tuple.operator)
    ? UNLINKED
    : UNLINKED.includes(tuple.operator)
      ? LINKED
      : [];
  return [
    ...denying.flatMap((operator) => [tuple, reversed(tuple)].map((pair) => ({ ...pair, operator }))),
    ...(ONE_WAY.includes(tuple.operator) ? [reversed(tuple)] : []),
    ...oppositesOf(tuple, legend),
  ];
}

export function areAtOdds(one: Tuple, other: Tuple, legend: Legend): boolean {
  return isAmong(rivalsOf(one, legend), other);
}

/** Twins must already be under one code. */
export function areOpposed(one: Tuple, other: Tuple, legend: Legend): boolean {
  return isAmong(oppositesOf(one, legend), other);
}

function reversed(tuple: Tuple): Tuple {
  return { ...tuple, subject: tuple.object, object: tuple.subject };
}

function isAmong(tuples: Tuple[], { subject, operator, object }: Tuple): boolean {
  return tuples.some((one) => one.subject === subject && one.operator === operator && one.object === object);
}
