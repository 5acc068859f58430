import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { blobStream, checkCommit, commitStream, givenOids, type NewCommit } from "./fast-import.ts";
import { retryAfterGitLocks } from "./git-locks.ts";
import { type Location, localSettings, locate } from "./location.ts";
import { ObjectReader } from "./object-reader.ts";
import { PartialClone } from "./partial-clone.ts";
import { type GitCall, type GitResult, gitFailure, outputOf, runGit, streamFields } from "./process.ts";
import { signInTo } from "./sign-in.ts";
import { repackIfWorthwhile } from "./tidy.ts";
import {
  type Change,
  type CommitInfo,
  findFile,
  isOid,
  parseDiff,
  parseListing,
  parseLog,
  pathspec,
  RAW_DIFF,
  RAW_LOG,
  type TreeFile,
} from "./trees.ts";

export type { FileWrite } from "./fast-import.ts";
export { blobId, type Change, type CommitInfo, type TreeFile } from "./trees.ts";

/** It runs in the repository's own folder unless `cwd` says otherwise. */
type Call = Omit<GitCall, "cwd"> & { cwd?: string };

const NETWORK_COMMANDS = ["clone", "fetch", "lfs", "ls-remote", "pull", "push", "remote"];

/** Most questions of descent are about the last few commits, which can be read without starting a process. */
const NEARBY_COMMITS = 16;

/** A git repository, read and written as commits. Branches are a `Home`'s business. */
export class Repository {
  readonly dir: string;
  readonly gitDir: string;
  readonly commonDir: string;
  readonly bare: boolean;
  readonly partial: boolean;
  readonly #refs: ObjectReader;
  readonly #objects: ObjectReader;
  readonly #partialClone: PartialClone | null;
  #signIn: { url: string; header(): Promise<string> } | null = null;

  private constructor(location: Location) {
    this.dir = location.dir;
    this.gitDir = location.gitDir;
    this.commonDir = location.commonDir;
    this.bare = location.bare;
    this.partial = location.partial;
    this.#refs = new ObjectReader({ cwd: this.dir });
    this.#partialClone = this.partial ? new PartialClone(this) : null;
    this.#objects = this.#partialClone?.objects ?? this.#refs;
  }

  /** The repository that `dir` is or lies in; null if there is none. */
  static async open(dir: string): Promise<Repository | null> {
    const location = await locate(dir);
    return location && new Repository(location);
  }

  static async create(dir: string, options: { bare: boolean }): Promise<Repository> {
    mkdirSync(dir, { recursive: true });
    const args = ["init", "--quiet", "--template=", "--initial-branch=main", "--object-format=sha1"];
    const result = await runGit({ cwd: dir, args: options.bare ? [...args, "--bare"] : args });
    const repository = result.ok ? await Repository.open(dir) : null;
    if (!repository) throw gitFailure(args, result.stderr);
    if (!options.bare) await repository.git(["config", "receive.denyCurrentBranch", "updateInstead"]);
    return repository;
  }

  /** `header` gives an HTTP Authorization header for the server of `url` alone. It is asked afresh for each use of the network. */
  authorize(url: string, header: () => Promise<string>): void {
    this.#signIn = { url, header };
  }

  /** The command's output, trimmed. */
  async git(args: string[], options: { input?: Buffer | string } = {}): Promise<string> {
    const network = this.partial || args.some((arg) => NETWORK_COMMANDS.includes(arg));
    return (await this.output({ args, input: options.input, network })).trim();
  }

  /** Like `git`, for a caller that judges failure itself. Git's lock files are waited for, or cleared if dead. */
  run(call: Call): Promise<GitResult> {
    const cwd = call.cwd ?? this.dir;
    return retryAfterGitLocks([cwd, this.dir, this.commonDir], async () => {
      const signIn = call.network && this.#signIn;
      const credentials = signIn ? signInTo(signIn.url, await signIn.header(), call.args) : {};
      return runGit({ ...call, cwd, env: { ...call.env, ...credentials } });
    });
  }

  /** The command's output, exactly as printed. A failure is thrown. */
  async output(call: Call): Promise<string> {
    return outputOf(call.args, await this.run(call));
  }

  /** A place for Carrel's own files, shared by every process that uses this clone. */
  privatePath(name: string): string {
    return join(this.commonDir, "carrel", name);
  }

  async resolve(ref: string): Promise<string | null> {
    const reader = isOid(ref) ? this.#objects : this.#refs;
    return (await reader.info(`${ref}^{commit}`))?.oid ?? null;
  }

