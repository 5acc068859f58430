import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { CarrelError } from "../core/errors.ts";
import { pathInFileUrl } from "./file-url.ts";
import { retryAfterGitLocks } from "./git-locks.ts";
import { FETCHED, Home, PAGES_BRANCH, type Tips } from "./home.ts";
import { homeFailure, refusal, saysNothingOfTheCommit, unreachable } from "./home-failure.ts";
import { rememberRecord } from "./known-record.ts";
import { swapLocalBranch } from "./local-branch.ts";
import { shellWord } from "./location.ts";
import { FETCH } from "./partial-clone.ts";
import { withLock } from "./pid-lock.ts";
import { EMPTY_FILE, type GitResult, quoteGit } from "./process.ts";
import {
  fetchPatiently,
  isTemporary,
  isWorthRepeating,
  PUSH_ATTEMPTS,
  PUSH_SETTINGS,
  pauseAfter,
} from "./pushing.ts";
import type { Repository } from "./repository.ts";
import { isWebAddress } from "./sign-in.ts";
import { isOid } from "./trees.ts";

/** Patterns, because asking by name for a branch that the home lacks fails the whole fetch. */
const REFSPECS = ["main*", "record*", `${PAGES_BRANCH}*`, "proposal/*"].map(
  (name) => `+refs/heads/${name}:${FETCHED}${name}`,
);

/** Without --quiet, a failure to store a ref is always explained. */
const FETCH_BRANCHES = [...FETCH, "--prune", "--refmap=", "--no-show-forced-updates"];

const PUSH = [
  "push",
  "--porcelain",
  "--no-verify",
  "--no-follow-tags",
  "--no-signed",
  "--recurse-submodules=no",
];

const STALE_LEASE = "[rejected] (stale info)";

/** A forge may refuse any push to `main`, even its owner's, so the way through a pull request is given too. */
export function sendingAdvice({ dir }: Repository): string {
  const git = `git -C ${shellWord(dir)}`;
  return (
    `To send them, run: ${git} pull --no-rebase origin main && ${git} push origin main\n` +
    `If main is protected, run \`${git} push origin main:refs/heads/my-change\` instead, open a pull request from my-change, and merge it with a merge commit.`
  );
}

/** The home of a library that has an `origin`. */
export class RemoteHome extends Home {
  readonly kind = "remote";
  readonly #url: string;

  constructor(repository: Repository, url: string) {
    super(repository);
    this.#url = url;
  }

  async fetchCommit(commit: string, ref: string): Promise<boolean> {
    if (!isOid(commit)) return false;
    // The ref may have moved on, and most servers also give out a commit by its id.
    for (const source of /^\w[^\s:*]*$/.test(ref) ? [ref, commit] : [commit]) {
      if (await this.repository.resolve(commit)) return true;
      const { ok, stderr } = await this.#fetch([...FETCH, "--quiet", "--refmap=", "origin", source]);
      if (!ok && saysNothingOfTheCommit(stderr)) throw homeFailure("fetch", stderr);
    }
    return (await this.repository.resolve(commit)) !== null;
  }

  async syncWorkTree(): Promise<string | null> {
    const { repository } = this;
    const to = this.tip("main");
    if (repository.bare || !to) return null;
    const from = await repository.resolve("refs/heads/main");
    if (from === to) return null;
    if (from && !(await repository.isAncestor(from, to))) {
      // Another process may have brought the folder past the tip that we last saw.
      if (await repository.isAncestor(from, `${FETCHED}main`)) return null;
      return `This folder's "main" has commits that the library's home lacks, so they do not count yet. ${sendingAdvice(repository)}`;
    }
    try {
      await swapLocalBranch(repository, { branch: "main", from, to });
    } catch (error) {
      if (error instanceof CarrelError) return `This folder is behind the library's home. ${error.message}`;
      throw error;
    }
    // Otherwise "git status" would call the new commits unpushed.
    if (await repository.isAncestor("refs/remotes/origin/main", to)) {
      await repository.run({ args: ["update-ref", "refs/remotes/origin/main", to] });
    }
    return null;
  }

  /** One fetch at a time in a clone: side by side, the slower would put older tips back. */
  protected readTips(): Promise<Tips> {
    return withLock(this.repository.privatePath("fetch.pid"), async () => {
      const deepen = this.#isShallow() ? ["--unshallow"] : [];
      const args = [...FETCH_BRANCHES, ...deepen, "origin", ...REFSPECS];
      let result = await this.#fetch(args);
      // The fetch of a process that was killed may still have been running.
      if (/cannot lock ref/.test(result.stderr)) result = await this.#fetch(args);
      if (!result.ok) throw homeFailure("fetch", result.stderr);
      const tips = [...(await this.tipsUnder(FETCHED))];
      return new Map(
        tips.filter(([branch]) => branch === PAGES_BRANCH || /^(main$|record$|proposal\/)/.test(branch)),
      );
    });
  }

