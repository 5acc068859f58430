import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { canonicalForm, sha256 } from "../../base/core/hash.ts";
import { type Legend, type Operator, OperatorName, operatorNamed } from "./legend.ts";
import { Hyphenated, NodeCode } from "./node.ts";

const EDGE_END = "edge:";

/** A node by its code or, for an operator that joins edges, `edge:` and that edge's structural hash. */
const End = z.union([NodeCode, z.string().regex(/^edge:[0-9a-f]{64}$/)]);

export function edgeEnd(hash: string): string {
  return EDGE_END + hash;
}

/** The hash of the edge at this end; null when a node is there. */
export function edgeAt(end: string): string | null {
  return end.startsWith(EDGE_END) ? end.slice(EDGE_END.length) : null;
}

/** What an edge means. */
export const Tuple = z.object({
  subject: End,
  operator: OperatorName,
  object: End,
  mechanism: Hyphenated.nullable(),
});
export type Tuple = z.infer<typeof Tuple>;

export function operatorOf(tuple: Tuple, legend: Legend): Operator {
  const operator = operatorNamed(legend, tuple.operator);
  if (operator) return operator;
  throw new CarrelError(
    "bad-governance",
    `legend.yml has no operator named ${tuple.operator}, but an edge uses it.`,
    "Put it back: an operator is superseded, never removed.",
  );
}

/** The two nodes of a symmetric edge are sorted by their UTF-8 bytes, so that either order means the same. */
export function edgeCanonicalForm(tuple: Tuple, legend: Legend): string {
  const nodes = [tuple.subject, tuple.object].map((code) => code.normalize("NFC"));
  if (operatorOf(tuple, legend).symmetric)
    nodes.sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  const [subject, object] = nodes;
  return canonicalForm({ version: 1, subject, operator: tuple.operator, object, mechanism: tuple.mechanism });
}

export function edgeHash(tuple: Tuple, legend: Legend): string {
  return sha256(edgeCanonicalForm(tuple, legend));
}

/** The same for every wording of the mechanism, so that a refused edge cannot return in other words. */
export function edgeGist(tuple: Tuple, legend: Legend): string {
  return edgeHash({ ...tuple, mechanism: null }, legend);
}

export function inPlainWords(tuple: Tuple, legend: Legend, labelOf: (code: string) => string): string {
  const because = tuple.mechanism ? ` (mechanism: ${tuple.mechanism.replaceAll("-", " ")})` : "";
  const reads = operatorNamed(legend, tuple.operator)?.reads ?? tuple.operator;
  return `${labelOf(tuple.subject)} ${reads} ${labelOf(tuple.object)}${because}`;
}
