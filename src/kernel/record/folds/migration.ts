import type { MIGRATION_EVENTS } from "../events/migration.ts";
import type { FoldsFor } from "./fold.ts";
import { addItem } from "./proposals.ts";

export const MIGRATION_FOLDS: FoldsFor<typeof MIGRATION_EVENTS> = {
  "migration.proposed": ({ type: _, ...step }, folding) => {
    folding.state.migration.steps.put(step.change, step);
    addItem({ key: `migration:${step.change}`, proposal: step.proposal }, folding);
  },

  "migration.compared": ({ migration, differences }, { state, time }) => {
    const { streaks } = state.migration;
    const clean = differences === 0 ? (streaks.get(migration)?.clean ?? 0) + 1 : 0;
    streaks.put(migration, { clean, time });
  },

  "renderer.tried": ({ renderer, passed }, { state, time }) =>
    state.migration.trials.put(renderer, { passed, time }),
};
