import { plain } from "../../base/core/markdown-text.ts";
import { bullets, count, paragraphs, series } from "../../base/core/words.ts";
import { lossMark } from "../../kernel/disclosure/retracted.ts";
import { describeReference, referenceTo } from "../../kernel/library/citation.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { originMark, originsOf } from "../../kernel/proposals/display/opposition.ts";
import { edgeLine, type HashedEdge, type ListedEdge, listed, type MapAnswer } from "./edges.ts";
import type { Concept, Graph } from "./queries/graph.ts";
import { type Effect, type Effects, opposedAmong, opposing } from "./queries/signs.ts";

export interface ListedOpposition {
  sides: { edge: ListedEdge; sources: { pointer: string; citation: string }[] }[];
}

/** The opposed pairs among some edges in force, with each side's source. The text is empty when there are none. */
export function oppositions(graph: Graph, edges: HashedEdge[]): MapAnswer<ListedOpposition[]> {
  const { view } = graph;
  const pairs = opposedAmong(graph, edges);
  const side = (edge: HashedEdge): ListedOpposition["sides"][number] => ({
    edge: listed(view, edge),
    sources: originsOf(view, edge).map((pointer) => ({
      pointer,
      citation: describeReference(referenceTo(view, pointer)),
    })),
  });
  const lines = pairs.map((pair) => {
    const ends = graph.conceptsOf([pair[0]]).map(({ label }) => plain(label));
    return [
      series(ends),
      ...pair.map((edge) => `  - ${edgeLine(graph, edge)}${originMark(view, edge)}`),
    ].join("\n");
  });
  return {
    value: pairs.map((pair) => ({ sides: pair.map(side) })),
    text:
      pairs.length > 0
        ? paragraphs(`**${count(pairs.length, "pair")} of opposed results**`, bullets(lines))
        : "",
  };
}

/** `mixed`: the chains disagree, or another edge opposes one of their links or what they suggest. */
export type Net = Effect["sign"] | "mixed" | null;

/** What chains of signed causes suggest. They give a direction, and never a size or a proof. */
export function netEffect(
  graph: Graph,
  from: Concept,
  to: Concept,
  { chains, complete }: Effects,
): MapAnswer<Net> {
  const [first, second] = chains;
  if (!first) return { value: null, text: "" };
  const [cause, outcome] = [plain(from.label), plain(to.label)];
  const told = ({ sign, steps }: Effect): string => {
    const numbers = series(steps.map(({ edge }) => shortSeq(edge.seq) + lossMark(graph.view, edge)));
    const verb = sign === "positive" ? "raise" : "lower";
    const way = series(steps.slice(1).map((step) => plain(graph.concept(step.from).label)));
    return way
      ? `By edges ${numbers}, ${cause} would tend to ${verb} ${outcome}, by way of ${way}.`
      : `By edge ${numbers}, ${cause} ${verb}s ${outcome}.`;
  };
  if (second) {
    const heading = "The chains of causes disagree, and the map cannot say which prevails:";
    return { value: "mixed", text: paragraphs(heading, bullets(chains.map(told))) };
  }
  const alike = graph.legend.operators.find(({ causal, sign }) => causal && sign === first.sign);
  const suggested = alike
    ? [{ subject: from.code, operator: alike.name, object: to.code, mechanism: null }]
    : [];
  const claims = [...suggested, ...first.steps.map(({ edge }) => graph.meaning(edge))];
  const against = new Set(claims.flatMap((tuple) => opposing(graph, tuple)));
  const inferred = first.steps.length > 1;
  return {
    value: against.size > 0 ? "mixed" : first.sign,
    text: paragraphs(
      inferred &&
        `${told(first)} That is an inference: it gives no size, and the links may hold in different settings.`,
      against.size > 0 &&
        `Other results disagree:\n\n${bullets([...against].map((edge) => edgeLine(graph, edge)))}`,
      !complete && "There were too many chains to try them all, so one may run the other way.",
    ),
  };
}
