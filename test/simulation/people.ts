import { sha256 } from "../../src/base/core/hash.ts";
import type { Repo, User } from "../support/github/index.ts";
import type { PullIssue } from "../support/github/model.ts";
import { beginReview, submitReview } from "../support/github/reviews.ts";
import { type Deed, OPENING, type Start } from "./schedule.ts";

/** An issue's text, a comment or part of a review, as its author knows it. */
export interface Written {
  alias: string;
  thread: number;
  comment: number | null;
  author: User;
  /** Oldest first. */
  wordings: string[];
  deleted: boolean;
  /** Nobody edits or deletes a decision, or a command that sets long work going. */
  isFinal: boolean;
}

/** What the owner decided about an edge, by its number. Nobody else's word counts. */
export interface Decided {
  edge: number;
  how: "merge" | "close" | "drop";
}

const MERGE_METHODS = ["merge", "squash", "rebase"] as const;

/** Each use of one `pick` makes a choice of its own. */
type Among = <const T>(choices: readonly T[]) => T | undefined;

/** The owner and a collaborator. They keep their own account of what they did, to hold the record against. */
export class People {
  readonly written: Written[] = [];
  /** In the order in which she decided. */
  readonly decided: Decided[] = [];
  /** The pull requests that the owner closed without a merge. */
  readonly refused: number[] = [];
  /** `pull` is null for a file that went straight to `main`. */
  readonly uploaded: { sha256: string; pull: number | null }[] = [];
  readonly #repo: Repo;
  readonly #collaborator: User;

  constructor(repo: Repo, collaborator: User, start: Start) {
    this.#repo = repo;
    this.#collaborator = collaborator;
    if (start === "begun") this.#note(repo.owner, 1, "thread:1", OPENING);
  }

  /** Returns what was done, in words, or null if there was nothing to do it to. */
  async perform(deed: Deed): Promise<string | null> {
    const repo = this.#repo;
    if (deed.do === "open") {
      const { number } = repo.openIssue(repo.owner, "A question", deed.text);
      return this.#note(repo.owner, number, `thread:${number}`, deed.text);
    }
    let draws = 0;
    const among: Among = (choices) =>
      choices[Number.parseInt(sha256(`${deed.pick} ${draws++}`).slice(0, 6), 16) % choices.length];
    const person = among([repo.owner, repo.owner, this.#collaborator]) ?? repo.owner;
    if (deed.do === "upload") return this.#upload(person, deed.text);
    if (deed.do === "edit" || deed.do === "delete") return this.#alter(deed, among);
    if ("text" in deed) {
      const thread = among(this.written.filter(({ comment }) => comment === null))?.thread ?? 1;
      return this.#comment(person, thread, deed.text, deed.do !== "comment");
    }
    const pull = among(
      repo.openPulls().filter(({ pull }) => deed.do === "merge" || pull.branch.startsWith("proposal/")),
    );
    if (!pull) return null;
    const edges = await this.#edgesOn(pull);
    if (deed.do === "merge") return this.#merge(pull, edges, among);
    if (deed.do === "close") return this.#close(person, pull, edges);
    const edge = among([...edges]);
    if (deed.do === "review") return this.#review(person, pull, edge, among);
    if (!edge) return null;
    const drop = (): string => {
      if (person === repo.owner) this.decided.push({ edge: edge[0], how: "drop" });
      const thread = among([pull.number, pull.number, 1]) ?? 1;
      return this.#comment(person, thread, `/drop ${edge[0]} It is too vague`, true);
    };
    if (deed.do === "drop") return drop();
    // In the same second, or a moment too late.
    if (among([true, true, false])) return `${drop()}, and ${await this.#merge(pull, edges, among)}`;
    const merged = await this.#merge(pull, edges, among);
    repo.world.clock.advance(1);
    return `${merged}, and ${drop()}`;
  }

  /** The file of each edge that a pull request would add, by the edge's number. */
  async #edgesOn({ pull }: PullIssue): Promise<Map<number, string>> {
    const paths = await this.#repo.git.lines(["diff", "--name-only", `main...${pull.head}`, "--", "map"]);
    return new Map(paths.map((path) => [Number(/\/(\d+)_\._/.exec(path)?.[1]), path]));
  }

  async #merge({ number }: PullIssue, edges: Map<number, string>, among: Among): Promise<string> {
    const method = among(MERGE_METHODS);
    await this.#repo.merge(this.#repo.owner, number, method);
    for (const edge of edges.keys()) this.decided.push({ edge, how: "merge" });
    return `the owner merges #${number} (${method}), with edges [${[...edges.keys()]}]`;
  }

