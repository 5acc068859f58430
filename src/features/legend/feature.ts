import type { Feature } from "../../kernel/feature.ts";
import { testLegend } from "./operations.ts";

/** Trying the symbols of the legend on models. */
export default {
  operations: [testLegend],
} satisfies Feature;
