import type { ForgeAddress } from "../../../src/base/forge/forge.ts";
import { BareGit, type Files } from "./bare-git.ts";
import { type MergeMethod, mergePull, noticePush, pullTips } from "./branches.ts";
import { atLeast, checkComment, checkTitle, Forum } from "./forum.ts";
import type {
  Access,
  Activity,
  CheckRun,
  Comment,
  Credential,
  Issue,
  Status,
  User,
  Webhook,
} from "./model.ts";
import { checkLength, invalid, Rejection } from "./model.ts";
import { Settings } from "./settings.ts";
import { commentShape, issueShape, labelShape } from "./shapes.ts";
import type { Json } from "./shapes-accounts.ts";
import { announce, announceThread } from "./webhooks.ts";
import type { World } from "./world.ts";

/**
 * A repository. Its methods act as the person given, under the same rules as the API, and return the webhook
 * that GitHub would send, which is also queued. Those that run git are asynchronous.
 */
export class Repo extends Forum {
  readonly git: BareGit;
  /** Branch tips by full name, as of the last push that was noticed. */
  readonly tips = new Map<string, string>();
  readonly activity: Activity[] = [];
  readonly statuses: Status[] = [];
  readonly checkRuns: CheckRun[] = [];
  readonly settings = new Settings();
  actionsMayOpenPulls = true;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(world: World, owner: User, name: string, dir: string) {
    super(world, owner, name);
    this.git = new BareGit(dir);
  }

  get address(): ForgeAddress {
    return {
      kind: "github",
      web: this.world.url,
      api: this.world.api,
      owner: this.owner.login,
      repo: this.name,
    };
  }

  /** The clone URL, with a token in it if one is given. */
  remote(token?: string): string {
    return `${this.webUrl}.git`.replace("://", token === undefined ? "://" : `://x-access-token:${token}@`);
  }

  /** A new `GITHUB_TOKEN`, for this repository alone. */
  actionsToken(): string {
    return this.world.issueToken(
      "ghs",
      { user: this.world.actions.bot, repos: [this], installation: null },
      6,
    );
  }

  accessOf(credential: Credential | null): Access {
    return credential?.repos?.includes(this) ? "write" : this.permissionOf(credential?.user ?? null);
  }

  /** Whether a ruleset keeps this account from moving a branch that exists. Required checks are not enforced. */
  forbids(user: User, ref: string, how: "push" | "pull_request"): boolean {
    const app = this.world.apps.find(({ bot }) => bot === user)?.id ?? null;
    const rules = this.settings.rulesOn(ref, { access: this.permissionOf(user), app }, how);
    return (
      this.tips.has(ref) &&
      rules.some(({ type }) => type === "update" || (type === "pull_request" && how === "push"))
    );
  }

  tip(branch: string): string | null {
    return this.tips.get(`refs/heads/${branch}`) ?? null;
  }

  /** A file's text at a branch or commit, or null. */
  async read(ref: string, path: string): Promise<string | null> {
    const { ok, out } = await this.git.attempt(["cat-file", "blob", `${ref}:${path}`]);
    return ok ? out.toString() : null;
  }

  /** Runs changes of branches one at a time, so that each is put down to the right person. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => null);
    return result;
  }

  /** As on GitHub, labels from someone who cannot write are dropped. */
  openIssue(as: User, title: string, body = "", labels: string[] = []): Webhook & { number: number } {
    const issue = this.newIssue(as, title, body);
    if (as.type === "Bot" || atLeast(this.permissionOf(as), "write")) issue.labels = [...labels];
    return { ...announceThread(this, as, issue, "opened"), number: issue.number };
  }

  editIssue(
    as: User,
    number: number,
    change: { title?: string | undefined; body?: string | undefined },
  ): Webhook {
    const issue = this.issue(number);
    const { title = issue.title, body = issue.body } = change;
    this.demandOver(as, issue);
    checkTitle(title);
    checkLength("Issue", "body", body, 65_536);
    const changes = {
      ...(title !== issue.title && { title: { from: issue.title } }),
      ...(body !== issue.body && { body: { from: issue.body } }),
    };
    if (body !== issue.body) {
      issue.wordings ??= [{ user: issue.user, body: issue.body, at: issue.createdAt }];
      issue.wordings.push({ user: as, body, at: this.world.clock.now() });
    }
    const edit = { by: as, at: this.world.clock.now() };
    Object.assign(
      issue,
      { title, body, updatedAt: edit.at },
      changes.body && { edit },
      changes.title && { renaming: edit },
    );
    return announceThread(this, as, issue, "edited", { changes });
  }

  label(as: User, number: number, label: string): Webhook {
    this.demand(as, "write");
    const issue = this.issue(number);
    issue.labels = [...new Set([...issue.labels, label])];
    issue.updatedAt = this.world.clock.now();
    issue.events.push({
      id: this.world.nextId(),
      event: "labeled",
      actor: as,
      createdAt: issue.updatedAt,
      label,
    });
    return announceThread(this, as, issue, "labeled", { label: labelShape(this, label) });
  }

  deleteIssue(as: User, number: number): Webhook {
    this.demand(as, "admin");
    const issue = this.issue(number);
    this.removeIssue(issue, "deleted");
    return announceThread(this, as, issue, "deleted");
  }

  transferIssue(as: User, number: number, to: Repo): Webhook {
    this.demand(as, "write");
    const issue = this.issue(number);
    this.removeIssue(issue, { repo: to, number: to.openIssue(issue.user, issue.title, issue.body).number });
    return announceThread(this, as, issue, "transferred");
  }

