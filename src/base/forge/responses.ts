import { z } from "zod";
import type { Account, Comment, Pull, Thread } from "./forge.ts";
import { DASHBOARD_LABEL, DASHBOARD_MARKER, markerOf } from "./marker.ts";

export const Time = z.iso
  .datetime({ offset: true })
  .transform((time) => new Date(time).toISOString().replace(".000", ""));
const Body = z
  .string()
  .nullish()
  .transform((body) => body ?? "");

export const ApiUser = z.object({ login: z.string(), id: z.number(), type: z.string().optional() });
export type ApiUser = z.infer<typeof ApiUser>;

/** The files that are attached to a post on Gitea. */
export const ApiAssets = z
  .array(z.object({ uuid: z.string(), name: z.string(), size: z.number() }))
  .nullish();

export const ApiPost = z.object({
  id: z.number(),
  node_id: z.string().optional(),
  user: ApiUser.nullable(),
  body: Body,
  assets: ApiAssets,
  created_at: Time,
  updated_at: Time,
});

export const ApiIssue = ApiPost.extend({
  number: z.number(),
  title: z.string(),
  state: z.string(),
  labels: z.array(z.union([z.string(), z.object({ name: z.string() }).transform((label) => label.name)])),
  pull_request: z.object({}).nullish(),
  repository_url: z.string().optional(),
});
export type ApiIssue = z.infer<typeof ApiIssue>;

export const ApiComment = ApiPost.extend({ html_url: z.string().regex(/\/\d+#[^/]*$/) });
export type ApiComment = z.infer<typeof ApiComment>;

/** Once a branch is deleted, Gitea gives the pull request's own ref, and keeps the branch's name as the label. */
const Side = z
  .object({
    ref: z.string(),
    label: z.string().nullish(),
    sha: z.string(),
    repo: z.object({ id: z.number() }).nullable(),
  })
  .transform(({ ref, label, ...side }) => ({
    ...side,
    ref: ref.startsWith("refs/pull/") ? (label ?? ref) : ref,
  }));

export const ApiPull = ApiPost.extend({
  number: z.number(),
  title: z.string(),
  state: z.string(),
  head: Side,
  base: Side,
  merged_at: Time.nullable(),
  merge_commit_sha: z.string().nullish(),
  /** Absent from listings. */
  merged_by: ApiUser.nullish(),
});
export type ApiPull = z.infer<typeof ApiPull>;

/** How GitHub itself shows a deleted account. */
const GHOST: ApiUser = { login: "ghost", id: 10137 };

export function sameLogin(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

/** `self` is the login that Carrel posts as. */
export function accountOf(user: ApiUser, self: string): Account {
  return { login: user.login, id: user.id, bot: user.type === "Bot" || sameLogin(user.login, self) };
}

/** A file that is dropped into Gitea's editor gets a link in the text, and one that is dropped beneath it gets none. */
function withAssets({ body, assets }: z.infer<typeof ApiPost>): string {
  const links = (assets ?? [])
    .filter(({ uuid }) => !body.includes(`attachments/${uuid}`))
    .map(
      ({ uuid, name }) =>
        `[${name.replace(/\s+/g, " ").replace(/[\\[\]`<]/g, "\\$&")}](/attachments/${uuid})`,
    );
  return [body, ...links].filter(Boolean).join("\n\n");
}

export function postOf(post: z.infer<typeof ApiPost>, self: string): Omit<Comment, "id" | "thread"> {
  const author = accountOf(post.user ?? GHOST, self);
  const marker = sameLogin(author.login, self) ? markerOf(post.body) : null;
  const body = author.bot ? post.body : withAssets(post);
  return { author, body, marker, createdAt: post.created_at, updatedAt: post.updated_at, node: post.node_id };
}

export function threadOf(issue: ApiIssue, self: string): Thread {
  const { number, title, labels } = issue;
  const state = { open: issue.state === "open", isPull: Boolean(issue.pull_request) };
  return { number, title, labels, ...state, ...postOf(issue, self), ...asDashboard(issue, self) };
}

/** Set-up opens the dashboard with her token, but its words are Carrel's. Only a writer can give it this label. */
function asDashboard(issue: ApiIssue, self: string): Partial<Thread> {
  if (issue.pull_request || !issue.labels.includes(DASHBOARD_LABEL)) return {};
  const marker = markerOf(issue.body) === DASHBOARD_MARKER ? DASHBOARD_MARKER : null;
  return { author: { ...accountOf(issue.user ?? GHOST, self), bot: true }, marker };
}

export function commentOf(comment: ApiComment, self: string): Comment {
  const thread = Number(/\/(\d+)#[^/]*$/.exec(comment.html_url)?.[1]);
  return { id: comment.id, thread, ...postOf(comment, self) };
}

export function pullOf(pull: ApiPull, self: string): Pull {
  const inRepository = pull.head.repo !== null && pull.head.repo.id === pull.base.repo?.id;
  return {
    number: pull.number,
    title: pull.title,
    body: pull.body,
    author: accountOf(pull.user ?? GHOST, self),
    open: pull.state === "open",
    merged: pull.merged_at !== null,
    mergedAt: pull.merged_at,
    branch: inRepository ? pull.head.ref : null,
    head: pull.head.sha,
    base: pull.base.ref,
  };
}
