import type { LibraryView } from "../../kernel/library/view.ts";
import { RENDERERS } from "../../kernel/map/renderers/renderers.ts";
import { type MigrationStep, MigrationTables, type ProposedStep } from "./record.ts";

export interface MigrationStanding {
  current: string;
  edges: number;
  /** `clean` of the `comparisons` that must be clean in a row have been. */
  beside: { renderer: string; clean: number; comparisons: number; lastCompared: string | null } | null;
  sealed: string[];
  waiting: { proposal: number; step: MigrationStep; to: string } | null;
  installed: string[];
}

/** There is at most one: a step is proposed only in place of, or after, the last. */
export function waitingStep({ state }: LibraryView): ProposedStep | null {
  const steps = state.of(MigrationTables).steps.all();
  return steps.find(({ change }) => state.items.get(`migration:${change}`)?.status === "waiting") ?? null;
}

export function migrationStanding(view: LibraryView): MigrationStanding {
  const { current, beside, sealed } = view.main.rules.formats();
  const streak = beside && view.state.of(MigrationTables).streaks.get(beside.proposal);
  const waiting = waitingStep(view);
  return {
    current,
    edges: view.main.map.size(),
    beside: beside
      ? {
          renderer: beside.renderer,
          clean: streak?.clean ?? 0,
          comparisons: beside.comparisons,
          lastCompared: streak?.time ?? null,
        }
      : null,
    sealed,
    waiting: waiting && { proposal: waiting.proposal, step: waiting.step, to: waiting.to },
    installed: RENDERERS.map(({ id }) => id),
  };
}
