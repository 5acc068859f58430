import type { MapEdge } from "../../../kernel/library/edge-file.ts";
import { hasSigns } from "../../../kernel/map/legend.ts";
import { areOpposed } from "../../../kernel/map/odds.ts";
import { operatorOf, type Tuple } from "../../../kernel/map/tuple.ts";
import type { Graph, Step } from "./graph.ts";

/** How many chains of one sign are followed on from one node. There can be more chains than anyone could try. */
const CHAINS_PER_NODE = 8;

export interface Effect {
  sign: "positive" | "negative";
  steps: Step[];
}

export interface Effects {
  /** A shortest chain for each direction that was found. */
  chains: Effect[];
  /** False when a chain of the other direction may have been passed over. */
  complete: boolean;
}

/** Each two of these edges that join the same nodes and report different results, in the order given. */
export function opposedAmong<Edge extends { tuple: Tuple }>(graph: Graph, edges: Edge[]): [Edge, Edge][] {
  if (!hasSigns(graph.legend)) return [];
  const byEnds = new Map<string, Edge[]>();
  return edges.flatMap((edge) => {
    const tuple = graph.meaning(edge);
    if (tuple.subject === tuple.object) return [];
    const ends = [tuple.subject, tuple.object].sort().join(" ");
    const earlier = byEnds.get(ends) ?? [];
    byEnds.set(ends, [...earlier, edge]);
    return earlier
      .filter((other) => areOpposed(tuple, graph.meaning(other), graph.legend))
      .map((other): [Edge, Edge] => [other, edge]);
  });
}

/** The edges in force that oppose what a tuple says. */
export function opposing(graph: Graph, tuple: Tuple): MapEdge[] {
  return graph
    .stepsFrom(tuple.subject)
    .filter(({ to, edge }) => to === tuple.object && areOpposed(tuple, graph.meaning(edge), graph.legend))
    .map(({ edge }) => edge);
}

/** Chains of signed causes, each followed along its arrows. None passes a node twice, so a feedback loop turns no sign. */
export function effects(graph: Graph, from: string, to: string): Effects {
  const found = new Map<Effect["sign"], Effect>();
  const arrivals = new Map<string, number>();
  const queue: Effect[] = from !== to && hasSigns(graph.legend) ? [{ sign: "positive", steps: [] }] : [];
  let complete = true;
  for (const chain of queue) {
    for (const step of graph.stepsFrom(chain.steps.at(-1)?.to ?? from)) {
      const { sign, causal } = operatorOf(step.edge.tuple, graph.legend);
      if (!causal || sign === "zero" || step.direction !== "out") continue;
      if (chain.steps.some((passed) => passed.from === step.to)) continue;
      const longer: Effect = {
        sign: sign === chain.sign ? "positive" : "negative",
        steps: [...chain.steps, step],
      };
      const key = `${longer.sign} ${step.to}`;
      const earlier = arrivals.get(key) ?? 0;
      arrivals.set(key, earlier + 1);
      if (step.to === to) found.set(longer.sign, found.get(longer.sign) ?? longer);
      else if (earlier < CHAINS_PER_NODE) queue.push(longer);
      else complete = false;
    }
    if (found.size === 2) return { chains: [...found.values()], complete: true };
  }
  return { chains: [...found.values()], complete };
}
