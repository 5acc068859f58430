import { realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CarrelError, IndexLost } from "../../base/core/errors.ts";
import { sha256 } from "../../base/core/hash.ts";
import { cacheFolder } from "../../base/core/machine.ts";
import { carrelVersion } from "../../base/core/package-files.ts";
import { Sqlite } from "../../base/external/sqlite.ts";
import { Table } from "../../base/external/table.ts";
import { addressOfRemote } from "../../base/forge/address.ts";
import type { ForgeAddress } from "../../base/forge/forge.ts";
import type { Home } from "../../base/git/home.ts";
import type { Repository } from "../../base/git/repository.ts";
import { disclosed } from "../disclosure/disclose.ts";
import type { FeatureList, Runtime } from "../feature-list.ts";
import { Drafting } from "../record/drafting.ts";
import { byCarrel, type Heading } from "../record/entry.ts";
import { appendEntry, catchUpRecord } from "../record/log.ts";
import { findingKey, RecordState } from "../record/state.ts";
import { ApprovedMain } from "./approved-main.ts";
import { CallNotes } from "./call-notes.ts";
import { Presence } from "./presence.ts";
import { followDrops } from "./set-aside.ts";
import type { LibraryView } from "./view.ts";

/** Raise this when an event, a table or a fold changes, or what search stores. Every index is then built again. */
const INDEX_REVISION = 25;

const ORPHANED_CALLS = byCarrel(
  "Record the calls of a process that was cut off",
  "They were paid for, and count against the caps",
);

/** How often an index that is lost while it is being made is begun again. */
const MOST_LOSSES = 2;

/** A new release may know events that the last one skipped, so it makes its own index. */
function indexVersion({ names }: FeatureList): number {
  return Number.parseInt(sha256([INDEX_REVISION, carrelVersion(), ...names].join()).slice(0, 7), 16);
}

export interface LibraryParts {
  repository: Repository;
  home: Home;
  machine: Runtime;
  /** Given by an entry point that is itself connected to the library's forge. */
  forge?: ForgeAddress | undefined;
  /** Leaves the features unloaded until something is to be folded or written. */
  light?: boolean | undefined;
}

export type ReadOnlyLibrary = LibraryView &
  Pick<Library, "machine" | "database" | "forge"> & {
    /** Only where it lies. */
    repository: Pick<Library["repository"], "dir" | "commonDir" | "privatePath">;
  };

/** An open library: its two branches read into one index, and the only way to add to its record. */
export class Library implements LibraryView {
  readonly repository: Repository;
  readonly home: Home;
  readonly machine: Runtime;
  readonly database: Sqlite;
  readonly state: RecordState;
  readonly main: ApprovedMain;
  /** What this machine remembers of work that is safe, though not free, to repeat. */
  readonly memo: Table<{ value: string }>;
  /** The findings that this opening of the library put on the record, by `findingKey`. */
  readonly raised = new Set<string>();
  readonly presence: Presence;
  readonly callNotes: CallNotes;
  pullsSeen: ReadonlyMap<number, number> = new Map();
  private readonly indexFile: string;
  private readonly knownForge: ForgeAddress | null;
  private rewritten = false;
  private reading: Promise<void> = Promise.resolve();

  private constructor({ repository, home, machine }: LibraryParts, knownForge: ForgeAddress | null) {
    this.repository = repository;
    this.home = home;
    this.machine = machine;
    this.knownForge = knownForge;
    this.presence = new Presence(machine);
    this.callNotes = new CallNotes(repository.privatePath("calls"), this.presence);
    const indexName = sha256(realpathSync(repository.gitDir)).slice(0, 24);
    this.indexFile = join(cacheFolder(machine), "index", `${indexName}.sqlite`);
    this.database = Sqlite.open(this.indexFile, indexVersion(machine.features));
    this.state = new RecordState(this.database, machine.features);
    this.main = new ApprovedMain(this.database, machine.features);
    this.memo = new Table(this.database, "memo");
  }

  /** Takes a home that has just been refreshed. */
  static async open(parts: LibraryParts): Promise<Library> {
    const origin = parts.home.kind === "remote" ? await parts.repository.origin() : null;
    const library = new Library(parts, parts.forge ?? (origin ? addressOfRemote(origin) : null));
    try {
      if (!parts.light) await library.loadFeatures();
      await library.catchUp();
    } catch (error) {
      library.database.close();
      throw error;
    }
    return library;
  }

  /** Null when the person at the keyboard is the administrator. */
  get forge(): ForgeAddress | null {
    return this.home.kind === "folder" ? null : (this.knownForge ?? this.state.standing.get().forge);
  }

  /** Whether every commit of `main` is approved. While one is not, proposals wait. */
  get mainIsApproved(): boolean {
    return !this.rewritten && this.home.tip("main") === this.main.commit;
  }

