import type { Sqlite } from "../../base/external/sqlite.ts";
import { Cell, Table } from "../../base/external/table.ts";
import type { MapNode } from "../map/node.ts";
import { edgeAt } from "../map/tuple.ts";
import type { CaseFile } from "./case-file.ts";
import type { MapEdge } from "./edge-file.ts";
import { type RuleFile, Rules } from "./governance/rules.ts";
import type { AccessCopy, HeldFile, ManifestKind, ManifestRows, Work } from "./manifest.ts";
import type { SideFile } from "./side-file.ts";

/** An access copy, with the file and the work behind it. */
export interface Source {
  copy: AccessCopy;
  file: HeldFile;
  work: Work;
}

export type ShelvedNode = MapNode & { path: string; sameAs: string | null; veiled: boolean };

/** `main`, as far as it is approved, read into tables. Like the folds, it is derived. */
export class ApprovedMain {
  static readonly SCHEMA = [
    ...["main_head", "tombstones", "node_names", "strays", "landed", "arrivals"].map((name) =>
      Table.schema(name),
    ),
    Table.schema("rule_files", ["fault"]),
    Table.schema("expressions", ["work"]),
    Table.schema("works", ["doi"]),
    Table.schema("files", ["expression"]),
    Table.schema("aliases", ["file"]),
    Table.schema("releases", ["expression"]),
    Table.schema("copies", ["master"]),
    Table.schema("corrections", ["work"]),
    Table.schema("registry", ["path", "sameAs", "veiled"]),
    Table.schema("side_files", ["renderer", "edge"]),
    Table.schema("seal_lists"),
    Table.schema("map", ["path", "seq", "supersedes", "subject", "object"]),
  ].join("\n");

  readonly head: Cell<{ commit: string | null }>;
  readonly ruleFiles: Table<RuleFile>;
  readonly rules: Rules;
  readonly manifest: { [Kind in ManifestKind]: Table<ManifestRows[Kind]> };
  readonly registry: Table<ShelvedNode>;
  /** A node's code, under the code that its label or an alias would be given. */
  readonly nodeNames: Table<{ code: string }>;
  /** The valid edges, by structural hash. */
  readonly map: Table<MapEdge>;
  /** The files of the formats that are not current, by path. */
  readonly sideFiles: Table<SideFile>;
  readonly sealLists: Table<{ text: string }>;
  /** Edges and access copies that are on `main`, but do not validate. */
  readonly strays: Table<{ path: string }>;
  /** Case files that have reached `main`, kept until the record has their merge. */
  readonly landed: Table<CaseFile>;
  /** What has come or changed since search last looked. */
  readonly arrivals: Table<{ kind: "doc" | "work" | "edge" | "node"; id: string }>;
  private readonly database: Sqlite;

  constructor(database: Sqlite) {
    this.database = database;
    this.head = new Cell<{ commit: string | null }>(database, "main_head", { commit: null });
    this.ruleFiles = new Table(database, "rule_files");
    this.rules = new Rules(this.ruleFiles);
    this.manifest = {
      works: new Table(database, "works"),
      expressions: new Table(database, "expressions"),
      files: new Table(database, "files"),
      copies: new Table(database, "copies"),
      aliases: new Table(database, "aliases"),
      releases: new Table(database, "releases"),
      corrections: new Table(database, "corrections"),
      tombstones: new Table(database, "tombstones"),
    };
    this.registry = new Table(database, "registry");
    this.nodeNames = new Table(database, "node_names");
    this.map = new Table(database, "map");
    this.sideFiles = new Table(database, "side_files");
    this.sealLists = new Table(database, "seal_lists");
    this.strays = new Table(database, "strays");
    this.landed = new Table(database, "landed");
    this.arrivals = new Table(database, "arrivals");
  }

  get commit(): string {
    return this.head.get().commit ?? "";
  }

  /** Null when the copy is not held, or was withdrawn. */
  source(copyId: string): Source | null {
    const held = this.held(copyId);
    return held && this.manifest.tombstones.among([held.file.id, held.work.id]).length === 0 ? held : null;
  }

  /** Withdrawn or not. */
  held(copyId: string): Source | null {
    const copy = this.manifest.copies.get(copyId);
    const file = copy && this.manifest.files.get(copy.master);
    const work = file && this.workOf(file);
    return copy && file && work ? { copy, file, work } : null;
  }

  workOf(file: HeldFile): Work | null {
    const id = file.expression ?? this.manifest.releases.get(file.id)?.expression;
    const expression = id ? this.manifest.expressions.get(id) : null;
    const work = expression && this.manifest.works.get(expression.work);
    return work && this.corrected(work);
  }

  /** The hash of every file that is held, for a caller with too many to ask about one by one. */
  fileIds(): Set<string> {
    return new Set(this.database.all<{ key: string }>("SELECT key FROM files").map(({ key }) => key));
  }

  /** The files that are in quarantine still. */
  quarantined(): HeldFile[] {
    const { files, releases } = this.manifest;
    return files.where("outcome", "quarantined").filter(({ id }) => !releases.get(id));
  }

  /** Every name under which a file has come, the first one first. */
  namesOf({ id, name }: HeldFile): string[] {
    return [name, ...this.manifest.aliases.where("file", id).map((alias) => alias.name)];
  }

  /** The work, withdrawn or not, that has this DOI once it is corrected. */
  workWithDoi(doi: string): Work | null {
    const { works, corrections } = this.manifest;
    const has = (work: { doi?: string | null | undefined }): boolean =>
      work.doi?.toLowerCase() === doi.toLowerCase();
    const mended = corrections.all().flatMap(({ work, fields }) => (has(fields) ? work : []));
    const candidates = [...works.where("doi", doi.toLowerCase()), ...works.among(mended)];
    return candidates.map((work) => this.corrected(work)).find(has) ?? null;
  }

  /** The works that stand, as corrected. */
  works(): Work[] {
    const withdrawn = new Set(this.manifest.tombstones.all().map(({ id }) => id));
    const mended = new Set(this.manifest.corrections.all().map(({ work }) => work));
    const standing = this.manifest.works.all().filter(({ id }) => !withdrawn.has(id));
    return standing.map((work) => (mended.has(work.id) ? this.corrected(work) : work));
  }

  copiesOf(work: string): AccessCopy[] {
    const { expressions, files, releases, copies } = this.manifest;
    const held = expressions
      .where("work", work)
      .flatMap(({ id }) => [...files.where("expression", id), ...releases.where("expression", id)]);
    return held.flatMap(({ id }) => copies.where("master", id));
  }

  /** A superseded edge stays to be read, and brings nothing into a conversation while its successor is on the map. */
  isSuperseded(edge: string): boolean {
    return this.map
      .where("supersedes", edge)
      .some(
        ({ hash, subject }) =>
          !this.manifest.tombstones.get(hash) && this.map.get(edgeAt(subject) ?? "") !== null,
      );
  }

  /** Whether an edge is on the map, and neither superseded nor retracted. */
  stands(edge: string): boolean {
    return this.map.get(edge) !== null && !this.manifest.tombstones.get(edge) && !this.isSuperseded(edge);
  }

  /** The edges that have this code at either end, in force or not. */
  edgesAt(code: string): MapEdge[] {
    return [...this.map.where("subject", code), ...this.map.where("object", code)];
  }

  corrected(work: Work): Work {
    const corrections = this.manifest.corrections.where("work", work.id);
    corrections.sort((a, b) => Date.parse(a.time) - Date.parse(b.time) || (a.id < b.id ? -1 : 1));
    return Object.assign({}, work, ...corrections.map(({ fields }) => fields));
  }
}
