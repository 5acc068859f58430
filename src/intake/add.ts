import type { Actor } from "../core/actor.ts";
import { inMib, LIMITS } from "../core/limits.ts";
import { count } from "../core/words.ts";
import { BlobWriter } from "../git/blob-writer.ts";
import { blobId } from "../git/repository.ts";
import type { Library } from "../library/library.ts";
import type { HeldFile } from "../library/manifest.ts";
import type { Holding, ProposedFile } from "../record/events/proposals.ts";
import { extract } from "./extract/extract.ts";
import { unreadable } from "./extract/extraction.ts";
import type { Identifiers } from "./extract/identifiers.ts";
import type { Arrival } from "./gather.ts";
import { readMaster } from "./master.ts";
import { type Master, NO_IDENTIFIERS, quarantine, type Shelving, shelve } from "./shelving.ts";

/** GitHub refuses a push that holds a larger file. */
const FORGE_FILE_BYTES = 100 * 1024 * 1024;

export interface AddedFile extends Identifiers {
  name: string;
  outcome: "shelved" | "duplicate" | "quarantined";
  /** Null when the file could not be opened. */
  sha256: string | null;
  title: string | null;
  flags: string[];
  /** Why it is quarantined. */
  reason: string | null;
}

export interface Addition {
  actor: Actor;
  arrivals: Arrival[];
  reason: string;
  progress(message: string): void;
}

/** Reads files, and proposes those that are new. `proposal` is null when none is. */
export async function proposeFiles(
  library: Library,
  addition: Addition,
): Promise<{ proposal: number | null; files: AddedFile[] }> {
  const { arrivals } = addition;
  const limit = library.forge ? FORGE_FILE_BYTES : LIMITS.fileBytes;
  const files: AddedFile[] = [];
  const fresh = new Map<string, { added: AddedFile; holding: Holding; files: ProposedFile[] }>();
  const blobs = new BlobWriter(library.repository);

  for (const [place, arrival] of arrivals.entries()) {
    addition.progress(`Reading ${place + 1} of ${arrivals.length}: ${arrival.name}`);
    const master = await readMaster(arrival, limit);
    if ("readable" in master) {
      const { flag, reason } = master;
      files.push({
        name: arrival.name,
        outcome: "quarantined",
        sha256: null,
        title: null,
        ...NO_IDENTIFIERS,
        flags: [flag],
        reason,
      });
      continue;
    }
    const held = library.main.manifest.files.get(master.sha256);
    const twin = held ? asHeld(library, held) : fresh.get(master.sha256)?.added;
    if (twin) {
      files.push({ ...twin, name: master.name, outcome: "duplicate" });
      continue;
    }
    // A file that is waiting is read again all the same: its branch may have been lost, and only she has the bytes.
    const waiting = library.state.items.get(`file:${master.sha256}`);
    const shelving = await shelvingOf(
      { ...master, name: (waiting?.status === "waiting" && waiting.holding?.name) || master.name },
      limit,
    );
    const { name: _, ...holding } = shelving.holding;
    const added: AddedFile = { name: master.name, ...holding, ...shelving.identifiers };
    files.push(added);
    fresh.set(master.sha256, {
      added,
      holding: shelving.holding,
      files: shelving.files.map(({ path, content }) => ({ path, oid: blobId(content) })),
    });
    for (const { content } of shelving.files) await blobs.write(content);
  }
  await blobs.flush();

  const { actor, reason } = addition;
  const { proposal, proposed } = await library.append(
    { subject: "Propose holdings", actor, reason },
    (draft) => {
      const proposed = [...fresh.values()].filter(({ holding: { sha256 } }) => {
        return (
          !library.main.manifest.files.get(sha256) &&
          draft.state.items.get(`file:${sha256}`)?.status !== "waiting"
        );
      });
      if (proposed.length === 0) return { proposal: null, proposed };
      const title = `Add ${count(proposed.length, "file")} to the holdings`;
      const proposal = draft.proposal({ kind: "holdings", title, reason }, actor);
      for (const { holding, files } of proposed)
        draft.add({ type: "holding.proposed", proposal, holding, files });
      return { proposal, proposed };
    },
  );
  const isNew = new Set(proposed.map(({ added }) => added));
  return {
    proposal,
    files: files.map((file) =>
      file.sha256 === null || isNew.has(file) ? file : { ...file, outcome: "duplicate" },
    ),
  };
}

async function shelvingOf(master: Master, limit: number): Promise<Shelving> {
  const { name, content } = master;
  if (!content) {
    const happened = `The file has ${inMib(master.bytes)}, over this library's limit of ${inMib(limit)}, so no copy was kept.`;
    return quarantine(
      master,
      unreadable("over-limit", happened, "Split or compress it, and add the result."),
    );
  }
  const extraction = await extract(name, content);
  return extraction.readable ? shelve({ ...master, content }, extraction) : quarantine(master, extraction);
}

function asHeld(library: Library, file: HeldFile): AddedFile {
  const work = library.main.workOf(file);
  const { doi, arxiv, isbn, ssrn } = work ?? NO_IDENTIFIERS;
  const { name, outcome, id: sha256, flags, reason } = file;
  return { name, outcome, sha256, title: work?.title ?? null, doi, arxiv, isbn, ssrn, flags, reason };
}
