import type { Feature } from "../../kernel/feature.ts";
import { ASSISTANT_OPERATIONS } from "./operations.ts";

/** What an outside assistant may do by MCP. */
export default {
  operations: ASSISTANT_OPERATIONS,
} satisfies Feature;
