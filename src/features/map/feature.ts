import type { Feature } from "../../kernel/feature.ts";
import { mapTool } from "./ask.ts";
import { drawNode } from "./draw-node.ts";
import { MAP_OPERATIONS } from "./operations.ts";

/** Reading, querying and exporting the approved map. */
export default {
  operations: [...MAP_OPERATIONS, drawNode, mapTool],
} satisfies Feature;
