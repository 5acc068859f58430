import { readJson, sha256 } from "../../base/core/hash.ts";
import type { Sqlite } from "../../base/external/sqlite.ts";
import type { Table } from "../../base/external/table.ts";
import type { Change, Repository } from "../../base/git/repository.ts";
import { codeFor, MapNode, namesOf } from "../map/node.ts";
import { CaseFile, isCasePath } from "./case-file.ts";
import { doiGivenBy } from "./description.ts";
import { isEdgePath, validateEdge } from "./edge-file.ts";
import {
  describeFault,
  isGovernanceFile,
  REQUIRED_FILES,
  readGovernanceFile,
  refuseNewerFormat,
} from "./governance/files.ts";
import { FORMATS_PATH, placingOf } from "./governance/formats.ts";
import type { RuleFile } from "./governance/rules.ts";
import { type ManifestKind, manifestEntryAt, readManifestEntry } from "./manifest.ts";
import { copiesStillHeld, MOVES, type Moves, movesAt, placed } from "./moves.ts";
import { isSealList } from "./seal.ts";
import { placeEdge } from "./set-aside.ts";
import { readSideFile } from "./side-file.ts";
import { edgeWitness, type LibraryView } from "./view.ts";

const FILES_PER_BATCH = 250;
const NOTHING = { value: null, text: "" };

type Copy = { id: string; path: string };
/** `text` is null unless `main` has the copy's very bytes. `isElsewhere` unless it lies in store/access, where the manifest says. */
type CopyText = { text: Buffer | null; isElsewhere: boolean };

/** Reads one changed file, and returns the writes to make for it. `bytes` is null when it was deleted. */
type Reader = (path: string, bytes: Buffer | null, change: Change) => Promise<() => void>;

/** Brings the tables of approved `main` to a commit, by reading only what changed. Masters are never read. */
export class MainReader {
  private readonly repository: Repository;
  private readonly database: Sqlite;
  private readonly view: LibraryView;

  constructor(repository: Repository, database: Sqlite, view: LibraryView) {
    this.repository = repository;
    this.database = database;
    this.view = view;
  }

  async moveTo(commit: string): Promise<void> {
    const { head } = this.view.main;
    for (let from = head.get().commit; from !== commit; from = head.get().commit) {
      for await (const writes of this.batches(from, commit)) {
        const isUnmoved = this.database.transaction(() => {
          if (head.get().commit !== from) return false;
          for (const write of writes) write();
          return true;
        });
        if (!isUnmoved) break;
      }
    }
  }

  private async *batches(from: string | null, to: string): AsyncGenerator<(() => void)[]> {
    const changes = await this.filesToRead(from, to);
    const present = changes.filter((change) => change.status !== "deleted");
    // By id is quicker than by path, for which git walks the trees afresh each time.
    const copies = new Map(
      present.flatMap(({ path, oid }) => (path.startsWith("store/access/") ? [[path, oid]] : [])),
    );
    let moves: Promise<Moves> | undefined;
    let movedCopies: Promise<Map<string, string>> | undefined;
    const textOf = async (copy: Copy): Promise<CopyText> => {
      moves ??= movesAt(this.repository, to);
      const { path } = placed(copy, await moves);
      const oid = copies.get(path);
      const text = await (oid ? this.repository.readBlob(oid) : this.repository.read(to, path));
      if (text && sha256(text) === copy.id) return { text, isElsewhere: !path.startsWith("store/access/") };
      movedCopies ??= copiesStillHeld(this.repository, to);
      const moved = (await movedCopies).get(copy.path);
      const found = moved ? await this.repository.readBlob(moved) : null;
      return { text: found && sha256(found) === copy.id ? found : null, isElsewhere: true };
    };
    // Edges come last, since they are validated against the legend, the registry and the holdings.
    const readers: [(path: string) => boolean, Reader][] = [
      [
        (path) => isGovernanceFile(this.view.state.features, path),
        (path, bytes, change) => this.governanceFile(path, bytes, change, to),
      ],
      [(path) => manifestEntryAt(path) !== null, (path, bytes) => this.manifestEntry(path, bytes, textOf)],
      [isCasePath, async (_, bytes) => () => this.putCase(bytes)],
      [isSealList, async (path, bytes) => () => this.putSealList(path, bytes)],
      [isEdgePath, async (path, bytes) => () => this.putEdge(path, bytes)],
    ];
    const wanted = ({ path }: Change): boolean =>
      path.startsWith("store/access/") || readers.some(([is]) => is(path));
    await this.repository.prefetch(present.filter(wanted).map((change) => change.oid));
    const deletionsFirst = [...changes.filter((change) => change.status === "deleted"), ...present];
    for (const [is, read] of readers) {
      const mine = deletionsFirst.filter((change) => is(change.path));
      for (let start = 0; start < mine.length; start += FILES_PER_BATCH) {
        yield Promise.all(
          mine.slice(start, start + FILES_PER_BATCH).map(async (change) => {
            const bytes = change.status === "deleted" ? null : await this.repository.readBlob(change.oid);
            return read(change.path, bytes, change);
          }),
        );
      }
    }
    yield [() => this.view.main.head.set({ commit: to })];
  }

