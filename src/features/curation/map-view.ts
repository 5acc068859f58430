import { CarrelError } from "../../base/core/errors.ts";
import { type Loss, lostEvidence } from "../../kernel/disclosure/retracted.ts";
import { CONTRADICTS, type Operator } from "../../kernel/map/legend.ts";
import { areAtOdds } from "../../kernel/map/odds.ts";
import { edgeAt, operatorOf, type Tuple } from "../../kernel/map/tuple.ts";
import { Search } from "../../kernel/search/search.ts";
import type { Edition } from "../map/as-of.ts";
import { type EdgeStatus, type HashedEdge, statusOf } from "../map/edges.ts";
import { type Concept, Graph } from "../map/queries/graph.ts";
import { mapRead, type ReadEdge } from "../map/read.ts";
import { mapBlastRadius } from "./blast-radius.ts";

export interface MapFocus {
  words?: string | undefined;
  node?: string | undefined;
  /** The number of the edge whose blast radius is wanted. */
  blast?: string | undefined;
}

/** An edge, with all that is to be seen of it at a glance. */
export interface SeenEdge extends HashedEdge {
  from: Concept;
  to: Concept;
  operator: Operator;
  status: EdgeStatus;
  loss: Loss | null;
  /** The edges in force that cannot be true together with it, whether or not they were asked for. */
  rivals: HashedEdge[];
  /** It says that two things contradict each other, or it has a rival. */
  isContradiction: boolean;
}

export interface MapView {
  graph: Graph;
  /** All that were asked for: the best match first for a search, and the newest first for the whole map. */
  edges: SeenEdge[];
  chosen: Concept | null;
  /** In Markdown. */
  radius: string | null;
}

/** The part of the approved map that was asked for, or else all of it. Nothing personal is in it. */
export function mapView(edition: Edition, { words, node, blast }: MapFocus): MapView {
  const graph = new Graph(edition);
  const { map } = edition.main;
  if (blast) {
    const own = edgesNumbered(edition, blast);
    const { value, text } = mapBlastRadius(edition, blast);
    const edges = map.among([...new Set([...own, ...value.edges].map(({ hash }) => hash))]);
    return { graph, edges: seen(graph, edges), chosen: null, radius: text };
  }
  if (node) {
    const chosen = graph.named(node);
    const edges = graph.followed(graph.filedAt(chosen.code));
    return { graph, edges: seen(graph, edges, edges), chosen, radius: null };
  }
  const all = graph.edges();
  const byHash = new Map(all.map((edge) => [edge.hash, edge]));
  const edges = words
    ? new Search(edition).edgesMatching(words).flatMap((hash) => byHash.get(hash) ?? [])
    : all.toReversed();
  return { graph, edges: seen(graph, edges, all), chosen: null, radius: null };
}

/** Empty for a personal matter. */
export function edgesNumbered(edition: Edition, number: string): ReadEdge[] {
  try {
    return mapRead(edition, [number]).value.edges;
  } catch (error) {
    if (!(error instanceof CarrelError && error.code === "not-found")) throw error;
    throw new CarrelError(
      "not-found",
      "The approved map has no edge with that number.",
      "It may still be waiting under Proposals.",
    );
  }
}

/** `others` must hold every edge in force that joins the same concepts as one of these. */
export function seen(graph: Graph, edges: HashedEdge[], others?: HashedEdge[]): SeenEdge[] {
  const { view, legend } = graph;
  const joining = edges.filter(({ tuple }) => !edgeAt(tuple.subject));
  const endsOf = ({ subject, object }: Tuple): string => [subject, object].sort().join(" ");
  const near = (): Set<HashedEdge> =>
    new Set(joining.flatMap((edge) => graph.stepsFrom(graph.meaning(edge).subject).map((step) => step.edge)));
  const byEnds = new Map<string, HashedEdge[]>();
  for (const edge of others ?? near()) {
    const ends = endsOf(graph.meaning(edge));
    byEnds.set(ends, [...(byEnds.get(ends) ?? []), edge]);
  }
  return joining.map((edge) => {
    const tuple = graph.meaning(edge);
    const alike = byEnds.get(endsOf(tuple)) ?? [];
    const status = alike.some(({ hash }) => hash === edge.hash) ? "in-force" : statusOf(view, edge.hash);
    const isRival = (other: HashedEdge): boolean =>
      other.hash !== edge.hash && areAtOdds(tuple, graph.meaning(other), legend);
    const rivals = status === "in-force" ? alike.filter(isRival) : [];
    return {
      ...edge,
      from: graph.concept(tuple.subject),
      to: graph.concept(tuple.object),
      operator: operatorOf(tuple, legend),
      status,
      loss: lostEvidence(view, edge),
      rivals: [...new Map(rivals.map((rival) => [rival.hash, rival])).values()],
      isContradiction: tuple.operator === CONTRADICTS || rivals.length > 0,
    };
  });
}

/** The concepts that these edges join, each with how many meet there, the busiest first. */
export function conceptsIn(edges: SeenEdge[]): [Concept, number][] {
  const counts = new Map<Concept, number>();
  for (const { from, to } of edges)
    for (const concept of new Set([from, to])) counts.set(concept, (counts.get(concept) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a);
}
