import { z } from "zod";

/** Where a library lives on a forge. `web` and `api` are base URLs without a final slash. */
export const ForgeAddress = z.object({
  kind: z.enum(["github", "gitea"]),
  web: z.string(),
  api: z.string(),
  owner: z.string(),
  repo: z.string(),
});
export type ForgeAddress = z.infer<typeof ForgeAddress>;

export interface Account {
  login: string;
  /** Stable when the login changes. */
  id: number;
  /** A bot by the forge's word, or the account that Carrel itself posts as. */
  bot: boolean;
}

export type Permission = "admin" | "write" | "read" | "none";

/** Something written on the forge. Times are ISO 8601 in UTC, by the forge's clock. */
interface Post {
  author: Account;
  /** As the API returned it, and then a link to each file that Gitea lists beneath it. Empty when there is none. */
  body: string;
  /** Carrel's marker, reported only when Carrel's own account wrote the post. */
  marker: string | null;
  createdAt: string;
  updatedAt: string;
  /** Its id in GitHub's GraphQL API. */
  node?: string | undefined;
}

/** An issue or a pull request, as a place where people talk. */
export interface Thread extends Post {
  number: number;
  title: string;
  labels: string[];
  open: boolean;
  isPull: boolean;
}

export interface Comment extends Post {
  id: number;
  thread: number;
}

/** A submitted review's summary, or one of its line comments. Both date from when others could first read them. */
export interface ReviewPost extends Comment {
  part: "review" | "line";
  /** What the posts of one review have in common. */
  review: number;
  verdict: "approved" | "changes-requested" | "commented";
  /** The file that a line comment is on. */
  path: string | null;
}

/** A post as it was read. A thread's `id` is its number, and its `body` is its title when it has no other text. */
export interface Wording extends Post {
  part: "thread" | "comment" | "review" | "line";
  id: number;
}

/** Who last wrote a post's words, and whether that was an edit. */
export interface Writer {
  account: Account;
  edited: boolean;
}

export interface Pull {
  number: number;
  title: string;
  body: string;
  author: Account;
  open: boolean;
  merged: boolean;
  mergedAt: string | null;
  /** The head's branch, or null when it is in a fork. */
  branch: string | null;
  head: string;
  /** The name of the branch that it would be merged into. */
  base: string;
}

/** How a pull request last came to be closed. */
export interface Closing {
  by: Account | null;
  at: string;
  /** Nobody closed it: its branch was deleted, which closes it in the deleter's name. */
  byDeletion: boolean;
}

/** One change to a pull request's description, by the forge's word. */
export interface DescriptionEdit {
  pull: number;
  by: Account;
  before: string;
  after: string;
  /** It was made before the pull request was merged or closed. */
  whileOpen: boolean;
}

/** A pull request that was merged into `main`. */
export interface Merge {
  pull: number;
  head: string;
  /** The commit that `main` moved to. */
  commit: string;
  by: Account | null;
}

/** One movement of `main`, as the forge logged it. `before` is null when the branch was created. */
export interface Movement {
  before: string | null;
  after: string;
  type: string;
  by: Account | null;
}

export interface Check {
  name: string;
  passed: boolean;
  /** One line. */
  summary: string;
  /** Markdown. A commit status has no room for it, and links to `url` instead. */
  details: string;
  url: string;
}

/** Markdown for the forge, and the marker (`[a-z0-9:-]+`) by which Carrel knows it again. */
export interface Display {
  marker: string;
  text: string;
  /** The one login that is to be notified. Mentions in the text never are. */
  notify?: string;
  /** The names of the list items that get a ticked checkbox. The text itself can make none. */
  boxes?: string[];
}

/**
 * What Carrel may ask of GitHub or Gitea. It has no way to merge, by design.
 * Listings are complete, however many pages they take. All text passes the outbound filter.
 * Failures are `CarrelError`s with a remedy.
 */
export interface Forge {
  readonly address: ForgeAddress;

