import type { Repo, User } from "../support/github/index.ts";
import type { Deed } from "./schedule.ts";

/** An issue's text or a comment, as its author knows it. */
export interface Written {
  alias: string;
  thread: number;
  comment: number | null;
  author: User;
  /** Oldest first. */
  wordings: string[];
  deleted: boolean;
}

const MERGE_METHODS = ["merge", "squash", "rebase"] as const;

/** The owner and a collaborator. They keep their own account of what they did, to hold the record against. */
export class People {
  readonly written: Written[] = [];
  readonly #repo: Repo;
  readonly #collaborator: User;

  constructor(repo: Repo, collaborator: User) {
    this.#repo = repo;
    this.#collaborator = collaborator;
  }

  /** Returns what was done, in words. */
  async perform(deed: Deed): Promise<string> {
    const repo = this.#repo;
    if (deed.do === "open") {
      const { number } = repo.openIssue(repo.owner, "A question", deed.text);
      return this.#note(repo.owner, number, null, deed.text);
    }
    const among = <T>(choices: T[]): T | undefined => choices[deed.pick % choices.length];
    if (deed.do === "comment") {
      const thread = among(this.written)?.thread ?? 1;
      const author = among([repo.owner, this.#collaborator]) ?? repo.owner;
      return this.#note(author, thread, repo.comment(author, thread, deed.text).comment, deed.text);
    }
    if (deed.do === "merge") {
      const [pull, method] = [among(repo.openPulls()), among([...MERGE_METHODS])];
      if (!pull) return "there is nothing to merge";
      await repo.merge(repo.owner, pull.number, method);
      return `the owner merges #${pull.number} (${method})`;
    }
    const post = among(
      this.written.filter(({ comment, deleted }) => !deleted && (comment || "text" in deed)),
    );
    if (!post) return "there is nothing to delete";
    if (deed.do !== "edit") {
      post.deleted = true;
      repo.deleteComment(post.author, post.comment ?? 0);
      return `${post.author.login} deletes "${post.wordings.at(-1)}"`;
    }
    if (post.comment) repo.editComment(post.author, post.comment, deed.text);
    else repo.editIssue(post.author, post.thread, { body: deed.text });
    post.wordings.push(deed.text);
    return `${post.author.login} changes "${post.wordings.at(-2)}" to "${deed.text}"`;
  }

  #note(author: User, thread: number, comment: number | null, text: string): string {
    const alias = comment ? `comment:${comment}` : `thread:${thread}`;
    this.written.push({ alias, thread, comment, author, wordings: [text], deleted: false });
    return `${author.login} ${comment ? "comments on" : "opens"} #${thread}: "${text}"`;
  }
}
