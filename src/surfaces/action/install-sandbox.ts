import type { Machine } from "../../base/core/machine.ts";
import { runProgram } from "../../base/external/program.ts";
import { openSandbox } from "../../base/external/sandbox/sandbox.ts";

const STEP_MS = 120_000;

const STEPS = [
  ["apt-get", "update", "--quiet"],
  ["apt-get", "install", "--yes", "--quiet", "--no-install-recommends", "bubblewrap"],
  // Ubuntu 24.04 keeps user namespaces from bubblewrap.
  ["sysctl", "--write", "kernel.apparmor_restrict_unprivileged_userns=0"],
];

/**
 * Takes as many of the steps as the sandbox needs, once in a job. Only GitHub's own runners are changed: they are
 * thrown away afterwards, and a self-hosted one is its owner's to set up.
 */
export function sandboxInstaller(runner: Machine, log: (message: string) => void): () => Promise<void> {
  const install = async (): Promise<void> => {
    if (runner.env.RUNNER_ENVIRONMENT !== "github-hosted") return;
    log("A granted command needs a sandbox, so bubblewrap is being installed.");
    for (const step of STEPS) {
      const { code, output } = await runProgram({
        run: ["sudo", "--non-interactive", ...step],
        files: [],
        path: runner.env.PATH,
        signal: AbortSignal.timeout(STEP_MS),
      });
      if (code !== 0) log(`${step.join(" ")} failed. ${output}`);
      if ("run" in (await openSandbox(runner, []))) return;
    }
  };
  let installed: Promise<void> | undefined;
  return () => (installed ??= install());
}