  isPublic(): Promise<boolean>;
  /** It stays the same when the repository is renamed or transferred. */
  repositoryId(): Promise<number>;
  /** Whose token this is. Only a person's own token can ask. */
  tokenHolder(): Promise<Account>;
  /** `none` for an unknown account. Throws when the forge cannot say, so that nobody is judged by a guess. */
  permission(login: string): Promise<Permission>;
  /** Whether an account is the owner or a collaborator, if only to read. */
  isCollaborator(login: string): Promise<boolean>;
  hasSecondAdministrator(): Promise<boolean>;

  /** Issues and pull requests, open or closed, updated at or after `since`, in order of number. */
  threadsSince(since: string | null): Promise<Thread[]>;
  /** Null when it was deleted or moved to another repository. */
  thread(number: number): Promise<Thread | null>;
  /** Comments in any thread, updated at or after `since`, in order of id. */
  commentsSince(since: string | null): Promise<Comment[]>;
  /** Null when it was deleted. */
  comment(id: number): Promise<Comment | null>;
  /** What was said in a pull request's reviews. A review that is still pending is left out. */
  reviews(pull: number): Promise<ReviewPost[]>;
  /** For each, in order. A forge goes on naming a post's first author whoever edits it. Null when it cannot show who did. */
  writersOf(posts: Wording[]): Promise<(Writer | null)[]>;
  /** Who last closed or reopened a thread, or null when the forge does not say. */
  lastActor(thread: number, action: "closed" | "reopened"): Promise<Account | null>;

  /** Whether a body read from the forge already equals this display, allowing for CRLF and trimming. */
  shows(body: string, display: Display): boolean;
  /** After a failure that may have been a success, it looks for the marker before it tries again. */
  createComment(thread: number, display: Display): Promise<Comment>;
  /** Null when the comment is gone. */
  editComment(id: number, display: Display): Promise<Comment | null>;
  /** Adds 👀 to a comment or to a thread's opening post. A failure is ignored. */
  acknowledge(post: { thread: number; comment: number | null; part?: Wording["part"] }): Promise<void>;
  /**
   * A file that is attached to this very post, or null when it has no such file. GitHub gives only pictures, and not
   * their names. A file that is too large, or does not come, is bad input.
   */
  attachment(
    post: { thread: number; comment: number | null },
    id: string,
    mostBytes: number,
  ): Promise<{ name: string | null; bytes: Buffer } | null>;
  /** As careful after a doubtful failure as `createComment`. */
  createIssue(title: string, display: Display, labels: string[]): Promise<Thread>;
  editIssue(number: number, change: { title?: string; display?: Display; open?: boolean }): Promise<void>;
  removeLabel(number: number, label: string): Promise<void>;
  /** A read may lag behind the latest writes. After this wait, what is still absent is taken to be gone. */
  waitOutLag(): Promise<void>;

  openPulls(): Promise<Pull[]>;
  pull(number: number): Promise<Pull | null>;
  /** The newest pull request from one of this repository's branches into `main`, in any state. */
  pullFrom(branch: string): Promise<Pull | null>;
  /** All of those, newest first. Gitea lets requests that race open several at once. */
  pullsFrom(branch: string): Promise<Pull[]>;
  /** Null when the forge does not say. */
  closing(pull: number): Promise<Closing | null>;
  /** `forbidden` when the repository does not let Actions open pull requests. Safe to repeat. */
  createPull(branch: string, title: string, display: Display): Promise<Pull | "forbidden">;
  editPull(number: number, change: { title?: string; display?: Display; open?: boolean }): Promise<void>;
  /** Oldest first. Those that the forge does not show are left out. */
  descriptionEdits(pull: number): Promise<DescriptionEdit[]>;
  /** The one account besides Carrel's that could have edited anything. Null if there are more, or the forge does not say. */
  soleWriter(): Promise<Account | null>;
  /** Makes the checks on a commit match these, writing only those that differ. `fresh` skips the look. */
  ensureChecks(commit: string, checks: Check[], options: { fresh: boolean }): Promise<void>;

  /** The merged pull request that brought a commit to `main`, if the forge knows one. */
  mergeOf(commit: string): Promise<Merge | null>;
  /** Movements of `main` or another branch, newest first, back to the one that ended at `until`. Empty when the forge will not say. */
  movements(until: string, branch?: string): Promise<Movement[]>;
}