  protected async swap(branch: string, from: string | null, to: string | null): Promise<boolean> {
    const taken = await this.#offer(branch, from, to);
    // The write counts from here on, and the next refresh remembers it if this cannot.
    if (taken && to && branch === "record") await rememberRecord(this.repository, to).catch(() => {});
    return taken;
  }

  protected restoreArguments(known: string, found: string | null): string {
    return `push --force-with-lease=record:${found ?? ""} origin ${known}:refs/heads/record`;
  }

  #fetch(args: string[]): Promise<GitResult> {
    return fetchPatiently(() => this.repository.run({ args, network: true }));
  }

  async #offer(branch: string, from: string | null, to: string | null): Promise<boolean> {
    let mayHaveLanded = false;
    for (let attempt = 1; ; attempt++) {
      const { stdout, stderr } = await this.#push(`refs/heads/${branch}`, from, to);
      const [, flag, summary = ""] = /^([ +*=!-])\t\S+\t(.*)$/m.exec(stdout.toString()) ?? [];
      // "Up to date" skips the lease: someone else has pushed this very commit, or an earlier try of ours has.
      if (flag === "=") return from === to || mayHaveLanded;
      if (flag && flag !== "!") return true;
      if (summary.startsWith("[rejected]") && !mayHaveLanded) return false;

      const said = `${summary}\n${stderr}`;
      const answered = /^\[(remote )?rejected\]/.test(summary);
      // Over HTTP git sends a push again, unasked, when its connection drops. A refusal may be of that second sending.
      // But rivals build a new proposal's very same commit, and only one may think that it made the branch.
      const isNewProposal = from === null && branch.startsWith("proposal/");
      mayHaveLanded ||= !answered || (isWebAddress(this.#url) && !isNewProposal);
      if (!mayHaveLanded && /is at \w+ but expected/.test(stderr)) return false;
      const tips = await this.readTips().catch(() => null);
      const now = tips ? (tips.get(branch) ?? null) : from;
      // The record only grows, so an older tip is a lagging server's, and says nothing of this push.
      const isOlder = branch === "record" && now && from && (await this.repository.isAncestor(now, from));
      if (now !== from && !isOlder) return mayHaveLanded && this.#landed(from, to, now);
      if (!answered && !isWorthRepeating(said, attempt)) throw homeFailure("push", said);
      if (/working (directory|tree)/i.test(summary)) {
        throw new CarrelError(
          "conflict",
          `Uncommitted work in the library's home folder is in the way: ${quoteGit(summary)}`,
          "Commit it there or move it elsewhere, then try again.",
        );
      }
      if (answered && !isTemporary(said) && summary !== STALE_LEASE) throw refusal(said);
      if (attempt === PUSH_ATTEMPTS) throw unreachable(said);
      await pauseAfter(attempt);
    }
  }

  /** Whether a push that got no answer was taken, given that the branch has moved to `now`. */
  async #landed(from: string | null, to: string | null, now: string | null): Promise<boolean> {
    if (!to || !now || now === to) return now === to;
    return (
      (await this.repository.isAncestor(to, now)) && !(from && (await this.repository.isAncestor(to, from)))
    );
  }

  #push(ref: string, from: string | null, to: string | null): Promise<GitResult> {
    const args = [...PUSH, `--force-with-lease=${ref}:${from ?? ""}`, "origin", `${to ?? ""}:${ref}`];
    const config = [...PUSH_SETTINGS, "remote.origin.mirror=false"];
    const env: Record<string, string> = {};
    if (this.repository.partial) {
      // Git downloads a blob in order to send it, or to send another as a difference from it. So: no
      // differences; and an empty list of shallow commits, which makes git leave out every blob that is
      // at any of the home's tips, rather than only those at the same path in the parent commit.
      config.push("pack.window=0", "pack.useSparse=false");
      if (!this.#isShallow()) env.GIT_SHALLOW_FILE = EMPTY_FILE;
    }
    return retryAfterGitLocks(this.#homeFolders(), () =>
      this.repository.run({ args, config, env, network: true }),
    );
  }

  /** A home on this machine has no server to clear the locks of a push that was killed. */
  #homeFolders(): string[] {
    const path = pathInFileUrl(this.#url) ?? resolve(this.repository.dir, this.#url);
    return existsSync(path) ? [realpathSync(path)] : [];
  }

  #isShallow(): boolean {
    return existsSync(join(this.repository.commonDir, "shallow"));
  }
}
