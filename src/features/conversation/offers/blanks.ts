import { CarrelError } from "../../../base/core/errors.ts";
import { code } from "../../../base/core/markdown-text.ts";

export const BLANK = /<fill in: [^<>]*>/i;

/** Marks the place in an offered command for a value that only she can give. */
export function blank(wanted: string): string {
  return `<fill in: ${wanted}>`;
}

/** An offer that is sent as it stands must not make its blank a title or a reason. */
export function assertFilledIn(argument: string): void {
  const [left] = BLANK.exec(argument) ?? [];
  if (left)
    throw new CarrelError(
      "usage",
      `The command still has ${code(left)} in it, so nothing changed.`,
      "Put your own words in its place, and send it again.",
    );
}
