import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { EXTRACTORS } from "../../src/features/holdings/extract/versions.ts";
import { cast } from "../kernel/reconciler/cast.ts";
import { type Job, runJob } from "../kernel/reconciler/job.ts";
import type { Repo } from "../support/github/index.ts";
import { type HostedLibrary, startHostedLibrary } from "../support/hosted-library.ts";
import { type ModelServer, startModelServer } from "../support/model-server.ts";
import { shell } from "./launcher.ts";
import { type Replica, replicaOf } from "./replica.ts";
import { OPENING, type Start, type WorkerName } from "./schedule.ts";

interface Kept {
  replica: Replica;
  ms: number;
  calls: number;
}

/** Where schedules are played, one at a time. Each start is prepared once, and each schedule gets a copy of it. */
export class Ground {
  readonly hosted: HostedLibrary;
  readonly models: ModelServer;
  readonly repo: Repo;
  readonly #folder: string;
  readonly #starts = new Map<Start, Kept>();

  private constructor(hosted: HostedLibrary, models: ModelServer, folder: string) {
    this.hosted = hosted;
    this.models = models;
    this.repo = hosted.repo;
    this.#folder = folder;
  }

  static async open(): Promise<Ground> {
    // The sample is shelved in an earlier reader's name, so that a reread has something to propose.
    const { markdown } = EXTRACTORS;
    EXTRACTORS.markdown = "markdown/v1";
    const hosted = await startHostedLibrary().finally(() => Object.assign(EXTRACTORS, { markdown }));
    const ground = new Ground(hosted, await startModelServer(cast), await hosted.folder());
    hosted.github.clock.stop();
    await ground.#keep("founded", ["first"]);
    return ground;
  }

  cacheOf(worker: WorkerName): string {
    return join(this.#folder, "caches", worker);
  }

  hasCallNotes(worker: WorkerName): boolean {
    const cache = this.cacheOf(worker);
    const paths = existsSync(cache) ? readdirSync(cache, { recursive: true, encoding: "utf8" }) : [];
    return paths.some((path) => /carrel.calls.+\.json$/.test(path));
  }

  jobFor(worker: WorkerName, sweep: boolean): Job {
    const env = { CARREL_HOME: this.cacheOf(worker), ...this.models.env("anthropic") };
    return { address: this.repo.address, token: this.repo.actionsToken(), env, sweep };
  }

  /** The researcher's clone, with no token in its address. It goes with the caches. */
  async clone(): Promise<string> {
    const folder = join(this.#folder, "caches", "clone");
    if (existsSync(folder)) return folder;
    const clone = 'git clone -q "$1" "$2"; git -C "$2" remote set-url origin "$3"';
    await shell(clone, this.repo.git.dir, folder, this.repo.remote());
    return folder;
  }

  /** Puts the forge, its clock and the caches back as they were at a start, and forgets all that was logged. */
  async reset(start: Start): Promise<void> {
    const { github, ada } = this.hosted;
    const kept = this.#starts.get(start);
    if (!kept) {
      await this.reset("founded");
      this.repo.openIssue(ada, "A question", OPENING);
      return this.#keep(start, ["first", "second"]);
    }
    github.clearFaults();
    github.longestPage = 100;
    github.clock.advance((kept.ms - github.clock.ms()) / 1000);
    const { requests, pushes, webhooks, queries } = github;
    for (const log of [requests, pushes, webhooks, queries, this.models.rejections]) log.length = 0;
    // A call's place in this list is in its answer, and so on the record.
    this.models.calls.length = kept.calls;
    this.models.script = cast;
    Object.assign(this.repo, replicaOf(kept.replica));
    const copy = 'rm -rf "$2" "$3"; cp -R "$1/forge" "$2"; cp -R "$1/caches" "$3"';
    await shell(copy, ...this.#placesOf(start));
  }

  async close(): Promise<void> {
    await Promise.all([this.hosted.stop(), this.models.close()]);
  }

  async #keep(start: Start, workers: WorkerName[]): Promise<void> {
    const { clock } = this.hosted.github;
    for (const worker of workers) await runJob(this.jobFor(worker, false), clock);
    await this.repo.git.run(["repack", "-adq"]);
    await shell('mkdir "$1"; cp -R "$2" "$1/forge"; cp -R "$3" "$1/caches"', ...this.#placesOf(start));
    this.#starts.set(start, {
      replica: replicaOf(this.repo),
      ms: clock.ms(),
      calls: this.models.calls.length,
    });
  }

  #placesOf(start: Start): string[] {
    return [join(this.#folder, start), this.repo.git.dir, join(this.#folder, "caches")];
  }
}
