import { bullets, paragraphs } from "../../base/core/words.ts";
import { restsOnOpenTurns } from "../../kernel/disclosure/open-grounds.ts";
import type { SlashCommand } from "../../kernel/operations/slash-command.ts";
import { diagramOf } from "../../kernel/proposals/display/diagram.ts";
import { edgeLine } from "./edges.ts";
import { neighboursText } from "./explore.ts";
import { centralEdges, EDGES_DRAWN, overviewOf } from "./overview.ts";
import { Graph } from "./queries/graph.ts";
import { neighbours } from "./queries/walks.ts";

export const drawNode: SlashCommand = {
  name: "map",
  takes: "[NODE]",
  does: "gives an overview of the map, or draws a node's edges and lists what follows from them",
  run({ worker: { library }, argument }) {
    return library.database.transaction(() => {
      const graph = new Graph(library);
      if (!argument) return overview(graph);
      const node = graph.named(argument);
      const reached = neighbours(graph, node.code);
      const drawn = reached.slice(0, EDGES_DRAWN);
      const distinct = new Map(drawn.map(({ edge }) => [edge.hash, edge]));
      const edges = [...distinct.values()].map((edge) => ({ ...edge, tuple: graph.meaning(edge) }));
      return paragraphs(
        neighboursText(graph, node, drawn),
        diagramOf(library, edges),
        reached.length > drawn.length &&
          `These are the first ${drawn.length} of ${reached.length}. \`carrel map neighbours\` lists them all.`,
      );
    });
  },
};

function overview(graph: Graph): string {
  const edges = graph.edges().filter((edge) => restsOnOpenTurns(graph.view, edge));
  const central = centralEdges(graph, edges);
  return paragraphs(
    overviewOf(graph, edges),
    bullets(central.map((edge) => edgeLine(graph, edge))),
    central.length < edges.length && "`carrel map list` lists them all.",
    edges.length < graph.view.main.map.size() &&
      "What is personal, withheld or no longer in force is left out.",
  );
}
