import { spawn } from "node:child_process";
import { killGroup, OWN_GROUP, whenCarrelEnds } from "./process-group.ts";

export const OUTPUT_BYTES = 32 * 1024 * 1024;
const ERROR_CHARACTERS = 4096;

export interface Filter {
  /** A line for the shell, which the person at the keyboard typed. It never comes from a library. */
  command: string;
  cwd: string;
  input: string;
  seconds: number;
}

export interface Filtered {
  /** The exit code; null when something else killed it. */
  ending: number | null | "too-slow" | "too-long";
  output: string;
  /** The end of its standard error. */
  errors: string;
}

/** Gives a command its input, and collects what it prints. Nothing that it started outlives it. */
export function runFilter({ command, cwd, input, seconds }: Filter): Promise<Filtered> {
  const child = spawn(command, { cwd, shell: true, ...OWN_GROUP });
  const kill = (): void => killGroup(child);
  const release = whenCarrelEnds(kill);
  const chunks: Buffer[] = [];
  let [printed, errors] = [0, ""];
  return new Promise((resolve) => {
    const end = (ending: Filtered["ending"]): void => {
      clearTimeout(timer);
      release();
      child.stdout.destroy();
      child.stderr.destroy();
      resolve({ ending, output: new TextDecoder().decode(Buffer.concat(chunks)), errors });
    };
    const stop = (why: Filtered["ending"]): void => {
      kill();
      end(why);
    };
    const timer = setTimeout(() => stop("too-slow"), seconds * 1000);
    child.stdout.on("data", (chunk: Buffer) => {
      printed += chunk.length;
      if (printed > OUTPUT_BYTES) stop("too-long");
      else chunks.push(chunk);
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      errors = (errors + text).slice(-ERROR_CHARACTERS);
    });
    child.on("error", (error) => {
      errors = error.message;
      end(null);
    });
    child.on("exit", kill).on("close", end);
    // A command that ends without reading is judged by its code and its output.
    child.stdin.on("error", () => {}).end(input);
  });
}
