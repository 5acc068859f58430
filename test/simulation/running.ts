import { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { STAGE_MS } from "../../src/kernel/agents/calling/budget.ts";
import { runCli } from "../../src/surfaces/cli/program.ts";
import { type Job, runJob } from "../kernel/reconciler/job.ts";
import { type Reply as ForgeReply, HANG_UP } from "../support/github/faults.ts";
import { ANY_WRITE, type Fault } from "../support/github/index.ts";
import type { Call, Reply } from "../support/model-server.ts";
import { canLimitFiles, limitFiles } from "./disk.ts";
import type { Ground } from "./ground.ts";
import { launcher } from "./launcher.ts";
import { faultyAnswer, type Payment, roleOf, seatOf, soundAnswer, taskOf } from "./models.ts";
import { type Outcome, outcomeOf } from "./outcome.ts";
import { type Started, start } from "./processes.ts";
import { answerFrom, type Replica } from "./replica.ts";
import type { Failure, Mishap, Read, Role, Run, Step } from "./schedule.ts";
import type { Story } from "./story.ts";

/** Seven rows then outlast a claim. */
const SECONDS_FOR_A_ROW = 180;
/** A server that lags catches up within this time. Only waiting moves the clock, so it can spoil many reads. */
const STALE_FOR_MS = 5000;
/** How often the SDK sends a request that keeps failing, and Carrel a push or a fetch. */
const TRIES = 3;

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

const READS: Record<Read, RegExp> = {
  read: /^(GET .*(?<!\))|QUERY)$/,
  "later page": /\(a later page\)$/,
  fetch: /^(FETCH|REFS|PACK) /,
};

/** What a run needs of the schedule that is being played. */
export interface Stage {
  ground: Ground;
  story: Story;
  payments: Payment[];
  /** The roles whose calls were made to fail. */
  failedRoles: Set<Role>;
  writes: number;
  /** How many git commands belong to runs that are held up. */
  held: number;
  /** The time by a worker's own clock. */
  msFor(run: Run): number;
  meanwhile(steps: Step[]): Promise<void>;
  /** Notes what the forge holds, just before it changes. */
  beforeChange(): void;
  /** What it held some changes ago, within the last minute. Null if it has not changed in that time. */
  lagging(pick: number): Replica | null;
}

/** One run of one worker, and all that befalls it. */
export class Running {
  readonly run: Run;
  readonly job: Job;
  wasCutOff = false;
  wasOvertaken = false;
  /** It was given an old answer, and cannot know what it has missed. */
  wasMisled = false;
  /** When it last began to wait for others, by its own clock: as that is, and as it was set when the run began. */
  waitingSince: number[] = [];
  readonly #aheadMs: number;
  readonly #stage: Stage;
  readonly #deadlines: AbortController[] = [];
  readonly #calls = new Map<Role, number>();
  /** The tasks whose requests are being refused, and how many more times. */
  readonly #refusing = new Map<string, { reply: Reply; left: number }>();
  readonly #waiting: { place: string; answer(): Promise<void> }[] = [];
  #answering: Promise<void> = Promise.resolve();
  #failedTransfers = 0;
  #mortal: Started<Outcome> | null = null;

  constructor(stage: Stage, run: Run, job: Job) {
    this.#stage = stage;
    this.run = run;
    this.job = job;
    this.#aheadMs = stage.msFor(run) - stage.ground.hosted.github.clock.ms();
  }

