import type { Feature } from "../../kernel/feature.ts";
import { only } from "./only.ts";
import { TAG_OPERATIONS } from "./operations.ts";

/** Her tags, and keeping a conversation to some of her works. */
export default {
  operations: [only, ...TAG_OPERATIONS],
} satisfies Feature;
