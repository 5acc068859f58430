import { setTimeout as sleep } from "node:timers/promises";
import { describeActor } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { type Machine, timestamp } from "../../base/core/machine.ts";
import type { Sqlite } from "../../base/external/sqlite.ts";
import type { Home } from "../../base/git/home.ts";
import type { Change, Repository } from "../../base/git/repository.ts";
import { type Draft, type RecordFile, sealEntry } from "./entry.ts";
import { foldCommit, type RecordCommit } from "./fold-commit.ts";
import { entryPath, RECORD_BRANCH } from "./paths.ts";
import type { RecordState } from "./state.ts";

const COMMITS_PER_BATCH = 2000;
const MOST_ATTEMPTS = 200;
const LONGEST_PAUSE_MS = 1000;

type CommitChanges = { commit: string; changes: Change[] };

/** What it takes to read the `record` branch into the index, and to add to it. */
interface RecordHolder {
  repository: Repository;
  home: Home;
  database: Sqlite;
  state: RecordState;
  machine: Machine;
  loadFeatures(): Promise<void>;
  refresh(): Promise<void>;
  recoverFrom(error: unknown): Promise<void>;
}

/** Folds what the home had at its last refresh. False when the index was made from some other history. */
export async function catchUpRecord(library: RecordHolder): Promise<boolean> {
  const { repository, home, state } = library;
  for (;;) {
    const [folded, tip] = [state.head.get().commit, home.tip(RECORD_BRANCH)];
    if (folded === tip) return true;
    if (tip === null) return false;
    if (folded !== null && !(await repository.isAncestor(folded, tip))) {
      // Another process that shares the index may simply be ahead.
      await home.refresh();
      if (home.tip(RECORD_BRANCH) === tip) return false;
    } else {
      await foldRange(library, folded, tip);
    }
  }
}

/** Adds the entry that `decide` drafts, if any, by compare-and-swap. After a lost race `decide` runs again. */
export async function appendEntry<Result>(
  library: RecordHolder,
  decide: (time: string) => { entry: Draft | null; result: Result },
): Promise<{ entry: Draft | null; result: Result }> {
  const { repository, home, database, state, machine } = library;
  for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
    const time = timestamp(machine.now());
    const drafted = await unlessIndexLost(library, () =>
      database.transaction(() => {
        const { entry, result } = decide(time);
        const files = entry ? filesToCommit(state, entry, time) : [];
        return { entry, result, parent: state.head.get().commit, files };
      }),
    );
    if (!drafted) continue;
    const { entry, result, parent, files } = drafted;
    if (!entry) return { entry, result };
    const commit = await repository.commit({
      parents: parent ? [parent] : [],
      files,
      subject: entry.subject,
      actor: describeActor(entry.actor),
      reason: entry.reason,
      at: time,
    });
    if (await home.advance(RECORD_BRANCH, parent, commit)) {
      const added = files.map((file) => ({ ...file, added: true }));
      const folded = await unlessIndexLost(library, () =>
        foldBatch(library, parent, [{ commit, files: added }]),
      );
      if (folded === false) await library.refresh();
      return { entry, result };
    }
    await sleep(Math.random() * Math.min(LONGEST_PAUSE_MS, 10 * 2 ** attempt));
    await library.refresh();
  }
  throw new CarrelError(
    "busy",
    "Too many others are writing to this library at once.",
    "Try again in a minute.",
  );
}

/** Null when the index had to be made again. */
async function unlessIndexLost<T>(library: RecordHolder, work: () => T): Promise<T | null> {
  try {
    return work();
  } catch (error) {
    await library.recoverFrom(error);
    return null;
  }
}

/** The entry's own file, and those of its files that the record does not have yet. */
function filesToCommit(state: RecordState, draft: Draft, time: string): RecordFile[] {
  const { link } = state.head.get();
  const distinct = new Map((draft.files ?? []).map((file) => [file.path, file]));
  const files = [...distinct.values()].filter((file) => !state.stored.get(file.path));
  const content = sealEntry(state.features, { ...draft, files }, link, time);
  return [{ path: entryPath((link?.entry ?? 0) + 1), content }, ...files];
}

async function foldRange(library: RecordHolder, from: string | null, to: string): Promise<void> {
  await library.loadFeatures();
  let batch: CommitChanges[] = [];
  let parent = from;
  for await (const commit of library.repository.history(from, to)) {
    batch.push(commit);
    if (batch.length < COMMITS_PER_BATCH && commit.commit !== to) continue;
    if (!foldBatch(library, parent, await withContents(library.repository, batch))) return;
    [parent, batch] = [commit.commit, []];
  }
}

/** Only entries and turns are read. Folding needs no other file's content. */
async function withContents(repository: Repository, batch: CommitChanges[]): Promise<RecordCommit[]> {
  const wanted = ({ status, path }: Change): boolean =>
    status !== "deleted" && /^(log|transcript)\//.test(path);
  await repository.prefetch(batch.flatMap(({ changes }) => changes.filter(wanted).map(({ oid }) => oid)));
  const read = async (change: Change): Promise<RecordCommit["files"][number]> => ({
    path: change.path,
    added: change.status === "added",
    content: wanted(change) ? await repository.readBlob(change.oid) : null,
  });
  return Promise.all(
    batch.map(async ({ commit, changes }) => ({ commit, files: await Promise.all(changes.map(read)) })),
  );
}

/** False when another process has moved the state on from `parent`. */
function foldBatch(
  { database, state }: RecordHolder,
  parent: string | null,
  commits: RecordCommit[],
): boolean {
  return database.transaction(() => {
    if (state.head.get().commit !== parent) return false;
    for (const commit of commits) foldCommit(state, commit);
    return true;
  });
}
