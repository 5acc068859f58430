import type {
  Activity,
  CheckRun,
  Comment,
  Issue,
  IssueEvent,
  Post,
  PullIssue,
  Status,
  User,
} from "./model.ts";
import type { Repo } from "./repo.ts";
import {
  appShape,
  identity,
  type Json,
  nullableUserShape,
  repositoryShape,
  userShape,
} from "./shapes-accounts.ts";

export const NO_COMMIT = "0".repeat(40);
export const REACTIONS = ["+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"] as const;

function association(repo: Repo, user: User): string {
  if (user === repo.owner) return "OWNER";
  return repo.collaborators.has(user) ? "COLLABORATOR" : "NONE";
}

export function labelShape(repo: Repo, name: string): Json {
  const url = `${repo.apiUrl}/labels/${encodeURIComponent(name)}`;
  return {
    ...identity("LA", repo.labelId(name)),
    url,
    name,
    description: null,
    color: "ededed",
    default: false,
    ...{ archived_at: null, archived_by: null },
  };
}

export function postShape(repo: Repo, kind: string, post: Post): Json {
  return {
    ...identity(kind, post.id),
    user: nullableUserShape(repo.world, post.user),
    body: post.body === "" ? null : post.body,
    author_association: association(repo, post.user),
    created_at: post.createdAt,
    updated_at: post.updatedAt,
  };
}

function reactionCounts(url: string, { reactions }: Post): Json {
  const counts = REACTIONS.map((kind) => [kind, reactions.filter(({ content }) => content === kind).length]);
  return { url: `${url}/reactions`, total_count: reactions.length, ...Object.fromEntries(counts) };
}

function threadUrl(repo: Repo, issue: Issue): string {
  return `${repo.webUrl}/${issue.pull ? "pull" : "issues"}/${issue.number}`;
}

function threadShape(repo: Repo, issue: Issue): Json {
  return {
    ...postShape(repo, "I", issue),
    html_url: threadUrl(repo, issue),
    comments_url: `${repo.apiUrl}/issues/${issue.number}/comments`,
    number: issue.number,
    title: issue.title,
    state: issue.closedAt === null ? "open" : "closed",
    labels: issue.labels.map((name) => labelShape(repo, name)),
    closed_at: issue.closedAt,
    ...{ assignee: null, assignees: [], milestone: null, locked: false, active_lock_reason: null },
  };
}

export function issueShape(repo: Repo, issue: Issue): Json {
  const url = `${repo.apiUrl}/issues/${issue.number}`;
  const web = threadUrl(repo, issue);
  return {
    ...threadShape(repo, issue),
    url,
    repository_url: repo.apiUrl,
    labels_url: `${url}/labels{/name}`,
    events_url: `${url}/events`,
    reactions: reactionCounts(url, issue),
    comments: repo.commentsOn(issue.number).length,
    ...(issue.pull && {
      pull_request: {
        url: `${repo.apiUrl}/pulls/${issue.number}`,
        ...{ html_url: web, diff_url: `${web}.diff`, patch_url: `${web}.patch` },
        merged_at: issue.pull.merge && issue.closedAt,
      },
    }),
  };
}

export function commentShape(repo: Repo, comment: Comment): Json {
  const url = `${repo.apiUrl}/issues/comments/${comment.id}`;
  const app = repo.world.apps.find(({ bot }) => bot === comment.user);
  return {
    ...postShape(repo, "IC", comment),
    url,
    reactions: reactionCounts(url, comment),
    performed_via_github_app: app ? appShape(repo.world, app) : null,
    html_url: `${threadUrl(repo, repo.issue(comment.thread))}#issuecomment-${comment.id}`,
    issue_url: `${repo.apiUrl}/issues/${comment.thread}`,
  };
}

export function reactionShape(repo: Repo, reaction: Post["reactions"][number]): Json {
  const user = nullableUserShape(repo.world, reaction.user);
  return { ...identity("RE", reaction.id), user, content: reaction.content, created_at: reaction.createdAt };
}

export function eventShape(repo: Repo, event: IssueEvent): Json {
  return {
    ...identity("E", event.id),
    url: `${repo.apiUrl}/issues/events/${event.id}`,
    actor: nullableUserShape(repo.world, event.actor),
    event: event.event,
    created_at: event.createdAt,
    ...{ commit_id: null, commit_url: null, performed_via_github_app: null },
    ...(event.label !== undefined && { label: { name: event.label, color: "ededed" } }),
  };
}

function sideShape(repo: Repo, ref: string, sha: string): Json {
  const user = userShape(repo.world, repo.owner);
  return { label: `${repo.owner.login}:${ref}`, ref, sha, user, repo: repositoryShape(repo) };
}

