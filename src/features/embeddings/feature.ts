import type { Feature } from "../../kernel/feature.ts";
import { EMBEDDING_CHORE, EMBEDDING_FINDINGS } from "./chore.ts";

/** Search by meaning, with vectors from an embedding model. */
export default {
  findingKinds: EMBEDDING_FINDINGS,
  chores: [EMBEDDING_CHORE],
} satisfies Feature;
