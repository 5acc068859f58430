import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { ensureRuns, ensureStatuses } from "./checks.ts";
import type { Connection } from "./connection.ts";
import type { ForgeOctokit } from "./exchange.ts";
import type { Forge, ForgeAddress } from "./forge.ts";
import { giteaDialect } from "./gitea-dialect.ts";
import { githubDialect } from "./github-dialect.ts";
import { bodyOf, sameBody } from "./outbound.ts";
import { pullCalls } from "./pulls.ts";
import { ApiUser, accountOf } from "./responses.ts";
import { commentCalls, threadCalls } from "./threads.ts";
import { Transport } from "./transport.ts";

export interface ForgeOptions {
  address: ForgeAddress;
  octokit: ForgeOctokit;
  /** An App reports check runs; any other token, commit statuses. */
  checks: "runs" | "statuses";
  /** The login that Carrel posts as, or null to ask the forge once. The Actions token cannot ask. */
  self: string | null;
  /** Values that must never be posted. */
  secrets: string[];
  wait?: (ms: number) => Promise<void>;
}

const DIALECTS = { github: githubDialect, gitea: giteaDialect };

async function askSelf(transport: Transport): Promise<string> {
  const doing = "learn which account it posts as";
  if (!(await transport.isApp()))
    return (await transport.send({ doing, path: "/user", shape: ApiUser })).login;
  const app = await transport.send({ doing, path: "/app", shape: z.object({ slug: z.string() }) });
  return `${app.slug}[bot]`;
}

/** A forge over an Octokit. Connecting makes no request, and nothing but Carrel's own login is cached. */
export function connectForge(options: ForgeOptions): Forge {
  const { address, octokit, secrets } = options;
  const transport = new Transport({ address, octokit, secrets, wait: options.wait ?? ((ms) => sleep(ms)) });
  let login = options.self === null ? null : Promise.resolve(options.self);

  function self(): Promise<string> {
    login ??= askSelf(transport).catch((error: unknown) => {
      login = null;
      throw error;
    });
    return login;
  }

  const dialect = DIALECTS[address.kind](transport, address);
  const connection: Connection = { transport, dialect, secrets, self };
  return {
    address,
    isPublic: async () => !(await transport.repository()).private,
    repositoryId: async () => (await transport.repository()).id,
    tokenHolder: async () =>
      accountOf(
        await transport.send({ doing: "learn who you are", path: "/user", shape: ApiUser }),
        await self(),
      ),
    permission: (account) => dialect.permission(account),
    shows: (body, display) => sameBody(body, bodyOf(display, secrets)),
    ...threadCalls(connection),
    ...commentCalls(connection),
    ...pullCalls(connection),
    ensureChecks: options.checks === "runs" ? ensureRuns(connection) : ensureStatuses(connection),
  };
}