  #close(person: User, { number }: PullIssue, edges: Map<number, string>): string {
    this.#repo.close(person, number);
    if (person === this.#repo.owner) {
      this.refused.push(number);
      for (const edge of edges.keys()) this.decided.push({ edge, how: "close" });
    }
    return `${person.login} closes #${number}, with edges [${[...edges.keys()]}]`;
  }

  /** An approval, a request for changes, or a `/drop` on an edge's file. Only the last decides anything. */
  #review(person: User, { number }: PullIssue, edge: [number, string] | undefined, among: Among): string {
    const repo = this.#repo;
    const state = among([
      "APPROVED",
      "CHANGES_REQUESTED",
      ...(edge ? (["COMMENTED", "COMMENTED"] as const) : []),
    ]);
    const lines = edge && state === "COMMENTED" ? { [edge[1]]: "/drop It is too vague" } : {};
    const review = beginReview(repo, person, number, lines);
    submitReview(repo, review, state ?? "APPROVED", state === "COMMENTED" ? "" : "I have read it.");
    const [line] = review.lines;
    if (edge && line && person === repo.owner) this.decided.push({ edge: edge[0], how: "drop" });
    const told = this.#note(
      person,
      number,
      line ? `line:${line.id}` : `review:${review.id}`,
      (line ?? review).body,
      true,
    );
    return `${told}, in a review (${state}${line ? `, on edge ${edge?.[0]}` : ""})`;
  }

  /** The owner puts a note in the inbox on `main`, and the collaborator offers one in a pull request. */
  async #upload(person: User, text: string): Promise<string> {
    const repo = this.#repo;
    const content = `# A note on cocoa\n\n${text}\n`;
    const branch = person === repo.owner ? "main" : `upload-${this.uploaded.length}`;
    await repo.push(person, branch, { [`store/inbox/cocoa-${this.uploaded.length}.md`]: content });
    const pull = branch === "main" ? null : (await repo.openPull(person, branch, "Add a note")).number;
    this.uploaded.push({ sha256: sha256(content), pull });
    return `${person.login} uploads a note to ${branch}`;
  }

  #alter(deed: Deed, among: Among): string | null {
    const repo = this.#repo;
    const post = among(
      this.written.filter(
        ({ comment, deleted, isFinal }) => !deleted && !isFinal && (comment || "text" in deed),
      ),
    );
    if (!post) return null;
    if (!("text" in deed)) {
      post.deleted = true;
      repo.deleteComment(post.author, post.comment ?? 0);
      return `${post.author.login} deletes "${post.wordings.at(-1)}"`;
    }
    if (post.comment) repo.editComment(post.author, post.comment, deed.text);
    else repo.editIssue(post.author, post.thread, { body: deed.text });
    post.wordings.push(deed.text);
    return `${post.author.login} changes "${post.wordings.at(-2)}" to "${deed.text}"`;
  }

  #comment(author: User, thread: number, text: string, isFinal: boolean): string {
    return this.#note(
      author,
      thread,
      `comment:${this.#repo.comment(author, thread, text).comment}`,
      text,
      isFinal,
    );
  }

  #note(author: User, thread: number, alias: string, text: string, isFinal = false): string {
    const comment = alias.startsWith("thread:") ? null : Number(alias.split(":")[1]);
    this.written.push({ alias, thread, comment, author, wordings: [text], deleted: false, isFinal });
    return `${author.login} ${comment ? "comments on" : "opens"} #${thread}: "${text}"`;
  }
}
