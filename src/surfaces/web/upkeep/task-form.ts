import { randomUUID } from "node:crypto";
import type { Hono } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { CarrelError, messageOf } from "../../../base/core/errors.ts";
import { plain } from "../../../base/core/markdown-text.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { callFrom } from "../../../kernel/operations/perform.ts";
import { type Job, Jobs } from "../jobs.ts";
import { type Html, notice } from "../layout.ts";
import { formOf, Mistake, type Send, streaming, type Workbench, wantsEvents } from "../requests.ts";
import { inWords } from "../ways/mentions.ts";
import { BUTTONS, type TaskName } from "../ways/ways.ts";
import { type Fields, type Outcome, TASKS } from "./tasks.ts";

/** Each showing of a form has its own `press`, so an equal form is a repeat. */
type Tasks = Jobs<Fields, Outcome>;

const TASKS_OF = new WeakMap<Workbench, Tasks>();

function tasksOf(bench: Workbench): Tasks {
  const tasks = TASKS_OF.get(bench) ?? new Jobs(bench);
  TASKS_OF.set(bench, tasks);
  return tasks;
}

/** A POST to `PLACE/TASK` starts a task, and a GET follows the one that is under way. */
export function taskRoutes(app: Hono, bench: Workbench, place: string, names: TaskName[]): void {
  const tasks = tasksOf(bench);
  for (const name of names) {
    const follow = async (send: Send): Promise<void> => {
      await tasks.follow(name, (words, share) =>
        send("step", JSON.stringify({ words: inWords(words), share })),
      );
      const mistake = mistakeIn(tasks.get(name));
      if (mistake) throw mistake;
    };
    app.post(`${place}/${name}`, async (context) => {
      start(tasks, name, await formOf(context.req, z.record(z.string(), z.string())));
      if (wantsEvents(context)) return streaming(context, follow);
      await follow(() => undefined);
      return context.redirect(`${place}#${name}`, 303);
    });
    app.get(`${place}/${name}`, (context) => streaming(context, follow));
  }
}

function start(tasks: Tasks, name: TaskName, fields: Fields): void {
  const last = tasks.get(name);
  if (last?.end && !mistakeIn(last) && JSON.stringify(last.asked) === JSON.stringify(fields)) return;
  // The same choices from another tab join what is under way.
  const asked = last && !last.end ? { ...fields, press: last.asked.press } : fields;
  tasks.begin(name, asked, (bench, progress) =>
    TASKS[name](callFrom({ surface: "web", ...bench, progress }), fields),
  );
}

function mistakeIn(job: Job<Fields, Outcome> | undefined): Mistake | null {
  return job?.end && "problem" in job.end && job.end.problem instanceof Mistake ? job.end.problem : null;
}

/** A mistake in the form is shown beside its field instead. */
function outcomeOf(job: Job<Fields, Outcome> | undefined): Outcome | null {
  if (!job?.end || mistakeIn(job)) return null;
  if ("result" in job.end) return job.end.result;
  const { problem } = job.end;
  return { ok: false, text: problem instanceof CarrelError ? problem.message : plain(messageOf(problem)) };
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
    const job = tasksOf(bench).get(name);
    const [outcome, isRunning] = [outcomeOf(job), job?.end === null];
    const form = html`<form method="post" action="${place}/${name}" data-task="${name}" data-running="${String(isRunning)}">
    <input type="hidden" name="press" value="${randomUUID()}">
    ${fields}
    <div class="act"><button class="${isMain ? "" : "quiet"}">${BUTTONS[name]}</button>${words && html`<span class="meta">${words}</span>`}</div>
    <p class="going" hidden><progress aria-label="Progress"></progress> <span class="meta" role="status"></span></p>
  </form>`;
    return html`<div class="task" id="${name}">
  ${isHidden && !isRunning ? "" : form}
  ${outcome && html`<div class="outcome ${outcome.ok ? "answer" : "problem"}" tabindex="-1">${notice(view, outcome.text)}</div>`}
</div>`;
  };
}
