import { CarrelError } from "../../../base/core/errors.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";

/** `what` begins a sentence, such as "A search". */
export function assertLookUps({ main }: LibraryView, what: string): void {
  if (main.rules.settings()["look-ups"]) return;
  throw new CarrelError(
    "not-allowed",
    `${what} asks other people's servers, and this library has look-ups off, so nothing was sent.`,
    "To turn them on, set `look-ups: true` in carrel.yml, and commit it.",
  );
}
