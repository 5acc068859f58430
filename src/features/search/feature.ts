import type { Feature } from "../../kernel/feature.ts";
import { search, show } from "./operations.ts";

/** Finding passages by their words, and reading the bytes at a pointer. */
export default {
  operations: [search, show],
} satisfies Feature;
