import type { Feature } from "../../kernel/feature.ts";
import { HOSTING_OPERATIONS } from "./operations.ts";

/** Putting a library on GitHub or Gitea, attending it there, and finding what is wrong. */
export default {
  operations: HOSTING_OPERATIONS,
} satisfies Feature;
