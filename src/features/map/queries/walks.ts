import type { Graph, Step } from "./graph.ts";

/** The last step to a neighbour. More than one step away, the relation follows by transitivity. */
export interface Reach extends Step {
  distance: number;
}

export interface Route {
  /** A shortest path; null when there is none. */
  steps: Step[] | null;
  /** For each transitive operator, a chain of it alone, which shows that it holds between the two ends. */
  chains: { operator: string; steps: Step[] }[];
}

/** Breadth first, reaching each node once, and reading only the nodes that it reaches. */
function* walk(graph: Graph, start: string, may: (step: Step) => boolean): Generator<Reach> {
  const distances = new Map([[start, 0]]);
  for (const [node, distance] of distances) {
    for (const step of graph.stepsFrom(node)) {
      if (distances.has(step.to) || !may(step)) continue;
      distances.set(step.to, distance + 1);
      yield { ...step, distance: distance + 1 };
    }
  }
}

function isOf(operator: string | undefined, { edge }: Step): boolean {
  return operator === undefined || edge.tuple.operator === operator;
}

/** Every edge at a node, and then all that follows along chains of one transitive operator. */
export function neighbours(graph: Graph, node: string, only?: string): Reach[] {
  const direct = graph.stepsFrom(node).filter((step) => isOf(only, step));
  const implied = graph.legend.operators
    .filter(({ name, transitive }) => transitive && direct.some((step) => isOf(name, step)))
    .flatMap(({ name }) =>
      ["out", "in", "both"].flatMap((direction) => [
        ...walk(graph, node, (step) => isOf(name, step) && step.direction === direction),
      ]),
    );
  return [
    ...direct.map((step) => ({ ...step, distance: 1 })),
    ...implied.filter(({ distance }) => distance > 1),
  ];
}

function shortest(graph: Graph, from: string, to: string, may: (step: Step) => boolean): Step[] | null {
  const arrivals = new Map<string, Step>();
  for (const reach of walk(graph, from, may)) {
    arrivals.set(reach.to, reach);
    if (reach.to !== to) continue;
    const steps: Step[] = [];
    for (let step = arrivals.get(to); step; step = arrivals.get(step.from)) steps.push(step);
    return steps.reverse();
  }
  return null;
}

export interface RouteOptions {
  operator?: string | undefined;
  /** Also cross an edge against its arrow. */
  anyDirection?: boolean | undefined;
}

export function route(graph: Graph, from: string, to: string, options: RouteOptions): Route {
  const { operator, anyDirection } = options;
  if (from === to) return { steps: [], chains: [] };
  const forward = (name: string | undefined, step: Step): boolean =>
    isOf(name, step) && step.direction !== "in";
  const chains = graph.legend.operators
    .filter(({ name, transitive }) => transitive && name === (operator ?? name))
    .flatMap(({ name }) => {
      const steps = shortest(graph, from, to, (step) => forward(name, step));
      return steps && steps.length > 1 ? [{ operator: name, steps }] : [];
    });
  const may = anyDirection ? isOf : forward;
  return { steps: shortest(graph, from, to, (step) => may(operator, step)), chains };
}
