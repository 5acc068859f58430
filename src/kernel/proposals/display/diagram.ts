import { clip } from "../../../base/core/markdown-text.ts";
import { disclosed } from "../../disclosure/disclose.ts";
import { isPersonal, labelOf } from "../../disclosure/personal.ts";
import { lostEvidence } from "../../disclosure/retracted.ts";
import type { LibraryView } from "../../library/view.ts";
import { type FiledEdge, shortSeq } from "../../map/filing.ts";
import { operatorOf } from "../../map/tuple.ts";

const LABEL_CHARACTERS = 40;

/** A diagram of a few edges, for a comment or a pull request. */
export function diagramOf(view: LibraryView, all: FiledEdge[]): string {
  const edges = all.filter(({ tuple }) => !isPersonal(view, tuple));
  if (edges.length === 0) return "";
  return ["```mermaid", flowchartOf(view, edges, LABEL_CHARACTERS), "```"].join("\n");
}

/** Mermaid's source. It runs from left to right, so that unconnected edges stack up on a phone. */
export function flowchartOf(
  view: LibraryView,
  edges: FiledEdge[],
  labelCharacters: number = Infinity,
): string {
  const legend = view.main.rules.legend();
  const codes = [...new Set(edges.flatMap(({ tuple }) => [tuple.subject, tuple.object]))];
  const ids = new Map(codes.map((code, place) => [code, `n${place}`]));
  const quoted = (label: string, mark = ""): string =>
    `"${escaped(clip(disclosed(view, label), labelCharacters))}${mark}"`;
  const nodes = codes.map((code) => `  ${ids.get(code)}[${quoted(labelOf(view, code))}]`);
  const links = edges.map((edge) => {
    const { tuple, seq } = edge;
    const { symmetric, reads } = operatorOf(tuple, legend);
    const loss = lostEvidence(view, edge);
    const label = quoted(`edge ${shortSeq(seq)}, ${reads}`, loss ? `, evidence ${loss}` : "");
    const [line, arrow] = loss ? ["-.-", "-.->"] : ["---", "-->"];
    return `  ${ids.get(tuple.subject)} ${symmetric ? line : arrow}|${label}| ${ids.get(tuple.object)}`;
  });
  return ["flowchart LR", ...nodes, ...links].join("\n");
}

/** Anything that Mermaid could read as syntax becomes one of its character codes. */
function escaped(label: string): string {
  return label.replace(/[^\p{L}\p{M}\p{N} ,.'…-]/gu, (character) => `#${character.codePointAt(0)};`);
}
