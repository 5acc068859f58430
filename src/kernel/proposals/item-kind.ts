import type { FileWrite } from "../../base/git/repository.ts";
import type { LibraryView } from "../library/view.ts";
import type { Shelf } from "./display/quotation.ts";

/** A kind of item whose files code makes from the record. `id` is what follows the colon in the item's key. */
export interface ItemKind {
  /** What it would write on approved `main` as that now stands, so that a branch can always be built again. */
  files(view: LibraryView, id: string): FileWrite[];
  /** Whether approved `main` holds it. */
  isOn(view: LibraryView, id: string): boolean;
  /** In a few words, as plain text. */
  name(view: LibraryView, id: string): string;
  /** What she reads before she decides, in Markdown. */
  text(shelf: Shelf, id: string): string;
}
