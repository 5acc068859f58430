import type { Sqlite } from "../../base/external/sqlite.ts";
import { type Table, Tables } from "../../base/external/table.ts";
import type { FeatureList } from "../feature-list.ts";
import type { MapNode } from "../map/node.ts";
import { edgeAt } from "../map/tuple.ts";
import type { CaseFile } from "./case-file.ts";
import { withCorrection } from "./description.ts";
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
export class ApprovedMain extends Tables {
  readonly head = this.cell<{ commit: string | null }>("main_head", { commit: null });
  readonly ruleFiles = this.table<RuleFile>("rule_files", ["fault"]);
  readonly rules: Rules;
  readonly manifest: { [Kind in ManifestKind]: Table<ManifestRows[Kind]> } = {
    works: this.table("works", ["doi"]),
    expressions: this.table("expressions", ["work"]),
    files: this.table("files", ["expression"]),
    copies: this.table("copies", ["master", "replaces"]),
    aliases: this.table("aliases", ["file"]),
    releases: this.table("releases", ["expression"]),
    corrections: this.table("corrections", ["work"]),
    tombstones: this.table("tombstones"),
  };
  /** Each DOI that a correction has given, under that DOI, a space and the work's id. */
  readonly correctedDois = this.table<{ work: string }>("corrected_dois");
  readonly registry = this.table<ShelvedNode>("registry", ["path", "sameAs", "veiled"]);
  /** A node's code, under the code that its label or an alias would be given. */
  readonly nodeNames = this.table<{ code: string }>("node_names");
  /** The valid edges, by structural hash. */
  readonly map = this.table<MapEdge>("map", ["path", "seq", "supersedes", "subject", "object"]);
  /** Edges that she dropped, and whose files a merge brought all the same. They are not on the map. */
  readonly setAside = this.table<MapEdge>("set_aside", ["path"]);
  /** The files of the formats that are not current, by path. */
  readonly sideFiles = this.table<SideFile>("side_files", ["renderer", "edge"]);
  readonly sealLists = this.table<{ text: string }>("seal_lists");
  /** Edges and access copies that are on `main`, but do not validate. */
  readonly strays = this.table<{ path: string }>("strays");
  /** Case files that have reached `main`, kept until the record has their merge. */
  readonly landed = this.table<CaseFile>("landed");
  /** What has come or changed since search last looked. */
  readonly arrivals = this.table<{ kind: "doc" | "work" | "edge" | "node"; id: string }>("arrivals");

  constructor(database: Sqlite, features: FeatureList) {
    super(database);
    this.rules = new Rules(this.ruleFiles, features);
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
    const { works } = this.manifest;
    const has = (work: { doi?: string | null | undefined }): boolean =>
      work.doi?.toLowerCase() === doi.toLowerCase();
    const mended = this.correctedDois.startingWith(`${doi.toLowerCase()} `).map(({ work }) => work);
    const candidates = [...works.where("doi", doi.toLowerCase()), ...works.among(mended)];
    return candidates.map((work) => this.corrected(work)).find(has) ?? null;
  }

  /** The works that stand, as corrected. */
  works(): Work[] {
    const withdrawn = new Set(this.manifest.tombstones.all().map(({ id }) => id));
    const mended = new Map<string, ManifestRows["corrections"][]>();
    for (const one of this.manifest.corrections.all())
      mended.set(one.work, [...(mended.get(one.work) ?? []), one]);
    const standing = this.manifest.works.all().filter(({ id }) => !withdrawn.has(id));
    return standing.map((work) => correctedBy(work, mended.get(work.id) ?? []));
  }

  filesOf(work: string): HeldFile[] {
    const { expressions, files, releases } = this.manifest;
    return expressions
      .where("work", work)
      .flatMap(({ id }) => [
        ...files.where("expression", id),
        ...releases.where("expression", id).flatMap((release) => files.get(release.id) ?? []),
      ]);
  }

  /** With those that a reread has replaced. */
  copiesOf(work: string): AccessCopy[] {
    return this.filesOf(work).flatMap(({ id }) => this.manifest.copies.where("master", id));
  }

  /** Those from which anything new is quoted. */
  copiesInForce(work: string): AccessCopy[] {
    return this.copiesOf(work).filter(({ id }) => !this.isReplaced(id));
  }

  copyInForce(master: string): AccessCopy | null {
    return this.manifest.copies.where("master", master).find(({ id }) => !this.isReplaced(id)) ?? null;
  }

  isReplaced(copyId: string): boolean {
    return this.manifest.copies.where("replaces", copyId).length > 0;
  }

  /** The id of the copy that is now used in place of this one, which is itself unless it was replaced. */
  latestCopy(copyId: string): string {
    const master = this.isReplaced(copyId) && this.manifest.copies.get(copyId)?.master;
    return (master && this.copyInForce(master)?.id) || copyId;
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

  /** Every edge that has a sound file in the current format, on the map or set aside. */
  filedEdges(): MapEdge[] {
    return [...this.map.all(), ...this.setAside.all()];
  }

  filedEdge(hash: string): MapEdge | null {
    return this.map.get(hash) ?? this.setAside.get(hash);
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
    return correctedBy(work, this.manifest.corrections.where("work", work.id));
  }
}

function correctedBy(work: Work, corrections: ManifestRows["corrections"][]): Work {
  corrections.sort((a, b) => Date.parse(a.time) - Date.parse(b.time) || (a.id < b.id ? -1 : 1));
  return corrections.reduce(withCorrection, work);
}
