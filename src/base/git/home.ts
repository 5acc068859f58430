import { CarrelError } from "../core/errors.ts";
import { knownRecord, rememberRecord, rewritten } from "./known-record.ts";
import type { Repository } from "./repository.ts";
import { isOid } from "./trees.ts";

export type Tips = Map<string, string>;

/** Where a remote home's branches are kept, apart from the refs that the user's own git moves. */
export const FETCHED = "refs/carrel/origin/";

/** Pages to read, which are made from the other branches and replaced whole. */
export const PAGES_BRANCH = "carrel-pages";

const PERMANENT = ["main", "record"];

/**
 * Where a library's branches live. A write counts once the home has taken it. This class holds the rules of every
 * home, and a subclass says how branches are read and swapped there.
 */
export abstract class Home {
  abstract readonly kind: "folder" | "remote";
  protected readonly repository: Repository;
  #tips: Tips = new Map();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(repository: Repository) {
    this.repository = repository;
  }

  /** Makes a commit readable, such as the one at `refs/pull/7/head`; false if it cannot be had. */
  abstract fetchCommit(commit: string, ref: string): Promise<boolean>;

  /** Brings the folder's files and its own `main` into line with the home's if that is safe; otherwise returns advice. */
  abstract syncWorkTree(): Promise<string | null>;

  protected abstract readTips(): Promise<Tips>;

  /** A null `to` deletes. A swap of `record` also moves the known tip. */
  protected abstract swap(branch: string, from: string | null, to: string | null): Promise<boolean>;

  /** The git arguments that put `record` back at `known`. */
  protected abstract restoreArguments(known: string, found: string | null): string;

  /** Learns the home's present `main`, `record` and `proposal/*`. Throws if `record` has lost commits. */
  refresh(): Promise<void> {
    return this.#oneAtATime(async () => {
      for (let looks = 1; ; looks++) {
        // The known tip is read first. It was at the home by then, so an honest home cannot be behind it.
        const known = await knownRecord(this.repository);
        const tips = await this.readTips();
        const found = tips.get("record") ?? null;
        if (!known || (found && (await this.repository.isAncestor(known, found)))) {
          if (found) await rememberRecord(this.repository, found);
          this.#tips = tips;
          return;
        }
        // A forge's replica may lag for a moment, so only a second look raises the alarm.
        if (looks > 1) {
          await rememberRecord(this.repository, known);
          throw rewritten(found, this.repository, this.restoreArguments(known, found));
        }
      }
    });
  }

  /** As of the last refresh or our own last write. */
  tip(branch: string): string | null {
    return this.#tips.get(branch) ?? null;
  }

  /** Full branch names, sorted. */
  branches(prefix: string): string[] {
    return [...this.#tips.keys()].filter((branch) => branch.startsWith(prefix)).sort();
  }

  /** Compare-and-swap. False means that the race was lost: refresh, and decide again. */
  advance(branch: string, from: string | null, to: string): Promise<boolean> {
    return this.#oneAtATime(async () => {
      checkNames(branch, from, to);
      if (PERMANENT.includes(branch) && from && !(await this.repository.isAncestor(from, to))) {
        throw neverRewritten(branch);
      }
      const known = branch === "record" ? await knownRecord(this.repository) : null;
      if (known && known !== from && !(await this.repository.isAncestor(known, to))) return false;
      if (!(await this.swap(branch, from, to))) return false;
      this.#tips.set(branch, to);
      return true;
    });
  }

  remove(branch: string, from: string): Promise<boolean> {
    return this.#oneAtATime(async () => {
      checkNames(branch, from);
      if (PERMANENT.includes(branch)) throw neverRewritten(branch);
      if (!(await this.swap(branch, from, null))) return false;
      this.#tips.delete(branch);
      return true;
    });
  }

  /** Carrel's branches among the refs under `prefix`. */
  protected async tipsUnder(prefix: string): Promise<Tips> {
    const patterns = [...PERMANENT, PAGES_BRANCH, "proposal/"].map((name) => `${prefix}${name}`);
    const args = ["for-each-ref", "--format=%(objectname) %(refname)", ...patterns];
    const lines = (await this.repository.output({ args })).matchAll(/^(\w+) (.+)$/gm);
    return new Map([...lines].map(([, oid = "", ref = ""]) => [ref.slice(prefix.length), oid]));
  }

  /** Otherwise a slow refresh could put back a tip from before our own write. */
  #oneAtATime<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }
}

function checkNames(branch: string, ...commits: (string | null)[]): void {
  if (/^[^\s\p{Cc}:*?[\\^~]+$/u.test(branch) && commits.every((commit) => commit === null || isOid(commit)))
    return;
  throw new CarrelError(
    "internal",
    `${JSON.stringify([branch, ...commits])} is not a branch and its commits.`,
    "Please report this.",
  );
}

function neverRewritten(branch: string): CarrelError {
  return new CarrelError(
    "internal",
    `Carrel refused a change that would drop commits from "${branch}".`,
    "Nothing was lost. Please report this.",
  );
}
