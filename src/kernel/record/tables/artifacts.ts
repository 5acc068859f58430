import type { Sqlite } from "../../../base/external/sqlite.ts";
import { Table } from "../../../base/external/table.ts";
import type { EventOf } from "../event.ts";

export type ProposedArtifact = EventOf<"artifact.proposed">;

export class ArtifactTables {
  static readonly SCHEMA = [
    Table.schema("artifacts", ["name", "kind", "private"]),
    Table.schema("artifact_sources", ["source"]),
    Table.schema("artifact_reviews", ["artifact"]),
  ].join("\n");

  /** By the hash of the page, whatever became of it. */
  readonly proposed: Table<ProposedArtifact>;
  readonly sources: Table<{ source: string; artifact: string }>;
  readonly reviews: Table<EventOf<"artifact.reviewed">>;

  constructor(database: Sqlite) {
    this.proposed = new Table(database, "artifacts");
    this.sources = new Table(database, "artifact_sources");
    this.reviews = new Table(database, "artifact_reviews");
  }

  /** A source is `doc:<copy>`, `turn:<id>`, `edge:<hash>` or `artifact:<hash>`. */
  restingOn(...sources: string[]): ProposedArtifact[] {
    const rows = sources.flatMap((source) => this.sources.where("source", source));
    return this.proposed.among(rows.map(({ artifact }) => artifact));
  }
}