  /** An old index and a new one must come to the same tables, however `main` got to where it is. */
  private async filesToRead(from: string | null, to: string): Promise<Change[]> {
    const changes = await this.repository.changes(from, to);
    const changed = new Set(changes.map(({ path }) => path));
    if (from === null) {
      // A new index never sees a deletion go by, and still needs the last good version.
      const gone = REQUIRED_FILES.filter((path) => !changed.has(path));
      return [...changes, ...gone.map((path): Change => ({ path, oid: "", mode: "", status: "deleted" }))];
    }
    const affectsOthers = ({ path, status }: Change): boolean =>
      path.startsWith("registry/")
        ? status === "deleted"
        : path === FORMATS_PATH ||
          path.startsWith(MOVES) ||
          (status !== "added" && /^(manifest|store\/access)\//.test(path));
    if (!changes.some(affectsOthers) && this.view.main.strays.first(1).length === 0) return changes;
    // Whether a copy or an edge is valid depends on other files, and some of those have gone or may be back.
    const dependent = (await this.repository.list(to, "manifest/copies", "map")).filter(
      ({ path }) => !changed.has(path),
    );
    return [...changes, ...dependent.map((file): Change => ({ ...file, status: "modified" }))];
  }

  private async governanceFile(
    path: string,
    bytes: Buffer | null,
    change: Change,
    commit: string,
  ): Promise<() => void> {
    if (bytes && path === "carrel.yml") refuseNewerFormat(bytes);
    const gone = REQUIRED_FILES.includes(path) ? { path, line: 1, problem: "the file was deleted" } : NOTHING;
    const read = bytes ? readGovernanceFile(this.view.state.features, path, bytes) : gone;
    const file: RuleFile =
      "value" in read
        ? { path, ...read, fault: null }
        : {
            path,
            ...(await this.lastGood(path, commit)),
            fault: { message: describeFault(read), version: bytes ? change.oid : "deleted" },
          };
    return () => {
      const isNode = path.startsWith("registry/");
      if (isNode) this.putNode(path, MapNode.safeParse(file.value).data ?? null);
      putOrDelete(this.view.main.ruleFiles, path, file.fault || (file.value && !isNode) ? file : null);
    };
  }

  private async lastGood(path: string, commit: string): Promise<Pick<RuleFile, "value" | "text">> {
    const versions: Change[] = [];
    for await (const { changes } of this.repository.history(null, commit, path)) versions.unshift(...changes);
    for (const version of versions) {
      const bytes = await this.repository.readBlob(version.oid);
      const read = bytes && readGovernanceFile(this.view.state.features, path, bytes);
      if (read && "value" in read) return read;
    }
    return NOTHING;
  }

  private putNode(path: string, node: MapNode | null): void {
    const { registry, nodeNames } = this.view.main;
    const codesOf = (named: MapNode): string[] => namesOf(named).flatMap((name) => codeFor(name) ?? []);
    for (const old of registry.where("path", path)) {
      registry.delete(old.code);
      this.reindex("node", old.code);
      for (const name of codesOf(old)) if (nodeNames.get(name)?.code === old.code) nodeNames.delete(name);
    }
    if (!node) return;
    const sameAs = node["same-as"] ?? null;
    registry.put(node.code, { ...node, path, sameAs, veiled: node.personal !== undefined });
    if (sameAs) this.reindex("node", node.code);
    for (const name of codesOf(node)) nodeNames.put(name, { code: node.code });
  }

  private async manifestEntry(
    path: string,
    bytes: Buffer | null,
    textOf: (copy: Copy) => Promise<CopyText>,
  ): Promise<() => void> {
    const { main, state } = this.view;
    const entry = manifestEntryAt(path);
    if (entry?.kind !== "copies") return () => entry && this.putManifestRow(entry, bytes);
    const copy = readManifestEntry({ kind: "copies", id: entry.id }, bytes);
    const { text, isElsewhere } = copy ? await textOf(copy) : { text: null, isElsewhere: false };
    return () => {
      const sound = copy && text;
      this.noteInvalid(path, bytes !== null && !sound);
      // A change to any path may remove such a copy, and while there is a stray, every change has the copies read again.
      this.noteInvalid(`elsewhere/${entry.id}`, isElsewhere);
      this.reindex("doc", entry.id);
      const replaced = (copy ?? main.manifest.copies.get(entry.id))?.replaces;
      if (replaced) this.reindex("doc", replaced);
      if (!sound) return main.manifest.copies.delete(entry.id);
      main.manifest.copies.put(copy.id, copy);
      state.texts.put("doc", copy.id, text);
    };
  }

  private putManifestRow<Kind extends ManifestKind>(
    entry: { kind: Kind; id: string },
    bytes: Buffer | null,
  ): void {
    const row = readManifestEntry(entry, bytes);
    const table = this.view.main.manifest[entry.kind];
    const was = table.get(entry.id);
    putOrDelete(table, entry.id, row);
    // Search knows a passage by its work's title and authors, so it must hear when those may have changed.
    const mended: object | null = entry.kind === "corrections" ? (row ?? was) : null;
    const work =
      mended && "work" in mended ? String(mended.work) : entry.kind === "works" && was ? entry.id : null;
    if (work) this.reindex("work", work);
    const correction = entry.kind === "corrections" && this.view.main.manifest.corrections.get(entry.id);
    const doi = correction && doiGivenBy(correction);
    if (doi) this.view.main.correctedDois.put(`${doi} ${correction.work}`, { work: correction.work });
  }

  private putCase(bytes: Buffer | null): void {
    const landed = readJson(bytes, CaseFile);
    const proposal = landed && this.view.state.proposals.get(landed.proposal);
    if (landed && proposal && proposal.status !== "merged")
      this.view.main.landed.put(landed.proposal, landed);
  }

  private putSealList(path: string, bytes: Buffer | null): void {
    putOrDelete(this.view.main.sealLists, path, bytes && { text: bytes.toString() });
  }

  private putEdge(path: string, bytes: Buffer | null): void {
    const { map, setAside, sideFiles, rules } = this.view.main;
    for (const old of map.where("path", path)) {
      map.delete(old.hash);
      this.reindex("edge", old.hash);
    }
    for (const old of setAside.where("path", path)) setAside.delete(old.hash);
    sideFiles.delete(path);
    const { part, renderer } = placingOf(rules.formats(), path);
    if (bytes && part !== "current") {
      const file = readSideFile(path, bytes, renderer, rules.legend());
      sideFiles.put(path, file);
      this.noteInvalid(path, file.edge === null);
      return;
    }
    const edge = bytes && validateEdge({ path, body: bytes.toString() }, edgeWitness(this.view), renderer);
    this.noteInvalid(path, edge !== null && "rule" in edge);
    if (edge && !("rule" in edge)) placeEdge(this.view, edge);
  }

  private noteInvalid(path: string, isInvalid: boolean): void {
    putOrDelete(this.view.main.strays, path, isInvalid ? { path } : null);
  }

  /** Tells search to index this again. */
  private reindex(kind: "doc" | "work" | "edge" | "node", id: string): void {
    this.view.main.arrivals.put(`${kind} ${id}`, { kind, id });
  }
}

function putOrDelete<Row extends object>(table: Table<Row>, key: string, row: Row | null): void {
  if (row) table.put(key, row);
  else table.delete(key);
}
