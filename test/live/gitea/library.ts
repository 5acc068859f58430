import { execFile } from "node:child_process";
import { cp, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { init } from "../../../src/features/holdings/init.ts";
import { runtimeOn } from "../../../src/features.ts";
import { type ModelServer, startModelServer } from "../../support/model-server.ts";
import { sampleCast } from "../../support/sample-cast.ts";
import { CARREL, eventually, launch, type Running } from "../../surfaces/programs.ts";
import { freePort, type Gitea, type Person, startGitea } from "./server.ts";

export const SECRET = "a-webhook-secret";
export const ALL_PASS = { scribe: "success", governance: "success", verifier: "success", auditor: "success" };

export interface Post {
  id: number;
  number: number;
  body: string;
  state: string;
  user: { login: string };
}
export interface Pull extends Post {
  head: { sha: string; ref: string };
  merged: boolean;
  merge_commit_sha: string;
}

export async function git(cwd: string, ...args: string[]): Promise<string> {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  // Every commit bears the owner's name, which must prove nothing.
  const identity = ["-c", "user.name=ada", "-c", "user.email=ada@example.org"];
  return (
    await promisify(execFile)("git", [...identity, ...args], { cwd, env, maxBuffer: 2 ** 26 })
  ).stdout.trim();
}

/** A Gitea and its people. Ada owns each library, Bob may write to it, and Eve may only read it. */
export interface World {
  gitea: Gitea;
  models: ModelServer;
  ada: Person;
  bob: Person;
  eve: Person;
  bot: Person;
  /** The folder of a sample library, of which each test takes a copy. */
  sample: string;
  folder(): Promise<string>;
  stop(): Promise<void>;
}

export async function startWorld(giteaSettings = ""): Promise<World> {
  const gitea = await startGitea(giteaSettings);
  const models = await startModelServer(sampleCast);
  const root = await mkdtemp(join(tmpdir(), "carrel-on-gitea-"));
  const machine = { env: { CARREL_HOME: join(root, "home") }, now: () => new Date() };
  return {
    sample: await init(join(root, "sample"), runtimeOn(machine), { sample: true }),
    gitea,
    models,
    ada: await gitea.account("ada"),
    bob: await gitea.account("bob"),
    eve: await gitea.account("eve"),
    bot: await gitea.account("carrel"),
    folder: () => mkdtemp(join(root, "f-")),
    async stop() {
      await Promise.all([gitea.stop(), models.close()]);
      await rm(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** The sample library, in its owner's folder and, once it is set up, on Gitea. Only the built program touches it. */
export class Library {
  readonly world: World;
  readonly url: string;
  /** The repository's path in the API. */
  readonly api: string;
  readonly folder: string;
  readonly port: number;
  readonly #home: string;
  #mirror: string | undefined;

  private constructor(world: World, name: string, folder: string, home: string, port: number) {
    this.world = world;
    this.url = `${world.gitea.url}/ada/${name}`;
    this.api = `/repos/ada/${name}`;
    this.folder = folder;
    this.port = port;
    this.#home = home;
  }

  static async found(world: World, name: string): Promise<Library> {
    const library = new Library(world, name, await world.folder(), await world.folder(), await freePort());
    await cp(world.sample, library.folder, { recursive: true });
    return library;
  }

  static async hosted(world: World, name: string): Promise<Library> {
    const library = await Library.found(world, name);
    expect(await library.setUp()).toMatchObject({ url: library.url });
    await world.ada.ask("PUT", `${library.api}/collaborators/bob`, { permission: "write" });
    await world.ada.ask("PUT", `${library.api}/collaborators/eve`, { permission: "read" });
    return library;
  }

  /** What a command prints with --json, be it a result or an error. */
  async carrel<Value>(folder: string, args: string[], env: Record<string, string> = {}): Promise<Value> {
    const run = launch([CARREL, "-C", folder, "--json", ...args], { CARREL_HOME: this.#home, ...env });
    await run.exit;
    return JSON.parse(
      run
        .output()
        .trim()
        .split("\n")
        .find((line) => line.startsWith("{")) ?? run.output(),
    );
  }

  setUp(options: string[] = [], as: Person = this.world.ada): Promise<{ changes: string[] }> {
    const args = ["gitea", "setup", this.url, "--server", `http://127.0.0.1:${this.port}`, ...options];
    return this.carrel(this.folder, args, { GITEA_TOKEN: as.token, WEBHOOK_SECRET: SECRET });
  }

  launchServer(as: Person): Running {
    return launch([CARREL, "serve", "--port", String(this.port), "--gitea", this.url], {
      ...this.world.models.env("anthropic"),
      GITEA_BOT_TOKEN: as.token,
      WEBHOOK_SECRET: SECRET,
      CARREL_HOME: join(this.#home, "server"),
    });
  }

  /** It runs until the test ends. */
  async serve(): Promise<Running> {
    const server = this.launchServer(this.world.bot);
    await eventually(() => expect(server.output()).toContain("Listening"));
    return server;
  }

  async clone(as: Person, ...options: string[]): Promise<string> {
    const into = await this.world.folder();
    await git(
      into,
      "clone",
      "--quiet",
      ...options,
      `${this.url.replace("//", `//${as.login}:${as.token}@`)}.git`,
      ".",
    );
    return into;
  }

  /** Commits a new file on top of `main`, pushes it to a branch, and returns the commit. */
  async push(as: Person, branch: string, file: string): Promise<string> {
    const clone = await this.clone(as);
    await writeFile(join(clone, file), "A note.\n");
    await git(clone, "add", file);
    await git(clone, "commit", "-m", `Add ${file}`, "-m", "Reason: to keep a note");
    await git(clone, "push", "origin", `HEAD:refs/heads/${branch}`);
    return git(clone, "rev-parse", "HEAD");
  }

  async openIssue(as: Person, body: string): Promise<number> {
    return (await as.ask<Post>("POST", `${this.api}/issues`, { title: "A question", body })).number;
  }

  async comment(as: Person, thread: number, body: string): Promise<number> {
    return (await as.ask<Post>("POST", `${this.api}/issues/${thread}/comments`, { body })).id;
  }

  async replies(thread: number): Promise<string[]> {
    const comments = await this.read<Post[]>(`/issues/${thread}/comments`);
    return comments.filter(({ user }) => user.login === "carrel").map(({ body }) => body);
  }

  read<Body>(path: string): Promise<Body> {
    return this.world.ada.ask("GET", this.api + path);
  }

  /** The one open pull request, once its four checks have passed. */
  async checkedPull(): Promise<Pull> {
    let open: Pull[] = [];
    await eventually(async () => {
      open = await this.read<Pull[]>("/pulls?state=open");
      expect(open).toHaveLength(1);
      const path = `/commits/${open[0]?.head.sha}/status`;
      const { statuses } = await this.read<{ statuses: { context: string; status: string }[] }>(path);
      expect(Object.fromEntries(statuses.map(({ context, status }) => [context, status]))).toEqual(ALL_PASS);
    });
    return open[0] as Pull;
  }

  /** Returns the commit that `main` moved to. Gitea refuses until it has worked out that there is no conflict. */
  async merge(as: Person, pull: number, style = "merge"): Promise<string> {
    const body = { Do: style, delete_branch_after_merge: true };
    await eventually(() => as.ask("POST", `${this.api}/pulls/${pull}/merge`, body));
    return (await this.read<Pull>(`/pulls/${pull}`)).merge_commit_sha;
  }

  /** The record's events of one type, oldest first, read with git alone. */
  async events(type: string): Promise<Record<string, unknown>[]> {
    this.#mirror ??= await this.clone(this.world.ada, "--bare");
    await git(this.#mirror, "fetch", "--quiet", "origin", "record:record");
    const entries = (await git(this.#mirror, "grep", "-h", "", "record", "--", "log")).split(/(?<=^\})\n/m);
    return entries
      .flatMap((entry): Record<string, unknown>[] => JSON.parse(entry).events)
      .filter((event) => event.type === type);
  }

  recorded(type: string, fields: Record<string, unknown>): Promise<void> {
    return eventually(async () =>
      expect(await this.events(type)).toContainEqual(expect.objectContaining(fields)),
    );
  }

  async expectSound(): Promise<void> {
    const clone = await this.clone(this.world.bob);
    expect(await this.carrel(clone, ["check"])).toEqual({ ok: true, faults: [] });
    const { calls, matched } = await this.carrel<{ calls: number; matched: number }>(clone, ["replay"]);
    expect(calls).toBeGreaterThan(0);
    expect(matched).toBe(calls);
  }
}
