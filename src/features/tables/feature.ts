import type { Feature } from "../../kernel/feature.ts";
import { TABLE_OPERATIONS } from "./operations.ts";
import { TABLE_RECORD } from "./record.ts";
import { TABLE_COMMANDS } from "./slash-commands.ts";

/** Evidence tables: works as rows, her questions as columns, and a quotation for each cell. */
export default {
  record: [TABLE_RECORD],
  operations: [...TABLE_OPERATIONS, ...TABLE_COMMANDS],
} satisfies Feature;
