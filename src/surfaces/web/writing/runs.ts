import type { Hono } from "hono";
import { html } from "hono/html";
import { messageOf } from "../../../base/core/errors.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Session } from "../../../kernel/operations/session.ts";
import { Jobs } from "../jobs.ts";
import { type Html, notice } from "../layout.ts";
import { streaming, type Workbench, writing } from "../requests.ts";

/** Jobs that each have a page, `PATH/ID`, where she can watch them and stop them. */
export class Runs<Asked, Result> extends Jobs<Asked, Result> {
  private readonly path: string;

  constructor(app: Hono, bench: Workbench, path: string) {
    super(bench);
    this.path = path;
    app.get(`${path}/:id/progress`, (context) =>
      streaming(context, (_, tell) => this.follow(context.req.param("id") ?? "", tell)),
    );
    app.post(`${path}/:id/stop`, async (context) => {
      const id = context.req.param("id") ?? "";
      this.get(id)?.stopper.abort();
      await this.get(id)?.ended;
      return context.redirect(this.urlOf(id), 303);
    });
  }

  urlOf(id: string): string {
    return `${this.path}/${encodeURIComponent(id)}`;
  }

  start(id: string, asked: Asked, work: (session: Session) => Promise<Result>): void {
    this.begin(id, asked, (bench, progress) => {
      let veil = (words: string): string => words;
      return writing(
        bench,
        (session) => {
          veil = (words) => disclosed(session.library, words);
          return work(session);
        },
        (words) => progress(veil(words)),
      );
    });
  }

  /** How far it has come, or why it failed. Nothing, once it has a result. */
  standing(view: LibraryView, id: string): Html | "" {
    const run = this.get(id);
    if (!run) return "";
    if (run.end)
      return "problem" in run.end
        ? html`<div class="problem" role="status">${notice(view, messageOf(run.end.problem))}</div>`
        : "";
    return html`<form class="answer run" method="post" action="${this.urlOf(id)}/stop" data-follows="${this.urlOf(id)}/progress">
  <progress aria-label="At work"></progress>
  <p role="status">${run.progress[0]}</p>
  <p class="meta">You may leave this page. It goes on while Carrel is running, and what is done is kept.</p>
  <button class="quiet">Stop</button>
</form>`;
  }
}
