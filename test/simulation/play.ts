import { CLAIM_MS } from "../../src/kernel/reconciler/claims.ts";
import { runJob } from "../kernel/reconciler/job.ts";
import { ANY_WRITE, type Fault } from "../support/github/index.ts";
import { breachesIn } from "./checker.ts";
import type { Ground } from "./ground.ts";
import { type Outcome, outcomeOf } from "./outcome.ts";
import { People } from "./people.ts";
import { type Started, start } from "./processes.ts";
import type { Failure, Run, Schedule, Step, WorkerName } from "./schedule.ts";

const MOST_RECOVERIES = 3;

const AS_FAULT: Record<Failure, Pick<Fault, "how" | "times">> = {
  refused: { how: "before" },
  outage: { how: "before", times: Infinity },
  landed: { how: "after" },
  "cut-off": { how: "after" },
  "killed-before": { how: "before" },
  "killed-after": { how: "after" },
  "hang-up": { how: "hang-up" },
  "rate-limit": { how: "secondary-limit" },
};

export interface Played {
  /** Each way in which the library is not as it should be. */
  breaches: string[];
  /** What happened, a line for each deed, run and write. */
  story: string[];
  /** How many writes the runs attempted, and how many mishaps came about. */
  writes: number;
  struck: number;
}

/** Plays a schedule, reconciles, and checks. `tamper` runs just before the check, to show that it can fail. */
export async function play(ground: Ground, schedule: Schedule, tamper?: () => unknown): Promise<Played> {
  await ground.reset();
  const playing = new Playing(ground);
  try {
    await playing.take(schedule.steps);
    await playing.recover(schedule.finisher);
    await tamper?.();
    await playing.check();
  } catch (error) {
    playing.played.breaches.push(error instanceof Error ? (error.stack ?? error.message) : String(error));
  }
  return playing.played;
}

/** Only one thing moves at a time: while others act, a run waits for the answer to a write. So it can be replayed. */
class Playing {
  readonly played: Played = { breaches: [], story: [], writes: 0, struck: 0 };
  readonly #ground: Ground;
  readonly #people: People;
  /** Whether an entry point would run again: after a webhook, or a run that did not finish. No other run is given. */
  #due = false;
  #sweepDue = false;
  /** Runs that lost their claims, and with them perhaps an answer that was paid for. */
  #interruptions = 0;
  #depth = 0;

  constructor(ground: Ground) {
    this.#ground = ground;
    this.#people = new People(ground.repo, ground.hosted.bob);
  }

  async take(steps: Step[]): Promise<void> {
    const { clock } = this.#ground.hosted.github;
    for (const step of steps) {
      clock.advance(step.do === "wait" ? CLAIM_MS / 1000 : 5);
      if (step.do === "run") await this.#run(step);
      else if (step.do === "wait") {
        this.#tell("every claim runs out");
        this.#interruptions += this.#depth;
      } else {
        this.#tell(await this.#people.perform(step));
        this.#due = true;
        this.#sweepDue ||= step.do === "delete";
      }
    }
  }

  /** The first run comes at once, while a dead worker's claims still stand. */
  async recover(worker: WorkerName): Promise<void> {
    for (let runs = 0; this.#due; runs++) {
      if (runs === MOST_RECOVERIES) throw new Error(`${runs} runs without a fault did not finish the work.`);
      if (runs > 0) await this.take([{ do: "wait" }]);
      await this.take([{ do: "run", worker, mishaps: [] }]);
    }
  }

  async check(): Promise<void> {
    const { breaches, writes } = this.played;
    breaches.push(...(await breachesIn(this.#ground, this.#people.written, this.#interruptions)));
    await this.take([{ do: "wait" }, { do: "run", worker: "first", mishaps: [] }]);
    if (this.#due || this.played.writes > writes) breaches.push("A run with nothing to do did not rest.");
  }

  async #run({ worker, mishaps }: Run): Promise<void> {
    const { github } = this.#ground.hosted;
    const job = this.#ground.jobFor(worker, this.#sweepDue);
    const writesOfJob = { on: ANY_WRITE, token: job.token };
    let mortal: Started<Outcome> | null = null;
    const wrote = (label: string, how = ""): void => {
      this.played.writes++;
      this.#tell(
        `${label.replace(/\/repos\/ada\/library|ada\/library refs\/heads\//, "").replace(/\w{40}|\d{10}/, "…")}${how}`,
      );
    };

    for (const mishap of mishaps.toReversed()) {
      const failure = "failure" in mishap ? mishap.failure : null;
      github.fail({
        ...writesOfJob,
        skip: mishap.write - 1,
        ...("failure" in mishap
          ? AS_FAULT[mishap.failure]
          : { how: () => this.#meanwhile(mishap.meanwhile) }),
        afterwards: async (label) => {
          this.played.struck++;
          wrote(label, `  <- ${failure ?? "held up until now"}`);
          if (failure === "cut-off") github.expire(job.token);
          if (failure?.startsWith("killed")) await mortal?.kill();
        },
      });
    }
    github.fail({ ...writesOfJob, how: () => {}, times: Infinity, afterwards: wrote });

    this.#tell(`the ${worker} worker ${job.sweep ? "sweeps" : "runs"}`);
    [this.#due, this.#sweepDue] = [false, false];
    this.#depth++;
    if (mishaps.some((mishap) => "failure" in mishap && mishap.failure.startsWith("killed")))
      mortal = start("worker", { job, ms: github.clock.ms() });
    const outcome = (await (mortal?.result ?? outcomeOf(runJob(job, github.clock)))) ?? "killed";
    this.#tell(outcome);
    this.#depth--;

    this.#due ||= outcome !== "finished";
    if (outcome === "finished" || outcome === "unfinished") return;
    this.#sweepDue ||= job.sweep;
    this.#interruptions++;
  }

  /** An error that was thrown from here would reach only the forge, and pass for one more fault. */
  async #meanwhile(steps: Step[]): Promise<void> {
    await this.take(steps).catch((error: unknown) => this.played.breaches.push(String(error)));
  }

  #tell(line: string): void {
    this.played.story.push(`${"    ".repeat(this.#depth)}${line}`);
  }
}
