import { describeActor } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import type { FileWrite } from "../../base/git/repository.ts";
import type { CaseFile } from "../library/case-file.ts";
import { FORMATS_PATH } from "../library/governance/formats.ts";
import type { Library } from "../library/library.ts";
import { SEALS } from "../library/seal.ts";
import type { Item, Proposal } from "../record/rows.ts";
import { alterationsOn, personsCommits } from "./alterations.ts";
import { BRANCH_PREFIX, branchOf, caseAt, caseFileOf, filesOf, proposalOn } from "./contents.ts";
import { kindsOf } from "./item-kind.ts";

const MOST_ATTEMPTS = 5;

/** Makes an open proposal's branch hold what the record says that it holds. Returns whether it moved the branch. */
export async function ensureBranch(library: Library, number: number): Promise<boolean> {
  const branch = branchOf(number);
  for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
    const proposal = library.state.proposals.get(number);
    if (proposal?.status !== "open" || !library.mainIsApproved || library.main.landed.get(number))
      return false;
    const tip = library.home.tip(branch);
    if (tip && library.memo.get(`built ${branch}`)?.value === stamp(library, proposal, tip)) return false;
    if (await movedOnInRenewing(library, proposal, tip)) continue;
    const next = await nextCommit(library, proposal, tip);
    if (!next) return false;
    if (await library.home.advance(branch, tip, next)) {
      library.memo.put(`built ${branch}`, { value: stamp(library, proposal, next) });
      return true;
    }
    await library.refresh();
  }
  throw new CarrelError("busy", `Others keep changing the branch ${branch}.`, "Try again in a minute.");
}

/** The branches of merged proposals go. On a forge a refused one stays, so that its pull request can be reopened. */
export async function pruneBranches(library: Library): Promise<void> {
  for (const branch of library.home.branches(BRANCH_PREFIX)) {
    const status = library.state.proposals.get(proposalOn(branch) ?? 0)?.status;
    const tip = library.home.tip(branch);
    if (!tip || !(status === "merged" || (status === "rejected" && !library.forge))) continue;
    await library.home.remove(branch, tip).catch((error: unknown) => {
      // She has it checked out, or the forge protects it. It does no harm where it is.
      if (!(error instanceof CarrelError && ["conflict", "not-allowed"].includes(error.code))) throw error;
    });
  }
}

/** What a branch was built from. While this stays the same, the branch needs no second look. */
function stamp(library: Library, proposal: Proposal, tip: string): string {
  return `${proposal.basis.entry} ${tip} ${library.main.commit}`;
}

/** A branch with a person's commit is not built afresh, so the record must go on describing it as it is. */
async function movedOnInRenewing(library: Library, proposal: Proposal, tip: string | null): Promise<boolean> {
  const due = kindsOf(library, library.state.waitingIn(proposal.number)).filter(({ kind }) => kind.renew);
  if (due.length === 0 || (tip && (await hasPersonsCommit(library, tip)))) return false;
  const before = stamp(library, proposal, "");
  for (const { kind, id } of due) await kind.renew?.(library, id);
  return stamp(library, library.state.proposals.get(proposal.number) ?? proposal, "") !== before;
}

async function nextCommit(library: Library, proposal: Proposal, tip: string | null): Promise<string | null> {
  const { repository, memo } = library;
  const main = library.main.commit;
  const key = `built ${branchOf(proposal.number)}`;
  const items = library.state.waitingIn(proposal.number);
  const commit = (parent: string, files: FileWrite[]): Promise<string> =>
    repository.commit({
      parents: [parent],
      files: [...files, caseFileOf(proposal, items)],
      subject: `Propose: ${proposal.title}`,
      actor: describeActor(proposal.actor),
      reason: proposal.reason,
      at: proposal.changed,
    });
  // One transaction, since taking the index's lock for each edge costs more than writing the edge.
  const allFiles = (): FileWrite[] => library.database.transaction(() => filesOf(library, items));
  if (!tip) return commit(main, allFiles());

  const held = await caseAt(repository, tip, proposal.number);
  // When its files are to be renamed or veiled, adding to the branch would leave the old ones on show.
  const outdated =
    (await repository.mergeTree(main, tip)) === null ||
    (held?.record.entry ?? 0) < (proposal.redrawn ?? 0) ||
    hasRefusedHoldings(library, held) ||
    (await formatsMovedOn(library, proposal, tip, items)) ||
    (await lacksFiles(library, tip, items)) ||
    (library.forge !== null && (await alterationsOn(library, proposal, tip)).length > 0);
  if (outdated && !(await hasPersonsCommit(library, tip))) return commit(main, allFiles());
  // A later basis than ours is the work of someone who has read further in the record.
  if (!held || held.record.entry < proposal.basis.entry) return commit(tip, difference(library, held, items));
  memo.put(key, { value: stamp(library, proposal, tip) });
  return null;
}

/** Removed by a later commit, a file that she dropped would still enter the history of `main`. */
function hasRefusedHoldings({ state }: Library, held: CaseFile | null): boolean {
  return state.items
    .among(held?.items ?? [])
    .some(({ status, holding, mending }) => status === "rejected" && (holding || mending?.entry));
}

/** Which files an edge has depends on the formats in force, and a migration's files depend on the whole map. */
async function formatsMovedOn(
  library: Library,
  { kind }: Proposal,
  tip: string,
  items: Item[],
): Promise<boolean> {
  const { repository, main } = library;
  if (kind !== "edges" && !kindsOf(library, items).some((item) => item.kind.follows)) return false;
  if (!main.rules.has(FORMATS_PATH) && !(await repository.read(tip, FORMATS_PATH))) return false;
  const base = await repository.mergeBase(main.commit, tip);
  const grounds = [FORMATS_PATH, SEALS, ...(kind === "edges" ? [] : ["map"])];
  return (await repository.changes(base, main.commit, ...grounds)).length > 0;
}

/** Veiling a node covers each of its edges on `main`, and more of those may have been merged since the branch was built. */
async function lacksFiles(library: Library, tip: string, items: Item[]): Promise<boolean> {
  const paths = kindsOf(library, items).some(({ kind }) => kind.follows === "edges")
    ? filesOf(library, items).flatMap((file) => ("remove" in file ? [] : file.path))
    : [];
  return paths.length > 0 && (await library.repository.list(tip, ...paths)).length < new Set(paths).size;
}

/** Only what came or went since the branch was built is touched, so that a person's edits stay. */
function difference(library: Library, held: CaseFile | null, items: Item[]): FileWrite[] {
  const [had, has] = [new Set(held?.items), new Set(items.map(({ key }) => key))];
  const needed = new Set(filesOf(library, items).map(({ path }) => path));
  const gone = library.state.items
    .among([...had].filter((key) => !has.has(key)))
    .filter(({ status }) => status !== "accepted");
  const removals = filesOf(library, gone).filter(({ path }) => !needed.has(path));
  const added = items.filter(({ key }) => !had.has(key));
  return [...removals.map(({ path }): FileWrite => ({ path, remove: true })), ...filesOf(library, added)];
}

export async function hasPersonsCommit(library: Library, tip: string): Promise<boolean> {
  return (await personsCommits(library, tip)).length > 0;
}
