import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const CARREL = fileURLToPath(new URL("../../bin/carrel.js", import.meta.url));

export interface Running {
  child: ChildProcess;
  /** Both streams, so far. */
  output(): string;
  exit: Promise<number | null>;
}

const started: Running[] = [];

export async function endPrograms(): Promise<void> {
  for (const { child, exit } of started.splice(0)) {
    child.kill("SIGKILL");
    await exit;
  }
}

/** Starts a built program with these variables and none of the tester's own. */
export function launch(args: string[], env: Record<string, string>, cwd?: string): Running {
  const bare = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...bare, CARREL_HOME: process.env.CARREL_HOME, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      output += text;
    });
  }
  const running = { child, output: () => output, exit: once(child, "close").then(([code]) => code) };
  started.push(running);
  return running;
}

const PATIENCE_MS = 90_000;

/** Repeats assertions until they hold. Giving up before Jest does shows which one failed. */
export async function eventually(assert: () => unknown): Promise<void> {
  const end = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      await assert();
      return;
    } catch (error) {
      if (Date.now() > end) throw error;
      await sleep(100);
    }
  }
}
