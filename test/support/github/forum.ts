import {
  type Access,
  type Comment,
  checkLength,
  type Issue,
  invalid,
  notFound,
  type Post,
  type PullIssue,
  Rejection,
  type Review,
  type User,
} from "./model.ts";
import { isPull } from "./webhooks.ts";
import type { World } from "./world.ts";

const RANKS: Access[] = ["none", "read", "write", "admin"];

export function atLeast(access: Access, needed: Access): boolean {
  return RANKS.indexOf(access) >= RANKS.indexOf(needed);
}

export function checkTitle(title: string): void {
  if (title.trim() === "") invalid("Issue", "title cannot be blank");
  checkLength("Issue", "title", title, 256);
}

export function checkComment(body: string): void {
  if (body.trim() === "") invalid("IssueComment", "Body cannot be blank");
  checkLength("IssueComment", "Body", body, 65_536);
}

/** A repository's people, threads and comments, and how to look them up. */
export class Forum {
  readonly world: World;
  readonly id: number;
  readonly owner: User;
  name: string;
  private = true;
  readonly collaborators = new Map<User, Access>();
  /** Issues and pull requests, in order of number. */
  readonly issues: Issue[] = [];
  readonly comments: Comment[] = [];
  readonly reviews: Review[] = [];
  readonly #labels = new Map<string, number>();

  constructor(world: World, owner: User, name: string) {
    this.world = world;
    this.id = world.nextId();
    this.owner = owner;
    this.name = name;
  }

  get fullName(): string {
    return `${this.owner.login}/${this.name}`;
  }

  get webUrl(): string {
    return `${this.world.url}/${this.fullName}`;
  }

  get apiUrl(): string {
    return `${this.world.api}/repos/${this.fullName}`;
  }

  grant(user: User, access: Access): void {
    if (access === "none") this.collaborators.delete(user);
    else this.collaborators.set(user, access);
  }

  /** What the permission endpoint says of an account. A bot's rights are its token's, and do not show here. */
  permissionOf(user: User | null): Access {
    if (user === this.owner) return "admin";
    return (user && this.collaborators.get(user)) ?? (this.private ? "none" : "read");
  }

  /** Throws unless the account may act. A bot is let through: the API has already judged its token. */
  demand(user: User, needed: Access): void {
    if (user.type === "Bot" || atLeast(this.permissionOf(user), needed)) return;
    if (this.permissionOf(user) === "none") notFound();
    throw new Rejection(403, `Must have ${needed} access to ${this.fullName}.`);
  }

  /** An author may change their own post, and a writer anyone's. */
  demandOver(user: User, post: Post): void {
    this.demand(user, post.user === user ? "read" : "write");
  }

  issue(number: number): Issue {
    const issue = this.issues[number - 1] ?? notFound();
    if (issue.gone !== null) throw new Rejection(410, "This issue was deleted");
    return issue;
  }

  pull(number: number): PullIssue {
    const issue = this.issues[number - 1] ?? notFound();
    return isPull(issue) ? issue : notFound();
  }

  pulls(): PullIssue[] {
    return this.issues.filter(isPull);
  }

  openPulls(): PullIssue[] {
    return this.pulls().filter((issue) => issue.closedAt === null);
  }

  commentById(id: number): Comment {
    return this.comments.find((comment) => comment.id === id) ?? notFound();
  }

  commentsOn(number: number): Comment[] {
    return this.comments.filter((comment) => comment.thread === number);
  }

  labelId(name: string): number {
    const id = this.#labels.get(name) ?? this.world.nextId();
    this.#labels.set(name, id);
    return id;
  }

  newPost(user: User, body: string): Post {
    const now = this.world.clock.now();
    return { id: this.world.nextId(), user, body, createdAt: now, updatedAt: now, reactions: [] };
  }

  protected newIssue(user: User, title: string, body: string): Issue {
    this.demand(user, "read");
    checkTitle(title);
    checkLength("Issue", "body", body, 65_536);
    const number = this.issues.length + 1;
    const issue = { ...this.newPost(user, body), number, title, labels: [], events: [] };
    this.issues.push({ ...issue, closedAt: null, pull: null, gone: null });
    return this.issue(number);
  }

  protected removeIssue(issue: Issue, gone: Issue["gone"]): void {
    issue.gone = gone;
    for (const comment of this.commentsOn(issue.number))
      this.comments.splice(this.comments.indexOf(comment), 1);
  }
}
