import { setTimeout as sleep } from "node:timers/promises";
import { describeActor } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { type Machine, timestamp } from "../../base/core/machine.ts";
import type { Sqlite } from "../../base/external/sqlite.ts";
import type { Home } from "../../base/git/home.ts";
import type { Change, Repository } from "../../base/git/repository.ts";
import { type Draft, type RecordFile, sealEntry } from "./entry.ts";
import { foldCommit, needsContent, type RecordCommit } from "./fold-commit.ts";
import { entryPath, RECORD_BRANCH } from "./paths.ts";
import type { RecordState } from "./state.ts";

const COMMITS_PER_BATCH = 2000;
const MOST_ATTEMPTS = 200;
const LONGEST_PAUSE_MS = 1000;

/** Says what to add, given the record as it now stands; null for nothing. It runs again after a lost race. */
export type Decide = (state: RecordState, time: string) => Draft | null;

export interface LogParts {
  repository: Repository;
  home: Home;
  database: Sqlite;
  state: RecordState;
  machine: Machine;
  /** Awaited before anything is folded. */
  prepare(): Promise<void>;
}

/** The `record` branch: keeps the folded state up with it, and adds to it by compare-and-swap. */
export class RecordLog {
  private readonly parts: LogParts;

  constructor(parts: LogParts) {
    this.parts = parts;
  }

  /** Folds what the home had at its last refresh. False when the state is not of this history. */
  async catchUp(): Promise<boolean> {
    const { repository, home, state } = this.parts;
    for (;;) {
      const [folded, tip] = [state.head.get().commit, home.tip(RECORD_BRANCH)];
      if (folded === tip) return true;
      if (tip === null) return false;
      if (folded !== null && !(await repository.isAncestor(folded, tip))) {
        // Another process that shares the index may simply be ahead.
        await home.refresh();
        if (home.tip(RECORD_BRANCH) === tip) return false;
      } else {
        await this.foldRange(folded, tip);
      }
    }
  }

  /** True when an entry was added. `lostRace` must bring everything that `decide` reads up to date. */
  async append(decide: Decide, lostRace: () => Promise<void>): Promise<boolean> {
    const { repository, home, database, state, machine } = this.parts;
    for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
      const time = timestamp(machine.now());
      const sealed = database.transaction(() => this.seal(decide(state, time), time));
      if (!sealed) return false;
      const { parent, draft, files } = sealed;
      const commit = await repository.commit({
        parents: parent ? [parent] : [],
        files,
        subject: draft.subject,
        actor: describeActor(draft.actor),
        reason: draft.reason,
        at: time,
      });
      if (await home.advance(RECORD_BRANCH, parent, commit)) {
        if (!this.foldBatch(parent, [{ commit, files: files.map((file) => ({ ...file, added: true })) }])) {
          await lostRace();
        }
        return true;
      }
      await sleep(Math.random() * Math.min(LONGEST_PAUSE_MS, 10 * 2 ** attempt));
      await lostRace();
    }
    throw new CarrelError(
      "busy",
      "Too many others are writing to this library at once.",
      "Try again in a minute.",
    );
  }

  private seal(
    draft: Draft | null,
    time: string,
  ): { parent: string | null; draft: Draft; files: RecordFile[] } | null {
    if (!draft) return null;
    const { state } = this.parts;
    const { commit: parent, link } = state.head.get();
    const distinct = new Map((draft.files ?? []).map((file) => [file.path, file]));
    const files = [...distinct.values()].filter((file) => !state.stored.get(file.path));
    const entry = {
      path: entryPath((link?.entry ?? 0) + 1),
      content: sealEntry(state.features, { ...draft, files }, link, time),
    };
    return { parent, draft, files: [entry, ...files] };
  }

  private async foldRange(from: string | null, to: string): Promise<void> {
    await this.parts.prepare();
    let batch: { commit: string; changes: Change[] }[] = [];
    let parent = from;
    for await (const commit of this.parts.repository.history(from, to)) {
      batch.push(commit);
      if (batch.length < COMMITS_PER_BATCH && commit.commit !== to) continue;
      if (!this.foldBatch(parent, await this.withContents(batch))) return;
      [parent, batch] = [commit.commit, []];
    }
  }

  private async withContents(batch: { commit: string; changes: Change[] }[]): Promise<RecordCommit[]> {
    const { repository } = this.parts;
    const wanted = (change: Change): boolean => change.status !== "deleted" && needsContent(change.path);
    await repository.prefetch(
      batch.flatMap(({ changes }) => changes.filter(wanted).map((change) => change.oid)),
    );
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
  private foldBatch(parent: string | null, commits: RecordCommit[]): boolean {
    const { database, state } = this.parts;
    return database.transaction(() => {
      if (state.head.get().commit !== parent) return false;
      for (const commit of commits) foldCommit(state, commit);
      return true;
    });
  }
}
