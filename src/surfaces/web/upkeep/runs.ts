import { EventEmitter } from "node:events";
import { CarrelError, messageOf } from "../../../base/core/errors.ts";
import { plain } from "../../../base/core/markdown-text.ts";
import { Mistake } from "../requests.ts";
import type { TaskName } from "../ways/ways.ts";

export interface Step {
  words: string;
  share?: number | undefined;
}

export interface Outcome {
  /** Markdown. */
  text: string;
  ok: boolean;
}

/** One doing of a task. It goes on when the page is closed, and any page may follow it. */
export interface Run {
  /** The form as it was sent. Each showing of a form has its own number, so an equal one is a repeat. */
  press: string;
  step: Step;
  steps: EventEmitter<{ step: [Step] }>;
  outcome: Outcome | null;
  /** It is rejected only for a mistake in the form, and the run is then forgotten. */
  ended: Promise<Outcome>;
}

/** The latest run of each task, for as long as the workbench is open. */
export type Runs = Map<TaskName, Run>;

/** A repeat of a press is given the first one's run, and does nothing itself. */
export function runOnce(
  runs: Runs,
  name: TaskName,
  press: string,
  work: (progress: (words: string, share?: number) => void) => Promise<Outcome>,
): Run {
  const last = runs.get(name);
  if (last && (last.press === press || !last.outcome)) return last;
  const progress = (words: string, share?: number): void => {
    run.step = { words, share };
    run.steps.emit("step", run.step);
  };
  const failed = (error: unknown): Outcome => {
    if (!(error instanceof Mistake))
      return { ok: false, text: error instanceof CarrelError ? error.message : plain(messageOf(error)) };
    runs.delete(name);
    throw error;
  };
  const run: Run = {
    press,
    step: { words: "Working…" },
    steps: new EventEmitter(),
    outcome: null,
    ended: Promise.resolve(progress)
      .then(work)
      .catch(failed)
      .then((outcome) => {
        run.outcome = outcome;
        return outcome;
      }),
  };
  runs.set(name, run);
  return run;
}
