import { blobId, type CommitInfo, type FileWrite } from "../../base/git/repository.ts";
import { type CaseFile, casePath } from "../library/case-file.ts";
import { FORMATS_PATH } from "../library/governance/formats.ts";
import type { Library } from "../library/library.ts";
import { SEALS } from "../library/seal.ts";
import type { Item, Proposal } from "../record/rows.ts";
import { caseAt, caseFileOf, filesOf, keysOf } from "./contents.ts";

/** A file that is not on a proposal's head as the record proposed it. */
export interface Alteration {
  path: string;
  /** What would be there if nobody had touched the branch. */
  proposed: FileWrite;
  /** Its blob on the head, or null if there is none. */
  oid: string | null;
  /** It may differ only because the library has moved on since, if it was Carrel that wrote it. */
  excusable: boolean;
}

/** Carrel works these out from `main` and the record as they stand, so an older head of its own may differ in them. */
const DERIVED = ["map/", "registry/", SEALS, FORMATS_PATH];

/** The commits on a branch that lack Carrel's marks, or are known to imitate them, oldest first. The marks prove nothing. */
export async function personsCommits(
  { repository, main }: Library,
  tip: string,
  imitations: CommitInfo[] = [],
): Promise<CommitInfo[]> {
  const log = ["log", "--first-parent", "--no-mailmap", "--format=%H %ce", `${main.commit}..${tip}`, "--"];
  const committers = (await repository.output({ args: log })).split("\n");
  const commits: CommitInfo[] = [];
  for await (const made of repository.history(main.commit, tip)) {
    const isCarrels =
      /^Propose: .*\n[\s\S]*^Actor: /m.test(made.message) &&
      committers.includes(`${made.commit} carrel@localhost`);
    if (!isCarrels || imitations.some(({ commit }) => commit === made.commit)) commits.push(made);
  }
  return commits;
}

/** The differences that Carrel cannot have made. */
export async function alterationsOn(
  library: Library,
  proposal: Proposal,
  head: string,
): Promise<Alteration[]> {
  return (await differencesOn(library, proposal, head)).filter(({ excusable }) => !excusable);
}

/** Holds the files that a head would bring to `main` against those that the record proposes. */
export async function differencesOn(
  library: Library,
  proposal: Proposal,
  head: string,
): Promise<Alteration[]> {
  const { repository, main, memo } = library;
  const [key, stamp] = [`as proposed ${proposal.number}`, `${head} ${proposal.basis.entry} ${main.commit}`];
  if (memo.get(key)?.value === stamp) return [];

  const base = (await repository.mergeBase(main.commit, head)) ?? main.commit;
  const held = await caseAt(repository, head, proposal.number);
  const touched = pathsOf((await personsCommits(library, head)).flatMap(({ changes }) => changes));
  const casePlace = casePath(proposal.number);
  const items = itemsDue(library, proposal, touched.has(casePlace) ? null : held);
  const writes = library.database.transaction(() => filesOf(library, items));
  const proposed = new Map(writes.map((write) => [write.path, write]));
  const changes = new Map((await repository.changes(base, head)).map((change) => [change.path, change]));
  const isExcused = await excuses(library, proposal, { base, held, paths: pathsOf(writes) });

  // Each rebuilding gives the case file another entry of the record, so only its list of items is compared.
  if (held && [...held.items].sort().join() === keysOf(items).sort().join()) changes.delete(casePlace);
  else proposed.set(casePlace, caseFileOf(proposal, items));

  const suspects = [...new Set([...changes.keys(), ...proposed.keys()])].filter((path) => {
    const [change, write] = [changes.get(path), proposed.get(path)];
    const agrees = change && write && oidOf(write) === (change.status === "deleted" ? null : change.oid);
    return !agrees;
  });
  const blobsAt = async (commit: string): Promise<Map<string, string>> =>
    new Map((suspects.length > 0 ? await repository.list(commit) : []).map(({ path, oid }) => [path, oid]));
  const [onHead, onBase, onMain] = [await blobsAt(head), await blobsAt(base), await blobsAt(main.commit)];
  const found = suspects.sort().flatMap((path): Alteration[] => {
    const [oid = null, before, now = null] = [onHead.get(path), onBase.get(path), onMain.get(path)];
    const write = proposed.get(path) ?? (before ? { path, oid: before } : { path, remove: true });
    const changesNothing = !proposed.has(path) && oid === now;
    const excusable = !touched.has(path) && isExcused(path);
    return oid === oidOf(write) || changesNothing ? [] : [{ path, proposed: write, oid, excusable }];
  });
  if (found.length === 0) memo.put(key, { value: stamp });
  return found;
}

function pathsOf(changes: { path: string }[]): Set<string> {
  return new Set(changes.map(({ path }) => path));
}

export function oidOf(write: FileWrite): string | null {
  if ("remove" in write) return null;
  return "oid" in write ? write.oid : blobId(write.content);
}

/** A head that is behind the record, or ahead of our reading, may hold any of the items that were ever the proposal's. */
function itemsDue({ state }: Library, { number, basis }: Proposal, held: CaseFile | null): Item[] {
  if (!held || held.record.entry === basis.entry) return state.waitingIn(number);
  return state.items.among(held.items).filter((item) => [item.proposal, item.droppedFrom].includes(number));
}

/** Whether a file may differ only because the library has moved on since Carrel wrote it. */
async function excuses(
  library: Library,
  { kind, redrawn = 0 }: Proposal,
  { base, held, paths }: { base: string; held: CaseFile | null; paths: Set<string> },
): Promise<(path: string) => boolean> {
  const movedOn = pathsOf(await library.repository.changes(base, library.main.commit));
  const isRedrawn = (held?.record.entry ?? redrawn) < redrawn;
  const isFixed = kind === "edges" && movedOn.size === 0;
  // A commit can copy Carrel's marks, so nothing is excused in a folder where the proposal has no business.
  const own = DERIVED.filter((start) => [...paths].some((path) => path.startsWith(start)));
  return (path) => {
    const isUnder = (start: string): boolean => path.startsWith(start);
    if (isRedrawn || movedOn.has(path)) return paths.has(path) || DERIVED.some(isUnder);
    return !isFixed && own.some(isUnder);
  };
}
