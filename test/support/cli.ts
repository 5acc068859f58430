import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Readable, Writable } from "node:stream";
import { sha256 } from "../../src/base/core/hash.ts";
import type { Network } from "../../src/base/core/machine.ts";
import type { LocalModels } from "../../src/base/local-models/models.ts";
import type { Said } from "../../src/features/conversation/say.ts";
import type { Added } from "../../src/features/holdings/add.ts";
import type { ListedEdge } from "../../src/features/map/edges.ts";
import { CallManifest } from "../../src/kernel/record/call-manifest.ts";
import { runCli } from "../../src/surfaces/cli/program.ts";
import { folder, herGit } from "../base/git/scratch.ts";

export interface Run {
  code: number;
  bytes: Buffer;
  stdout: string;
  stderr: string;
}

export type Files = Record<string, string | Buffer>;

/** A new folder that holds these files. */
export function folderOf(files: Files): string {
  const dir = folder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

export function fileOf(name: string, content: string | Buffer): string {
  return join(folderOf({ [name]: content }), name);
}

function into(chunks: Buffer[]): Writable {
  return new Writable({
    write(chunk: Buffer, _encoding, done): void {
      chunks.push(chunk);
      done();
    },
  });
}

/** The command line, run in this process from one folder, on a machine with its own index, keys and clock. */
export class Cli {
  readonly dir: string;
  env: Record<string, string>;
  time = "2026-01-02T03:04:05Z";
  network: Network | undefined;
  localModels: LocalModels | undefined;

  constructor(dir: string = folder(), env: Record<string, string> = {}) {
    this.dir = dir;
    this.env = { ...env, CARREL_HOME: folder() };
  }

  /** A new library that holds these notes. */
  static async holding(notes: Files = {}): Promise<Cli> {
    const cli = new Cli();
    await cli.json("init", ".");
    if (Object.keys(notes).length > 0) await cli.add(notes, "--merge");
    return cli;
  }

  /** The same library in another folder, with no index. */
  copy(env: Record<string, string> = {}): Cli {
    const copy = new Cli(folder(), env);
    cpSync(this.dir, copy.dir, { recursive: true });
    return copy;
  }

  /** A copy for one test to begin from. It has the index too, since making one takes longer than most tests. */
  fork(env: Record<string, string> = {}): Cli {
    const copy = this.copy(env);
    if (existsSync(this.index)) cpSync(this.index, copy.index);
    return copy;
  }

  private get index(): string {
    return join(this.env.CARREL_HOME ?? "", "index", `${sha256(join(this.dir, ".git")).slice(0, 24)}.sqlite`);
  }

  async pipe(input: string | Buffer, ...args: string[]): Promise<Run> {
    const [out, err]: [Buffer[], Buffer[]] = [[], []];
    const streams = { stdin: Readable.from([Buffer.from(input)]), stdout: into(out), stderr: into(err) };
    const code = await runCli(
      args,
      streams,
      { env: this.env, now: () => new Date(this.time), network: this.network, localModels: this.localModels },
      this.dir,
    );
    const bytes = Buffer.concat(out);
    return { code, bytes, stdout: bytes.toString(), stderr: Buffer.concat(err).toString() };
  }

  run(...args: string[]): Promise<Run> {
    return this.pipe("", ...args);
  }

  /** What a command prints for people. It must succeed. */
  async text(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.run(...args);
    if (code !== 0) throw new Error(`carrel ${args.join(" ")} exited with ${code}: ${stdout}${stderr}`);
    return stdout;
  }

  async json<Value>(...args: string[]): Promise<Value> {
    return JSON.parse(await this.text("--json", ...args));
  }

  /** The exit code and the error of a command that is expected to fail. */
  async failure(...args: string[]): Promise<{ exit: number; code?: string; message?: string }> {
    const { code, stdout } = await this.run("--json", ...args);
    return { exit: code, ...JSON.parse(stdout).error };
  }

  say(text: string, conversation?: string): Promise<Said> {
    return this.json("say", text, ...(conversation ? ["--conversation", conversation] : []));
  }

  add(files: Files, ...options: string[]): Promise<Added> {
    return this.json("add", folderOf(files), ...options);
  }

  async map(): Promise<ListedEdge[]> {
    return (await this.json<{ edges: ListedEdge[] }>("map", "list")).edges;
  }

  git(...args: string[]): string {
    return herGit(this.dir, ...args);
  }

  /** Changes a file on `main` and commits it, as the researcher would. */
  amend(path: string, from: string | RegExp, to: string): void {
    const file = join(this.dir, path);
    writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
    this.git("commit", "-m", `Change ${path}`, "-m", "Reason: to try it", "--", path);
  }

  /** The record's events of one type, oldest first, read with git alone. */
  events(type: string): Record<string, unknown>[] {
    const entries = this.git("grep", "-h", "", "record", "--", "log").split(/(?<=^\})\n/m);
    return entries
      .flatMap((entry): Record<string, unknown>[] => JSON.parse(entry).events)
      .filter((event) => event.type === type);
  }

  /** The manifest of the last call that a role made. */
  lastManifest(role: string): CallManifest {
    const hash = this.events("call.made").findLast((call) => call.role === role)?.manifest;
    const paths = this.git("ls-tree", "-r", "--name-only", "record", "calls/manifests").split("\n");
    const path = paths.find((candidate) => candidate.endsWith(`${hash}.json`));
    return CallManifest.parse(JSON.parse(this.git("show", `record:${path}`)));
  }
}