/** As listings show it: without `merged` and `merged_by`. */
export function listedPullShape(repo: Repo, issue: PullIssue): Json {
  const { pull } = issue;
  const url = `${repo.apiUrl}/pulls/${issue.number}`;
  const web = threadUrl(repo, issue);
  const related = {
    issue: `${repo.apiUrl}/issues/${issue.number}`,
    comments: `${repo.apiUrl}/issues/${issue.number}/comments`,
    commits: `${url}/commits`,
    review_comments: `${url}/comments`,
    review_comment: `${repo.apiUrl}/pulls/comments{/number}`,
    statuses: `${repo.apiUrl}/statuses/${pull.head}`,
    html: web,
  };
  return {
    ...threadShape(repo, issue),
    ...{ url, diff_url: `${web}.diff`, patch_url: `${web}.patch` },
    ...Object.fromEntries(Object.entries(related).map(([name, href]) => [`${name}_url`, href])),
    _links: Object.fromEntries(
      Object.entries({ ...related, self: url }).map(([name, href]) => [name, { href }]),
    ),
    head: sideShape(pull.source, pull.branch, pull.head),
    base: sideShape(repo, pull.base, pull.baseSha),
    merged_at: pull.merge && issue.closedAt,
    // Until it is merged GitHub names a trial merge here, which is on no branch.
    merge_commit_sha: pull.merge?.commit ?? [...pull.head].reverse().join(""),
    ...{ auto_merge: null, draft: false, requested_reviewers: [], requested_teams: [] },
  };
}

/** The counts of commits and changed lines are not worked out. */
export function pullShape(repo: Repo, issue: PullIssue): Json {
  const { merge } = issue.pull;
  return {
    ...listedPullShape(repo, issue),
    user: userShape(repo.world, issue.user),
    merged: merge !== null,
    merged_by: merge && nullableUserShape(repo.world, merge.by),
    comments: repo.commentsOn(issue.number).length,
    ...{ mergeable: null, mergeable_state: "unknown", maintainer_can_modify: false },
    ...{ review_comments: 0, commits: 0, additions: 0, deletions: 0, changed_files: 0 },
  };
}

/** As the combined status shows it: without its creator. */
export function listedStatusShape(repo: Repo, status: Status): Json {
  return {
    ...identity("SC", status.id),
    url: `${repo.apiUrl}/statuses/${status.sha}`,
    avatar_url: null,
    ...{ context: status.context, state: status.state, description: status.description },
    ...{ target_url: status.targetUrl, created_at: status.createdAt, updated_at: status.createdAt },
  };
}

export function statusShape(repo: Repo, status: Status): Json {
  return { ...listedStatusShape(repo, status), creator: nullableUserShape(repo.world, status.creator) };
}

export function combinedStatusShape(repo: Repo, sha: string, all: Status[], page: Status[]): Json {
  const failed = all.some(({ state }) => state === "failure" || state === "error");
  const pending = all.length === 0 || all.some(({ state }) => state === "pending");
  return {
    sha,
    state: failed ? "failure" : pending ? "pending" : "success",
    total_count: all.length,
    statuses: page.map((status) => listedStatusShape(repo, status)),
    repository: repositoryShape(repo),
    commit_url: `${repo.apiUrl}/commits/${sha}`,
    url: `${repo.apiUrl}/commits/${sha}/status`,
  };
}

export function checkRunShape(repo: Repo, run: CheckRun): Json {
  const url = `${repo.apiUrl}/check-runs/${run.id}`;
  const { title, summary, text } = run;
  return {
    ...identity("CR", run.id),
    ...{ url, html_url: `${repo.webUrl}/runs/${run.id}`, details_url: run.detailsUrl ?? repo.world.url },
    ...{ name: run.name, head_sha: run.sha, external_id: "", conclusion: run.conclusion },
    status: run.conclusion === null ? "queued" : "completed",
    started_at: run.startedAt,
    completed_at: run.conclusion && run.startedAt,
    output: { title, summary, text, annotations_count: 0, annotations_url: `${url}/annotations` },
    check_suite: { id: run.app.id },
    app: appShape(repo.world, run.app),
    pull_requests: [],
  };
}

export function activityShape(repo: Repo, activity: Activity): Json {
  return {
    ...identity("RA", activity.id),
    ...{ ref: activity.ref, before: activity.before ?? NO_COMMIT, after: activity.after ?? NO_COMMIT },
    timestamp: activity.at,
    activity_type: activity.type,
    actor: nullableUserShape(repo.world, activity.actor),
  };
}

/** A push webhook's own fields. Its list of commits is left empty. */
export function pushShape(repo: Repo, { ref, before, after, type, actor }: Activity): Json {
  return {
    ...{ ref, before: before ?? NO_COMMIT, after: after ?? NO_COMMIT, base_ref: null },
    ...{ created: before === null, deleted: after === null, forced: type === "force_push" },
    compare: `${repo.webUrl}/compare/${before ?? NO_COMMIT}...${after ?? NO_COMMIT}`,
    pusher: { name: actor.login, email: null },
    ...{ commits: [], head_commit: null },
  };
}
