import { z } from "zod";
import { Activity, type Dialect, IssueEvent } from "./dialect.ts";
import type { ForgeAddress } from "./forge.ts";
import { listAll, listUpdated } from "./listing.ts";
import { refusedWith } from "./refusal.ts";
import { ApiPull } from "./responses.ts";
import type { Transport } from "./transport.ts";

const Standing = z.object({ permission: z.enum(["admin", "write", "read", "none"]) });

export function githubDialect(transport: Transport, address: ForgeAddress): Dialect {
  const { repo } = transport;
  const fullPage = { per_page: 100 };

  async function emptyIfUnknown<T>(listing: Promise<T[]>): Promise<T[]> {
    try {
      return await listing;
    } catch (error) {
      if (!refusedWith(error, 404, 410, 422)) throw error;
      await transport.repository();
      return [];
    }
  }

  return {
    fullPage,
    oldestFirst: { sort: "created", direction: "asc" },
    updatedSince: (call, since) =>
      listUpdated(
        transport,
        { ...call, query: { ...call.query, ...fullPage, sort: "updated", direction: "asc" } },
        since,
      ),
    events: (thread) =>
      emptyIfUnknown(
        listAll(transport, {
          doing: `read the history of #${thread}`,
          path: `${repo}/issues/${thread}/events`,
          query: fullPage,
          shape: z.array(IssueEvent),
        }),
      ),
    pullsFrom: (branch) =>
      listAll(transport, {
        doing: `find the pull request for ${branch}`,
        path: `${repo}/pulls`,
        query: { ...fullPage, state: "all", base: "main", head: `${address.owner}:${branch}` },
        shape: z.array(ApiPull),
      }),
    pullsWith: (commit) =>
      emptyIfUnknown(
        listAll(transport, {
          doing: "find the pull request behind a commit",
          path: `${repo}/commits/${encodeURIComponent(commit)}/pulls`,
          query: fullPage,
          shape: z.array(ApiPull),
        }),
      ),
    activity: (until) =>
      emptyIfUnknown(
        listAll(
          transport,
          {
            doing: "read who changed main",
            path: `${repo}/activity`,
            query: { ...fullPage, ref: "refs/heads/main", direction: "desc" },
            shape: z.array(Activity),
          },
          (page) => page.some((activity) => activity.after === until),
        ),
      ),
    labels: async (names) => names,
    async permission(login) {
      const standing = await transport.find({
        doing: `look up what ${login} may do`,
        path: `${repo}/collaborators/${encodeURIComponent(login)}/permission`,
        shape: Standing,
      });
      return standing?.permission ?? "none";
    },
  };
}
