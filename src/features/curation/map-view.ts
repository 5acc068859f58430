import { edgeAt } from "../../kernel/map/tuple.ts";
import type { Edition } from "../map/as-of.ts";
import type { HashedEdge } from "../map/edges.ts";
import { mapSearch } from "../map/explore.ts";
import { Graph, inShelfOrder } from "../map/queries/graph.ts";
import { mapRead } from "../map/read.ts";
import { oppositions } from "../map/signs.ts";
import { mapBlastRadius } from "./blast-radius.ts";

/** More than this cannot be read in one drawing. */
const MOST_DRAWN = 60;

export interface MapFocus {
  words?: string | undefined;
  node?: string | undefined;
  /** The number of the edge whose blast radius is wanted. */
  blast?: string | undefined;
}

export interface MapView {
  graph: Graph;
  edges: HashedEdge[];
  /** The hashes of the edges that were asked for. The rest are their neighbours, drawn for context. */
  lit: Set<string>;
  /** How many were asked for, and did not fit. */
  left: number;
  /** In Markdown. */
  radius: string | null;
  /** The opposed results among the edges that were asked for, in Markdown. Empty when there are none. */
  opposed: string;
}

/** The part of the approved map that is to be drawn: what was asked for with its neighbours, or else the newest edges. */
export function mapView(edition: Edition, { words, node, blast }: MapFocus): MapView {
  const graph = new Graph(edition);
  const { map } = edition.main;
  const radius = blast ? mapBlastRadius(edition, blast) : null;
  const named = (edges: { hash: string }[]): HashedEdge[] => map.among(edges.map(({ hash }) => hash));
  const asked =
    (radius && blast && named([...mapRead(edition, [blast]).value.edges, ...radius.value.edges])) ||
    (node && graph.followed(graph.filedAt(graph.named(node).code))) ||
    (words && named(mapSearch(edition, words, MOST_DRAWN).value.edges)) ||
    null;
  const wanted = (asked ?? graph.edges().toReversed()).filter(({ tuple }) => !edgeAt(tuple.subject));
  const first = wanted.slice(0, MOST_DRAWN);
  const near = asked
    ? graph.conceptsOf(first).flatMap(({ code }) => graph.stepsFrom(code).map(({ edge }) => edge))
    : [];
  const distinct = new Map([...first, ...near].map((edge) => [edge.hash, edge]));
  const edges = [...distinct.values()].slice(0, MOST_DRAWN);
  const lit = new Set(asked ? first.map(({ hash }) => hash) : []);
  const standing = (node ? wanted : edges).filter(({ hash }) => edition.main.stands(hash));
  const opposed = oppositions(graph, inShelfOrder(standing)).text;
  return { graph, edges, lit, left: wanted.length - first.length, radius: radius?.text ?? null, opposed };
}
