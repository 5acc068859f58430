/** Where a library's branches live. A write counts once the home has taken it. */
export interface Home {
  readonly kind: "folder" | "remote";
  /** Learns the home's present `main`, `record` and `proposal/*`. Throws if `record` has lost commits. */
  refresh(): Promise<void>;
  /** As of the last refresh or our own last write. */
  tip(branch: string): string | null;
  /** Full branch names, sorted. */
  branches(prefix: string): string[];
  /** Compare-and-swap. False means that the race was lost: refresh, and decide again. */
  advance(branch: string, from: string | null, to: string): Promise<boolean>;
  remove(branch: string, from: string): Promise<boolean>;
  /** Makes a commit readable, such as the one at `refs/pull/7/head`; false if it cannot be had. */
  fetchCommit(commit: string, ref: string): Promise<boolean>;
  /** Brings the folder's files and its own `main` into line with the home's if that is safe; otherwise returns advice. */
  syncWorkTree(): Promise<string | null>;
}
