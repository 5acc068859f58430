import type { Tuple } from "./tuple.ts";

const LINKED = ["causes", "correlates"];
const UNLINKED = ["disjoint", "orthogonal"];
const ONE_WAY = ["subset", "element"];

/** The edges, leaving mechanisms aside, that cannot be true together with this one. */
export function rivalsOf(tuple: Tuple): Tuple[] {
  const reversed = { ...tuple, subject: tuple.object, object: tuple.subject };
  const opposed = LINKED.includes(tuple.operator)
    ? UNLINKED
    : UNLINKED.includes(tuple.operator)
      ? LINKED
      : [];
  return [
    ...opposed.flatMap((operator) => [tuple, reversed].map((pair) => ({ ...pair, operator }))),
    ...(ONE_WAY.includes(tuple.operator) ? [reversed] : []),
  ];
}

export function areAtOdds(one: Tuple, other: Tuple): boolean {
  return rivalsOf(one).some(
    ({ subject, operator, object }) =>
      subject === other.subject && operator === other.operator && object === other.object,
  );
}
