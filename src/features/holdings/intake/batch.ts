import type { Actor } from "../../../base/core/actor.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { sha256 } from "../../../base/core/hash.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { HeldFile } from "../../../kernel/library/manifest.ts";
import { withoutKeys } from "../../../kernel/library/pasted-secrets.ts";
import { branchOf } from "../../../kernel/proposals/contents.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { Holding, Mending, ProposedFile } from "../../../kernel/record/events/proposals.ts";
import type { Item } from "../../../kernel/record/rows.ts";
import { type Identifiers, NO_IDENTIFIERS } from "../extract/identifiers.ts";
import { type Offer, offerTags } from "./folder-tags.ts";
import type { Arrival } from "./gather.ts";
import { fileLimit } from "./large-files.ts";
import { type Master, readMaster } from "./master.ts";
import { draftKeyFinding, masterWithoutSecrets } from "./secrets.ts";
import { identifiersIn, Shelver, type Shelving } from "./shelving.ts";
import { shortId, waitingFiles } from "./works.ts";
import { unzipped } from "./zip.ts";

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
  /** False when she wants no folder's name offered as a tag. */
  tags?: boolean | undefined;
  /** `--model`. */
  model?: string | undefined;
  /** `share` is how much is done, from 0 to 1. */
  progress(message: string, share?: number): void;
}

/** What a duplicate still changes: it leaves its name as an alias, or leaves the inbox. */
export interface Duplicate {
  change: string;
  mending: Mending;
  files: ProposedFile[];
}

export interface Batch {
  files: AddedFile[];
  /** By the master's hash. Those that were waiting already are among them. */
  shelvings: Map<string, Shelving>;
  duplicates: Duplicate[];
  offers: Offer[];
  /** Puts into an entry the model calls that were made, and the keys that were removed. */
  calls(draft: Drafting): void;
}

/** Reads the arrivals one at a time, and stores their blobs. Only paths and ids are kept in memory. */
export async function readBatch(
  library: Library,
  { actor, arrivals, model, tags = true, progress }: Addition,
): Promise<Batch> {
  const limit = await fileLimit(library);
  const shelver = new Shelver(library, actor, model);
  const heldIds = library.main.fileIds();
  const waiting = new Map(waitingFiles(library).map((item) => [item.holding?.sha256, item]));
  const files: AddedFile[] = [];
  const shelvings = new Map<string, Shelving>();
  const duplicates = new Map<string, Duplicate>();
  const inFolders: [string, string[]][] = [];

  /** `names` are those that the file has already. `leaves` says whether this copy may leave the inbox. */
  async function noteDuplicate(arrival: Arrival, file: string, names: string[], leaves: boolean) {
    const { name } = arrival;
    const isNewName = !names.includes(name);
    const writes = leavingInbox(arrival, leaves);
    if (isNewName)
      writes.push(await shelver.entry("aliases", { id: shortId(`alias ${file} ${name}`), file, name }));
    if (writes.length === 0) return;
    const summary = isNewName
      ? `${name} is the same file as ${names[0]}. Both names are kept.`
      : `${name} is here already, and only leaves the inbox.`;
    const change = sha256(JSON.stringify(writes));
    duplicates.set(change, { change, mending: { kind: "duplicate", subject: file, summary }, files: writes });
  }

  for await (const [place, arrival] of unzipped(arrivals, library.repository.dir)) {
    const name = withoutKeys(library, arrival.name).text;
    await stopIfInterrupted(library, actor, shelver);
    progress(`Reading ${place + 1} of ${arrivals.length}: ${name}`, place / arrivals.length);
    const read = await readMaster(arrival, limit);
    const master = "readable" in read || read.committed ? read : masterWithoutSecrets(library, read);
    if ("readable" in master) {
      const refusal = { ...NO_IDENTIFIERS, flags: [master.flag], reason: master.reason };
      files.push({ name, outcome: "quarantined", sha256: null, title: null, ...refusal });
      continue;
    }
    if (tags && arrival.folders) inFolders.push([master.sha256, arrival.folders]);
    const held = heldIds.has(master.sha256) && library.main.manifest.files.get(master.sha256);
    if (held) {
      files.push({ ...asHeld(library, held), name });
      await noteDuplicate(arrival, master.sha256, library.main.namesOf(held), held.path !== null);
      continue;
    }
    const twin =
      shelvings.get(master.sha256) ??
      (await waitingShelving(library, shelver, waiting.get(master.sha256), master, limit));
    const shelving = twin ?? (await shelver.shelve(master, limit));
    shelvings.set(master.sha256, shelving);
    files.push({ ...asAdded(shelving.holding), name, ...(twin && { outcome: "duplicate" }) });
    const isKept = master.content !== null;
    if (!twin) shelving.files.push(...leavingInbox(arrival, isKept));
    else {
      const leaves = isKept && !twin.files.some(({ path }) => path === arrival.inbox);
      await noteDuplicate(arrival, master.sha256, [twin.holding.name], leaves);
    }
  }
  await stopIfInterrupted(library, actor, shelver);
  const offers = await offerTags(library, shelver, inFolders, shelvings);
  await shelver.flush();
  const addCalls = shelver.cataloguer.takeCalls();
  const calls = (draft: Drafting): void => {
    addCalls(draft);
    for (const { holding } of shelvings.values()) draftKeyFinding(draft, holding);
  };
  return { files, shelvings, duplicates: [...duplicates.values()], offers, calls };
}

/** The files are dropped, but the model calls about them were paid for, and so are recorded. */
async function stopIfInterrupted(library: Library, actor: Actor, { cataloguer }: Shelver): Promise<void> {
  if (!library.machine.interrupted?.aborted) return;
  const heading = { subject: "Record the calls of an addition", actor, reason: "It was interrupted" };
  await library.append(heading, cataloguer.takeCalls());
  throw new CarrelError(
    "interrupted",
    "Carrel was stopped, and these files were not added.",
    "Add them again.",
  );
}

/** Null unless the file is waiting. If its branch was lost, only she has the bytes, so it is shelved afresh. */
async function waitingShelving(
  library: Library,
  shelver: Shelver,
  item: Item | undefined,
  master: Master,
  limit: number,
): Promise<Shelving | null> {
  if (!item?.holding) return null;
  const { holding, files = [] } = item;
  if (library.home.tip(branchOf(item.proposal))) return { holding, files };
  const afresh = await shelver.shelve({ ...master, name: holding.name }, limit);
  return { ...afresh, remade: true, files: [...afresh.files, ...files.filter(({ oid }) => oid === null)] };
}

/** A file of which no copy could be kept stays in the inbox, since nothing is ever deleted. */
function leavingInbox({ inbox }: Arrival, isKept: boolean): ProposedFile[] {
  return inbox && isKept ? [{ path: inbox, oid: null }] : [];
}

function asAdded({ name, outcome, sha256, title, identifiers, flags, reason }: Holding): AddedFile {
  return { name, outcome, sha256, title, ...(identifiers ?? NO_IDENTIFIERS), flags, reason };
}

function asHeld({ main }: Library, file: HeldFile): AddedFile {
  const work = main.workOf(file);
  const { flags } = main.manifest.releases.get(file.id) ?? file;
  return {
    name: file.name,
    outcome: "duplicate",
    sha256: file.id,
    title: work?.title ?? null,
    ...identifiersIn(work ?? file.identifiers ?? NO_IDENTIFIERS),
    flags: [
      ...flags.filter((flag) => flag !== "suggested"),
      ...(work?.describedBy === "model" ? ["suggested"] : []),
    ],
    reason: work ? null : file.reason,
  };
}
