import type { Actor } from "../../../base/core/actor.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { sha256 } from "../../../base/core/hash.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { HeldFile } from "../../../kernel/library/manifest.ts";
import { SECRET_REMOVED, withoutKeys } from "../../../kernel/library/pasted-secrets.ts";
import { branchOf } from "../../../kernel/proposals/contents.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { Holding, Mending, ProposedFile } from "../../../kernel/record/events/proposals.ts";
import type { Item } from "../../../kernel/record/rows.ts";
import { catalogued, type Listed, leavingNote } from "../catalogues/catalogued.ts";
import { Enterer, type Proposed } from "../entries/enterer.ts";
import type { AddedCatalogue, AddedEntry, Entry } from "../entries/entry.ts";
import { type Identifiers, NO_IDENTIFIERS } from "../extract/identifiers.ts";
import { type Offer, offerTags } from "./folder-tags.ts";
import type { Arrival } from "./gather.ts";
import { fileLimit } from "./large-files.ts";
import { type Master, readMaster } from "./master.ts";
import { draftKeyFinding, masterWithoutSecrets } from "./secrets.ts";
import { type Given, identifiersIn, Shelver, type Shelving } from "./shelving.ts";
import { shortId, waitingFiles } from "./works.ts";
import { unzipped } from "./zip.ts";

const ENTRIES_A_MESSAGE = 250;
const ZIP_NOT_KEPT =
  "The files in this ZIP were added one by one. One of them names folders of your computer, or holds a key, so no copy of the ZIP was kept.";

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
  arrivals: Listed[];
  /** Works that are described already. Each joins the work that it is of, if that is held or waiting. */
  entries?: Entry[] | undefined;
  /** Files whose description is given, such as a note that she has typed. */
  described?: [Arrival, Given][] | undefined;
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
  catalogues: AddedCatalogue[];
  entries: AddedEntry[];
  /** What the entries add to the catalogue. */
  entered: Proposed[];
  /** Puts into an entry the model calls that were made, and the keys that were removed. */
  calls(draft: Drafting): void;
}