  /** Whether `main` lacks the last commit that the record approved, as after `git reset`. */
  get mainIsRewritten(): boolean {
    return this.rewritten;
  }

  async refresh(): Promise<void> {
    await this.home.refresh();
    await this.catchUp();
  }

  /**
   * Adds one entry to the record, unless `decide` drafts nothing. After a lost race `decide` runs again, on the new
   * state, so it must have no effect but its drafting. Returns what its last run returned.
   */
  async append<Result>(
    heading: Heading | ((result: Result) => Heading),
    decide: (draft: Drafting, time: string) => Result,
  ): Promise<Result> {
    // First, since `decide` may go by what is left of a budget.
    await this.callNotes.recordOrphans((draftCalls) => this.write(ORPHANED_CALLS, draftCalls));
    return this.write(heading, decide);
  }

  private async write<Result>(
    heading: Heading | ((result: Result) => Heading),
    decide: (draft: Drafting, time: string) => Result,
  ): Promise<Result> {
    // The patterns are slow to load, and a command that only reads has no use for them.
    const { finishWithoutSecrets } = await import("./pasted-secrets.ts");
    await this.loadFeatures();
    const { entry, result } = await appendEntry(this, (time) => {
      const drafting = new Drafting(this.state, (words) => disclosed(this, words));
      const result = decide(drafting, time);
      if (drafting.has("budget.reserved") || drafting.has("turn.claimed")) this.presence.announce();
      const headed = typeof heading === "function" ? heading(result) : heading;
      return { entry: finishWithoutSecrets(this, drafting, headed), result };
    });
    this.callNotes.recorded(entry?.events ?? []);
    await this.readMain().catch((error: unknown) => this.recoverFrom(error));
    for (const event of entry?.events ?? [])
      if (event.type === "finding.raised") this.raised.add(findingKey(event));
    return result;
  }

  /** Makes the index again if that is what `error` calls for. Any other error is thrown. */
  async recoverFrom(error: unknown): Promise<void> {
    if (!(error instanceof IndexLost)) throw error;
    await this.catchUp();
  }

  async close(): Promise<void> {
    this.callNotes.close();
    this.presence.withdraw();
    this.database.close();
    await this.repository.close();
  }

  async loadFeatures(): Promise<void> {
    const { features } = this.machine;
    await features.load();
    for (const { tables } of features.all("record")) this.state.of(tables);
  }

  private async catchUp(): Promise<void> {
    for (let losses = 0; ; losses++) {
      this.database.refilling();
      try {
        return await this.readBranches();
      } catch (error) {
        if (!(error instanceof IndexLost) || losses === MOST_LOSSES) throw error;
      }
    }
  }

  private async readBranches(): Promise<void> {
    const read = this.main.head.get().commit;
    const mainIsKnown =
      read === null || read === this.home.tip("main") || (await this.repository.resolve(read)) !== null;
    if (!mainIsKnown || !(await catchUpRecord(this))) {
      // The index was made from some other history, such as a library that once stood in the same folder.
      rmSync(this.indexFile, { force: true });
      this.database.refilling();
      await catchUpRecord(this);
    }
    await this.readMain();
  }

  /** One at a time: a reading that began with an older tip would otherwise undo part of a later one. */
  private readMain(): Promise<void> {
    const read = (): Promise<void> => this.moveToCommitInForce();
    this.reading = this.reading.then(read, read);
    return this.reading;
  }

  private async moveToCommitInForce(): Promise<void> {
    followDrops(this, this.database);
    const commit = await this.commitInForce();
    if (commit === null || commit === this.main.commit) return;
    // Most commands find `main` as they left it, and need not load its parsers.
    await this.loadFeatures();
    const { MainReader } = await import("./main-reader.ts");
    await new MainReader(this.repository, this.database, this).moveTo(commit);
  }

  /** Without a forge, whatever she adds to `main` is in force at once. What she takes off its history is not. */
  private async commitInForce(): Promise<string | null> {
    const { home, repository } = this;
    const { approved } = this.state.standing.get();
    if (approved === null) return this.forge ? null : home.tip("main");
    const isLacking = async (): Promise<boolean> =>
      home.tip("main") !== approved && !(await repository.isAncestor(approved, home.tip("main") ?? ""));
    // Another process that shares the index may have approved a later commit than this one has seen.
    if (!this.rewritten && (await isLacking())) await home.refresh();
    this.rewritten = await isLacking();

    if (!this.forge && !this.rewritten) return home.tip("main");
    if ((await repository.resolve(approved)) || (await home.fetchCommit(approved, approved))) return approved;
    if (!this.forge) return home.tip("main");
    throw new CarrelError(
      "record-rewritten",
      `The last approved commit of main, ${approved}, is no longer in the repository: main was rewritten.`,
      `From a copy that still has it, run: git push --force origin ${approved}:main`,
    );
  }
}
