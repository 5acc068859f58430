import { STAGE_MS } from "../../src/kernel/agents/calling/budget.ts";
import { CLAIM_MS } from "../../src/kernel/reconciler/claims.ts";
import { breachesIn } from "./checker.ts";
import { damageIndex } from "./disk.ts";
import type { Ground } from "./ground.ts";
import { launcher } from "./launcher.ts";
import type { Payment } from "./models.ts";
import { People } from "./people.ts";
import { type Replica, replicaOf } from "./replica.ts";
import { Running, type Stage } from "./running.ts";
import type { Role, Run, Schedule, Step, WorkerName } from "./schedule.ts";
import { Story } from "./story.ts";

const MOST_RECOVERIES = 3;
const LONGEST_LAG_MS = 60_000;
/** Carrel honours a claim from a clock that was up to an hour ahead. */
const TOLERATED_SECONDS = 3600;

export interface Played {
  /** Each way in which the library is not as it should be. */
  breaches: string[];
  story: string[];
  /** How often each kind of fault and deed came about. */
  tally: Record<string, number>;
  /** How many writes the runs attempted. */
  writes: number;
}

/** Plays a schedule, reconciles, and checks. `tamper` runs just before the check, to show that it can fail. */
export async function play(ground: Ground, schedule: Schedule, tamper?: () => unknown): Promise<Played> {
  await ground.reset(schedule.start);
  const playing = new Playing(ground, schedule);
  const { breaches, story } = playing;
  try {
    await playing.take(schedule.steps);
    await playing.recover(schedule.finisher);
    await tamper?.();
    await playing.check(schedule.finisher);
  } catch (error) {
    breaches.push(error instanceof Error ? (error.stack ?? error.message) : String(error));
  }
  return { breaches, story: story.lines, tally: story.tally, writes: playing.writes };
}

/** Only one thing moves at a time: while others act, a run waits for an answer. So it can be replayed. */
class Playing implements Stage {
  readonly ground: Ground;
  readonly story = new Story();
  readonly breaches: string[] = [];
  readonly payments: Payment[] = [];
  readonly failedRoles = new Set<Role>();
  writes = 0;
  held = 0;
  readonly #people: People;
  /** Whether an entry point would run again: after a webhook, or a run that did not finish. No other run is given. */
  #due = false;
  #sweepDue = false;
  #rereadDue = false;
  #wasRereadCutShort = false;
  /** Outermost first. All but the last are held up. */
  readonly #underWay: Running[] = [];
  readonly #runs: Running[] = [];
  readonly #secondsAhead = new Map<WorkerName, number>();
  readonly #past: { replica: Replica; until: number }[] = [];

  constructor(ground: Ground, { start }: Schedule) {
    this.ground = ground;
    this.#people = new People(ground.repo, ground.hosted.bob, start);
    ground.models.script = (call) => {
      const running = this.#runs[Number(call.headers["anthropic-workspace-id"])];
      if (!running) throw new Error("A model was called by no run.");
      return running.answer(call, ground.models.calls.length);
    };
  }

  async take(steps: Step[]): Promise<void> {
    const { story, ground } = this;
    for (const step of steps) {
      ground.hosted.github.clock.advance(step.do === "wait" ? CLAIM_MS / 1000 : 5);
      if (step.do === "run") await this.#run(step);
      else if (step.do === "wait") {
        story.tell("every claim runs out");
        if (story.depth > 0) story.count("clock: claims run out");
      } else if (step.do === "jump") {
        const { worker, seconds } = step;
        this.#secondsAhead.set(worker, (this.#secondsAhead.get(worker) ?? 0) + seconds);
        story.strike(`clock: ${seconds > 0 ? "forward" : "back"}`, `the ${worker} clock jumps ${seconds} s`);
      } else if (step.do === "damage") {
        if (damageIndex(ground.cacheOf(step.worker), step.damage, step.pick))
          story.strike(`index: ${step.damage}`, `the ${step.worker} index is damaged`);
      } else {
        this.beforeChange();
        const done = await this.#people.perform(step);
        story.tell(done ?? `there is nothing to ${step.do}`);
        if (done) story.count(`people: ${step.do}`);
        this.#due ||= done !== null;
        this.#sweepDue ||= done !== null && step.do === "delete";
      }
    }
  }