/** Reads the arrivals one at a time, and stores their blobs. Only paths and ids are kept in memory. */
export async function readBatch(
  library: Library,
  { actor, arrivals: unread, entries = [], described = [], model, tags = true, progress }: Addition,
): Promise<Batch> {
  const limit = await fileLimit(library);
  const shelver = new Shelver(library, actor, model);
  const heldIds = library.main.fileIds();
  const waiting = new Map(waitingFiles(library).map((item) => [item.holding?.sha256, item]));
  const files: AddedFile[] = [];
  const shelvings = new Map<string, Shelving>();
  const duplicates = new Map<string, Duplicate>();
  const inFolders: [string, string[]][] = [];
  const catalogues: AddedCatalogue[] = [];
  const enterer = new Enterer(library, shelver, limit);
  /** The paths of the ZIPs that hold something which may not enter the library as it came. */
  const unfit = new Set<string>();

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

  /** Says whether the file's text is in the library, or will be. */
  async function take(arrival: Listed, given?: Given): Promise<boolean> {
    const name = withoutKeys(library, arrival.name).text;
    const read = await readMaster(arrival, limit);
    const master = "readable" in read || read.committed ? read : masterWithoutSecrets(library, read);
    if ("readable" in master) {
      const refusal = { ...NO_IDENTIFIERS, flags: [master.flag], reason: master.reason };
      files.push({ name, outcome: "quarantined", sha256: null, title: null, ...refusal });
      return false;
    }
    if (master.hadSecret) unfit.add(arrival.path);
    if (tags && arrival.folders) inFolders.push([master.sha256, arrival.folders]);
    const held = heldIds.has(master.sha256) && library.main.manifest.files.get(master.sha256);
    if (held) {
      files.push({ ...asHeld(library, held), name });
      await noteDuplicate(arrival, master.sha256, library.main.namesOf(held), held.path !== null);
      return library.main.copyInForce(held.id) !== null;
    }
    const twin =
      shelvings.get(master.sha256) ??
      (await waitingShelving(library, shelver, waiting.get(master.sha256), master, limit, given));
    const note = arrival.catalogue && leavingNote(master, arrival.catalogue);
    const isUnfit = master.isUnpacked && !master.committed && unfit.has(arrival.path);
    const shelve = (): Promise<Shelving> => {
      if (note) return shelver.quarantine(note.master, ["imported"], note.reason);
      if (isUnfit) return shelver.quarantine({ ...master, content: null }, ["unpacked"], ZIP_NOT_KEPT);
      if (arrival.refused) return shelver.quarantine(master, [arrival.refused.flag], arrival.refused.reason);
      return shelver.shelve(master, limit, given);
    };
    const shelving = twin ?? (await shelve());
    if (shelving.holding.flags.includes(SECRET_REMOVED)) unfit.add(arrival.path);
    shelvings.set(master.sha256, shelving);
    files.push({ ...asAdded(shelving.holding), name, ...(twin && { outcome: "duplicate" }) });
    const isKept = master.content !== null;
    if (!twin) shelving.files.push(...leavingInbox(arrival, isKept));
    else {
      const leaves = isKept && !twin.files.some(({ path }) => path === arrival.inbox);
      await noteDuplicate(arrival, master.sha256, [twin.holding.name], leaves);
    }
    return shelving.holding.outcome === "shelved";
  }

  async function enter(some: Entry[]): Promise<void> {
    for (const [place, entry] of some.entries()) {
      await stopIfInterrupted(library, actor, shelver);
      if (entry.files?.length || place % ENTRIES_A_MESSAGE === 0)
        progress(`Reading entry ${place + 1} of ${some.length}`, place / some.length);
      await enterer.enter(entry, take);
    }
  }

  for (const [arrival, given] of described) await take(arrival, given);
  await enter(entries);
  const arrivals = await catalogued(unread);
  for await (const [place, arrival] of unzipped(arrivals, library.repository.dir)) {
    const name = withoutKeys(library, arrival.name).text;
    await stopIfInterrupted(library, actor, shelver);
    progress(`Reading ${place + 1} of ${arrivals.length}: ${name}`, place / arrivals.length);
    const { catalogue, inbox, storedAt, isLoose } = arrival;
    if (catalogue) {
      catalogues.push({ name, entries: catalogue.entries.length, faults: catalogue.faults });
      await enter(catalogue.entries);
      if (arrival.unpack && (catalogue.hasPaths || (await holdsKey(library, arrival, limit))))
        unfit.add(arrival.path);
    }
    // A catalogue is not itself a holding. But what lies in the library's folder must be accounted for.
    if (!catalogue || inbox || storedAt || isLoose) await take(arrival);
  }
  await stopIfInterrupted(library, actor, shelver);
  const offers = await offerTags(library, shelver, inFolders, shelvings);
  await shelver.flush();
  const addCalls = shelver.cataloguer.takeCalls();
  const calls = (draft: Drafting): void => {
    addCalls(draft);
    for (const { holding } of shelvings.values()) draftKeyFinding(draft, holding);
  };
  return {
    files,
    shelvings,
    duplicates: [...duplicates.values()],
    offers,
    catalogues,
    entries: enterer.added,
    entered: enterer.proposed,
    calls,
  };
}

async function holdsKey(library: Library, arrival: Arrival, limit: number): Promise<boolean> {
  const read = await readMaster(arrival, limit);
  return !("readable" in read) && masterWithoutSecrets(library, read).hadSecret === true;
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
  given: Given | undefined,
): Promise<Shelving | null> {
  if (!item?.holding) return null;
  const { holding, files = [] } = item;
  if (library.home.tip(branchOf(item.proposal))) return { holding, files };
  const afresh = await shelver.shelve({ ...master, name: holding.name }, limit, given);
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
