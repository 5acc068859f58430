import type { MapEdge } from "../../../kernel/library/edge-file.ts";
import type { Graph } from "./graph.ts";

/** As many as a Dewey number may have. Rounding to them removes the noise of binary fractions. */
const DECIMALS = 9;

export interface Spanning {
  edge: MapEdge;
  dewey: [subject: string, object: string];
  span: number;
}

/** The edges in force, widest first. One with an unnumbered node cannot be ranked. */
export function spans(graph: Graph): { ranked: Spanning[]; unranked: number } {
  const edges = graph.edges();
  const ranked = edges.flatMap((edge): Spanning[] => {
    const [from, to] = [graph.concept(edge.subject).dewey, graph.concept(edge.object).dewey];
    if (from === null || to === null) return [];
    return [{ edge, dewey: [from, to], span: Number(Math.abs(Number(from) - Number(to)).toFixed(DECIMALS)) }];
  });
  return { ranked: ranked.sort((a, b) => b.span - a.span), unranked: edges.length - ranked.length };
}
