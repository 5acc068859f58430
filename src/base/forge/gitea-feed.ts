import { z } from "zod";
import { readJson } from "../core/hash.ts";
import type { Activity } from "./dialect.ts";
import { listAll } from "./listing.ts";
import { ApiUser } from "./responses.ts";
import type { Query, Transport } from "./transport.ts";

/** Every comment and every push to the record is in the feed too. What lies further back counts as unknown. */
const MOST_PAGES = 100;

const Action = z.object({
  id: z.number(),
  op_type: z.string(),
  ref_name: z.string(),
  act_user: ApiUser.nullable(),
  comment_id: z.number().optional(),
  content: z.string(),
  created: z.string(),
});
type Action = z.infer<typeof Action>;

const Push = z.object({ HeadCommit: z.object({ Sha1: z.string() }), CompareURL: z.string() });

/** Only what the server wrote is read: who signed in to push, and the two tips. The pusher wrote all the rest. */
function movementOf(action: Action, branch: string): Activity | null {
  if (action.op_type !== "commit_repo" || action.ref_name !== `refs/heads/${branch}`) return null;
  const push = readJson(action.content, Push);
  if (push === null) return null;
  const created = [null, "0", push.HeadCommit.Sha1];
  const [, before, after] =
    push.CompareURL === "" ? created : (/\/compare\/(\w+)\.{3}(\w+)$/.exec(push.CompareURL) ?? []);
  return before && after ? { before, after, activity_type: "push_or_merge", actor: action.act_user } : null;
}

/** Movements of a branch, newest first, from the feed behind a repository's activity on Gitea's dashboard. */
export async function movementsInFeed(
  transport: Transport,
  query: Query,
  until: string,
  branch: string,
): Promise<Activity[]> {
  let pages = 0;
  let end: Action | undefined;
  const path = `${transport.repo}/activities/feeds`;
  const call = { doing: `read who changed ${branch}`, path, query, shape: z.array(Action) };
  const feed = await listAll(transport, call, (page) => {
    pages += 1;
    end ??= page.find((action) => movementOf(action, branch)?.after === until);
    // Within one second the feed has no order, so that second is read to its end.
    return pages === MOST_PAGES || (end !== undefined && page.at(-1)?.created !== end.created);
  });
  const distinct = new Map(feed.map((action) => [action.id, action]));
  return [...distinct.values()]
    .sort((a, b) => b.id - a.id)
    .flatMap((action) => movementOf(action, branch) ?? []);
}

/**
 * How each comment since a time began when it was posted, by id. No edit changes this. Gitea keeps about 200
 * characters of a comment, and the first line of a line comment.
 */
export async function firstWordings(
  transport: Transport,
  query: Query,
  since: number,
): Promise<Map<number | undefined, string>> {
  let pages = 0;
  const path = `${transport.repo}/activities/feeds`;
  const call = { doing: "learn whether a comment was edited", path, query, shape: z.array(Action) };
  const feed = await listAll(transport, call, (page) => {
    pages += 1;
    return pages === MOST_PAGES || page.some(({ created }) => Date.parse(created) < since);
  });
  return new Map(feed.map(({ comment_id, content }) => [comment_id, content.replace(/^\d+\|/, "")]));
}
