import { plain } from "../../base/core/markdown-text.ts";
import { bullets, count, paragraphs } from "../../base/core/words.ts";
import { lossMark } from "../../kernel/disclosure/retracted.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { hasSigns } from "../../kernel/map/legend.ts";
import { edgeLine, type ListedEdge, listed, type MapAnswer } from "./edges.ts";
import { disagreements } from "./queries/disagreements.ts";
import { Graph } from "./queries/graph.ts";
import { type ListedOpposition, oppositions } from "./signs.ts";

/** As many as a Dewey number may have. Rounding to them removes the noise of binary fractions. */
const DEWEY_DECIMALS = 9;

export interface Spans {
  edges: (ListedEdge & { span: number; dewey: [string, string] })[];
  ranked: number;
  unranked: number;
}

export interface ListedDisagreement {
  edge: ListedEdge;
  sides: { node: string; person: string; seq: string }[];
}

/** The edges in force, widest first. One with an unnumbered node cannot be ranked. */
export function mapSpan(view: LibraryView, limit: number): MapAnswer<Spans> {
  const graph = new Graph(view);
  const inForce = graph.edges();
  const ranked = inForce.flatMap((edge) => {
    const [from, to] = [graph.concept(edge.subject).dewey, graph.concept(edge.object).dewey];
    if (from === null || to === null) return [];
    const span = Number(Math.abs(Number(from) - Number(to)).toFixed(DEWEY_DECIMALS));
    return { edge, span, dewey: [from, to] as [string, string] };
  });
  const unranked = inForce.length - ranked.length;
  const widest = ranked.sort((a, b) => b.span - a.span).slice(0, limit);
  const edges = widest.map(({ edge, span, dewey }) => ({ ...listed(view, edge), span, dewey }));
  const lines = widest.map(
    ({ edge, span, dewey }) => `${span} apart (${dewey.join(" and ")}). ${edgeLine(graph, edge)}`,
  );
  return {
    value: { edges, ranked: ranked.length, unranked },
    text: paragraphs(
      bullets(lines),
      `Ranked ${count(ranked.length, "edge")}${widest.length < ranked.length ? `; these are the widest ${widest.length}` : ""}.`,
      unranked > 0 &&
        `${count(unranked, "edge")} could not be ranked, for want of a Dewey number at one end or both. \`/node NODE dewey NUMBER\` gives one.`,
    ),
  };
}

export function mapDisagreements(
  view: LibraryView,
): MapAnswer<{ disagreements: ListedDisagreement[]; opposed: ListedOpposition[] }> {
  const graph = new Graph(view);
  const standing = disagreements(graph);
  const opposed = oppositions(graph, hasSigns(graph.legend) ? graph.edges() : []);
  const lines = standing.map(({ edge, sides }) => {
    const held = sides.map(
      (side) =>
        `  - ${plain(side.concept.label)} came from ${plain(side.person.name)}, in edge ${shortSeq(side.edge.seq)}${lossMark(view, side.edge)}`,
    );
    return [edgeLine(graph, edge), ...held].join("\n");
  });
  return {
    value: {
      disagreements: standing.map(({ edge, sides }) => ({
        edge: listed(view, edge),
        sides: sides.map(({ concept, person, edge }) => ({
          node: concept.code,
          person: person.name,
          seq: edge.seq,
        })),
      })),
      opposed: opposed.value,
    },
    text:
      lines.length + opposed.value.length === 0
        ? "No disagreement stands."
        : paragraphs(
            lines.length > 0 && `**${count(lines.length, "standing disagreement")}**`,
            bullets(lines),
            opposed.text,
            "A disagreement ends when one of its edges is superseded or retracted.",
          ),
  };
}
