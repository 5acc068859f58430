import { Tables } from "../../base/external/table.ts";

export class MapTables extends Tables {
  /** Every number that was ever given out, and its edge. */
  readonly shelf = this.table<{ seq: string; edge: string }>("shelf");
  /** The latest mark on each node that has had one. */
  readonly personal = this.table<{ code: string; account: string | null }>("personal");
  /** What relied on what. Each end is `doc:<copy>`, `turn:<id>` or `edge:<hash>`. */
  readonly leaning = this.table<{ by: string; on: string }>("leaning", ["on"]);

  /** A pointer's range is dropped: what is retracted is a whole text. */
  lean(by: string, supports: string[]): void {
    for (const on of new Set(supports.map((support) => support.replace(/#.*/, ""))))
      this.leaning.put(`${by} ${on}`, { by, on });
  }
}
