import {
  type Activity,
  invalid,
  type PullIssue,
  type RefChange,
  Rejection,
  type User,
  type Webhook,
} from "./model.ts";
import type { Repo } from "./repo.ts";
import { pushShape } from "./shapes.ts";
import { announce, announceThread } from "./webhooks.ts";

export type MergeMethod = "merge" | "squash" | "rebase";

async function typeOf(repo: Repo, { before, after }: RefChange): Promise<Activity["type"]> {
  if (before === null) return "branch_creation";
  if (after === null) return "branch_deletion";
  return (await repo.git.contains(after, before)) ? "push" : "force_push";
}

function record(repo: Repo, actor: User, change: RefChange, type: Activity["type"]): Webhook {
  const activity = { ...change, id: repo.world.nextId(), type, actor, at: repo.world.clock.now() };
  repo.activity.push(activity);
  if (change.after === null) repo.tips.delete(change.ref);
  else repo.tips.set(change.ref, change.after);
  return announce(repo, actor, "push", pushShape(repo, activity));
}

async function markMerged(
  repo: Repo,
  by: User,
  issue: PullIssue,
  before: string,
  commit: string,
): Promise<Webhook> {
  issue.pull.merge = { commit, by, landed: await repo.git.lines(["rev-list", `${before}..${commit}`]) };
  issue.events.push({
    id: repo.world.nextId(),
    event: "merged",
    actor: by,
    createdAt: repo.world.clock.now(),
  });
  return repo.setOpen(by, issue, false);
}

async function follow(
  repo: Repo,
  actor: User,
  issue: PullIssue,
  { ref, before, after }: RefChange,
): Promise<void> {
  const { pull } = issue;
  const isHead = pull.source === repo && ref === `refs/heads/${pull.branch}`;
  if (!isHead && ref !== `refs/heads/${pull.base}`) return;
  if (after === null) {
    repo.setOpen(actor, issue, false);
  } else if (isHead) {
    await repo.git.run(["update-ref", `refs/pull/${issue.number}/head`, after]);
    pull.head = after;
    pull.baseSha = repo.tip(pull.base) ?? pull.baseSha;
    issue.updatedAt = repo.world.clock.now();
    if (await repo.git.contains(pull.baseSha, after)) repo.setOpen(actor, issue, false);
    else announceThread(repo, actor, issue, "synchronize", { before, after });
  } else if (before !== null && (await repo.git.contains(after, pull.head))) {
    // GitHub counts a pull request as merged once a push brings its head to the base.
    await markMerged(repo, actor, issue, before, after);
  }
}

function noteDeletion(repo: Repo, actor: User, ref: string): void {
  const { world } = repo;
  repo
    .pulls()
    .findLast(({ pull }) => pull.source === repo && ref === `refs/heads/${pull.branch}`)
    ?.events.push({ id: world.nextId(), event: "head_ref_deleted", actor, createdAt: world.clock.now() });
}

/** Does what GitHub does after a push, for each branch that git has moved. Call it inside `repo.exclusively`. */
export async function noticePush(
  repo: Repo,
  actor: User,
): Promise<{ change: RefChange; webhook: Webhook }[]> {
  const tips = await repo.git.branches();
  const noticed = [];
  for (const ref of new Set([...repo.tips.keys(), ...tips.keys()])) {
    const change = { ref, before: repo.tips.get(ref) ?? null, after: tips.get(ref) ?? null };
    if (change.before === change.after) continue;
    noticed.push({ change, webhook: record(repo, actor, change, await typeOf(repo, change)) });
    for (const issue of repo.openPulls()) await follow(repo, actor, issue, change);
    if (change.after === null) noteDeletion(repo, actor, ref);
  }
  return noticed;
}

/** The commits that a new pull request would stand on, once GitHub's conditions for one are met. */
export async function pullTips(
  repo: Repo,
  source: Repo,
  branch: string,
  base: string,
): Promise<{ head: string; baseSha: string }> {
  const head = source.tip(branch);
  const baseSha = repo.tip(base);
  if (head === null || baseSha === null) {
    const field = head === null ? "head" : "base";
    throw new Rejection(422, "Validation Failed", [{ resource: "PullRequest", field, code: "invalid" }]);
  }
  if (
    repo
      .openPulls()
      .some(({ pull }) => pull.source === source && pull.branch === branch && pull.base === base)
  ) {
    invalid("PullRequest", `A pull request already exists for ${source.owner.login}:${branch}.`);
  }
  if (source !== repo) await repo.git.run(["fetch", "--quiet", source.git.dir, `refs/heads/${branch}`]);
  const common = (await repo.git.attempt(["merge-base", baseSha, head])).out.toString().trim();
  if (common === "") invalid("PullRequest", `The ${branch} branch has no history in common with ${base}`);
  if (common === head) invalid("PullRequest", `No commits between ${base} and ${branch}`);
  return { head, baseSha };
}

function notMergeable(): never {
  throw new Rejection(405, "Pull Request is not mergeable");
}

async function rebased(repo: Repo, base: string, head: string): Promise<string> {
  const { git } = repo;
  const at = repo.world.clock.now();
  let tip = base;
  for (const commit of await git.lines(["rev-list", "--reverse", "--no-merges", `${base}..${head}`])) {
    // Our tree on the commit's own parent makes that parent the merge base, which is a cherry-pick.
    const ours = await git.commitTree(`${tip}^{tree}`, [`${commit}^`], "ours", "GitHub", at);
    const tree = (await git.mergedTree(ours, commit)) ?? notMergeable();
    const [author = "", ...message] = (await git.run(["log", "-1", "--format=%an%n%B", commit])).split("\n");
    tip = await git.commitTree(tree, [tip], `${message.join("\n")}\n`, author, at);
  }
  return tip;
}

async function landing(
  repo: Repo,
  by: User,
  issue: PullIssue,
  base: string,
  method: MergeMethod,
): Promise<string> {
  const { head, branch, source } = issue.pull;
  if (method === "rebase") return rebased(repo, base, head);
  const tree = (await repo.git.mergedTree(base, head)) ?? notMergeable();
  const at = repo.world.clock.now();
  if (method === "merge") {
    const message = `Merge pull request #${issue.number} from ${source.owner.login}/${branch}\n\n${issue.title}\n`;
    return repo.git.commitTree(tree, [base, head], message, by.login, at);
  }
  const messages = await repo.git.run(["log", "--reverse", "--format=* %B", `${base}..${head}`]);
  return repo.git.commitTree(
    tree,
    [base],
    `${issue.title} (#${issue.number})\n\n${messages}\n`,
    issue.user.login,
    at,
  );
}

/** Merges with real git. Call it inside `repo.exclusively`. */
export async function mergePull(
  repo: Repo,
  by: User,
  issue: PullIssue,
  method: MergeMethod,
): Promise<Webhook & { commit: string }> {
  const before = repo.tip(issue.pull.base);
  if (issue.closedAt !== null || before === null) notMergeable();
  const ref = `refs/heads/${issue.pull.base}`;
  const commit = await landing(repo, by, issue, before, method);
  await repo.git.run(["update-ref", ref, commit, before]);
  const webhook = await markMerged(repo, by, issue, before, commit);
  record(repo, by, { ref, before, after: commit }, "pr_merge");
  return { ...webhook, commit };
}
