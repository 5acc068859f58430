import type { Feature } from "../../kernel/feature.ts";
import { scoreFidelity } from "./operations.ts";

/** Scoring the ways of assembling a context. */
export default {
  operations: [scoreFidelity],
} satisfies Feature;
