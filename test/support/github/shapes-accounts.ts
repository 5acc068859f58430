import type { App, Installation, User } from "./model.ts";
import type { Repo } from "./repo.ts";
import type { World } from "./world.ts";

export type Json = Record<string, unknown>;

const FOUNDED = "2024-01-01T00:00:00Z";
const EVENTS = [
  "issue_comment",
  "issues",
  "pull_request",
  "pull_request_review",
  "pull_request_review_comment",
  "push",
];
export const APP_PERMISSIONS = {
  checks: "write",
  contents: "write",
  issues: "write",
  metadata: "read",
  pull_requests: "write",
  statuses: "write",
};

export function identity(kind: string, id: number): Json {
  return { id, node_id: `${kind}_${Buffer.from(String(id)).toString("base64url")}` };
}

/** `name: "/tail"` becomes `name_url: "<base>/tail"`. */
function links(base: string, tails: Record<string, string>): Json {
  return Object.fromEntries(Object.entries(tails).map(([name, tail]) => [`${name}_url`, base + tail]));
}

/** For places where the API never gives null: there a deleted account is shown as `ghost`. */
export function userShape(world: World, user: User): Json {
  const { login, id } = user.deleted ? { login: "ghost", id: 10137 } : user;
  const url = `${world.api}/users/${encodeURIComponent(login)}`;
  return {
    login,
    ...identity("U", id),
    avatar_url: `${world.url}/avatars/${id}`,
    gravatar_id: "",
    url,
    html_url: `${world.url}/${encodeURIComponent(login)}`,
    ...links(url, {
      followers: "/followers",
      following: "/following{/other_user}",
      gists: "/gists{/gist_id}",
      starred: "/starred{/owner}{/repo}",
      subscriptions: "/subscriptions",
      organizations: "/orgs",
      repos: "/repos",
      events: "/events{/privacy}",
      received_events: "/received_events",
    }),
    type: user.type,
    site_admin: false,
  };
}

export function nullableUserShape(world: World, user: User): Json | null {
  return user.deleted ? null : userShape(world, user);
}

export function profileShape(world: World, user: User): Json {
  return {
    ...userShape(world, user),
    ...{ user_view_type: "public", name: null, company: null, blog: "", location: null },
    ...{ email: null, hireable: null, bio: null },
    ...{ public_repos: 0, public_gists: 0, followers: 0, following: 0 },
    ...{ created_at: FOUNDED, updated_at: FOUNDED },
  };
}

export function appShape(world: World, app: App): Json {
  return {
    ...identity("A", app.id),
    slug: app.slug,
    name: app.slug,
    owner: userShape(world, app.bot),
    description: null,
    external_url: world.url,
    html_url: `${world.url}/apps/${app.slug}`,
    ...{ created_at: FOUNDED, updated_at: FOUNDED, permissions: APP_PERMISSIONS, events: EVENTS },
  };
}

export function installationShape(world: World, { id, app, account }: Installation): Json {
  return {
    id,
    account: userShape(world, account),
    repository_selection: "selected",
    access_tokens_url: `${world.api}/app/installations/${id}/access_tokens`,
    repositories_url: `${world.api}/installation/repositories`,
    html_url: `${world.url}/settings/installations/${id}`,
    ...{ app_id: app.id, app_slug: app.slug, target_id: account.id, target_type: "User" },
    ...{ created_at: FOUNDED, updated_at: FOUNDED, permissions: APP_PERMISSIONS, events: EVENTS },
    ...{ single_file_name: null, suspended_by: null, suspended_at: null },
  };
}

const PLAIN_LINKS =
  "contributors deployments downloads events forks hooks languages merges stargazers subscribers subscription tags teams";
const REPOSITORY_LINKS = {
  ...Object.fromEntries(PLAIN_LINKS.split(" ").map((name) => [name, `/${name}`])),
  archive: "/{archive_format}{/ref}",
  assignees: "/assignees{/user}",
  blobs: "/git/blobs{/sha}",
  branches: "/branches{/branch}",
  collaborators: "/collaborators{/collaborator}",
  comments: "/comments{/number}",
  commits: "/commits{/sha}",
  compare: "/compare/{base}...{head}",
  contents: "/contents/{+path}",
  git_commits: "/git/commits{/sha}",
  git_refs: "/git/refs{/sha}",
  git_tags: "/git/tags{/sha}",
  issue_comment: "/issues/comments{/number}",
  issue_events: "/issues/events{/number}",
  issues: "/issues{/number}",
  keys: "/keys{/key_id}",
  labels: "/labels{/name}",
  milestones: "/milestones{/number}",
  notifications: "/notifications{?since,all,participating}",
  pulls: "/pulls{/number}",
  releases: "/releases{/id}",
  statuses: "/statuses/{sha}",
  trees: "/git/trees{/sha}",
};

/** Has the required fields of the full, the ordinary and the minimal repository alike. */
export function repositoryShape(repo: Repo): Json {
  const open = repo.issues.filter((issue) => issue.closedAt === null && issue.gone === null).length;
  const { host, hostname } = new URL(repo.world.url);
  return {
    ...identity("R", repo.id),
    name: repo.name,
    full_name: repo.fullName,
    owner: userShape(repo.world, repo.owner),
    private: repo.private,
    visibility: repo.private ? "private" : "public",
    url: repo.apiUrl,
    html_url: repo.webUrl,
    ...links(repo.apiUrl, REPOSITORY_LINKS),
    git_url: `git://${host}/${repo.fullName}.git`,
    ssh_url: `git@${hostname}:${repo.fullName}.git`,
    clone_url: `${repo.webUrl}.git`,
    svn_url: repo.webUrl,
    default_branch: "main",
    ...{ description: null, mirror_url: null, homepage: null, language: null, license: null, topics: [] },
    ...{ fork: false, archived: false, disabled: false, is_template: false, size: 0 },
    ...{ has_issues: true, has_projects: false, has_wiki: false, has_pages: false },
    ...{ has_downloads: false, has_discussions: false },
    ...{ forks: 0, forks_count: 0, watchers: 0, watchers_count: 0, stargazers_count: 0 },
    ...{ subscribers_count: 0, network_count: 0, open_issues: open, open_issues_count: open },
    ...{ created_at: FOUNDED, updated_at: FOUNDED, pushed_at: repo.activity.at(-1)?.at ?? FOUNDED },
  };
}
