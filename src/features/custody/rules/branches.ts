import { CarrelError } from "../../../base/core/errors.ts";
import { FETCHED } from "../../../base/git/home.ts";
import { homeOf } from "../../../base/git/home-of.ts";
import type { Repository } from "../../../base/git/repository.ts";
import { RECORD_BRANCH } from "../../../kernel/record/paths.ts";
import type { Report } from "../faults.ts";

export interface Branch {
  /** At the home; or, when that cannot be read, as this copy last saw it there. */
  home: string | null;
  /** This folder's own branch, when it holds commits that the home lacks. */
  local: string | null;
}

/** Finds the commits to examine. A home that is lost or rewritten is reported, and what is left is still examined. */
export async function findBranches(
  repository: Repository,
  report: Report,
): Promise<{ record: Branch; main: Branch }> {
  const home = await homeOf(repository);
  const failure = await home.refresh().then(
    () => null,
    (error: unknown) => {
      if (error instanceof CarrelError && error.code !== "git-failed") return error;
      throw error;
    },
  );
  const lastSeen = async (name: string): Promise<string | null> =>
    home.kind === "folder"
      ? repository.resolve(`refs/heads/${name}`)
      : ((await repository.resolve(`${FETCHED}${name}`)) ??
        repository.resolve(`refs/remotes/origin/${name}`));
  const find = async (name: string): Promise<Branch> => {
    const tip = failure ? await lastSeen(name) : home.tip(name);
    const own = home.kind === "remote" ? await repository.resolve(`refs/heads/${name}`) : null;
    return { home: tip, local: own && !(tip && (await repository.isAncestor(own, tip))) ? own : null };
  };
  const [record, main] = [await find(RECORD_BRANCH), await find("main")];

  if (failure?.code === "record-rewritten") report("record-rewritten", RECORD_BRANCH, failure.message);
  else if (failure) {
    report("home-unreachable", "origin", `Only this copy of the library was examined. ${failure.message}`);
  } else {
    const absent = (name: string): string =>
      `The library's home has no ${name} branch. From a copy that has it, run: git push origin ${name}`;
    if (!record.home) report("record-missing", RECORD_BRANCH, absent(RECORD_BRANCH));
    if (!main.home) report("main-missing", "main", absent("main"));
  }
  if (record.home && record.local && !(await repository.isAncestor(record.home, record.local))) {
    report(
      "record-forked",
      RECORD_BRANCH,
      `This folder's record (${record.local}) and the home's (${record.home}) have parted ways. Only the home's counts.`,
    );
  }
  return { record, main };
}

export async function checkApproved(
  repository: Repository,
  approved: string | null,
  main: string,
  report: Report,
): Promise<void> {
  if (!approved || (await repository.isAncestor(approved, main))) return;
  report(
    "main-rewritten",
    "main",
    `The record approved commit ${approved}, and main no longer holds it. To put it back, run: git merge ${approved}. To accept the loss, an administrator says: /ratify ${main.slice(0, 12)} <reason>`,
  );
}

/** Runs `work`, and reports it if git cannot read what it holds. */
export async function reportingGitDamage(report: Report, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof CarrelError && error.code === "git-failed")) throw error;
    report("git-damaged", ".git", `The library could not be read to its end. ${error.message}`);
  }
}
