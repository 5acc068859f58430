import { misuse } from "../../base/core/errors.ts";
import { paragraphs } from "../../base/core/words.ts";
import type { SlashCommand } from "../../kernel/operations/slash-command.ts";
import { diagramOf } from "../../kernel/proposals/display/diagram.ts";
import { neighboursText } from "./explore.ts";
import { Graph } from "./queries/graph.ts";
import { neighbours } from "./queries/walks.ts";

/** More than this cannot be read in a comment. */
const NEIGHBOURS_DRAWN = 30;

export const drawNode: SlashCommand = {
  name: "map",
  takes: "NODE",
  does: "draws a node's edges, and lists what follows from them",
  run({ worker: { library }, argument }) {
    if (!argument) throw misuse(drawNode, "Name the node.");
    return library.database.transaction(() => {
      const graph = new Graph(library);
      const node = graph.named(argument);
      const reached = neighbours(graph, node.code);
      const drawn = reached.slice(0, NEIGHBOURS_DRAWN);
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
