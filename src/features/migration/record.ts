import { z } from "zod";
import { Oid, Sha256 } from "../../base/core/hash.ts";
import { Tables } from "../../base/external/table.ts";
import type { EventOf } from "../../kernel/record/event.ts";
import type { RecordPart } from "../../kernel/record/folds/fold.ts";
import { addItem, redrawOpen } from "../../kernel/record/folds/proposals.ts";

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

const EVENTS = [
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

declare module "../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

export type ProposedStep = Omit<EventOf<"migration.proposed">, "type">;

export class MigrationTables extends Tables {
  readonly steps = this.table<ProposedStep>("migration_steps");
  /** For each migration, the clean comparisons in a row, and the time of the last comparison. */
  readonly streaks = this.table<{ clean: number; time: string }>("migration_streaks");
  /** The last run of each renderer on the golden pairs. */
  readonly trials = this.table<{ passed: boolean; time: string }>("renderer_trials");
}

export const MIGRATION_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: MigrationTables,
  folds: {
    "migration.proposed": ({ type: _, ...step }, folding) => {
      folding.state.of(MigrationTables).steps.put(step.change, step);
      addItem({ key: `migration:${step.change}`, proposal: step.proposal }, folding);
    },

    "migration.compared": ({ migration, differences }, { state, time }) => {
      const { streaks } = state.of(MigrationTables);
      const clean = differences === 0 ? (streaks.get(migration)?.clean ?? 0) + 1 : 0;
      streaks.put(migration, { clean, time });
    },

    "renderer.tried": ({ renderer, passed }, { state, time }) =>
      state.of(MigrationTables).trials.put(renderer, { passed, time }),
    "node.marked": (_, folding) => redrawOpen("migration", folding),
  },
};
