import type { Feature } from "../../kernel/feature.ts";
import { verifyInTurn, verifyText } from "./operations.ts";

/** Checking claims against the holdings. */
export default {
  operations: [verifyText, verifyInTurn],
} satisfies Feature;
