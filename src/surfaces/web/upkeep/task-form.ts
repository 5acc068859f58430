import { randomUUID } from "node:crypto";
import type { Hono } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { callFrom } from "../../../kernel/operations/perform.ts";
import { type Html, notice } from "../layout.ts";
import { formOf, type Send, streaming, type Workbench, wantsEvents } from "../requests.ts";
import { inWords } from "../ways/mentions.ts";
import { BUTTONS, type TaskName } from "../ways/ways.ts";
import { type Run, type Runs, runOnce, type Step } from "./runs.ts";
import { TASKS } from "./tasks.ts";

const RUNS = new WeakMap<Workbench, Runs>();

export function runsOf(bench: Workbench): Runs {
  const runs = RUNS.get(bench) ?? new Map();
  RUNS.set(bench, runs);
  return runs;
}

/** A POST to `PLACE/TASK` starts a task, and a GET follows the one that is under way. */
export function taskRoutes(app: Hono, bench: Workbench, place: string, names: TaskName[]): void {
  const runs = runsOf(bench);
  for (const name of names) {
    app.post(`${place}/${name}`, async (context) => {
      const fields = await formOf(context.req, z.record(z.string(), z.string()));
      const run = runOnce(runs, name, JSON.stringify(fields), (progress) =>
        TASKS[name](callFrom({ surface: "web", ...bench, progress }), fields),
      );
      if (wantsEvents(context)) return streaming(context, (send) => follow(run, send));
      await run.ended;
      return context.redirect(`${place}#${name}`, 303);
    });
    app.get(`${place}/${name}`, (context) => streaming(context, (send) => follow(runs.get(name), send)));
  }
}

async function follow(run: Run | undefined, send: Send): Promise<void> {
  if (!run) return;
  const tell = ({ words, share }: Step): void =>
    send("step", JSON.stringify({ words: inWords(words), share }));
  if (!run.outcome) tell(run.step);
  run.steps.on("step", tell);
  await run.ended.finally(() => run.steps.off("step", tell));
}

interface Look {
  /** What the task is for. */
  words?: string;
  fields?: Html;
  isMain?: boolean;
  /** It does not apply now. What it last came to is still shown. */
  isHidden?: boolean;
}

/** A task's button, with its progress and what it last came to. */
export function taskForms(
  view: LibraryView,
  bench: Workbench,
  place: string,
): (name: TaskName, look?: Look) => Html {
  return (name, { words, fields, isMain, isHidden } = {}) => {
    const run = runsOf(bench).get(name);
    const outcome = run?.outcome;
    const form = html`<form method="post" action="${place}/${name}" data-task="${name}" data-running="${String(run?.outcome === null)}">
    <input type="hidden" name="press" value="${randomUUID()}">
    ${fields}
    <div class="act"><button class="${isMain ? "" : "quiet"}">${BUTTONS[name]}</button>${words && html`<span class="meta">${words}</span>`}</div>
    <p class="going" hidden><progress aria-label="Progress"></progress> <span class="meta" role="status"></span></p>
  </form>`;
    return html`<div class="task" id="${name}">
  ${isHidden && run?.outcome !== null ? "" : form}
  ${outcome && html`<div class="outcome ${outcome.ok ? "answer" : "problem"}" tabindex="-1">${notice(view, outcome.text)}</div>`}
</div>`;
  };
}
