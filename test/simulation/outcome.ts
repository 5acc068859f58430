import { CarrelError } from "../../src/base/core/errors.ts";
import type { Reconciled } from "../../src/kernel/reconciler/reconcile.ts";

/** How a run ended: `finished`, `unfinished`, `killed`, or `failed` and why. */
export type Outcome = "finished" | "unfinished" | "killed" | `failed: ${string}`;

/** A fault may fail a run, but only with an error that tells a person what to do, and that is no alarm. */
export function outcomeOf(run: Promise<Reconciled>): Promise<Outcome> {
  return run.then(
    ({ unfinished }) => (unfinished ? "unfinished" : "finished"),
    (error: unknown) => {
      if (!(error instanceof CarrelError) || /^(internal|record-)/.test(error.code)) throw error;
      return `failed: ${error.message}` as const;
    },
  );
}
