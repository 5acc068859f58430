import { plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs, series } from "../../base/core/words.ts";
import type { MapEdge } from "../../kernel/library/edge-file.ts";
import type { FiledEdge } from "../../kernel/map/filing.ts";
import { diagramOf } from "../../kernel/proposals/display/diagram.ts";
import { EMPTY_MAP } from "./edges.ts";
import { type Graph, inShelfOrder } from "./queries/graph.ts";

/** More than this cannot be read in one picture. */
export const EDGES_DRAWN = 30;
const NODES_NAMED = 8;

function endsOf(graph: Graph, edge: FiledEdge): string[] {
  const { subject, object } = graph.meaning(edge);
  return [...new Set([subject, object])];
}

function edgesAtEach(graph: Graph, edges: FiledEdge[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const end of edges.flatMap((edge) => endsOf(graph, edge))) counts.set(end, (counts.get(end) ?? 0) + 1);
  return counts;
}

/** As many as a picture holds: those whose nodes have the most edges. */
export function centralEdges<Edge extends FiledEdge>(
  graph: Graph,
  edges: Edge[],
  most: number = EDGES_DRAWN,
): Edge[] {
  const counts = edgesAtEach(graph, edges);
  const weighed = edges.map((edge) => ({
    edge,
    weight: endsOf(graph, edge).reduce((product, end) => product * (counts.get(end) ?? 1), 1),
  }));
  const heaviest = weighed.sort((a, b) => b.weight - a.weight).slice(0, most);
  return inShelfOrder(heaviest.map(({ edge }) => edge));
}

/** The size of the map, its busiest nodes, and a picture. */
export function overviewOf(graph: Graph, edges: MapEdge[]): string {
  if (edges.length === 0) return EMPTY_MAP;
  const counts = edgesAtEach(graph, edges);
  const busiest = [...counts]
    .filter(([, many]) => many > 1)
    .sort(([, a], [, b]) => b - a)
    .slice(0, NODES_NAMED)
    .map(([code, many]) => `${plain(graph.concept(code).label)} (${many})`);
  const drawn = centralEdges(graph, edges).map((edge) => ({ ...edge, tuple: graph.meaning(edge) }));
  return paragraphs(
    `The map has ${count(edges.length, "edge")} between ${count(counts.size, "concept")}.` +
      (busiest.length > 0 ? ` The most edges meet at ${series(busiest)}.` : ""),
    diagramOf(graph.view, drawn),
    drawn.length < edges.length &&
      `The picture shows ${drawn.length} of the ${edges.length}: those between the best-connected concepts. \`/map CONCEPT\` draws the edges at any other.`,
  );
}
