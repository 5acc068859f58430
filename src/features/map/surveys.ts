import { plain } from "../../base/core/markdown-text.ts";
import { bullets, count, paragraphs } from "../../base/core/words.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { edgeLine, type ListedEdge, listed, type MapAnswer } from "./edges.ts";
import { disagreements } from "./queries/disagreements.ts";
import { Graph } from "./queries/graph.ts";
import { spans } from "./queries/span.ts";

export interface Spans {
  edges: (ListedEdge & { span: number; dewey: [string, string] })[];
  ranked: number;
  unranked: number;
}

export interface ListedDisagreement {
  edge: ListedEdge;
  sides: { node: string; person: string; seq: string }[];
}

export function mapSpan(view: LibraryView, limit: number): MapAnswer<Spans> {
  const graph = new Graph(view);
  const { ranked, unranked } = spans(graph);
  const widest = ranked.slice(0, limit);
  return {
    value: {
      edges: widest.map(({ edge, span, dewey }) => ({ ...listed(view, edge), span, dewey })),
      ranked: ranked.length,
      unranked,
    },
    text: paragraphs(
      bullets(
        widest.map(
          ({ edge, span, dewey }) => `${span} apart (${dewey.join(" and ")}). ${edgeLine(graph, edge)}`,
        ),
      ),
      `Ranked ${count(ranked.length, "edge")}${widest.length < ranked.length ? `; these are the widest ${widest.length}` : ""}.`,
      unranked > 0 &&
        `${count(unranked, "edge")} could not be ranked, for want of a Dewey number at one end or both. \`/node NODE dewey NUMBER\` gives one.`,
    ),
  };
}

export function mapDisagreements(view: LibraryView): MapAnswer<{ disagreements: ListedDisagreement[] }> {
  const graph = new Graph(view);
  const standing = disagreements(graph);
  const lines = standing.map(({ edge, sides }) => {
    const held = sides.map(
      (side) =>
        `  - ${plain(side.concept.label)} came from ${plain(side.person.name)}, in edge ${shortSeq(side.edge.seq)}`,
    );
    return [edgeLine(graph, edge), ...held].join("\n");
  });
  return {
    value: {
      disagreements: standing.map(({ edge, sides }) => ({
        edge: listed(view, edge),
        sides: sides.map((side) => ({
          node: side.concept.code,
          person: side.person.name,
          seq: side.edge.seq,
        })),
      })),
    },
    text:
      lines.length === 0
        ? "No disagreement stands."
        : paragraphs(
            `**${count(lines.length, "standing disagreement")}**`,
            bullets(lines),
            "A disagreement ends when one of its edges is superseded or retracted.",
          ),
  };
}
