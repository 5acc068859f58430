import { EventEmitter } from "node:events";
import { CarrelError } from "../../base/core/errors.ts";
import type { OperationCall } from "../../kernel/operations/operation.ts";
import type { Workbench } from "./requests.ts";

const ENDED_JOBS_KEPT = 20;

type Progress = OperationCall["progress"];

export interface Job<Asked, Result> {
  asked: Asked;
  progress: Parameters<Progress>;
  /** Null while it goes on. */
  end: { result: Result } | { problem: unknown } | null;
  ended: Promise<void>;
  news: EventEmitter<{ progress: Parameters<Progress> }>;
  stopper: AbortController;
}

/**
 * Long work that goes on while she reloads or leaves its page. All that it does is on the record, so a restart loses only
 * the way to watch it.
 */
export class Jobs<Asked, Result> {
  private readonly jobs = new Map<string, Job<Asked, Result>>();
  private readonly bench: Workbench;

  constructor(bench: Workbench) {
    this.bench = bench;
  }

  get(id: string): Job<Asked, Result> | undefined {
    return this.jobs.get(id);
  }

  /** The newest first. */
  all(): [string, Job<Asked, Result>][] {
    return [...this.jobs].reverse();
  }

  resultOf(id: string): Result | null {
    const end = this.get(id)?.end;
    return end && "result" in end ? end.result : null;
  }

  /** To ask again for what is going on is to watch it. `work` is given a workbench that the job's stopper interrupts. */
  begin(id: string, asked: Asked, work: (bench: Workbench, progress: Progress) => Promise<Result>): void {
    const going = this.get(id);
    if (going && !going.end) {
      if (JSON.stringify(going.asked) === JSON.stringify(asked)) return;
      throw new CarrelError(
        "conflict",
        "Carrel is still at work on what you asked for before, so this was not begun.",
        "Ask again when that has ended.",
      );
    }
    const stopper = new AbortController();
    const { machine } = this.bench;
    const interrupted = AbortSignal.any([
      stopper.signal,
      ...(machine.interrupted ? [machine.interrupted] : []),
    ]);
    const tell: Progress = (...progress) => {
      job.progress = progress;
      job.news.emit("progress", ...progress);
    };
    const ended = Promise.resolve()
      .then(() => work({ ...this.bench, machine: { ...machine, interrupted } }, tell))
      .then(
        (result) => ({ result }),
        (problem: unknown) => ({ problem }),
      )
      .then((end) => {
        job.end = end;
        job.news.removeAllListeners();
      });
    const news: Job<Asked, Result>["news"] = new EventEmitter();
    news.setMaxListeners(0);
    const job: Job<Asked, Result> = { asked, progress: ["Starting"], end: null, ended, news, stopper };
    this.jobs.delete(id);
    this.jobs.set(id, job);
    const over = this.all().filter(([, { end }]) => end);
    for (const [old] of over.slice(ENDED_JOBS_KEPT)) this.jobs.delete(old);
  }

  /** Tells how far a job has come, until it ends. */
  async follow(id: string, tell: Progress): Promise<void> {
    const job = this.get(id);
    if (!job || job.end) return;
    tell(...job.progress);
    job.news.on("progress", tell);
    await job.ended;
  }
}
