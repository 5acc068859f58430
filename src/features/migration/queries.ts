import { sha256 } from "../../base/core/hash.ts";
import type { MapEdge } from "../../kernel/library/edge-file.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { disagreements } from "../map/queries/disagreements.ts";
import { Graph, inShelfOrder, type Step } from "../map/queries/graph.ts";
import { spans } from "../map/queries/span.ts";
import { neighbours, route } from "../map/queries/walks.ts";

const NODES_ASKED = 25;
const PATHS_ASKED = 5;

/** Nodes from all along the shelf, the same ones for the same map. None is personal. */
export function nodesToAsk(view: LibraryView): string[] {
  const graph = new Graph(view);
  const codes = graph.conceptsOf(graph.edges()).map(({ code }) => code);
  const stride = Math.ceil(codes.length / NODES_ASKED);
  return codes.filter((_, place) => place % stride === 0);
}

/** The fixed set of queries, each with the hash of its answer. */
export function answersOf(view: LibraryView, nodes: string[]): Map<string, string> {
  const graph = new Graph(view);
  const answers = new Map<string, string>();
  const ask = (query: string, answer: unknown): unknown => answers.set(query, sha256(JSON.stringify(answer)));
  const said = ({ seq, tuple }: MapEdge): unknown[] => [
    seq,
    tuple.subject,
    tuple.operator,
    tuple.object,
    tuple.mechanism,
  ];
  const crossed = ({ to, direction, edge }: Step): unknown[] => [to, direction, said(edge)];

  ask("the list of all edges", inShelfOrder(view.main.map.all()).map(said));
  ask(
    "the edges in force",
    graph.edges().map(({ seq }) => seq),
  );
  ask(
    "the widest spans",
    spans(graph).ranked.map(({ edge, span }) => [edge.seq, span]),
  );
  ask(
    "the disagreements",
    disagreements(graph).map(({ edge }) => said(edge)),
  );
  for (const node of nodes) ask(`the neighbours of ${node}`, neighbours(graph, node).map(crossed));
  const [from, ...others] = nodes;
  for (const to of others.slice(-PATHS_ASKED))
    ask(
      `the path from ${from} to ${to}`,
      route(graph, from ?? to, to, { anyDirection: true }).steps?.map(crossed) ?? null,
    );
  return answers;
}
