import type { Feature } from "../../kernel/feature.ts";
import { showUsage } from "./usage.ts";

/** What the models have cost. */
export default {
  operations: [showUsage],
} satisfies Feature;
