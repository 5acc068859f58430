import { execFileSync, spawn as fork, type SpawnOptionsWithoutStdio } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { constants, mkdtempSync, openSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { finished } from "node:stream/promises";

/**
 * Node starts a program by copying its own page tables, which costs more than most git commands do. So where many
 * schedules are played, git is started by small shells that stay alive, and is spoken to through named pipes.
 */
class Shell {
  readonly pipes: string[];
  readonly #process = fork("/bin/sh", { env: {}, stdio: ["pipe", "pipe", "inherit"] });
  readonly #lines = createInterface(this.#process.stdout)[Symbol.asyncIterator]();

  constructor() {
    const folder = mkdtempSync(join(tmpdir(), "shell-"));
    this.pipes = ["in", "out", "err"].map((name) => join(folder, name));
    execFileSync("mkfifo", this.pipes);
    // A write past the limit on a file's size then fails, as on a full disk, and does not end the program.
    this.tell("trap '' XFSZ; exec 3>&1");
  }

  tell(command: string): void {
    this.#process.stdin.write(`${command}\n`);
  }

  async close(): Promise<void> {
    this.#process.stdin.end();
    await once(this.#process, "exit");
  }

  async hear(): Promise<string> {
    return (await this.#lines.next()).value;
  }
}

export const launcher = {
  isOn: false,
  /** The size, in blocks of 512 bytes, past which Carrel's git cannot write to a file. */
  blocks: null as number | null,
  /** How many commands are under way, apart from the readers that stay alive. */
  running: 0,
  /** Goes up whenever any of them prints something or ends. */
  events: 0,
};

const idle: Shell[] = [];

function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

function commandLine(program: string, args: string[], { cwd, env = {} }: SpawnOptionsWithoutStdio): string {
  const variables = Object.entries(env).flatMap(([name, value]) =>
    value !== undefined && /^[a-z_]\w*$/i.test(name) ? `${name}=${quoted(value)}` : [],
  );
  const line = `cd ${quoted(String(cwd ?? "."))} && ${[...variables, program, ...args.map(quoted)].join(" ")} 3>&-`;
  const isCarrels = env.GIT_AUTHOR_NAME === "Carrel" && args[0] === "-c";
  return isCarrels && launcher.blocks !== null ? `(ulimit -f ${launcher.blocks}; ${line})` : line;
}

const UNCOUNTED = { ref() {}, unref() {} };

/** As much of a child process as the two files that start git use. */
class Launched extends EventEmitter {
  readonly stdin = Object.assign(new PassThrough(), UNCOUNTED);
  readonly stdout = Object.assign(new PassThrough(), UNCOUNTED);
  readonly stderr = Object.assign(new PassThrough(), UNCOUNTED);
  ref = UNCOUNTED.ref;
  unref = UNCOUNTED.unref;
  /** It ends by itself once nobody reads what it prints. */
  kill = (): unknown => this.stdout.destroy();

  async run(shell: Shell, line: string): Promise<number> {
    const { O_NONBLOCK, O_RDONLY, O_RDWR } = constants;
    const fds = shell.pipes.map((pipe, place) => openSync(pipe, O_NONBLOCK | (place ? O_RDONLY : O_RDWR)));
    const [input, output, errors] = shell.pipes.map(quoted);
    shell.tell(`{ echo >&3; ${line}; } <${input} >${output} 2>${errors}; echo $?`);
    // Until the shell has opened its ends, a pipe would read as ended.
    await shell.hear();
    const sockets = fds.map((fd, place) => new Socket({ fd, readable: place > 0, writable: place === 0 }));
    const [stdin, stdout, stderr] = sockets as [Socket, Socket, Socket];
    this.stdin.pipe(stdin.on("error", () => {}).once("finish", () => stdin.destroy()));
    stdout.pipe(this.stdout).once("close", () => stdout.destroy());
    stderr.pipe(this.stderr);
    stdout.on("data", () => launcher.events++);
    const read = [this.stdout, this.stderr].map((stream) => finished(stream).catch(() => {}));
    const [code] = await Promise.all([shell.hear(), ...read]);
    for (const stream of [...sockets, this.stdin]) stream.destroy();
    return Number(code);
  }
}

export function spawn(program: string, args: string[], options: SpawnOptionsWithoutStdio): EventEmitter {
  if (!launcher.isOn) return fork(program, args, options);
  const [child, shell] = [new Launched(), idle.pop() ?? new Shell()];
  const weight = args.includes("--batch-command") ? 0 : 1;
  launcher.running += weight;
  void child.run(shell, commandLine(program, args, options)).then((code) => {
    idle.push(shell);
    launcher.running -= weight;
    launcher.events++;
    child.emit("close", code);
  });
  return child;
}

export async function closeShells(): Promise<void> {
  await Promise.all(idle.splice(0).map((one) => one.close()));
}

/** Runs a line of shell, whose `$1`, `$2` and so on are `words`. */
export async function shell(line: string, ...words: string[]): Promise<void> {
  const child = spawn("sh", ["-ec", line, "sh", ...words], { env: { PATH: process.env.PATH } }) as Launched;
  let said = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (said += chunk));
  const code = await new Promise((resolve) => child.once("close", resolve));
  if (code !== 0) throw new Error(`${line}: ${said}`);
}
