import { z } from "zod";
import type { Connection } from "./connection.ts";
import type { ReviewPost } from "./forge.ts";
import { listShifting } from "./listing.ts";
import { unlessRefused } from "./refusal.ts";
import { ApiPost, postOf, Time } from "./responses.ts";
import type { Call } from "./transport.ts";

/** A pending review, and Gitea's entry for a request to review, are neither. */
const VERDICTS: Record<string, ReviewPost["verdict"]> = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes-requested",
  REQUEST_CHANGES: "changes-requested",
  COMMENTED: "commented",
  COMMENT: "commented",
  DISMISSED: "commented",
};

const ApiReview = ApiPost.omit({ created_at: true, updated_at: true }).extend({
  state: z.string(),
  submitted_at: Time.nullish(),
  comments_count: z.number().optional(),
});
type ApiReview = z.infer<typeof ApiReview>;
const ApiLine = ApiPost.extend({ path: z.string(), pull_request_review_id: z.number().nullable() });
type ApiLine = z.infer<typeof ApiLine>;
const Timeline = z
  .array(z.object({ id: z.number(), type: z.string(), review_id: z.number(), created_at: Time }))
  .nullable();

type Submitted = ApiReview & { verdict: ReviewPost["verdict"]; submitted_at: string };

export async function githubReviews(connection: Connection, pull: number): Promise<ReviewPost[]> {
  const reviews = await submitted(connection, pull);
  if (reviews.length === 0) return [];
  const path = `${connection.transport.repo}/pulls/${pull}/comments`;
  const lines = await list(connection, {
    doing: `read the reviews of #${pull}`,
    path,
    shape: z.array(ApiLine),
  });
  const self = await connection.self();
  return reviews.flatMap((review) => {
    const own = lines.filter((line) => line.pull_request_review_id === review.id);
    return postsOf(pull, review, review.id, own, self);
  });
}

export async function giteaReviews(connection: Connection, pull: number): Promise<ReviewPost[]> {
  const { transport } = connection;
  const reviews = await submitted(connection, pull);
  if (reviews.length === 0) return [];
  const doing = `read the reviews of #${pull}`;
  // Gitea's `submitted_at` is when the review was begun. Its entry in the timeline has the true time.
  const timeline = await transport.find({
    doing,
    path: `${transport.repo}/issues/${pull}/timeline`,
    shape: Timeline,
  });
  const posts: ReviewPost[] = [];
  for (const review of reviews) {
    const entry = timeline?.findLast(({ type, review_id }) => type === "review" && review_id === review.id);
    if (!entry) continue;
    const path = `${transport.repo}/pulls/${pull}/reviews/${review.id}/comments`;
    const lines = review.comments_count ? await transport.find({ doing, path, shape: z.array(ApiLine) }) : [];
    const dated = { ...review, submitted_at: entry.created_at };
    posts.push(...postsOf(pull, dated, entry.id, lines ?? [], await connection.self()));
  }
  return posts;
}

async function submitted(connection: Connection, pull: number): Promise<Submitted[]> {
  const path = `${connection.transport.repo}/pulls/${pull}/reviews`;
  const all = await list(connection, {
    doing: `read the reviews of #${pull}`,
    path,
    shape: z.array(ApiReview),
  });
  return all.flatMap(({ submitted_at, ...review }) => {
    const verdict = VERDICTS[review.state];
    return verdict && submitted_at ? { ...review, verdict, submitted_at } : [];
  });
}

/** Empty when the pull request is gone. */
async function list<T extends { id: number }>(
  { transport, dialect }: Connection,
  call: Call<T[]>,
): Promise<T[]> {
  const listed = await unlessRefused(listShifting(transport, { ...call, query: dialect.fullPage }), 404, 410);
  // Lost access looks the same, and this throws for it.
  if (!listed) await transport.repository();
  return listed?.items ?? [];
}

/** Its line comments, then its summary, as they were written. */
function postsOf(
  thread: number,
  review: Submitted,
  id: number,
  lines: ApiLine[],
  self: string,
): ReviewPost[] {
  const { verdict, submitted_at: at } = review;
  const shared = { thread, review: review.id, verdict };
  const notBefore = (time: string): string => (Date.parse(time) > Date.parse(at) ? time : at);
  const summary = postOf({ ...review, created_at: at, updated_at: at }, self);
  return [
    ...lines
      .toSorted((a, b) => a.id - b.id)
      .map((line): ReviewPost => {
        const times = { created_at: notBefore(line.created_at), updated_at: notBefore(line.updated_at) };
        return {
          ...postOf({ ...line, ...times }, self),
          ...shared,
          part: "line",
          id: line.id,
          path: line.path,
        };
      }),
    { ...summary, ...shared, part: "review", id, path: null },
  ];
}
