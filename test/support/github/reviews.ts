import type { Post, Review, User, Webhook } from "./model.ts";
import type { Repo } from "./repo.ts";
import { listedPullShape, postShape } from "./shapes.ts";
import type { Json } from "./shapes-accounts.ts";
import { announce } from "./webhooks.ts";

/** A pending review, which only its author can see. `lines` has a comment for each path. */
export function beginReview(
  repo: Repo,
  as: User,
  thread: number,
  lines: Record<string, string> = {},
): Review {
  repo.demand(as, "read");
  const review: Review = {
    ...repo.newPost(as, ""),
    thread,
    state: "PENDING",
    commit: repo.pull(thread).pull.head,
    lines: Object.entries(lines).map(([path, body]) => ({ ...repo.newPost(as, body), path })),
  };
  repo.reviews.push(review);
  return review;
}

export function submitReview(repo: Repo, review: Review, state: Review["state"], body = ""): Webhook {
  const [pull, now] = [repo.pull(review.thread), repo.world.clock.now()];
  Object.assign(review, { state, body, createdAt: now });
  for (const post of [pull, review, ...review.lines]) post.updatedAt = now;
  return announce(repo, review.user, "pull_request_review", {
    action: "submitted",
    review: { ...reviewShape(repo, review), state: state.toLowerCase() },
    pull_request: listedPullShape(repo, pull),
  });
}

/** Of a review's summary or one of its line comments. */
export function editReview(repo: Repo, as: User, post: Post, body: string): void {
  repo.demandOver(as, post);
  const at = repo.world.clock.now();
  Object.assign(post, { body, updatedAt: at, edit: { by: as, at } });
}

function linksOf(repo: Repo, thread: number, anchor: string): Json & { _links: Json } {
  const [html, pull] = [`${repo.webUrl}/pull/${thread}#${anchor}`, `${repo.apiUrl}/pulls/${thread}`];
  return {
    html_url: html,
    pull_request_url: pull,
    _links: { html: { href: html }, pull_request: { href: pull } },
  };
}

export function reviewShape(repo: Repo, review: Review): Json {
  const { created_at, updated_at: _, ...post } = postShape(repo, "PRR", review);
  return {
    ...post,
    ...linksOf(repo, review.thread, `pullrequestreview-${review.id}`),
    ...{ body: review.body, state: review.state, commit_id: review.commit },
    ...(review.state !== "PENDING" && { submitted_at: created_at }),
  };
}

export function lineShape(repo: Repo, review: Review, line: Review["lines"][number]): Json {
  const url = `${repo.apiUrl}/pulls/comments/${line.id}`;
  const links = linksOf(repo, review.thread, `discussion_r${line.id}`);
  return {
    ...postShape(repo, "PRRC", line),
    ...{ ...links, url, _links: { ...links._links, self: { href: url } } },
    ...{ pull_request_review_id: review.id, path: line.path, diff_hunk: "@@ -0,0 +1 @@" },
    ...{ commit_id: review.commit, original_commit_id: review.commit },
  };
}
