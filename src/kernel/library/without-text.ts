import type { ApprovedMain } from "./approved-main.ts";
import type { Work } from "./manifest.ts";

/** The mark of a work that is only in the catalogue. It can be cited, and nothing of it is evidence. */
export const NO_TEXT = "no text";

export function hasText(main: ApprovedMain, { id }: Pick<Work, "id">): boolean {
  return main.copiesOf(id).length > 0;
}

/** A note that has no text is hers, and is on no page. */
export function worksWithoutText(main: ApprovedMain): Work[] {
  return main.works().filter((work) => work.species !== "note" && !hasText(main, work));
}
