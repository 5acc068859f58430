import { z } from "zod";
import { CarrelError } from "../core/errors.ts";
import type { ForgeAddress } from "./forge.ts";
import { listAll, listUpdated } from "./listing.ts";
import { refusedWith } from "./refusal.ts";
import { ApiPull, ApiUser } from "./responses.ts";
import type { Call, Query, Transport } from "./transport.ts";

const Activity = z.object({
  before: z.string(),
  after: z.string(),
  activity_type: z.string(),
  actor: ApiUser.nullable(),
});
const IssueEvent = z.object({ event: z.string(), actor: ApiUser.nullable() });

/** The few calls in which forges differ. Everything else is asked in the same words of each. */
export interface Dialect {
  /** Asks for the largest page. */
  fullPage: Query;
  /** All of a listing's items that were updated at or after `since`. */
  updatedSince<T extends { id: number; updated_at: string }>(
    call: Call<T[]>,
    since: string | null,
  ): Promise<T[]>;
  /** What was done to a thread, oldest first. */
  events(thread: number): Promise<z.infer<typeof IssueEvent>[]>;
  /** Pull requests that include all of those from this branch into `main`. */
  pullsFrom(branch: string): Promise<ApiPull[]>;
  /** Pull requests that the forge connects with a commit. */
  pullsWith(commit: string): Promise<ApiPull[]>;
  /** Movements of `main`, newest first, at least as far back as the one that ended at `until`. */
  activity(until: string): Promise<z.infer<typeof Activity>[]>;
  /** Labels by name, as a new issue takes them. */
  labels(names: string[]): Promise<(string | number)[]>;
}

function github(transport: Transport, address: ForgeAddress): Dialect {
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
  };
}

export function dialectOf(transport: Transport, address: ForgeAddress): Dialect {
  if (address.kind === "github") return github(transport, address);
  throw new CarrelError(
    "usage",
    "This version of Carrel cannot talk to Gitea.",
    "Keep the library on GitHub or in a folder.",
  );
}
