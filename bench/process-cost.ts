import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";

export interface Cost {
  seconds: number;
  cpuSeconds: number;
  mib: number;
}

const TICKS_A_SECOND = 100;
const SAMPLE_MS = 25;

/** Empty once the process has gone. */
function about(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

function withDescendants(pid: number): number[] {
  const children = about(pid, `task/${pid}/children`).match(/\d+/g) ?? [];
  return [pid, ...children.flatMap((child) => withDescendants(Number(child)))];
}

/** Its own, and those of the children that it has waited for. */
function ticksOf(pid: number): number {
  const fields = about(pid, "stat").split(") ").at(-1)?.split(" ") ?? [];
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
}

function peakKibOf(pid: number): number {
  return Number(/VmHWM:\s*(\d+)/.exec(about(pid, "status"))?.[1] ?? 0);
}

/** Runs a Node program to its end. Carrel does not wait for its reader, so `time` would leave that process out. */
export async function costOf(
  args: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<Cost & { output: string }> {
  const start = performance.now();
  const child = spawn(process.execPath, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  let [output, ticks, own, reader] = ["", 0, 0, 0];
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (text: string) => {
      output += text;
    });
  const sampling = setInterval(() => {
    const all = withDescendants(child.pid ?? 0);
    ticks = Math.max(
      ticks,
      all.reduce((sum, pid) => sum + ticksOf(pid), 0),
    );
    own = Math.max(own, peakKibOf(child.pid ?? 0));
    reader = Math.max(
      reader,
      ...all.filter((pid) => about(pid, "cmdline").includes("--confined")).map(peakKibOf),
    );
  }, SAMPLE_MS);
  const [code] = await once(child, "close").finally(() => clearInterval(sampling));
  if (code !== 0) throw new Error(`${args.join(" ")} exited with ${code}: ${output.slice(-2000)}`);
  const seconds = (performance.now() - start) / 1000;
  return { seconds, cpuSeconds: ticks / TICKS_A_SECOND, mib: (own + reader) / 1024, output };
}
