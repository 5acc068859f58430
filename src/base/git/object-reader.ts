import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Socket } from "node:net";
import { type GitCall, gitFailure, startFailure, startGit } from "./process.ts";

export interface GitObject {
  oid: string;
  type: string;
  content: Buffer;
}

interface Request {
  command: "info" | "contents";
  name: string;
  crashes: number;
  resolve(object: GitObject | null): void;
  reject(error: Error): void;
}

const NEWLINE = 0x0a;
const NOTHING = Buffer.alloc(0);

/** One long-lived `git cat-file`. Requests are pipelined, and asked again of a new process if it dies. */
export class ObjectReader {
  readonly #call: GitCall;
  #child: ChildProcessWithoutNullStreams | null = null;
  #requests: Request[] = [];
  #answered = 0;
  #header: Buffer = NOTHING;
  #body: { object: GitObject; filled: number } | null = null;

  constructor(place: Pick<GitCall, "cwd" | "env">) {
    this.#call = { ...place, args: ["cat-file", "--batch-command"] };
  }

  /** The object's id and type, without its content. */
  info(name: string): Promise<GitObject | null> {
    return this.#ask("info", name);
  }

  contents(name: string): Promise<GitObject | null> {
    return this.#ask("contents", name);
  }

  /** Lets pending requests finish. A later request starts a new process. */
  async close(): Promise<void> {
    const child = this.#child;
    if (!child) return;
    keepNodeAlive(child, true);
    await new Promise((resolve) => {
      child.once("close", resolve);
      child.stdin.end();
    });
  }

  #ask(command: Request["command"], name: string): Promise<GitObject | null> {
    if (name === "" || /[\0\n\r]/.test(name)) return Promise.resolve(null);
    return new Promise((resolve, reject) => this.#send({ command, name, crashes: 0, resolve, reject }));
  }

  #send(request: Request): void {
    const child = this.#child ?? this.#start();
    if (this.#requests.push(request) === 1) keepNodeAlive(child, true);
    if (!child.stdin.writable) return;
    // Requests that are made together go in one write.
    if (!child.stdin.writableCorked) {
      child.stdin.cork();
      process.nextTick(() => child.stdin.uncork());
    }
    child.stdin.write(`${request.command} ${request.name}\n`);
  }

  #start(): ChildProcessWithoutNullStreams {
    const child = startGit(this.#call);
    let stderr = "";
    let failure: Error | null = null;
    child.stdout.on("data", (chunk: Buffer) => this.#receive(chunk));
    child.stderr.on("data", (chunk: Buffer) => {
      stderr = `${stderr}${chunk}`.slice(-800);
    });
    child.on("error", (error) => {
      failure = startFailure(this.#call, error);
    });
    child.on("close", () => this.#restart(failure ?? gitFailure(this.#call.args, stderr)));
    this.#child = child;
    return child;
  }

  #restart(failure: Error): void {
    const unanswered = this.#requests.slice(this.#answered);
    this.#child = null;
    this.#requests = [];
    this.#answered = 0;
    this.#header = NOTHING;
    this.#body = null;
    // A request that kills git time after time, as a damaged object does, fails alone.
    if (unanswered[0] && ++unanswered[0].crashes > 2) unanswered.shift()?.reject(failure);
    for (const request of unanswered) this.#send(request);
  }

  #receive(chunk: Buffer): void {
    let rest = chunk;
    while (rest.length > 0) {
      if (this.#body) {
        const { object, filled } = this.#body;
        const copied = rest.copy(object.content, filled);
        this.#body.filled += copied;
        if (copied === rest.length) return;
        rest = rest.subarray(copied + 1);
        this.#answer(object);
      } else {
        const end = rest.indexOf(NEWLINE);
        this.#header = Buffer.concat([this.#header, end < 0 ? rest : rest.subarray(0, end)]);
        if (end < 0) return;
        rest = rest.subarray(end + 1);
        this.#takeHeader();
      }
    }
  }

  #takeHeader(): void {
    const [, oid, type, size] = /^([0-9a-f]{40,64}) ([a-z]+) (\d+)$/.exec(this.#header.toString()) ?? [];
    this.#header = NOTHING;
    if (!oid || !type) this.#answer(null);
    else if (this.#requests[this.#answered]?.command === "info")
      this.#answer({ oid, type, content: NOTHING });
    else this.#body = { object: { oid, type, content: Buffer.allocUnsafe(Number(size)) }, filled: 0 };
  }

  #answer(object: GitObject | null): void {
    this.#body = null;
    this.#requests[this.#answered++]?.resolve(object);
    if (this.#answered < this.#requests.length) return;
    this.#requests = [];
    this.#answered = 0;
    if (this.#child?.stdin.writable) keepNodeAlive(this.#child, false);
  }
}

function keepNodeAlive(child: ChildProcessWithoutNullStreams, alive: boolean): void {
  for (const handle of [child, child.stdin as Socket, child.stdout as Socket, child.stderr as Socket]) {
    if (alive) handle.ref();
    else handle.unref();
  }
}
