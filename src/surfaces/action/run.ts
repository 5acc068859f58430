import { setTimeout as sleep } from "node:timers/promises";
import { CarrelError, messageOf } from "../../base/core/errors.ts";
import { type Machine, secretsOf } from "../../base/core/machine.ts";
import { connectForge } from "../../base/forge/connect.ts";
import { tokenOctokit } from "../../base/forge/token.ts";
import { attendRepository, type Hosting } from "../../features/hosting/attend.ts";
import { gitAuthorization } from "../../kernel/library/credentials.ts";
import type { Hint } from "../hint.ts";
import { installAskedModels } from "./install-models.ts";
import { sandboxInstaller } from "./install-sandbox.ts";
import { readJob } from "./job.ts";
import { annotation, logLines } from "./job-log.ts";

/** Waiting uses the library's runner minutes, so it is brief. */
const WAITS_AFTER_LANDING_MS = [2000, 8000, 20_000];
const UNFINISHED = "Some work is with another run, or waits on GitHub. A later run finishes it.";

/** A job's own token cannot ask who it is. A person's token can. */
function loginOf(token: string): string | null {
  return /^(?:gh[pou]|github_pat)_/.test(token) ? null : "github-actions[bot]";
}

/** After a push to `main` the forge may not yet say who made it, so unfinished work is tried again. */
async function attend(
  hosting: Hosting,
  { sweep, landing }: Hint,
  upkeep: boolean,
): ReturnType<typeof attendRepository> {
  const first = await attendRepository(hosting, { sweep, upkeep });
  let { unfinished } = first;
  for (const waitMs of landing ? WAITS_AFTER_LANDING_MS : []) {
    if (!unfinished) break;
    await sleep(waitMs, undefined, { signal: hosting.signal });
    ({ unfinished } = await attendRepository(hosting, { sweep: false }));
  }
  return { ...first, unfinished };
}

/** One run of the Action. The result is its exit code. */
export async function runAction(
  runner: Machine,
  write: (text: string) => void,
  signal: AbortSignal,
): Promise<number> {
  let secrets = secretsOf(runner);
  const log = (message: string): void => write(logLines(message, secrets));
  const installSandbox = sandboxInstaller(runner, log);
  try {
    const { address, token, machine, hint, edit, upkeep } = readJob({ ...runner, installSandbox });
    if (hint === null) {
      log("This event leaves nothing to do.");
      return 0;
    }
    const header = gitAuthorization(token);
    secrets = [...secrets, ...secretsOf(machine), header.slice("Basic ".length)];
    const withoutModels = await installAskedModels({ ...machine, interrupted: signal }, log);
    if (withoutModels) write(annotation("warning", withoutModels, secrets));
    const octokit = tokenOctokit(address, token);
    const forge = connectForge({ address, octokit, checks: "statuses", self: loginOf(token), secrets });
    const witness = { edits: () => (edit ? [edit] : []), patienceMs: 0 };
    const hosting = { forge, authorization: async () => header, machine, log, signal, witness };
    const { unfinished, chores, refusal } = await attend(hosting, hint, upkeep);
    signal.throwIfAborted();
    for (const { name, summary, outcome } of chores)
      if (outcome === "failed") write(annotation("warning", `${name}: ${summary}`, secrets));
    if (refusal) write(annotation("warning", refusal, secrets));
    else if (unfinished) write(annotation("notice", UNFINISHED, []));
    else log("The library is up to date.");
    return 0;
  } catch (error) {
    write(annotation("error", failureOf(error, signal), secrets));
    return 1;
  }
}

function failureOf(error: unknown, signal: AbortSignal): string {
  if (signal.aborted)
    return "The job was stopped before Carrel had finished. The next run goes on from here.";
  if (error instanceof CarrelError) {
    const advice = "\nThe job's token needs `contents: write` under `permissions` in the workflow.";
    return error.message + (error.code === "not-allowed" ? advice : "");
  }
  return `Carrel met a fault of its own: ${messageOf(error)}\nRun the job again, and report the fault if it comes back.`;
}
