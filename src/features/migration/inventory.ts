import { canonicalForm, sha256 } from "../../base/core/hash.ts";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import { isPersonal } from "../../kernel/disclosure/personal.ts";
import { isEdgePath, isSameFile, type MapEdge } from "../../kernel/library/edge-file.ts";
import type { Library } from "../../kernel/library/library.ts";
import { type FiledEdge, shortSeq } from "../../kernel/map/filing.ts";
import type { Legend } from "../../kernel/map/legend.ts";
import type { EdgeFile, Renderer } from "../../kernel/map/renderers/renderer.ts";
import { edgeHash } from "../../kernel/map/tuple.ts";
import { readEach, snapshotOfCommit } from "../custody/snapshot.ts";

/** An edge is named by its number alone, since it may be personal. */
export interface Difference {
  about: string;
  message: string;
}

export interface Inventory {
  /** What the renderer's files say, by structural hash. */
  edges: Map<string, FiledEdge & { file: EdgeFile }>;
  differences: Difference[];
}

/** Reads a renderer's files from a commit, and holds them against the approved map. */
export async function compareInventory(
  library: Library,
  commit: string,
  renderer: Renderer,
): Promise<Inventory> {
  const { main } = library;
  const legend = main.rules.legend();
  const snapshot = await snapshotOfCommit(library.repository, commit, "map");
  const { edges, differences }: Inventory = { edges: new Map(), differences: [] };
  const ofFile = (path: string, fault: string): number =>
    differences.push({
      about: `file ${sha256(path).slice(0, 12)}`,
      message: disclosed(library, `${path} ${fault}.`),
    });
  const ofEdge = ({ seq }: FiledEdge, fault: string): number =>
    differences.push({ about: `edge ${shortSeq(seq)}`, message: `Edge ${shortSeq(seq)} ${fault}.` });

  const paths = snapshot.paths.filter((path) => isEdgePath(path) && renderer.owns(path));
  for await (const { path, bytes } of readEach(snapshot, paths)) {
    const file = { path, body: bytes?.toString() ?? "" };
    const read = readBack(renderer, file, legend);
    if (!read) ofFile(path, `does not read as an edge in ${renderer.id}`);
    else if (edges.has(read.hash)) ofEdge(read, `has two files in ${renderer.id}`);
    else edges.set(read.hash, { ...read, file });
  }
  const approved = new Map(main.map.all().map((edge) => [edge.hash, edge]));
  for (const edge of approved.values()) {
    const other = edges.get(edge.hash);
    const fault = other
      ? departure(library, legend, renderer, edge, other)
      : "has no file with its structural hash";
    if (fault) ofEdge(edge, `${fault} in ${renderer.id}`);
  }
  for (const [hash, edge] of edges)
    if (!approved.has(hash)) ofEdge(edge, `in ${renderer.id} has a structural hash that is not on the map`);
  for (const { path } of main.strays.startingWith("map/"))
    if (!renderer.owns(path)) ofFile(path, "is not on the map, and `carrel check` says why");
  return { edges, differences };
}

/** A renderer on trial may throw, or name an operator that the legend lacks. */
function readBack(renderer: Renderer, file: EdgeFile, legend: Legend): (FiledEdge & { hash: string }) | null {
  try {
    const edge = renderer.parse(file, legend);
    return "problem" in edge ? null : { ...edge, hash: edgeHash(edge.tuple, legend) };
  } catch {
    return null;
  }
}

function departure(
  library: Library,
  legend: Legend,
  renderer: Renderer,
  edge: MapEdge,
  other: FiledEdge & { file: EdgeFile },
): string | null {
  if (other.seq !== edge.seq) return "has another number";
  if (other.filed !== edge.filed) return "has another time";
  if (other.pointers.join() !== edge.pointers.join()) return "has other pointers";
  if (canonicalForm(other.pins ?? []) !== canonicalForm(edge.pins ?? [])) return "pins other edges";
  const isWritten = (veiled: boolean): boolean =>
    isSameFile(renderer.render(edge, legend, veiled), other.file);
  if (isWritten(edge.veiled)) return null;
  if (!isWritten(!edge.veiled)) return "has other bytes than Carrel writes";
  if (edge.veiled) return "is personal, and is in plain text";
  return isPersonal(library, edge.tuple) ? null : "is veiled only";
}
