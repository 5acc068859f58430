import { CarrelError } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { bullets, count, paragraphs, series } from "../../base/core/words.ts";
import { lossMark } from "../../kernel/disclosure/retracted.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { operatorNamed } from "../../kernel/map/legend.ts";
import { Search } from "../../kernel/search/search.ts";
import type { Edition } from "./as-of.ts";
import { edgeLine, type ListedEdge, listed, type MapAnswer, sentence } from "./edges.ts";
import { type Concept, type Direction, Graph, type Step } from "./queries/graph.ts";
import { type Effect, effects } from "./queries/signs.ts";
import { neighbours, type Reach, type RouteOptions, route } from "./queries/walks.ts";
import { type ListedOpposition, type Net, netEffect, oppositions } from "./signs.ts";

export interface ListedStep {
  from: string;
  to: string;
  direction: Direction;
  edge: ListedEdge;
}

export interface Neighbourhood {
  node: string;
  neighbours: (ListedStep & { distance: number })[];
  opposed: ListedOpposition[];
  nodes: Concept[];
}

export interface Path {
  from: string;
  to: string;
  steps: ListedStep[] | null;
  implies: { operator: string; steps: ListedStep[] }[];
  effects: { sign: Effect["sign"]; steps: ListedStep[] }[];
  net: Net;
  nodes: Concept[];
}

export function mapSearch(
  edition: Edition,
  words: string,
  limit: number,
): MapAnswer<{ edges: ListedEdge[] }> {
  if (!words.trim()) throw new CarrelError("usage", "Give the words to search for.", "");
  const [graph, search] = [new Graph(edition), new Search(edition)];
  for (let reach = limit; ; reach *= 2) {
    const hits = search.find(words, "map", reach);
    const edges = graph.shown(hits.flatMap(({ id }) => edition.main.map.get(id) ?? [])).slice(0, limit);
    if (edges.length < limit && hits.length === reach) continue;
    return {
      value: { edges: edges.map((edge) => listed(edition, edge)) },
      text: bullets(edges.map((edge) => edgeLine(graph, edge))) || "No edge in force has those words.",
    };
  }
}

export function mapNeighbours(view: LibraryView, name: string, operator?: string): MapAnswer<Neighbourhood> {
  const graph = new Graph(view);
  assertOperator(graph, operator);
  const node = graph.named(name);
  const reached = neighbours(graph, node.code, operator);
  return {
    value: {
      node: node.code,
      neighbours: reached.map((reach) => ({ ...listedStep(view, reach), distance: reach.distance })),
      opposed: opposedAt(graph, node).value,
      nodes: [...new Set([node, ...reached.map(({ to }) => graph.concept(to))])],
    },
    text: neighboursText(graph, node, reached),
  };
}

/** All of them, however few of the node's edges are listed: a result is not shown without the one that opposes it. */
function opposedAt(graph: Graph, { code }: Concept): MapAnswer<ListedOpposition[]> {
  return oppositions(
    graph,
    graph.stepsFrom(code).map(({ edge }) => edge),
  );
}

export function neighboursText(graph: Graph, node: Concept, reached: Reach[]): string {
  // What follows from a chain is as doubtful as any edge on the way.
  const doubt = ({ from, direction, edge, distance }: Reach): string => {
    const before = reached.find(
      (one) =>
        one.to === from &&
        one.distance === distance - 1 &&
        one.direction === direction &&
        one.edge.tuple.operator === edge.tuple.operator,
    );
    return lossMark(graph.view, edge) || (before ? doubt(before) : "");
  };
  const implied = reached
    .filter(({ distance }) => distance > 1)
    .map((reach) => {
      const { from, to, direction, edge } = reach;
      const [subject, object] = direction === "in" ? [to, node.code] : [node.code, to];
      const words = sentence(graph, { subject, operator: edge.tuple.operator, object, mechanism: null });
      return `${words}, by way of ${plain(graph.concept(from).label)} (edge ${shortSeq(edge.seq)})${doubt(reach)}`;
    });
  const direct = reached.filter(({ distance }) => distance === 1).map(({ edge }) => edgeLine(graph, edge));
  const aliases = node.aliases.length > 0 ? `, also called ${series(node.aliases.map(plain))}` : "";
  return paragraphs(
    `**${plain(node.label)}**${aliases}`,
    bullets(direct) || "No edge in force was found there.",
    opposedAt(graph, node).text,
    implied.length > 0 && `It follows that:\n\n${bullets(implied)}`,
  );
}

export function mapPath(
  view: LibraryView,
  start: string,
  end: string,
  options: RouteOptions = {},
): MapAnswer<Path> {
  const graph = new Graph(view);
  assertOperator(graph, options.operator);
  const [from, to] = [graph.named(start, "the first name"), graph.named(end, "the second name")];
  const { steps, chains } = route(graph, from.code, to.code, options);
  const causal = options.operator === undefined || operatorNamed(graph.legend, options.operator)?.causal;
  const signed = steps && causal ? effects(graph, from.code, to.code) : { chains: [], complete: true };
  const net = netEffect(graph, from, to, signed);
  const crossed = [...(steps ?? []), ...[...chains, ...signed.chains].flatMap((chain) => chain.steps)];
  const ends = `from ${plain(from.label)} to ${plain(to.label)}`;
  const line = ({ edge, direction }: Step): string =>
    edgeLine(graph, edge) + (direction === "in" ? " (crossed backwards)" : "");
  const summary = (): string => {
    if (from === to) return "Those are one node.";
    if (steps) return `${count(steps.length, "step")} ${ends}:\n\n${bullets(steps.map(line))}`;
    return `No path leads ${ends}.${options.anyDirection ? "" : " `--any-direction` also crosses edges backwards."}`;
  };
  const conclusions = chains.map(({ operator, steps: chain }) => {
    const words = sentence(graph, { subject: from.code, operator, object: to.code, mechanism: null });
    return `It follows that ${words}, by edges ${series(chain.map(({ edge }) => shortSeq(edge.seq) + lossMark(view, edge)))}.`;
  });
  const listedSteps = (some: Step[]): ListedStep[] => some.map((step) => listedStep(view, step));
  return {
    value: {
      from: from.code,
      to: to.code,
      steps: steps && listedSteps(steps),
      implies: chains.map((chain) => ({ operator: chain.operator, steps: listedSteps(chain.steps) })),
      effects: signed.chains.map((chain) => ({ sign: chain.sign, steps: listedSteps(chain.steps) })),
      net: net.value,
      nodes: [...new Set([from, ...crossed.map((step) => graph.concept(step.to)), to])],
    },
    text: paragraphs(summary(), ...conclusions, net.text),
  };
}

function listedStep(view: LibraryView, { from, to, direction, edge }: Step): ListedStep {
  return { from, to, direction, edge: listed(view, edge) };
}

function assertOperator({ legend }: Graph, name: string | undefined): void {
  const names = legend.operators.filter(({ joins }) => joins === "nodes").map((operator) => operator.name);
  if (name !== undefined && !names.includes(name))
    throw new CarrelError(
      "bad-input",
      "No operator of that name joins nodes.",
      `Choose ${series(names, "or")}.`,
    );
}
