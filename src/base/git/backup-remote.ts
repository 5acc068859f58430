import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { CarrelError } from "../core/errors.ts";
import { sha256 } from "../core/hash.ts";
import { type LfsPointer, localLfsObject, writeLfsObject } from "./lfs.ts";
import { locate } from "./location.ts";
import { type GitCall, type GitResult, quoteGit, runGit } from "./process.ts";
import { isPublic } from "./public-access.ts";
import { pushPatiently } from "./pushing.ts";
import { Repository } from "./repository.ts";
import { signInTo } from "./sign-in.ts";

const DAMAGED = /is corrupt|inflate: |repository corruption|hash mismatch/;

/** Tells a bot that is installed on a backup's repository to leave it alone. A library's own home never has it. */
const MARK = "refs/tags/carrel-backup";

export async function isMarkedAsBackup(repository: Repository): Promise<boolean> {
  return (await repository.git(["ls-remote", "origin", MARK])) !== "";
}

/** A branch to move at the backup, if it is still at `from`. A null `to` removes it. */
export interface BranchUpdate {
  branch: string;
  from: string | null;
  to: string | null;
}

/** A git repository that is not the library's home. The home's token is never sent to it. */
export class BackupRemote {
  /** An absolute path, or an address with no password in it. */
  readonly url: string;
  private readonly header: string | null;

  constructor(url: string, header: string | null) {
    this.url = url;
    this.header = header;
  }

  get isFolder(): boolean {
    return isAbsolute(this.url);
  }

  /** A folder must be a bare repository. With `create`, one that is absent or empty is made so. */
  async prepare({ create }: { create: boolean }): Promise<void> {
    const { url } = this;
    if (!this.isFolder) return;
    if (!existsSync(url) || (statSync(url).isDirectory() && readdirSync(url).length === 0)) {
      if (create) return (await Repository.create(url, { bare: true })).close();
      throw new CarrelError(
        "not-found",
        `There is no backup at ${url}.`,
        "If it is on another disk, connect that. To start a new one, run `carrel mirror --backup ADDRESS`.",
      );
    }
    const found = await locate(url);
    if (found?.bare && found.gitDir === realpathSync(url)) return;
    throw new CarrelError(
      "bad-input",
      `${url} holds something other than a backup.`,
      "Name a new or empty folder, or a bare git repository.",
    );
  }

  isPublic(repository: Repository): Promise<boolean> {
    return isPublic(repository, this.url);
  }

  async branches({ dir }: Repository): Promise<Map<string, string>> {
    const listing = await this.run("be read", { cwd: dir, args: ["ls-remote", "--heads", "--", this.url] });
    const lines = listing.toString().matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm);
    return new Map([...lines].map(([, commit = "", branch = ""]) => [branch, commit]));
  }

  /** All of them move, or none. */
  async push(repository: Repository, updates: BranchUpdate[], record: string): Promise<void> {
    if (updates.length === 0) return;
    // A thin pack is built against files that a partial clone may not have.
    const flags = ["--quiet", "--atomic", "--no-thin", "--no-verify", "--no-follow-tags", "--no-signed"];
    const leases = updates.map(({ branch, from }) => `--force-with-lease=refs/heads/${branch}:${from ?? ""}`);
    const refspecs = updates.map(({ branch, to }) => `${to ?? ""}:refs/heads/${branch}`);
    // The record's first commit, so that the mark never moves.
    if (!this.isFolder)
      refspecs.push(`+${await repository.git(["rev-list", "--max-parents=0", "-1", record])}:${MARK}`);
    const args = ["push", ...flags, ...leases, "--", this.url, ...refspecs];
    await this.run("be written", { cwd: repository.dir, args });
  }

  /** Gives a new repository every branch. Git hashes each object as it arrives. */
  async fetchInto({ dir }: Repository): Promise<void> {
    const args = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--update-head-ok"];
    await this.run("be read", { cwd: dir, args: [...args, "--", this.url, "refs/heads/*:refs/heads/*"] });
  }

  /** `content` must already be in `repository`'s own store of large files. */
  async sendLarge(repository: Repository, pointer: LfsPointer, content: Buffer): Promise<void> {
    if (this.isFolder) writeLfsObject({ commonDir: this.url }, content);
    else {
      const args = ["lfs", "push", "--object-id", this.url, pointer.sha256];
      await this.run("take a large file", { cwd: repository.dir, args });
    }
  }

  /** Brings a large file into `repository`. False if the backup cannot give it whole. */
  async fetchLarge(repository: Repository, pointer: LfsPointer, blob: Buffer): Promise<boolean> {
    const content = this.isFolder
      ? localLfsObject({ commonDir: this.url }, pointer)
      : await this.run("give a large file", {
          cwd: repository.dir,
          args: ["lfs", "smudge"],
          config: [`remote.origin.url=${this.url}`],
          input: blob,
        }).catch(() => null);
    if (!content || sha256(content) !== pointer.sha256) return false;
    writeLfsObject(repository, content);
    return true;
  }

  private async run(doing: string, call: GitCall): Promise<Buffer> {
    const env = { GIT_LFS_SKIP_SMUDGE: "0", ...(this.header && signInTo(this.url, this.header, call.args)) };
    const run = (config = call.config): Promise<GitResult> => runGit({ ...call, config, env, network: true });
    const { ok, stdout, stderr } = await (call.args[0] === "push" ? pushPatiently(run) : run());
    if (ok) return stdout;
    if (DAMAGED.test(stderr)) {
      throw new CarrelError(
        "git-failed",
        `The backup could not ${doing}, because git found damaged data.`,
        "If `carrel check` finds the library whole, start a new backup with `carrel mirror --backup ADDRESS`.",
      );
    }
    throw new CarrelError(
      "git-failed",
      `The backup could not ${doing}: ${quoteGit(stderr)}`,
      /without `workflows?` (scope|permission)/.test(stderr)
        ? "The library holds a workflow, so give the backup's token the `workflow` scope, or write access to Workflows."
        : "Check its address, that you may write to it, and that it has room. If it is damaged, start a new one with `carrel mirror --backup ADDRESS`.",
    );
  }
}
