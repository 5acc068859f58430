import { existsSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cacheFolder, type Machine, settingsFolder } from "../../core/machine.ts";
import { withTemporaryFolder } from "../../core/temporary-folder.ts";
import { type Launch, type Outcome, putFiles, runIn } from "../program.ts";
import { BUBBLEWRAP } from "./bubblewrap.ts";
import type { Mechanism } from "./mechanism.ts";
import { findProgram, programsNamed, type Sight, sightOf } from "./paths.ts";
import { SEATBELT } from "./seatbelt.ts";

const MECHANISMS: Partial<Record<NodeJS.Platform, Mechanism>> = { linux: BUBBLEWRAP, darwin: SEATBELT };
const MEASURE_EVERY_MS = 100;
const TRIAL_MS = 20_000;
/** Passes only where it can use its own folder, and can reach neither a file outside it nor Carrel's process. */
const TRIAL = 'echo >own && test -e own && ! test -e "$1" && ! kill -0 "$2" 2>/dev/null && echo confined';

/** Carrel's id, unless it is one that the sandbox gives to its own two processes, as it can be in a container. */
const OUTSIDER = process.pid > 2 ? process.pid : 3;

export interface Sandbox {
  name: string;
  /** `excess` says which limit it was stopped for. */
  run(launch: Omit<Launch, "path">): Promise<Outcome & { excess?: string }>;
}

export interface NoSandbox {
  problem: string;
  remedy: string;
}

interface Setting {
  mechanism: Mechanism;
  file: string;
  path: string;
  sight: Sight;
}

/** The only way to a sandbox, and it gives none that has not just been seen to confine a program. */
export async function openSandbox(machine: Machine, privateFolders: string[]): Promise<Sandbox | NoSandbox> {
  const mechanism = MECHANISMS[process.platform];
  if (!mechanism)
    return {
      problem: "Carrel has no sandbox for this operating system.",
      remedy: "Run Carrel on Linux with bubblewrap. On Windows, install WSL 2 for that.",
    };
  const path = machine.env.PATH ?? process.env.PATH ?? "";
  const [file] = programsNamed(mechanism.program, path);
  if (!file)
    return { problem: `The sandbox, ${mechanism.name}, is not installed.`, remedy: mechanism.ifMissing };
  const sight = sightOf(mechanism.systemFolders, [...privateFolders, ...ownFolders(machine)]);
  const run: Sandbox["run"] = (launch) => runConfined({ mechanism, file, path, sight }, launch);
  const failure = await failureOf(run);
  if (failure === null) return { name: mechanism.name, run };
  return {
    problem: `The sandbox, ${mechanism.name}, does not work here (${failure}).`,
    remedy: mechanism.ifBroken,
  };
}

function ownFolders(machine: Machine): string[] {
  // The App keeps its keys in the folder where it is started.
  const app = existsSync(".env") ? [process.cwd()] : [];
  return [homedir(), machine.env.HOME ?? "", cacheFolder(machine), settingsFolder(machine), tmpdir(), ...app];
}

function failureOf(run: Sandbox["run"]): Promise<string | null> {
  return withTemporaryFolder("carrel-outside-", async (outside) => {
    writeFileSync(join(outside, "file"), "");
    const { code, output } = await run({
      run: ["/bin/sh", "-c", TRIAL, "sh", join(outside, "file"), String(OUTSIDER)],
      files: [],
      signal: AbortSignal.timeout(TRIAL_MS),
    });
    if (code === 0 && output.endsWith("confined\n")) return null;
    return output.trim().split("\n")[0]?.slice(0, 200) || "a trial program was not confined";
  });
}

async function runConfined(
  { mechanism, file, path, sight }: Setting,
  { run: [name = "", ...args], files, signal }: Omit<Launch, "path">,
): ReturnType<Sandbox["run"]> {
  const program = findProgram(name, path, sight);
  if (!program) return { started: false, code: null, output: "" };
  return withTemporaryFolder("carrel-run-", async (folder) => {
    putFiles(folder, files);
    const wrapped = mechanism.wrap(file, {
      program,
      args,
      sight,
      folder,
      files: files.map((one) => one.path),
    });
    const stop = new AbortController();
    const watch = async (pid: number): Promise<void> => {
      while (!stop.signal.aborted) {
        await sleep(MEASURE_EVERY_MS, undefined, { signal: stop.signal });
        const excess = await mechanism.excess(pid, folder);
        if (excess) stop.abort(excess);
      }
    };
    const outcome = await runIn(folder, {
      ...wrapped,
      signal: AbortSignal.any([signal, stop.signal]),
      onStart: (pid) => void watch(pid).catch(() => stop.abort("its use of memory could not be measured")),
    }).finally(() => stop.abort(""));
    return stop.signal.reason ? { ...outcome, excess: String(stop.signal.reason) } : outcome;
  });
}
