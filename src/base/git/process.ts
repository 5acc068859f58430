import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { CarrelError, messageOf, systemCode } from "../core/errors.ts";

export interface GitCall {
  cwd: string;
  args: string[];
  input?: Buffer | string | (Buffer | string)[];
  /** `name=value` settings for this call alone. */
  config?: string[];
  env?: Record<string, string>;
  /** Without this, git cannot reach another repository, not even to fill a gap in a partial clone. */
  network?: boolean;
}

export interface GitResult {
  ok: boolean;
  code: number | null;
  stdout: Buffer;
  stderr: string;
}

/** Git reads this name as an empty file on every system. It rejects Windows's own name, and other programs do not know this one. */
export const EMPTY_FILE = "/dev/null";

/** Overrides of the user's settings. Those that say how to reach and sign in to a server stay hers. */
const SETTINGS = [
  "core.autocrlf=false",
  "core.fsmonitor=false",
  // Nothing can lie under a file, so git finds no hook there, and Git LFS cannot install one.
  `core.hooksPath=${process.execPath}`,
  "core.longPaths=true",
  "core.quotePath=false",
  "color.ui=never",
  "commit.gpgSign=false",
  "fetch.pruneTags=false",
  "gc.auto=0",
  "maintenance.auto=false",
  "http.lowSpeedLimit=1",
  "http.lowSpeedTime=120",
  "safe.bareRepository=all",
  "submodule.recurse=false",
];

/** The `GIT_` variables that are passed on: where git and its settings are, and how to reach a server. */
const INHERITED =
  /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)$|SSH|SSL_|PROXY_|HTTP_|LFS_|EXEC_PATH$|ALLOW_PROTOCOL$|CEILING_)/;

const ENVIRONMENT = {
  LC_ALL: "C",
  LANGUAGE: "C",
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS_REQUIRE: "never",
  GIT_EDITOR: ":",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_AUTHOR_NAME: "Carrel",
  GIT_AUTHOR_EMAIL: "carrel@localhost",
  GIT_COMMITTER_NAME: "Carrel",
  GIT_COMMITTER_EMAIL: "carrel@localhost",
};

const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };

export function startGit(call: GitCall): ChildProcessWithoutNullStreams {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^GIT_/i.test(name) || INHERITED.test(name),
  );
  const settings = [...SETTINGS, ...(call.config ?? [])].flatMap((setting) => ["-c", setting]);
  const child = spawn("git", [...settings, ...call.args], {
    cwd: call.cwd,
    env: { ...Object.fromEntries(inherited), ...ENVIRONMENT, ...(call.network ? {} : OFFLINE), ...call.env },
    // ssh asks its questions on the terminal itself, unless it is given none.
    detached: call.network === true && process.platform !== "win32",
    windowsHide: true,
  });
  // A git that stops reading early says why through its exit code.
  child.stdin.on("error", () => {});
  return child;
}

/** Runs git to its end. Rejects only if it could not be started. */
export function runGit(call: GitCall): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = startGit(call);
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on("data", (chunk: Buffer) => stderr.push(chunk));
    child.on("error", (error) => reject(startFailure(call, error)));
    child.on("close", (code) =>
      resolve({
        ok: code === 0,
        code,
        stdout: Buffer.concat(stdout),
        stderr: Buffer.concat(stderr).toString(),
      }),
    );
    child.stdin.cork();
    for (const chunk of [call.input ?? []].flat()) child.stdin.write(chunk);
    child.stdin.end();
  });
}

/** The NUL-terminated fields that git prints, as they arrive. Stopping early stops git. */
export async function* streamFields(call: GitCall): AsyncGenerator<string> {
  const child = startGit(call);
  let stderr = "";
  child.stderr.on("data", (chunk: Buffer) => {
    stderr += chunk.toString();
  });
  const failure = new Promise<CarrelError | null>((resolve) => {
    child.on("error", (error) => resolve(startFailure(call, error)));
    child.on("close", (code) => resolve(code === 0 ? null : gitFailure(call.args, stderr)));
  });
  child.stdin.end();
  try {
    let unfinished = "";
    for await (const chunk of child.stdout.setEncoding("utf8")) {
      const fields = `${unfinished}${chunk}`.split("\0");
      unfinished = fields.pop() ?? "";
      yield* fields;
    }
    const error = await failure;
    if (error) throw error;
  } finally {
    child.kill();
  }
}

export function outputOf(args: string[], result: GitResult): string {
  if (!result.ok) throw gitFailure(args, result.stderr || result.stdout.toString());
  return result.stdout.toString();
}

export function gitFailure(args: string[], stderr: string): CarrelError {
  const command = args.find((arg) => /^[a-z][a-z-]*$/.test(arg)) ?? "";
  return new CarrelError(
    "git-failed",
    `The command "git ${command}" failed: ${quoteGit(stderr)}`,
    'Check that the disk has room and that git is version 2.38 or newer; "git fsck" looks for damage.',
  );
}

export function startFailure(call: GitCall, error: unknown): CarrelError {
  if (!existsSync(call.cwd)) {
    return new CarrelError("git-failed", `The folder ${call.cwd} is gone.`, "Put it back and try again.");
  }
  return new CarrelError(
    "git-failed",
    systemCode(error) === "ENOENT"
      ? "Git is not installed."
      : `Git could not be started: ${messageOf(error)}.`,
    "Carrel needs git 2.38 or newer, from https://git-scm.com/downloads.",
    { cause: error },
  );
}

/** Git's words on one line, fit to be shown: an address may carry a password or a token. */
export function quoteGit(stderr: string): string {
  const words = stderr
    .replace(/(:\/\/)[^/\s]*@/g, "$1")
    .replace(/(:\/\/[^\s?']*)\?[^\s']*/g, "$1")
    .replace(/(authorization:).*/gi, "$1 (hidden)")
    .replace(/^hint:.*$/gm, "")
    .replace(/\s+/g, " ")
    .trim();
  return `${words.slice(0, 800).replace(/\.$/, "") || "it gave no reason"}.`;
}
