import type { FiledEdge } from "../filing.ts";
import type { Legend } from "../legend.ts";

export interface EdgeFile {
  path: string;
  body: string;
}

/** A versioned way to write an edge as a file. Once released, what it writes for an edge never changes. */
export interface Renderer {
  id: string;
  /** Later renderers have higher ranks. */
  rank: number;
  /** Whether a path is in this format's part of `map/`. No two renderers share one, so formats can stand side by side. */
  owns(path: string): boolean;
  /** A `veiled` edge is personal: neither its name nor its body shows its words plainly. */
  render(edge: FiledEdge, legend: Legend, veiled?: boolean): EdgeFile;
  parse(file: EdgeFile, legend: Legend): FiledEdge | { problem: string };
}
