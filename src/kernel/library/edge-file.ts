import { type FiledEdge, shortSeq } from "../map/filing.ts";
import { type Legend, SUPERSEDES } from "../map/legend.ts";
import type { EdgeFile, Renderer } from "../map/renderers/renderer.ts";
import { edgeAt, edgeHash } from "../map/tuple.ts";

export interface MapEdge extends FiledEdge {
  hash: string;
  path: string;
  veiled: boolean;
  /** The tuple's ends again, where a table can index them. */
  subject: string;
  object: string;
  /** The hash of the edge that this one supersedes. */
  supersedes: string | null;
}

export interface EdgeFault {
  rule: "edge-malformed" | "edge-unrecorded" | "edge-altered" | "edge-pointer" | "edge-node";
  message: string;
}

/** What an edge file is checked against: the record, the legend, the registry and the holdings. */
export interface EdgeWitness {
  legend: Legend;
  /** The edge as the record has its proposal. */
  proposed(hash: string): FiledEdge | null;
  /** Whether the record ever gave the edge this number. */
  numbered(hash: string, seq: string): boolean;
  resolves(pointer: string): boolean;
  hasNode(code: string): boolean;
}

export function isEdgePath(path: string): boolean {
  return path.startsWith("map/") && path !== "map/README.md";
}

export function isSameFile(one: EdgeFile, other: EdgeFile): boolean {
  return one.path === other.path && one.body === other.body;
}

/** A file is an edge only if it is exactly what the record proposed, and all that it names is there. */
export function validateEdge(file: EdgeFile, witness: EdgeWitness, renderer: Renderer): MapEdge | EdgeFault {
  const edge = renderer.parse(file, witness.legend);
  const fault = (rule: EdgeFault["rule"], message: string): EdgeFault => ({ rule, message });
  if ("problem" in edge) return fault("edge-malformed", `This is not an edge: ${edge.problem}.`);
  const name = `Edge ${shortSeq(edge.seq)}`;
  const { subject, operator, object } = edge.tuple;
  const hash = edgeHash(edge.tuple, witness.legend);
  const proposed = witness.proposed(hash);
  if (!proposed)
    return fault(
      "edge-unrecorded",
      `${name} was made or changed by hand: the record holds no proposal of it.`,
    );
  const veiled = [false, true].find((veil) =>
    isSameFile(renderer.render({ ...proposed, seq: edge.seq }, witness.legend, veil), file),
  );
  if (!witness.numbered(hash, edge.seq) || veiled === undefined)
    return fault("edge-altered", `${name} differs from its proposal in name, number, time or pointers.`);
  const broken = edge.pointers.find((pointer) => !witness.resolves(pointer));
  if (broken) return fault("edge-pointer", `${name} points to ${broken}, which is not in the library.`);
  const unknown = [subject, object].find((end) => {
    const joined = edgeAt(end);
    return !(joined ? witness.proposed(joined) : witness.hasNode(end));
  });
  if (unknown)
    return fault("edge-node", `${name} joins ${veiled ? "a node" : unknown}, which is not in the registry.`);
  const supersedes = operator === SUPERSEDES ? edgeAt(object) : null;
  return { ...edge, hash, path: file.path, veiled, subject, object, supersedes };
}
