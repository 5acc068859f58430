import type { Feature } from "../../kernel/feature.ts";
import { MANUSCRIPT_RECORD } from "./manuscript/record.ts";
import { verifyInTurn, verifyText } from "./operations.ts";

/** Checking claims against the holdings. */
export default {
  record: [MANUSCRIPT_RECORD],
  operations: [verifyText, verifyInTurn],
} satisfies Feature;
