import type { Feature } from "../../kernel/feature.ts";
import { holdings } from "./catalogue.ts";
import { lookTool } from "./look.ts";
import { read } from "./read.ts";
import { searchTool } from "./search-tool.ts";

/** Reading a work, or a page, section, table or figure of it; and the list of what is held. */
export default {
  operations: [read, holdings, searchTool],
  tools: [lookTool],
} satisfies Feature;
