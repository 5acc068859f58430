import type { MapEdge } from "../../kernel/library/edge-file.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { flowchartOf } from "../../kernel/proposals/display/diagram.ts";
import { graphMl } from "./graphml.ts";
import { jsonLd } from "./json-ld.ts";
import { Graph } from "./queries/graph.ts";

const WRITERS = {
  mermaid: ({ view }, edges) => flowchartOf(view, edges),
  graphml: graphMl,
  "json-ld": jsonLd,
} satisfies Record<string, (graph: Graph, edges: MapEdge[]) => string>;

export type ExportFormat = keyof typeof WRITERS;

/** The edges in force and their nodes, as the text of a file. Twins are one node. */
export function mapExport(view: LibraryView, format: ExportFormat): string {
  const graph = new Graph(view);
  const edges = graph.edges().map((edge) => ({ ...edge, tuple: graph.meaning(edge) }));
  return `${WRITERS[format](graph, edges)}\n`;
}
