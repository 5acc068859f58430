import type { Machine } from "../../../src/base/core/machine.ts";
import { connectForge } from "../../../src/base/forge/connect.ts";
import type { DescriptionEdit, ForgeAddress } from "../../../src/base/forge/forge.ts";
import { tokenOctokit } from "../../../src/base/forge/token.ts";
import { attendRepository } from "../../../src/features/hosting/attend.ts";
import { runtimeOn } from "../../../src/features.ts";
import { gitAuthorization } from "../../../src/kernel/library/credentials.ts";
import type { Reconciled } from "../../../src/kernel/reconciler/reconcile.ts";
import type { Clock } from "../../support/github/world.ts";

/** Plain data, so that it can be handed to another process. */
export interface Job {
  address: ForgeAddress;
  token: string;
  env: Record<string, string>;
  sweep: boolean;
  /** The edit of a description whose event started it. */
  edit?: DescriptionEdit | null;
}

/** One run of the reconciler, as the Action makes it, on a clock that waiting moves at once. */
export function runJob(
  { address, token, env, sweep, edit }: Job,
  clock: Pick<Clock, "ms" | "advance"> & Pick<Machine, "timeout">,
): Promise<Reconciled> {
  const forge = connectForge({
    address,
    octokit: tokenOctokit(address, token),
    checks: "statuses",
    self: "github-actions[bot]",
    secrets: [],
    wait: async (ms) => clock.advance(ms / 1000),
  });
  const machine = { env, now: () => new Date(clock.ms()), timeout: clock.timeout };
  const authorization = async (): Promise<string> => gitAuthorization(token);
  const witness = { edits: () => (edit ? [edit] : []), patienceMs: 0 };
  return attendRepository(
    { forge, machine: runtimeOn(machine), authorization, log: () => {}, witness },
    { sweep },
  );
}
