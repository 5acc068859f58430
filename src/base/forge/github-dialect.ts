import { z } from "zod";
import { Activity, type Dialect, IssueEvent } from "./dialect.ts";
import type { ForgeAddress } from "./forge.ts";
import { listAll, listUpdated } from "./listing.ts";
import { unlessRefused } from "./refusal.ts";
import { ApiPull, ApiUser } from "./responses.ts";
import type { Call, Transport } from "./transport.ts";

const Collaborator = z.object({ permission: z.enum(["admin", "write", "read", "none"]) });

export function githubDialect(transport: Transport, address: ForgeAddress): Dialect {
  const { repo } = transport;
  const fullPage = { per_page: 100 };

  /** Empty when GitHub does not know the thing whose list it is. */
  async function listIfKnown<T>(call: Call<T[]>, enough?: (page: T[]) => boolean): Promise<T[]> {
    const listing = listAll(transport, { ...call, query: { ...fullPage, ...call.query } }, enough);
    const items = await unlessRefused(listing, 404, 410, 422);
    // Lost access looks the same, and this throws for it.
    if (!items) await transport.repository();
    return items ?? [];
  }

  return {
    fullPage,
    reviewsApart: true,
    oldestFirst: { sort: "created", direction: "asc" },
    updatedSince(call, since) {
      const query = { ...call.query, ...fullPage, sort: "updated", direction: "asc" };
      return listUpdated(transport, { ...call, query }, since);
    },
    events: (thread) =>
      listIfKnown({
        doing: `read the history of #${thread}`,
        path: `${repo}/issues/${thread}/events`,
        shape: z.array(IssueEvent),
      }),
    pullsFrom: (branch) =>
      listAll(transport, {
        doing: `find the pull request for ${branch}`,
        path: `${repo}/pulls`,
        query: { ...fullPage, state: "all", base: "main", head: `${address.owner}:${branch}` },
        shape: z.array(ApiPull),
      }),
    pullsWith: (commit) =>
      listIfKnown({
        doing: "find the pull request behind a commit",
        path: `${repo}/commits/${encodeURIComponent(commit)}/pulls`,
        shape: z.array(ApiPull),
      }),
    activity(until, branch) {
      const query = { ref: `refs/heads/${branch}`, direction: "desc" };
      return listIfKnown(
        { doing: `read who changed ${branch}`, path: `${repo}/activity`, query, shape: z.array(Activity) },
        (page) => page.some((activity) => activity.after === until),
      );
    },
    labels: async (names) => names,
    async permission(login) {
      const collaborator = await transport.find({
        doing: `look up what ${login} may do`,
        path: `${repo}/collaborators/${encodeURIComponent(login)}/permission`,
        shape: Collaborator,
      });
      return collaborator?.permission ?? "none";
    },
    async isCollaborator(login) {
      // Anyone may read a public repository, but a library is never one.
      return (await this.permission(login)) !== "none";
    },
    async hasSecondAdministrator() {
      const administrators = await transport.send({
        doing: "list the administrators",
        path: `${repo}/collaborators`,
        query: { permission: "admin" },
        shape: z.array(ApiUser),
      });
      return administrators.length > 1;
    },
  };
}