  comment(as: User, number: number, body: string): Webhook & { comment: number } {
    this.demand(as, "read");
    const issue = this.issue(number);
    checkComment(body);
    const comment = { ...this.newPost(as, body), thread: number };
    this.comments.push(comment);
    issue.updatedAt = comment.createdAt;
    return { ...this.#announceComment(as, comment, "created"), comment: comment.id };
  }

  editComment(as: User, id: number, body: string): Webhook {
    const comment = this.commentById(id);
    this.demandOver(as, comment);
    checkComment(body);
    const changes = { body: { from: comment.body } };
    const at = this.world.clock.now();
    Object.assign(comment, { body, updatedAt: at, edit: { by: as, at } });
    return this.#announceComment(as, comment, "edited", { changes });
  }

  deleteComment(as: User, id: number): Webhook {
    const comment = this.commentById(id);
    this.demandOver(as, comment);
    this.comments.splice(this.comments.indexOf(comment), 1);
    return this.#announceComment(as, comment, "deleted");
  }

  close(as: User, number: number): Webhook {
    const issue = this.issue(number);
    this.demandOver(as, issue);
    if (issue.closedAt !== null) invalid("Issue", "state is already closed");
    return this.setOpen(as, issue, false);
  }

  reopen(as: User, number: number): Webhook {
    const issue = this.issue(number);
    this.demandOver(as, issue);
    if (issue.closedAt === null) invalid("Issue", "state is already open");
    const { pull } = issue;
    if (pull !== null) {
      if (pull.merge !== null) invalid("PullRequest", "state cannot be changed. The pull request is merged.");
      // Stricter than GitHub, which also reopens after a push that only added commits.
      if (pull.source.tip(pull.branch) !== pull.head) {
        invalid("PullRequest", `state cannot be changed. The ${pull.branch} branch was deleted or changed.`);
      }
      if (
        this.openPulls().some(
          (other) => other.pull.source === pull.source && other.pull.branch === pull.branch,
        )
      ) {
        invalid(
          "PullRequest",
          `state cannot be changed. There is already an open pull request from ${pull.branch}.`,
        );
      }
    }
    return this.setOpen(as, issue, true);
  }

  /** Closes or reopens with no questions asked, as GitHub itself does after a merge or a deletion. */
  setOpen(actor: User, issue: Issue, open: boolean): Webhook {
    const event = open ? "reopened" : "closed";
    issue.updatedAt = this.world.clock.now();
    issue.closedAt = open ? null : issue.updatedAt;
    issue.events.push({ id: this.world.nextId(), event, actor, createdAt: issue.updatedAt });
    return announceThread(this, actor, issue, event);
  }

  /** `fork` is another repository that shares this one's history; its later pushes are not followed. */
  openPull(
    as: User,
    branch: string,
    title: string,
    body = "",
    { base = "main", fork = this }: { base?: string; fork?: Repo } = {},
  ): Promise<Webhook & { number: number }> {
    return this.exclusively(async () => {
      if (as === this.world.actions.bot && !this.actionsMayOpenPulls) {
        throw new Rejection(403, "GitHub Actions is not permitted to create or approve pull requests.");
      }
      const tips = await pullTips(this, fork, branch, base);
      const issue = this.newIssue(as, title, body);
      issue.pull = { source: fork, branch, base, ...tips, merge: null };
      await this.git.run(["update-ref", `refs/pull/${issue.number}/head`, tips.head]);
      return { ...announceThread(this, as, issue, "opened"), number: issue.number };
    });
  }

  /** Any writer may merge, unless a ruleset says otherwise. Rejects with status 405 on a conflict. */
  merge(as: User, number: number, method: MergeMethod = "merge"): Promise<Webhook & { commit: string }> {
    return this.exclusively(() => {
      this.demand(as, "write");
      if (this.forbids(as, `refs/heads/${this.pull(number).pull.base}`, "pull_request"))
        throw new Rejection(405, "Repository rule violations found");
      return mergePull(this, as, this.pull(number), method);
    });
  }

  /** Commits files to a branch. A new branch starts at `from`, which is `main` unless given; null makes an orphan. */
  push(
    as: User,
    branch: string,
    files: Files,
    { message = "Change files", from = "main" }: { message?: string; from?: string | null } = {},
  ): Promise<Webhook & { commit: string }> {
    return this.#move(as, branch, async (ref) => {
      const parent = this.tip(branch) ?? (from === null ? null : await this.git.resolve(from));
      await this.git.commitFiles(ref, { parent, files, message, by: as, atMs: this.world.clock.ms() });
    });
  }

  /** Points a branch at any commit, such as `record~1`. */
  forcePush(as: User, branch: string, commit: string): Promise<Webhook & { commit: string }> {
    return this.#move(as, branch, (ref) => this.git.run(["update-ref", ref, commit]));
  }

  deleteBranch(as: User, branch: string): Promise<Webhook> {
    return this.#move(as, branch, (ref) => this.git.run(["update-ref", "-d", ref]));
  }

  #move(
    as: User,
    branch: string,
    work: (ref: string) => Promise<unknown>,
  ): Promise<Webhook & { commit: string }> {
    return this.exclusively(async () => {
      this.demand(as, "write");
      const ref = `refs/heads/${branch}`;
      await work(ref);
      const noticed = (await noticePush(this, as)).find(({ change }) => change.ref === ref);
      if (noticed === undefined) throw new Error(`${branch} did not move.`);
      return { ...noticed.webhook, commit: noticed.change.after ?? "" };
    });
  }

  #announceComment(as: User, comment: Comment, action: string, more: Json = {}): Webhook {
    const issue = issueShape(this, this.issue(comment.thread));
    return announce(this, as, "issue_comment", {
      action,
      issue,
      comment: commentShape(this, comment),
      ...more,
    });
  }
}
