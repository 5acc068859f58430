import { isDeepStrictEqual } from "node:util";
import { count } from "../../../base/core/words.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { Mending } from "../../../kernel/record/events/proposals.ts";
import { type AddedFile, type Addition, type Batch, readBatch } from "./batch.ts";

/** Reads files, and proposes what is new. `proposal` is null when no new proposal was needed. */
export async function proposeFiles(
  library: Library,
  addition: Addition,
): Promise<{ proposal: number | null; files: AddedFile[]; offers: Mending[] }> {
  const batch = await readBatch(library, addition);
  const { actor, reason } = addition;
  const { proposal, proposed } = await library.append(
    { subject: "Propose holdings", actor, reason },
    (draft) => draftBatch(library, draft, batch, addition),
  );
  return {
    proposal,
    offers: batch.offers.map(({ mending }) => mending),
    files: batch.files.map((file) =>
      file.sha256 === null || proposed.has(file.sha256) ? file : { ...file, outcome: "duplicate" },
    ),
  };
}

function draftBatch(
  { main }: Library,
  draft: Drafting,
  { shelvings, duplicates, offers, calls }: Batch,
  { actor, reason }: Addition,
): { proposal: number | null; proposed: Set<string> } {
  const ids = [...shelvings.keys()];
  const keys = [...ids.map((id) => `file:${id}`), ...duplicates.map(({ change }) => `mending:${change}`)];
  const items = draft.state.items.among(keys).filter(({ status }) => status === "waiting");
  const waiting = new Map(items.map((item) => [item.key, item]));
  const held = new Set(main.manifest.files.among(ids).map(({ id }) => id));
  const unheld = [...shelvings].filter(([id]) => !held.has(id));
  const proposed = new Set(unheld.map(([id]) => id).filter((id) => !waiting.get(`file:${id}`)));
  const title =
    proposed.size > 0
      ? `Add ${count(proposed.size, "file")} to the holdings`
      : offers.length > 0
        ? "Tag works that are held already"
        : "Note files that are held already";
  let proposal: number | null = null;
  const opened = (): number => {
    proposal ??= draft.proposal({ kind: "holdings", title, reason }, actor);
    return proposal;
  };

  calls(draft);
  for (const [id, { holding, files, remade }] of unheld) {
    const item = waiting.get(`file:${id}`);
    if (!item || (remade && !isDeepStrictEqual(item.files, files)))
      draft.add({ type: "holding.proposed", proposal: item?.proposal ?? opened(), holding, files });
  }
  for (const duplicate of duplicates) {
    if (waiting.get(`mending:${duplicate.change}`)) continue;
    // It stands or falls with the file that it repeats.
    const beside = waiting.get(`file:${duplicate.mending.subject}`)?.proposal;
    draft.add({ type: "mending.proposed", proposal: beside ?? opened(), ...duplicate });
  }
  for (const { file, ...offer } of offers) {
    const beside = waiting.get(`file:${file}`)?.proposal;
    draft.add({ type: "mending.proposed", proposal: beside ?? opened(), ...offer });
  }
  return { proposal, proposed };
}
