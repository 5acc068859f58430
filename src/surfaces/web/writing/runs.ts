import { EventEmitter } from "node:events";
import type { Hono } from "hono";
import { html } from "hono/html";
import { CarrelError, messageOf } from "../../../base/core/errors.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Session } from "../../../kernel/operations/session.ts";
import { type Html, notice } from "../layout.ts";
import { streaming, type Workbench, writing } from "../requests.ts";

const ENDED_RUNS_KEPT = 20;

export interface Run<Asked, Result> {
  asked: Asked;
  progress: string;
  /** Null while it goes on. */
  end: { result: Result } | { problem: string } | null;
  ended: Promise<void>;
  news: EventEmitter<{ progress: [string] }>;
  stopper: AbortController;
}

/**
 * Long work that goes on while she reloads or leaves its page, which is `PATH/ID`. All that it pays for is on the
 * record, so a restart loses only the way to watch it.
 */
export class Runs<Asked, Result> {
  private readonly runs = new Map<string, Run<Asked, Result>>();
  private readonly bench: Workbench;
  private readonly path: string;

  constructor(app: Hono, bench: Workbench, path: string) {
    this.bench = bench;
    this.path = path;
    app.get(`${path}/:id/progress`, (context) =>
      streaming(context, async (_, tell) => {
        const run = this.get(context.req.param("id") ?? "");
        if (!run || run.end) return;
        tell(run.progress);
        run.news.on("progress", tell);
        await run.ended;
      }),
    );
    app.post(`${path}/:id/stop`, async (context) => {
      const id = context.req.param("id") ?? "";
      this.get(id)?.stopper.abort();
      await this.get(id)?.ended;
      return context.redirect(this.urlOf(id), 303);
    });
  }

  get(id: string): Run<Asked, Result> | undefined {
    return this.runs.get(id);
  }

  /** The newest first. */
  all(): [string, Run<Asked, Result>][] {
    return [...this.runs].reverse();
  }

  urlOf(id: string): string {
    return `${this.path}/${encodeURIComponent(id)}`;
  }

  /** To ask again for what is going on is to watch it. */
  start(id: string, asked: Asked, work: (session: Session) => Promise<Result>): void {
    const going = this.get(id);
    if (going && !going.end) {
      if (JSON.stringify(going.asked) === JSON.stringify(asked)) return;
      throw new CarrelError(
        "conflict",
        "Carrel is still at work on this.",
        "Let it end, or stop it, and ask again.",
      );
    }
    const stopper = new AbortController();
    const { machine } = this.bench;
    const interrupted = AbortSignal.any([
      stopper.signal,
      ...(machine.interrupted ? [machine.interrupted] : []),
    ]);
    let veil = (words: string): string => words;
    const ended = writing(
      { ...this.bench, machine: { ...machine, interrupted } },
      (session) => {
        veil = (words) => disclosed(session.library, words);
        return work(session);
      },
      (words) => {
        run.progress = veil(words);
        run.news.emit("progress", run.progress);
      },
    )
      .then(
        (result) => ({ result }),
        (error: unknown) => ({ problem: messageOf(error) }),
      )
      .then((end) => {
        run.end = end;
        run.news.removeAllListeners();
      });
    const news: Run<Asked, Result>["news"] = new EventEmitter();
    const run: Run<Asked, Result> = {
      asked,
      progress: "Starting",
      end: null,
      ended,
      news: news.setMaxListeners(0),
      stopper,
    };
    this.runs.delete(id);
    this.runs.set(id, run);
    const over = this.all().filter(([, { end }]) => end);
    for (const [old] of over.slice(ENDED_RUNS_KEPT)) this.runs.delete(old);
  }

  /** How far it has come, or why it failed. Nothing, once it has a result. */
  standing(view: LibraryView, id: string): Html | "" {
    const run = this.get(id);
    if (!run) return "";
    if (run.end)
      return "problem" in run.end
        ? html`<div class="problem" role="status">${notice(view, run.end.problem)}</div>`
        : "";
    return html`<form class="answer run" method="post" action="${this.urlOf(id)}/stop" data-follows="${this.urlOf(id)}/progress">
  <progress aria-label="At work"></progress>
  <p role="status">${run.progress}</p>
  <p class="meta">You may leave this page. It goes on while Carrel is running, and what is done is kept.</p>
  <button class="quiet">Stop</button>
</form>`;
  }

  resultOf(id: string): Result | null {
    const end = this.get(id)?.end;
    return end && "result" in end ? end.result : null;
  }
}
