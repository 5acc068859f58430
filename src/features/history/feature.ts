import type { Feature } from "../../kernel/feature.ts";
import { exportHistory, importHistory } from "./operations.ts";

/** Conversations from elsewhere, and a conversation as one file. */
export default {
  operations: [importHistory, exportHistory],
} satisfies Feature;
