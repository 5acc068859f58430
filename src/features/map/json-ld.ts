import { lostEvidence } from "../../kernel/disclosure/retracted.ts";
import type { MapEdge } from "../../kernel/library/edge-file.ts";
import { operatorOf } from "../../kernel/map/tuple.ts";
import type { Graph } from "./queries/graph.ts";

const SCHEME = "urn:carrel:map";
const HIERARCHICAL = ["subset", "element"];
/** These deny a connection, which SKOS has no term for. */
const NEGATIVE = ["disjoint", "orthogonal"];

const links = (...terms: string[]): object =>
  Object.fromEntries(terms.map((term) => [term, { "@type": "@id" }]));

const CONTEXT = {
  skos: "http://www.w3.org/2004/02/skos/core#",
  rdf: "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
  carrel: "urn:carrel:term:",
  ...links("skos:inScheme", "skos:broader", "skos:related", "rdf:subject", "rdf:predicate", "rdf:object"),
};

function nodeId(code: string): string {
  return `urn:carrel:node:${encodeURIComponent(code)}`;
}

type Relation = Map<string, Set<string>>;

function relate(relation: Relation, from: string, to: string): void {
  if (from !== to) relation.set(from, (relation.get(from) ?? new Set<string>()).add(to));
}

function liesUnder(broader: Relation, lower: string, upper: string): boolean {
  const above = new Set(broader.get(lower));
  for (const code of above) for (const next of broader.get(code) ?? []) above.add(next);
  return above.has(upper);
}

/** Nodes are SKOS concepts. SKOS is coarser than the legend, so each edge is also a statement with its own operator. */
export function jsonLd(graph: Graph, edges: MapEdge[]): string {
  const [broader, related]: [Relation, Relation] = [new Map(), new Map()];
  // A SKOS link cannot carry a mark, so an edge with no evidence left is only a statement.
  const tuples = edges
    .filter((edge) => !lostEvidence(graph.view, edge))
    .map(({ tuple }) => tuple)
    .filter((tuple) => !NEGATIVE.includes(tuple.operator) && operatorOf(tuple, graph.legend).sign !== "zero");
  for (const { subject, operator, object } of tuples)
    if (HIERARCHICAL.includes(operator)) relate(broader, subject, object);
  for (const { subject, object } of tuples) {
    // SKOS forbids `related` between a concept and one that is above it.
    if (liesUnder(broader, subject, object) || liesUnder(broader, object, subject)) continue;
    relate(related, subject, object);
    relate(related, object, subject);
  }
  const concepts = graph.conceptsOf(edges).map(({ code, label, aliases, hanzi, dewey }) => ({
    "@id": nodeId(code),
    "@type": "skos:Concept",
    "skos:inScheme": SCHEME,
    "skos:prefLabel": label,
    "skos:altLabel": [...aliases, ...(hanzi ? [{ "@value": hanzi, "@language": "zh" }] : [])],
    "skos:notation": code,
    "carrel:dewey": dewey ?? undefined,
    "skos:broader": [...(broader.get(code) ?? [])].map(nodeId),
    "skos:related": [...(related.get(code) ?? [])].map(nodeId),
  }));
  const statements = edges.map(({ hash, seq, tuple, pointers }) => ({
    "@id": `urn:carrel:edge:${hash}`,
    "@type": "rdf:Statement",
    "rdf:subject": nodeId(tuple.subject),
    "rdf:predicate": `urn:carrel:operator:${tuple.operator}`,
    "rdf:object": nodeId(tuple.object),
    "carrel:sign": operatorOf(tuple, graph.legend).sign,
    "carrel:seq": seq,
    "carrel:mechanism": tuple.mechanism ?? undefined,
    "carrel:pointer": pointers,
    "carrel:lostEvidence": lostEvidence(graph.view, { pointers }) ?? undefined,
  }));
  const scheme = { "@id": SCHEME, "@type": "skos:ConceptScheme" };
  return JSON.stringify({ "@context": CONTEXT, "@graph": [scheme, ...concepts, ...statements] }, null, 2);
}
