import { sha256 } from "../../base/core/hash.ts";
import type { Legend } from "../map/legend.ts";
import type { Renderer } from "../map/renderers/renderer.ts";
import { edgeHash } from "../map/tuple.ts";
import { isSameFile } from "./edge-file.ts";

/** A file in a format that runs beside the current one, or is sealed. The map is never read from it. */
export interface SideFile {
  path: string;
  renderer: string;
  sha256: string;
  /** Null when it does not read as an edge. */
  edge: string | null;
  seq: string | null;
  veiled: boolean;
}

export function readSideFile(path: string, bytes: Buffer, renderer: Renderer, legend: Legend): SideFile {
  const file = { path, body: bytes.toString() };
  const known = { path, renderer: renderer.id, sha256: sha256(bytes) };
  const edge = renderer.parse(file, legend);
  if ("problem" in edge) return { ...known, edge: null, seq: null, veiled: false };
  const veiled = isSameFile(renderer.render(edge, legend, true), file);
  return { ...known, edge: edgeHash(edge.tuple, legend), seq: edge.seq, veiled };
}