  async play(): Promise<Outcome> {
    const { ground, story } = this.#stage;
    const { github } = ground.hosted;
    const { run, job } = this;
    const everyone = { token: job.token, how: () => {}, times: Infinity };
    for (const mishap of run.mishaps.toReversed()) this.#arm(mishap);
    const how = (): void => this.#stage.beforeChange();
    github.fail({ ...everyone, on: ANY_WRITE, how, afterwards: (label) => this.#wrote(label) });
    github.fail({ ...everyone, on: READS["later page"], how: () => story.count("later page: served") });
    const { longestPage } = github;
    github.longestPage = run.page ?? longestPage;
    try {
      if (run.blocksLeft !== undefined) await this.#fillDisk(run.blocksLeft);
      const outcome = await this.#attend();
      if (launcher.blocks !== null && outcome.startsWith("failed")) {
        this.wasCutOff = true;
        story.count(/"git /.test(outcome) ? "full disk: git" : "full disk: Carrel's own files");
        if (!/room/.test(outcome)) throw new Error(`On a full disk, she is told only: ${outcome}`);
      }
      return outcome;
    } finally {
      github.longestPage = longestPage;
      await limitFiles(null);
      await this.#answering;
    }
  }

  /** Calls that are made together are answered one at a time and in a fixed order, so that a seed can be replayed. */
  answer(call: Call, serial: number): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const answer = (): Promise<void> => this.#reply(call, serial).then(resolve, reject);
      this.#waiting.push({ place: taskOf(call), answer });
      this.#answering = this.#answering.then(async () => {
        if (seatOf(call)) await this.#untilQuiet();
        await this.#waiting
          .sort((a, b) => a.place.localeCompare(b.place))
          .shift()
          ?.answer();
      });
    });
  }

  async #attend(): Promise<Outcome> {
    const { run, job } = this;
    const { clock } = this.#stage.ground.hosted.github;
    const ms = (): number => this.#stage.msFor(run);
    if (run.worker === "researcher") return this.#reread();
    if (run.mishaps.some((mishap) => "failure" in mishap && mishap.failure.startsWith("killed"))) {
      this.#mortal = start("worker", { job, ms: ms() });
      return (await this.#mortal.result) ?? "killed";
    }
    const timeout = (): AbortSignal => {
      const deadline = new AbortController();
      this.#deadlines.push(deadline);
      return deadline.signal;
    };
    return outcomeOf(runJob(job, { ms, advance: (seconds) => clock.advance(seconds), timeout }));
  }

  async #reread(): Promise<Outcome> {
    const { ground, story } = this.#stage;
    let said = "";
    const output = new Writable({
      write(chunk, _encoding, done) {
        said += chunk;
        done();
      },
    });
    const streams = {
      stdin: Readable.from([]),
      stdout: output,
      stderr: new Writable({ write: (_c, _e, done) => done() }),
    };
    const env = { ...this.job.env, GITHUB_SERVER_URL: ground.hosted.github.url, GH_TOKEN: this.job.token };
    const machine = { env, now: () => new Date(this.#stage.msFor(this.run)) };
    await runCli(["--json", "reread"], streams, machine, await ground.clone());
    const { error } = JSON.parse(said);
    if (/^(internal|record-|usage)/.test(error?.code ?? "")) throw new Error(error.message);
    story.count("people: reread");
    return error ? `failed: ${error.message}` : "finished";
  }

  #arm(mishap: Mishap): void {
    const { ground, story } = this.#stage;
    const { github } = ground.hosted;
    const { token } = this.job;
    if ("call" in mishap) return;
    const [name, on, nth] =
      "write" in mishap ? ["write", ANY_WRITE, mishap.write] : [mishap.of, READS[mishap.of], mishap.read];
    const tell = (label: string, how: string): void => {
      if ("write" in mishap) this.#stage.writes++;
      story.strike(`${name}: ${how}`, shortened(label));
    };
    const place = { on, token, skip: nth - 1 };
    if ("blocksLeft" in mishap) {
      const afterwards = async (label: string): Promise<void> => {
        this.#wrote(label);
        await this.#fillDisk(mishap.blocksLeft);
      };
      github.fail({ ...place, how: () => {}, afterwards });
    } else if ("meanwhile" in mishap) {
      const how = (): Promise<void> => this.#meanwhile(mishap.meanwhile);
      github.fail({ ...place, how, afterwards: (label) => tell(label, "held up") });
    } else if (mishap.failure === "stale") {
      let replica: Replica | null = null;
      let since: number | undefined;
      const instead = (serve: () => Promise<ForgeReply>, label: string): Promise<ForgeReply> => {
        replica ??= this.#stage.lagging(mishap.pick);
        since ??= github.clock.ms();
        if (!replica || github.clock.ms() - since >= STALE_FOR_MS) return serve();
        this.wasMisled = true;
        tell(label, "stale");
        return answerFrom(replica, ground.repo, serve, label);
      };
      const lasting =
        mishap.of === "fetch" ? { on: /^REFS /, skip: nth - 1 } : { times: 1 + (mishap.pick % 7) };
      github.fail({ ...place, ...lasting, how: { instead } });
    } else {
      const { failure } = mishap;
      const afterwards = async (label: string): Promise<void> => {
        tell(label, failure);
        if (/^(PUSH|FETCH|REFS|PACK) /.test(label)) this.wasCutOff ||= ++this.#failedTransfers >= TRIES;
        this.wasCutOff ||= /^(cut-off|killed)/.test(failure);
        if (failure === "cut-off") github.expire(token);
        if (failure.startsWith("killed")) await this.#mortal?.kill();
      };
      github.fail({ ...place, ...(failure === "broken off" ? BROKEN_OFF : AS_FAULT[failure]), afterwards });
    }
  }

  async #reply(call: Call, serial: number): Promise<Reply> {
    const { ground, story, payments, failedRoles } = this.#stage;
    const [role, task] = [roleOf(call), taskOf(call)];
    const refusing = this.#refusing.get(task);
    if (refusing && refusing.left-- > 0) return refusing.reply;
    const nth = (this.#calls.get(role) ?? 0) + 1;
    this.#calls.set(role, nth);
    if (role === "extractor") ground.hosted.github.clock.advance(SECONDS_FOR_A_ROW);
    const mishap = this.run.mishaps.find((one) => "call" in one && one.of === role && one.call === nth);
    if (mishap && "call" in mishap && "failure" in mishap) {
      const { failure, pick } = mishap;
      const reply = faultyAnswer(call, failure, pick);
      story.strike(`model: ${failure}`, task);
      if (failure !== "stumbles") failedRoles.add(role);
      // The watchers share their time.
      if (failure === "hangs" && role === "verifier") failedRoles.add("scribe");
      if (failure === "fails") this.#refusing.set(task, { reply, left: TRIES - 1 });
      if (failure === "wrong form") payments.push({ serial, task, isSound: false, run: this });
      if (failure === "hangs") this.#answering = this.#answering.then(() => this.#outwait(role));
      return reply;
    }
    if (mishap && "meanwhile" in mishap) {
      await this.#untilQuiet();
      await this.#meanwhile(mishap.meanwhile);
      story.strike("model: held up", task);
    }
    payments.push({ serial, task, isSound: true, run: this });
    return soundAnswer(call);
  }

  /** Lets a silent call's time run out. A sitting sets no limit, so there it is the connection that ends. */
  async #outwait(role: Role): Promise<void> {
    const { hosted, models } = this.#stage.ground;
    await this.#untilQuiet();
    if (role === "seat") return models.hangUpOnSilence();
    hosted.github.clock.advance(STAGE_MS / 1000);
    for (const deadline of this.#deadlines.splice(0))
      deadline.abort(new DOMException("The time ran out.", "TimeoutError"));
  }

  /** Until the run has done all that it can without another answer. */
  async #untilQuiet(): Promise<void> {
    const { ground } = this.#stage;
    const activity = (): number =>
      launcher.events + ground.hosted.github.requests.length + ground.models.calls.length;
    for (let [looks, seen] = [0, activity()]; looks < 12; seen = activity()) {
      await sleep(5);
      looks = seen === activity() && launcher.running <= this.#stage.held ? looks + 1 : 0;
    }
  }

  async #meanwhile(steps: Step[]): Promise<void> {
    this.waitingSince = [
      this.#stage.msFor(this.run),
      this.#stage.ground.hosted.github.clock.ms() + this.#aheadMs,
    ];
    await this.#stage.meanwhile(steps);
    this.#stage.beforeChange();
  }

  async #fillDisk(blocks: number): Promise<void> {
    if (!canLimitFiles()) return;
    this.#stage.story.tell(`the disk fills: no file can pass ${blocks * 512} bytes`);
    await limitFiles(blocks);
  }

  #wrote(label: string): void {
    this.#stage.writes++;
    this.#stage.story.tell(shortened(label));
  }
}

/** Half of the answer arrives. */
const BROKEN_OFF: Pick<Fault, "how"> = {
  how: {
    async instead(serve) {
      const { body, ...reply } = await serve();
      if (body === undefined) return { status: HANG_UP };
      const bytes = Buffer.isBuffer(body) ? body : Buffer.from(JSON.stringify(body));
      const headers = { ...reply.headers, "content-length": `${bytes.length}`, connection: "close" };
      return { ...reply, headers, body: bytes.subarray(0, bytes.length >> 1) };
    },
  },
};

function shortened(label: string): string {
  return label
    .replace(/\/repos\/ada\/library| ?ada\/library( refs\/heads\/)?/, (_, push) => (push ? " " : ""))
    .replace(/\w{40}|\d{10}/, "…");
}
