import { afterAll, beforeAll, expect } from "vitest";
import { descriptionEditIn } from "../../../src/base/forge/description-edits.ts";
import type { ProviderName } from "../../../src/base/providers/provider.ts";
import { checkLibrary } from "../../../src/features/custody/check.ts";
import { replayLibrary } from "../../../src/features/custody/replay.ts";
import type { Reconciled } from "../../../src/kernel/reconciler/reconcile.ts";
import { RUNTIME } from "../../support/features.ts";
import type { PullIssue, Webhook } from "../../support/github/model.ts";
import { botComments, type HostedLibrary, startHostedLibrary } from "../../support/hosted-library.ts";
import { type Call, type ModelServer, startModelServer } from "../../support/model-server.ts";
import { isPerformer } from "../../support/sample-cast.ts";
import { cast } from "./cast.ts";
import { runJob } from "./job.ts";

export { cast };

export const ALL_PASS = { scribe: "success", governance: "success", verifier: "success", auditor: "success" };

type Event = { type: string; [field: string]: unknown };

export interface Run {
  sweep?: boolean;
  /** The worker's cache folder. Runs share one unless told otherwise. */
  cache?: string;
  token?: string;
  /** The event that starts it. */
  event?: Webhook;
}

/** The sample library on the GitHub fake, with scripted models, and Carrel attending as the Action would. */
export class Scene {
  hosted!: HostedLibrary;
  models!: ModelServer;
  cache = "";
  /** The providers for which Carrel has a key. */
  keys: ProviderName[] = ["anthropic"];
  /** Any other variables of the job. */
  env: Record<string, string> = {};

  get github(): HostedLibrary["github"] {
    return this.hosted.github;
  }
  get repo(): HostedLibrary["repo"] {
    return this.hosted.repo;
  }
  get ada(): HostedLibrary["ada"] {
    return this.hosted.ada;
  }
  get bob(): HostedLibrary["bob"] {
    return this.hosted.bob;
  }

  /** Time passes before and after, so that an edit never falls in the same second as what it edits. */
  async attend({ sweep = false, cache = this.cache, token, event }: Run = {}): Promise<Reconciled> {
    const { github, repo } = this;
    const env = Object.assign(
      { CARREL_HOME: cache, ...this.env },
      ...this.keys.map((provider) => this.models.env(provider)),
    );
    const job = {
      address: repo.address,
      token: token ?? repo.actionsToken(),
      env,
      sweep,
      edit: descriptionEditIn(event?.payload),
    };
    github.clock.advance(5);
    try {
      const { unfinished } = await runJob(job, github.clock);
      return { unfinished };
    } finally {
      github.clock.advance(5);
    }
  }

  /** Ada opens an issue, and Carrel attends. Returns its number. */
  async open(text: string): Promise<number> {
    const { number } = this.repo.openIssue(this.ada, "A question", text);
    await this.attend();
    return number;
  }

  /** Someone comments, and Carrel attends. Returns what it posted in that thread as a result. */
  async say(thread: number, text: string, as = this.ada): Promise<string> {
    const before = this.replies(thread).length;
    this.repo.comment(as, thread, text);
    await this.attend();
    return this.replies(thread).slice(before).join("\n\n");
  }

  /** A new conversation from which the scribe draws edges, and the pull request that proposes them. */
  async propose(text: string): Promise<{ thread: number; pull: PullIssue }> {
    const thread = await this.open(text);
    return { thread, pull: this.repo.pull(thread + 1) };
  }

  replies(thread: number): string[] {
    return botComments(this.repo, thread);
  }

  get performances(): Call[] {
    return this.models.calls.filter(isPerformer);
  }

  checksOn({ pull }: PullIssue): Record<string, string> {
    const statuses = this.repo.statuses.filter(({ sha }) => sha === pull.head);
    return Object.fromEntries(statuses.map(({ context, state }) => [context, state]));
  }

  /** The open issues that Carrel has raised. */
  get alarms(): { number: number; title: string; body: string }[] {
    return this.repo.issues.filter(({ labels, closedAt }) => labels.includes("carrel-alarm") && !closedAt);
  }

  /** The events of one type since the library came to the forge, oldest first. */
  async events(type: string): Promise<Event[]> {
    const text = await this.repo.git.run(["grep", "-h", "", "record", "--", "log"]);
    const entries = text.split(/^(?=\{)/m).map((entry): { events: Event[] } => JSON.parse(entry));
    const all = entries.flatMap(({ events }) => events);
    return all
      .slice(all.findIndex((event) => event.type === "library.moved"))
      .filter((event) => event.type === type);
  }

  files(ref: string, folder: string): Promise<string[]> {
    return this.repo.git.lines(["ls-tree", "-r", "--name-only", ref, folder]);
  }

  /** A fresh clone passes `check`, and replays every call. */
  async expectSound(): Promise<void> {
    const clone = await this.hosted.clone();
    expect(await checkLibrary(clone, RUNTIME)).toEqual({ ok: true, faults: [] });
    const { calls, matched } = await replayLibrary(clone, RUNTIME);
    expect(matched).toBe(calls);
    expect(this.models.rejections).toEqual([]);
  }
}

/** One scene for the enclosing block. Its tests follow each other in the same library. */
export function useScene(): Scene {
  const scene = new Scene();
  beforeAll(async () => {
    [scene.hosted, scene.models] = await Promise.all([startHostedLibrary(), startModelServer(cast)]);
    scene.cache = await scene.hosted.folder();
  });
  afterAll(() => Promise.all([scene.hosted.stop(), scene.models.close()]));
  return scene;
}

/** The numbers of the edges in a pull request's text, in the order in which it shows them. */
export function edgesIn({ body }: PullIssue): string[] {
  return [...body.matchAll(/^- (?:\[[ x]\] )?\*\*Edge (\d+)/gm)].map(([, number = ""]) => number);
}
