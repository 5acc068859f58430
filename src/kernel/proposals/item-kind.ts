import type { FileWrite } from "../../base/git/repository.ts";
import type { Library } from "../library/library.ts";
import type { LibraryView } from "../library/view.ts";
import type { Item } from "../record/rows.ts";

/** A kind of item whose files code makes from the record. `id` is what follows the colon in the item's key. */
export interface ItemKind {
  /** What stands before the colon in an item's key. */
  prefix: string;
  /** Its files depend on `main`, so its branch is built again when the formats change there; with `edges`, also when an edge is added. */
  follows?: "formats" | "edges";
  /** What it would write on approved `main` as that now stands, so that a branch can always be built again. */
  files(view: LibraryView, id: string): FileWrite[];
  /** For one whose files were worked out from `main`: records them afresh if that has changed, before its branch is built. */
  renew?(library: Library, id: string): Promise<void>;
  /** Whether approved `main` holds it. */
  isOn(view: LibraryView, id: string): boolean;
  /** In a few words, as plain text. */
  name(view: LibraryView, id: string): string;
  /** What she reads before she decides, in Markdown. */
  text(view: LibraryView, id: string): string;
  /** What a file means as a person has left it on the branch, in Markdown. Null for a file of some other kind. */
  textOfFile?(path: string, content: string): string | null;
}

/** Edges and files are left out: they are proposed many at a time, and have their own handling. */
export function kindsOf({ state }: LibraryView, items: Item[]): { kind: ItemKind; id: string }[] {
  return items.flatMap(({ key }) => {
    const [name = "", id = ""] = key.split(":");
    const kind = state.features.all("proposalKinds").find(({ prefix }) => prefix === name);
    return kind ? { kind, id } : [];
  });
}