  async origin(): Promise<string | null> {
    // Every command asks, and most folders can answer without the cost of starting git.
    if (!/\[\s*(remote|include)/i.test(localSettings(this.commonDir))) return null;
    const args = ["config", "--local", "--includes", "--default=", "--get", "remote.origin.url"];
    return (await this.output({ args })).trim() || null;
  }

  /** Null if there is nothing at `path`, or something other than a file. */
  async read(commit: string, path: string): Promise<Buffer | null> {
    const id = isOid(commit) ? commit : await this.resolve(commit);
    if (!id) return null;
    if (!/^\.\.?\/|[\n\r]/.test(path)) {
      const object = await this.#objects.contents(`${id}:${path}`);
      if (object || !this.partial) return object?.type === "blob" ? object.content : null;
    }
    const oid = await findFile(this.#objects, id, path);
    return oid ? this.readBlob(oid) : null;
  }

  /** Whether there is a file at `path`. It reads only trees, so a partial clone fetches nothing. */
  async has(commit: string, path: string): Promise<boolean> {
    return (await findFile(this.#objects, commit, path)) !== null;
  }

  async readBlob(oid: string): Promise<Buffer | null> {
    if (!isOid(oid)) return null;
    let object = await this.#objects.contents(oid);
    if (!object && this.partial) {
      await this.prefetch([oid]);
      object = await this.#objects.contents(oid);
    }
    return object?.type === "blob" ? object.content : null;
  }

  /** In a partial clone, fetches the missing blobs in one request. */
  async prefetch(oids: string[]): Promise<void> {
    await this.#partialClone?.fetch(oids);
  }

  /** Every file at or under `paths`, or in the whole commit. */
  async list(commit: string, ...paths: string[]): Promise<TreeFile[]> {
    const args = ["ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit, ...pathspec(paths)];
    return parseListing(await this.output({ args }));
  }

  async changes(from: string | null, to: string, ...paths: string[]): Promise<Change[]> {
    if (from === to) return [];
    if (from === null) return (await this.list(to, ...paths)).map((file) => ({ ...file, status: "added" }));
    const args = ["diff-tree", ...RAW_DIFF, "--end-of-options", from, to, "--", ...pathspec(paths)];
    return parseDiff(await this.output({ args }));
  }

  /** The first-parent line after `from`, oldest first. With `paths`, only the commits that change them. */
  async *history(from: string | null, to: string, ...paths: string[]): AsyncGenerator<CommitInfo> {
    if (from === to) return;
    const range = from ? `${from}..${to}` : to;
    const args = ["log", ...RAW_LOG, "--end-of-options", range, "--", ...pathspec(paths)];
    yield* parseLog(streamFields({ cwd: this.dir, args, config: ["log.follow=false"] }));
  }

  /** A commit is its own ancestor. False if either is unknown. */
  async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    const [older, newer] = await Promise.all([this.resolve(ancestor), this.resolve(descendant)]);
    if (!older || !newer) return false;
    let commit: string | undefined = newer;
    for (let step = 0; commit && step < NEARBY_COMMITS; step++) {
      if (commit === older) return true;
      const content: Buffer | undefined = (await this.#objects.contents(commit))?.content;
      commit = /^tree \w+\nparent (\w+)/.exec(content?.toString("latin1", 0, 200) ?? "")?.[1];
    }
    return (await this.#outputOrNull(["merge-base", "--is-ancestor", older, newer])) !== null;
  }

  async mergeBase(a: string, b: string): Promise<string | null> {
    const [one, other] = await Promise.all([this.resolve(a), this.resolve(b)]);
    return one && other ? this.#outputOrNull(["merge-base", one, other]) : null;
  }

  /** What merging `theirs` would change in `ours`; null if they conflict or share no history. */
  async mergeTree(ours: string, theirs: string): Promise<Change[] | null> {
    const args = ["merge-tree", "--write-tree", "--no-messages", "--end-of-options", ours, theirs];
    // Emptying the inbox must not look like renaming it, or new arrivals would be moved along.
    const config = ["merge.renames=false", "merge.directoryRenames=false", "merge.default=text"];
    const result = await this.run({ args, config, network: this.partial });
    if ((result.code === 1 && result.stdout.length > 0) || /unrelated histories/.test(result.stderr))
      return null;
    return this.changes(ours, outputOf(args, result).trim());
  }

  async writeBlobs(contents: Buffer[]): Promise<string[]> {
    // Neighbours in a batch are unrelated files, so looking for deltas between them is wasted.
    return contents.length === 0 ? [] : (await this.#import(blobStream(contents), "--depth=0")).split("\n");
  }

  /** The first parent's tree with `files` applied. Moves no branch; the same input gives the same id. */
  async commit(commit: NewCommit): Promise<string> {
    checkCommit(commit);
    const clone = this.#partialClone;
    const lacksBlobs = clone && (await clone.missing(givenOids(commit))).length > 0;
    return this.#import(commitStream(commit, lacksBlobs ? await clone.writeTree(commit) : null));
  }

  /** Repacks when that is worthwhile. A failure costs only speed, so it is not reported. */
  async tidy(): Promise<void> {
    await repackIfWorthwhile(this).catch(() => {});
  }

  async close(): Promise<void> {
    await Promise.all([this.#refs.close(), this.#partialClone?.objects.close()]);
  }

  /** For commands that say "no" by exiting with 1. */
  async #outputOrNull(args: string[]): Promise<string | null> {
    const result = await this.run({ args });
    return result.code === 1 ? null : outputOf(args, result).trim();
  }

  async #import(input: GitCall["input"], ...options: string[]): Promise<string> {
    const args = ["fast-import", "--quiet", "--done", ...options];
    // Otherwise glibc hands zlib's buffers back to the kernel after each object, and asks for them again.
    const env = { MALLOC_TOP_PAD_: String(4 * 1024 * 1024) };
    return (await this.output({ args, input, env, config: ["core.ignoreCase=false"] })).trim();
  }
}
