import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { cast } from "../kernel/reconciler/cast.ts";
import { type Job, runJob } from "../kernel/reconciler/job.ts";
import { noticePush } from "../support/github/branches.ts";
import type { Repo } from "../support/github/index.ts";
import { type HostedLibrary, startHostedLibrary } from "../support/hosted-library.ts";
import { type ModelServer, startModelServer } from "../support/model-server.ts";
import type { WorkerName } from "./schedule.ts";

/** Where schedules are played, one at a time. The library is founded once, and each schedule gets a copy. */
export class Ground {
  readonly hosted: HostedLibrary;
  readonly models: ModelServer;
  repo: Repo;
  readonly #caches: string;
  readonly #firstCaches: string;

  private constructor(hosted: HostedLibrary, models: ModelServer, folder: string) {
    this.hosted = hosted;
    this.models = models;
    this.repo = hosted.repo;
    this.#caches = join(folder, "caches");
    this.#firstCaches = join(folder, "first-caches");
  }

  static async open(): Promise<Ground> {
    const [hosted, models] = await Promise.all([startHostedLibrary(), startModelServer(cast)]);
    const ground = new Ground(hosted, models, await hosted.folder());
    hosted.github.clock.stop();
    await runJob(ground.jobFor("first", false), hosted.github.clock);
    await cp(ground.#caches, ground.#firstCaches, { recursive: true });
    return ground;
  }

  jobFor(worker: WorkerName, sweep: boolean): Job {
    const env = { CARREL_HOME: join(this.#caches, worker), ...this.models.env("anthropic") };
    return { address: this.repo.address, token: this.repo.actionsToken(), env, sweep };
  }

  /** Puts the repository and the caches back as they were after the first run, and forgets all that was logged. */
  async reset(): Promise<void> {
    const { github, repo: original, ada, bob } = this.hosted;
    github.clearFaults();
    const { repos, requests, pushes, webhooks } = github;
    for (const log of [repos, requests, pushes, webhooks, this.models.calls, this.models.rejections])
      log.length = 0;
    if (this.repo !== original) await rm(this.repo.git.dir, { recursive: true });
    await rm(this.#caches, { recursive: true });

    this.repo = await github.createRepo(ada, original.name);
    this.repo.grant(bob, "write");
    await cp(original.git.dir, this.repo.git.dir, { recursive: true });
    await noticePush(this.repo, ada);
    await cp(this.#firstCaches, this.#caches, { recursive: true });
  }

  async close(): Promise<void> {
    await Promise.all([this.hosted.stop(), this.models.close()]);
  }
}