  /** The first run comes at once, while a dead worker's claims still stand. No clock is put right. */
  async recover(worker: WorkerName): Promise<void> {
    if (this.#rereadDue) await this.take([{ do: "run", worker: "researcher", mishaps: [] }]);
    for (let runs = 0; this.#due; runs++) {
      if (runs === MOST_RECOVERIES) throw new Error(`${runs} runs without a fault did not finish the work.`);
      if (runs > 0) await this.take([{ do: "wait" }]);
      if (runs > 1 && this.#secondsAhead.size > 0) this.ground.hosted.github.clock.advance(TOLERATED_SECONDS);
      await this.take([{ do: "run", worker, mishaps: [] }]);
    }
  }

  async check(finisher: WorkerName): Promise<void> {
    const { breaches, payments, failedRoles } = this;
    const rereads = this.#runs.some(({ run }) => run.worker === "researcher");
    const judge = (): Promise<string[]> =>
      breachesIn(this.ground, this.#people, {
        payments,
        failedRoles,
        rereads,
        wasRereadCutShort: this.#wasRereadCutShort,
        wasMisled: this.#runs.some(({ wasMisled }) => wasMisled),
      });
    breaches.push(...(await judge()));
    const { calls } = this.ground.models;
    const called = calls.length;
    const worker = finisher === "first" ? "second" : "first";
    const oneMoreRun: Step[] = [{ do: "wait" }, { do: "run", worker, mishaps: [] }];
    if (this.ground.hasCallNotes(worker)) {
      // It first records the calls that it could not before, and that must double nothing.
      await this.take(oneMoreRun);
      if (breaches.length === 0) breaches.push(...(await judge()));
    }
    const { writes } = this;
    await this.take(oneMoreRun);
    if (this.#due || this.writes > writes || calls.length > called)
      breaches.push("A run with nothing to do did not rest.");
  }

  msFor({ worker }: Run): number {
    return this.ground.hosted.github.clock.ms() + (this.#secondsAhead.get(worker) ?? 0) * 1000;
  }

  /** An error that was thrown from here would reach only the forge, and pass for one more fault. */
  async meanwhile(steps: Step[]): Promise<void> {
    const { held } = this;
    this.held = launcher.running;
    await this.take(steps).catch((error: unknown) => this.breaches.push(String(error)));
    this.held = held;
  }

  beforeChange(): void {
    this.#past.push({ replica: replicaOf(this.ground.repo), until: this.ground.hosted.github.clock.ms() });
  }

  lagging(pick: number): Replica | null {
    const now = this.ground.hosted.github.clock.ms();
    const recent = this.#past.filter(({ until }) => now - until <= LONGEST_LAG_MS).slice(-5);
    return recent[pick % recent.length]?.replica ?? null;
  }

  async #run(run: Run): Promise<void> {
    const { story, ground } = this;
    const isBot = run.worker !== "researcher";
    const job = ground.jobFor(run.worker, isBot && this.#sweepDue);
    if (!isBot) job.token = ground.hosted.github.classicToken(ground.hosted.ada, ["repo"]);
    // By this the model server tells whose call it is.
    job.env.ANTHROPIC_WORKSPACE_ID = `${this.#runs.length}`;
    const running = new Running(this, run, job);
    this.#runs.push(running);

    story.tell(isBot ? `the ${run.worker} worker ${job.sweep ? "sweeps" : "runs"}` : "the owner rereads");
    if (isBot) [this.#due, this.#sweepDue] = [false, false];
    story.depth = this.#underWay.push(running);
    const outcome = await running.play().finally(() => this.#underWay.pop());
    story.tell(outcome.replace(/\/\S*carrel-\S*|127\.0\.0\.1:\d+/g, "…"));
    story.depth = this.#underWay.length;
    // A claim has at least a stage's time left when its holder begins to wait. One from the far future is void.
    for (const other of this.#underWay)
      other.wasOvertaken ||= other.waitingSince
        .map((ms) => this.msFor(run) - ms)
        .some((later) => later >= STAGE_MS || -later >= TOLERATED_SECONDS * 1000);

    const isShort = outcome !== "finished" || running.wasMisled;
    if (!isBot) this.#rereadDue = isShort;
    this.#wasRereadCutShort ||= this.#rereadDue;
    // By its own clock its claim held, so it does not look for a reply that was posted twice.
    const wasOvertakenUnawares = running.wasOvertaken && this.#secondsAhead.size > 0;
    this.#due ||= isShort || !isBot || wasOvertakenUnawares;
    this.#sweepDue ||= job.sweep && (running.wasMisled || !["finished", "unfinished"].includes(outcome));
  }
}
