import { spawn } from "node:child_process";
import type { User } from "./model.ts";

const CONFIG = Object.entries({
  "uploadpack.allowFilter": "true",
  "uploadpack.allowAnySHA1InWant": "true",
  "receive.hideRefs": "refs/pull",
  "receive.autogc": "false",
  "core.fsync": "none",
});

/** Nothing of the machine's git settings, nor of the code under test, reaches the server's git. */
const ENVIRONMENT = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_COUNT: String(CONFIG.length),
  ...Object.fromEntries(
    CONFIG.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]),
  ),
};

interface RunOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
}

/** Null removes a file. */
export type Files = Record<string, string | Uint8Array | null>;

/** A bare repository. Git never blocks here, because its client may be in this same process. */
export class BareGit {
  readonly dir: string;

  constructor(dir: string) {
    this.dir = dir;
  }

  attempt(args: string[], options: RunOptions = {}): Promise<{ ok: boolean; out: Buffer; err: string }> {
    return new Promise((resolve, reject) => {
      const child = spawn("git", args, { cwd: this.dir, env: { ...ENVIRONMENT, ...options.env } });
      const out: Buffer[] = [];
      const err: Buffer[] = [];
      child.stdout.on("data", (chunk) => out.push(chunk));
      child.stderr.on("data", (chunk) => err.push(chunk));
      child.on("error", reject);
      child.on("close", (status) =>
        resolve({ ok: status === 0, out: Buffer.concat(out), err: Buffer.concat(err).toString() }),
      );
      // Git may exit without reading its input; its status tells whether that was a failure.
      child.stdin.on("error", () => {}).end(options.input);
    });
  }

  /** Git's output, trimmed. Throws when it fails. */
  async run(args: string[], options: RunOptions = {}): Promise<string> {
    const { ok, out, err } = await this.attempt(args, options);
    if (!ok) throw new Error(`git ${args.join(" ")}: ${err}`);
    return out.toString().trim();
  }

  async lines(args: string[]): Promise<string[]> {
    return (await this.run(args)).split("\n").filter((line) => line !== "");
  }

  /** Tips by full name. */
  async branches(): Promise<Map<string, string>> {
    const lines = await this.lines(["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads"]);
    return new Map(lines.map((line) => [line.slice(41), line.slice(0, 40)]));
  }

  async resolve(name: string): Promise<string | null> {
    const { ok, out } = await this.attempt(["rev-parse", "--verify", "--end-of-options", `${name}^{commit}`]);
    return ok ? out.toString().trim() : null;
  }

  async contains(tip: string, commit: string): Promise<boolean> {
    return (await this.attempt(["merge-base", "--is-ancestor", commit, tip])).ok;
  }

  /** The tree of a clean merge, or null on a conflict. */
  async mergedTree(ours: string, theirs: string): Promise<string | null> {
    const { ok, out } = await this.attempt(["merge-tree", "--write-tree", ours, theirs]);
    return ok ? out.toString().trim() : null;
  }

  /** A commit made by the forge itself, as a merge is. */
  commitTree(tree: string, parents: string[], message: string, author: string, at: string): Promise<string> {
    const env = {
      GIT_AUTHOR_NAME: author,
      GIT_AUTHOR_EMAIL: "author@example.org",
      GIT_AUTHOR_DATE: at,
      GIT_COMMITTER_NAME: "GitHub",
      GIT_COMMITTER_EMAIL: "forge@example.org",
      GIT_COMMITTER_DATE: at,
    };
    return this.run(["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])], {
      input: message,
      env,
    });
  }

  async commitFiles(
    ref: string,
    commit: { parent: string | null; files: Files; message: string; by: User; atMs: number },
  ): Promise<void> {
    const data = (content: string | Uint8Array): Buffer =>
      Buffer.concat([
        Buffer.from(`data ${Buffer.byteLength(content)}\n`),
        Buffer.from(content),
        Buffer.from("\n"),
      ]);
    const person = `${commit.by.login} <${commit.by.id}@example.org> ${Math.floor(commit.atMs / 1000)} +0000`;
    const parts = [
      `commit ${ref}\ncommitter ${person}\n`,
      data(commit.message),
      commit.parent === null ? "" : `from ${commit.parent}\n`,
      ...Object.entries(commit.files).flatMap(([path, content]) =>
        content === null
          ? [`D ${JSON.stringify(path)}\n`]
          : [`M 100644 inline ${JSON.stringify(path)}\n`, data(content)],
      ),
    ];
    await this.run(["fast-import", "--quiet"], {
      input: Buffer.concat(parts.map((part) => Buffer.from(part))),
    });
  }
}
