import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { init } from "../../src/features/holdings/init.ts";
import { runtimeOn } from "../../src/features.ts";
import { CallManifest } from "../../src/kernel/record/call-manifest.ts";
import { type GitHub, type Repo, startGitHub, type User } from "./github/index.ts";

/** The sample library in a private repository on the GitHub fake. Ada owns it, and Bob may write to it. */
export interface HostedLibrary {
  github: GitHub;
  repo: Repo;
  ada: User;
  bob: User;
  /** A new, empty folder, which `stop` removes. */
  folder(): Promise<string>;
  /** Founds another sample library, in a new repository. */
  another(owner: User, name: string): Promise<Repo>;
  /** The folder of a fresh clone, made by the repository's owner. */
  clone(of?: Repo): Promise<string>;
  stop(): Promise<void>;
}

/** Asynchronous, because the fake answers from this same process. */
async function git(cwd: string, ...args: string[]): Promise<void> {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  await promisify(execFile)("git", args, { cwd, env });
}

/** The webhooks of the first push are dropped, as if Carrel had been installed afterwards. */
export async function startHostedLibrary(): Promise<HostedLibrary> {
  const github = await startGitHub();
  const root = await mkdtemp(join(tmpdir(), "carrel-hosted-"));
  const folder = (): Promise<string> => mkdtemp(join(root, "f-"));

  async function another(owner: User, name: string): Promise<Repo> {
    const machine = { env: { CARREL_HOME: await folder() }, now: () => new Date() };
    const founded = await init(await folder(), runtimeOn(machine), { sample: true });
    const made = await github.createRepo(owner, name);
    await git(founded, "push", "--quiet", made.remote(owner.token), "main", "record");
    github.takeWebhooks();
    return made;
  }

  const [ada, bob] = [github.account("ada"), github.account("bob")];
  const repo = await another(ada, "library");
  repo.grant(bob, "write");
  return {
    github,
    repo,
    ada,
    bob,
    folder,
    another,
    async clone(of = repo) {
      const into = await folder();
      await git(into, "clone", "--quiet", of.remote(of.owner.token), ".");
      return into;
    },
    async stop() {
      await github.stop();
      await rm(root, { recursive: true, force: true });
    },
  };
}

/** The text of each file in a folder of the record, in order of path. */
export async function recordFiles(repo: Repo, folder: string): Promise<string[]> {
  const { out } = await repo.git.attempt(["ls-tree", "-r", "--name-only", "record", folder]);
  const texts: string[] = [];
  for (const path of out.toString().split("\n").filter(Boolean))
    texts.push((await repo.read("record", path)) ?? "");
  return texts;
}

export async function manifestsOn(repo: Repo): Promise<CallManifest[]> {
  return (await recordFiles(repo, "calls/manifests")).map((text) => CallManifest.parse(JSON.parse(text)));
}

/** Every event on the record, oldest first. */
export async function eventsOn(repo: Repo): Promise<{ type: string; [field: string]: unknown }[]> {
  return (await recordFiles(repo, "log")).flatMap((text) => JSON.parse(text).events);
}

/** What bots have posted in a thread. */
export function botComments(repo: Repo, thread: number): string[] {
  return repo.commentsOn(thread).flatMap(({ user, body }) => (user.type === "Bot" ? [body] : []));
}
