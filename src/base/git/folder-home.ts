import { FETCHED, Home, PAGES_BRANCH, type Tips } from "./home.ts";
import { KNOWN_RECORD, knownRecord } from "./known-record.ts";
import { swapLocalBranch, tidyWorkTree } from "./local-branch.ts";

/** The home of a library that has no `origin`: its own branches. */
export class FolderHome extends Home {
  readonly kind = "folder";

  async fetchCommit(commit: string): Promise<boolean> {
    return (await this.repository.resolve(commit)) !== null;
  }

  async syncWorkTree(): Promise<null> {
    await tidyWorkTree(this.repository);
    return null;
  }

  protected async readTips(): Promise<Tips> {
    await this.#inheritFromLostOrigin();
    return this.tipsUnder("refs/heads/");
  }

  protected swap(branch: string, from: string | null, to: string | null): Promise<boolean> {
    const follower = branch === "record" ? KNOWN_RECORD : undefined;
    return swapLocalBranch(this.repository, { branch, from, to, follower });
  }

  protected restoreArguments(known: string): string {
    return `update-ref refs/heads/record ${known}`;
  }

  /** A clone has the home's branches only as remote ones. On becoming the home, it takes them over, once. */
  async #inheritFromLostOrigin(): Promise<void> {
    const { repository } = this;
    const fetched = await repository.resolve(`${FETCHED}record`);
    if (!fetched && (await repository.resolve(KNOWN_RECORD))) return;
    const record = await knownRecord(repository);
    if (!record) return;
    const inherited = await this.tipsUnder(fetched ? FETCHED : "refs/remotes/origin/");
    // Nothing renews the pages in a folder, so they would go on showing what she later withholds.
    inherited.delete(PAGES_BRANCH);
    for (const [branch, to] of inherited.set("record", record)) {
      const from = await repository.resolve(`refs/heads/${branch}`);
      if (from !== to && (!from || (await repository.isAncestor(from, to))))
        await this.swap(branch, from, to);
    }
    if (fetched) await repository.git(["update-ref", "-d", `${FETCHED}record`]);
  }
}
