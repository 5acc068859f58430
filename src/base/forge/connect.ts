import { z } from "zod";
import { attachmentCalls } from "./attachments.ts";
import { ensureRuns, ensureStatuses } from "./checks.ts";
import type { Connection } from "./connection.ts";
import { descriptionHistory } from "./description-edits.ts";
import type { Forge } from "./forge.ts";
import { giteaDialect } from "./gitea-dialect.ts";
import { giteaWriters, soleWriter } from "./gitea-writers.ts";
import { githubDialect } from "./github-dialect.ts";
import { githubWriters } from "./github-writers.ts";
import { bodyOf, sameBody } from "./outbound.ts";
import { pullCalls } from "./pulls.ts";
import { ApiUser, accountOf } from "./responses.ts";
import { giteaReviews, githubReviews } from "./reviews.ts";
import { commentCalls, threadCalls } from "./threads.ts";
import { Transport, type TransportOptions } from "./transport.ts";
import type { Witness } from "./witness.ts";

export interface ForgeOptions extends TransportOptions {
  /** An App reports check runs; any other token, commit statuses. */
  checks: "runs" | "statuses";
  /** The login that Carrel posts as, or null to ask the forge once. The Actions token cannot ask. */
  self: string | null;
  /** On Gitea, what its webhooks have said of who wrote what. */
  witness?: Witness | undefined;
}

const DIALECTS = { github: githubDialect, gitea: giteaDialect };
const REVIEWS = { github: githubReviews, gitea: giteaReviews };

async function askSelf(transport: Transport): Promise<string> {
  const doing = "learn which account it posts as";
  if (!(await transport.isApp()))
    return (await transport.send({ doing, path: "/user", shape: ApiUser })).login;
  const app = await transport.send({ doing, path: "/app", shape: z.object({ slug: z.string() }) });
  return `${app.slug}[bot]`;
}

/** A forge over an Octokit. Connecting makes no request, and nothing but Carrel's own login is cached. */
export function connectForge(options: ForgeOptions): Forge {
  const { address, secrets } = options;
  const transport = new Transport(options);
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
    async tokenHolder() {
      const user = await transport.send({ doing: "learn who you are", path: "/user", shape: ApiUser });
      return accountOf(user, await self());
    },
    permission: (account) => dialect.permission(account),
    isCollaborator: (login) => dialect.isCollaborator(login),
    hasSecondAdministrator: () => dialect.hasSecondAdministrator(),
    reviews: (pull) => REVIEWS[address.kind](connection, pull),
    writersOf: (posts) =>
      address.kind === "github"
        ? githubWriters(connection, address, posts)
        : giteaWriters(connection, options.witness, posts),
    shows: (body, display) => sameBody(body, bodyOf(display, secrets)),
    ...threadCalls(connection),
    ...commentCalls(connection),
    ...attachmentCalls(connection, address),
    ...pullCalls(connection),
    descriptionEdits: (pull) => descriptionHistory(connection, address, pull),
    soleWriter: async () => (address.kind === "gitea" ? soleWriter(connection) : null),
    ensureChecks: options.checks === "runs" ? ensureRuns(connection) : ensureStatuses(connection),
  };
}
