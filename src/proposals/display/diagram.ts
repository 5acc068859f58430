import { clip } from "../../core/markdown-text.ts";
import { isPersonal } from "../../library/nodes.ts";
import { type LibraryView, labelOf } from "../../library/view.ts";
import { type FiledEdge, shortSeq } from "../../map/filing.ts";
import { operatorOf } from "../../map/tuple.ts";

const LABEL_CHARACTERS = 40;

/** A Mermaid diagram of a few edges. It runs from left to right, so that unconnected edges stack up on a phone. */
export function diagramOf(view: LibraryView, all: FiledEdge[]): string {
  const edges = all.filter(({ tuple }) => !isPersonal(view, tuple));
  if (edges.length === 0) return "";
  const codes = [...new Set(edges.flatMap(({ tuple }) => [tuple.subject, tuple.object]))];
  const nodes = codes.map((code, place) => `  n${place}["${inert(labelOf(view, code))}"]`);
  const links = edges.map(({ tuple, seq }) => {
    const { symmetric, reads } = operatorOf(tuple, view.main.rules.legend());
    const label = inert(`edge ${shortSeq(seq)}, ${reads}`);
    return `  n${codes.indexOf(tuple.subject)} ${symmetric ? "---" : "-->"}|"${label}"| n${codes.indexOf(tuple.object)}`;
  });
  return ["```mermaid", "flowchart LR", ...nodes, ...links, "```"].join("\n");
}

/** Anything that Mermaid could read as syntax becomes one of its character codes. */
function inert(label: string): string {
  return clip(label, LABEL_CHARACTERS).replace(
    /[^\p{L}\p{M}\p{N} ,.'…-]/gu,
    (character) => `#${character.codePointAt(0)};`,
  );
}
