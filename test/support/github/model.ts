import type { KeyObject } from "node:crypto";
import type { Repo } from "./repo.ts";

export type Access = "admin" | "write" | "read" | "none";

export interface User {
  login: string;
  id: number;
  type: "User" | "Bot";
  /** A personal token. A bot's is never accepted. */
  token: string;
  /** Set it, and the API shows the account's posts with a null user. */
  deleted: boolean;
}

export interface App {
  id: number;
  slug: string;
  bot: User;
  /** PEM. */
  privateKey: string;
  publicKey: KeyObject;
}

export interface Installation {
  id: number;
  app: App;
  account: User;
  repos: Repo[];
}

/** What a token stands for. `repos` limits a bot's token; `expires` is in milliseconds by the fake's clock. */
export interface Credential {
  user: User;
  repos: Repo[] | null;
  installation: Installation | null;
  expires: number;
  /** Only a classic personal token has these. */
  scopes?: string[];
}

export interface Post {
  id: number;
  user: User;
  body: string;
  createdAt: string;
  updatedAt: string;
  /** The last change to its body, which only the GraphQL API shows. */
  edit?: Edit;
  reactions: { id: number; user: User; content: string; createdAt: string }[];
}

export interface Edit {
  by: User;
  at: string;
}

export interface Review extends Post {
  thread: number;
  state: "PENDING" | "COMMENTED" | "APPROVED" | "CHANGES_REQUESTED";
  commit: string;
  lines: (Post & { path: string })[];
}

export interface Comment extends Post {
  thread: number;
}

export interface IssueEvent {
  id: number;
  event: "labeled" | "closed" | "reopened" | "merged" | "pinned" | "head_ref_deleted";
  actor: User;
  createdAt: string;
  label?: string;
}

export interface Issue extends Post {
  number: number;
  title: string;
  renaming?: Edit;
  labels: string[];
  closedAt: string | null;
  events: IssueEvent[];
  pull: PullState | null;
  /** Each wording of its body, once that has been edited. A deleted revision has none. */
  wordings?: { user: User; body: string | null; at: string }[];
  /** Gone from this repository: deleted, or moved to another. */
  gone: null | "deleted" | { repo: Repo; number: number };
}

export interface PullState {
  /** Where the head branch lives: this repository, or a fork. */
  source: Repo;
  branch: string;
  head: string;
  base: string;
  baseSha: string;
  /** `landed` is every commit that the merge brought to the base. */
  merge: { commit: string; by: User; landed: string[] } | null;
}

export type PullIssue = Issue & { pull: PullState };

export interface Status {
  id: number;
  sha: string;
  context: string;
  state: string;
  description: string | null;
  targetUrl: string | null;
  creator: User;
  createdAt: string;
}

export interface CheckRun {
  id: number;
  sha: string;
  app: App;
  name: string;
  conclusion: string | null;
  detailsUrl: string | null;
  title: string | null;
  summary: string | null;
  text: string | null;
  startedAt: string;
}

/** A branch moving. A null end is a creation or a deletion. */
export interface RefChange {
  ref: string;
  before: string | null;
  after: string | null;
}

export interface Activity extends RefChange {
  id: number;
  type: "push" | "force_push" | "branch_creation" | "branch_deletion" | "pr_merge";
  actor: User;
  at: string;
}

export interface Webhook {
  /** The delivery id, which stays the same when it is delivered again. */
  id: string;
  name: string;
  payload: Record<string, unknown>;
}

/** GitHub saying no. The API answers with it; the direct calls throw it. */
export class Rejection extends Error {
  readonly status: number;
  readonly errors: object[] | undefined;

  constructor(status: number, message: string, errors?: object[]) {
    super(message);
    this.status = status;
    this.errors = errors;
  }
}

export function notFound(): never {
  throw new Rejection(404, "Not Found");
}

export function invalid(resource: string, message: string): never {
  throw new Rejection(422, "Validation Failed", [{ resource, code: "custom", message }]);
}

export function checkLength(resource: string, field: string, text: string, most: number): void {
  if (Array.from(text).length > most)
    invalid(resource, `${field} is too long (maximum is ${most} characters)`);
}
