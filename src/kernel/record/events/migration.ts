import { z } from "zod";
import { Oid, Sha256 } from "../../../base/core/hash.ts";

/** A migration is known by the number of the proposal that began it. */
const migration = z.int().min(1);

/** What was shown in a clone of `commit`. `hashes` is the SHA-256 of the sorted structural hashes, one a line. */
export const MigrationProof = z.object({
  commit: Oid,
  edges: z.int().min(0),
  hashes: Sha256,
  pairs: z.int().min(0),
  queries: z.int().min(0),
});
export type MigrationProof = z.infer<typeof MigrationProof>;

export const MigrationStep = z.enum(["begin", "mend", "seal", "abandon"]);
export type MigrationStep = z.infer<typeof MigrationStep>;

export const MIGRATION_EVENTS = [
  /** It lists no files: they follow from the map on approved `main`. */
  z.object({
    type: z.literal("migration.proposed"),
    proposal: z.int().min(1),
    change: Sha256,
    migration,
    step: MigrationStep,
    from: z.string(),
    to: z.string(),
    comparisons: z.int().min(1),
    proof: MigrationProof.optional(),
  }),
  z.object({
    type: z.literal("migration.compared"),
    migration,
    commit: Oid,
    edges: z.int().min(0),
    differences: z.int().min(0),
  }),
  /** An installed renderer, later than any that the library uses, was run on the golden pairs. */
  z.object({ type: z.literal("renderer.tried"), renderer: z.string(), passed: z.boolean() }),
] as const;
