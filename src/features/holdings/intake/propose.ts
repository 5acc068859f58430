import { isDeepStrictEqual } from "node:util";
import type { Library } from "../../../kernel/library/library.ts";
import { holdingsTitle } from "../../../kernel/proposals/display/holdings-title.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { Mending } from "../../../kernel/record/events/proposals.ts";
import type { AddedCatalogue, AddedEntry } from "../entries/entry.ts";
import { type AddedFile, type Addition, type Batch, readBatch } from "./batch.ts";

export interface Proposal {
  /** Null when no new proposal was needed. */
  proposal: number | null;
  files: AddedFile[];
  offers: Mending[];
  catalogues: AddedCatalogue[];
  entries: AddedEntry[];
}

/** Reads files and entries, and proposes what is new. */
export async function proposeFiles(library: Library, addition: Addition): Promise<Proposal> {
  const { actor, reason } = addition;
  return library.append(
    { subject: "Propose holdings", actor, reason },
    await prepareProposal(library, addition),
  );
}

/** As `proposeFiles`, for a slash command, which drafts its proposal inside the entry that records its answer. */
export async function prepareProposal(
  library: Library,
  addition: Addition,
): Promise<(draft: Drafting) => Proposal> {
  const batch = await readBatch(library, addition);
  return (draft) => {
    const { proposal, proposed } = draftBatch(library, draft, batch, addition);
    return {
      proposal,
      offers: batch.offers.map(({ mending }) => mending),
      files: batch.files.map((file) =>
        file.sha256 === null || proposed.has(file.sha256) ? file : { ...file, outcome: "duplicate" },
      ),
      catalogues: batch.catalogues,
      entries: batch.entries,
    };
  };
}

function draftBatch(
  { main }: Library,
  draft: Drafting,
  { shelvings, duplicates, offers, entered, calls }: Batch,
  { actor, reason }: Addition,
): { proposal: number | null; proposed: Set<string> } {
  const ids = [...shelvings.keys()];
  const keys = [
    ...ids.map((id) => `file:${id}`),
    ...[...duplicates, ...entered].map(({ change }) => `mending:${change}`),
  ];
  const items = draft.state.items.among(keys).filter(({ status }) => status === "waiting");
  const waiting = new Map(items.map((item) => [item.key, item]));
  const held = new Set(main.manifest.files.among(ids).map(({ id }) => id));
  const unheld = [...shelvings].filter(([id]) => !held.has(id));
  const proposed = new Set(unheld.map(([id]) => id).filter((id) => !waiting.get(`file:${id}`)));
  const entries = entered.filter(({ change }) => !waiting.has(`mending:${change}`));
  const brought = unheld.flatMap(([id, { holding }]) => (proposed.has(id) ? { holding } : []));
  const title =
    holdingsTitle([...entries, ...brought]) ??
    (offers.length > 0 ? "Tag works that are held already" : "Note files that are held already");
  let proposal: number | null = null;
  const opened = (): number => {
    proposal ??= draft.proposal({ kind: "holdings", title, reason }, actor);
    return proposal;
  };

  calls(draft);
  for (const entry of entries) draft.add({ type: "mending.proposed", proposal: opened(), ...entry });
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
