import { sha256 } from "../../base/core/hash.ts";
import type { MapEdge } from "../../kernel/library/edge-file.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { disagreements } from "../map/queries/disagreements.ts";
import { Graph, inShelfOrder, type Step } from "../map/queries/graph.ts";
import { neighbours, route } from "../map/queries/walks.ts";
import { mapSpan } from "../map/surveys.ts";

const NODES_ASKED = 25;
const PATHS_ASKED = 5;

/** An even sample of the map's nodes, the same ones for the same map. None is personal. */
export function nodesToAsk(view: LibraryView): string[] {
  const graph = new Graph(view);
  const codes = graph.conceptsOf(graph.edges()).map(({ code }) => code);
  const stride = Math.ceil(codes.length / NODES_ASKED);
  return codes.filter((_, place) => place % stride === 0);
}

/** The fixed set of queries, each with the hash of its answer. */
export function answersOf(view: LibraryView, nodes: string[]): Map<string, string> {
  const graph = new Graph(view);
  const said = ({ seq, tuple }: MapEdge): unknown[] => [
    seq,
    tuple.subject,
    tuple.operator,
    tuple.object,
    tuple.mechanism,
  ];
  const crossed = ({ to, direction, edge }: Step): unknown[] => [to, direction, said(edge)];
  const answers: Record<string, unknown> = {
    "the list of all edges": inShelfOrder(view.main.map.all()).map(said),
    "the edges in force": graph.edges().map(({ seq }) => seq),
    "the widest spans": mapSpan(view, Number.POSITIVE_INFINITY).value.edges.map(({ seq, span }) => [
      seq,
      span,
    ]),
    "the disagreements": disagreements(graph).map(({ edge }) => said(edge)),
  };
  for (const node of nodes) answers[`the neighbours of ${node}`] = neighbours(graph, node).map(crossed);
  const [from = "", ...others] = nodes;
  for (const to of others.slice(-PATHS_ASKED)) {
    const { steps } = route(graph, from, to, { anyDirection: true });
    answers[`the path from ${from} to ${to}`] = steps?.map(crossed) ?? null;
  }
  return new Map(Object.entries(answers).map(([query, answer]) => [query, sha256(JSON.stringify(answer))]));
}
