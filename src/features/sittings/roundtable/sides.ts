import { series } from "../../../base/core/words.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import type { Format } from "./cast.ts";

export type Side = "for" | "against";

/** Empty unless the format has sides. They alternate down the table, and `luck`, from 0 up to 1, picks the chair's. */
export function assignSides(format: Format, seated: string[], luck: number): Map<string, Side> {
  const first = luck < 0.5 ? 0 : 1;
  return new Map(
    format.sides ? seated.map((id, place) => [id, place % 2 === first ? "for" : "against"]) : [],
  );
}

/** For her and for the seats, so that nobody takes an assigned case for a conviction. Null when there are no sides. */
export function describeSides(sides: Map<string, Side>, nameOf: (id: string) => string): string | null {
  if (sides.size === 0) return null;
  const on = (side: Side): string =>
    series([...sides.keys()].filter((id) => sides.get(id) === side).map(nameOf));
  return `Sides were assigned by lot, and are not convictions. For: ${on("for")}. Against: ${on("against")}.`;
}

export function sidesAsHeard(sides: Map<string, Side>, nameOf: (id: string) => string): string[] {
  return sides.size > 0 ? [legible(`# Sides\n\n${describeSides(sides, nameOf)}\n\n`)] : [];
}

export function briefFor(side: Side | undefined): string | null {
  if (!side) return null;
  const answer = side === "for" ? "yes, or for the first" : "no, or for the second";
  return (
    `Your side: ${side} the claim. If the matter is a question, argue for ${answer} of its alternatives. ` +
    "Make the best honest case, whatever your own view. You may concede a point, but do not change sides."
  );
}
