import type { Library } from "../../../kernel/library/library.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import { hasTag, isSameTag, tagsOf } from "../../../kernel/library/tags.ts";
import { isTelling } from "./folder-names.ts";
import type { Shelver, Shelving } from "./shelving.ts";
import { faultOfTag, offerId, type Tagged, tagWork, tidyTag } from "./tagging.ts";

const REASON = "It came in a folder of that name";

/** A folder's name, as a tag for the work of which `file` is a file. */
export interface Offer extends Tagged {
  change: string;
  file: string;
}

/** `found` has each file's hash with the folders that it lay in. Works that are held already get the offer too. */
export async function offerTags(
  library: Library,
  shelver: Shelver,
  found: [file: string, folders: string[]][],
  shelvings: Map<string, Shelving>,
): Promise<Offer[]> {
  const { main, state } = library;
  const names = [...new Set(found.flatMap(([, folders]) => folders))];
  const fit = new Set(names.filter((name) => isTelling(name) && !faultOfTag(library, tidyTag(name))));
  if (fit.size === 0) return [];
  const spellings = [...tagsOf(main.works()).map(({ tag }) => tag), ...[...fit].map(tidyTag)];
  const offers = new Map<string, Offer>();
  for (const [file, folders] of found) {
    const { held, work } = workOf(library, file, shelvings.get(file));
    if (!work || main.manifest.tombstones.get(work.id)) continue;
    for (const folder of folders.filter((name) => fit.has(name))) {
      const tag = spellings.find((known) => isSameTag(known, folder)) ?? folder;
      const change = offerId(work.id, tag);
      const before = state.items.get(`mending:${change}`);
      // An offer that fell with its file comes back with it.
      const isAsked = before && (held || state.items.get(`file:${file}`)?.status !== "rejected");
      if (isAsked || offers.has(change) || (held && hasTag(held, tag))) continue;
      const tagged = await tagWork(library, shelver, work, { tag, offered: true }, REASON);
      offers.set(change, { ...tagged, change, file });
    }
  }
  return [...offers.values()];
}

/** A file in quarantine has no work. */
function workOf(
  { main }: Library,
  id: string,
  shelving: Shelving | undefined,
): { held: Work | null; work: Pick<Work, "id" | "title"> | null } {
  const file = main.manifest.files.get(id);
  const { work, title, name = "" } = shelving?.holding ?? {};
  const known = work ? main.manifest.works.get(work) : null;
  const held = file ? main.workOf(file) : known && main.corrected(known);
  return { held, work: held ?? (work ? { id: work, title: title ?? name } : null) };
}
