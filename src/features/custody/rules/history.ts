import { readJson, sha256 } from "../../../base/core/hash.ts";
import type { Change, Repository } from "../../../base/git/repository.ts";
import { CaseFile, casePath, isCasePath } from "../../../kernel/library/case-file.ts";
import { Entry } from "../../../kernel/record/entry.ts";
import { entryPath } from "../../../kernel/record/paths.ts";
import type { Report } from "../faults.ts";
import { readEach, type Snapshot } from "../snapshot.ts";

const Listing = Entry.pick({ files: true });

/** The rules about the record's commits. A plain copy has none to examine. */
export async function checkHistory(repository: Repository, tip: string, report: Report): Promise<void> {
  for await (const { commit, parents, message, changes } of repository.history(null, tip)) {
    if (parents.length > 1) {
      report("history-merge", commit, "This commit is a merge, and the record is one line of history.");
    }
    for (const { path, status } of changes.filter((change) => change.status !== "added")) {
      const deed = status === "deleted" ? "deleted" : "changed";
      report(
        "history-add-only",
        path,
        `Commit ${commit} ${deed} this file, and the record only ever adds. To see how, run: git show ${commit} -- ${path}`,
      );
    }
    const problem = await entryProblem(repository, changes);
    if (problem) report("commit-entry", commit, `This commit of the record ${problem}.`);
    const lacking = ["Actor", "Reason"].filter((key) => !new RegExp(`\\n${key}: *\\S`).test(message));
    if (lacking.length > 0) {
      report("commit-trailers", commit, `This commit of the record has no ${lacking.join(" or ")} trailer.`);
    }
  }
}

async function entryProblem(repository: Repository, changes: Change[]): Promise<string | null> {
  const added = changes.filter((change) => change.status === "added");
  const [entry, ...others] = added.filter((change) => change.path.startsWith("log/"));
  if (!entry) return "adds no entry";
  if (others.length > 0) return `adds ${others.length + 1} entries`;
  const listed = Object.keys(readJson(await repository.readBlob(entry.oid), Listing)?.files ?? {});
  const paths = new Set(added.map((change) => change.path));
  const absent = listed.find((path) => !paths.has(path));
  return absent ? `adds ${entry.path} without ${absent}, which that entry lists` : null;
}

/** A record that was rewritten with care still has a sound chain. The entry hashes in `main`'s case files reveal it. */
export async function checkAnchors(main: Snapshot, record: Snapshot, report: Report): Promise<void> {
  for await (const { path, bytes } of readEach(main, main.paths.filter(isCasePath))) {
    const file = readJson(bytes, CaseFile);
    if (!file || casePath(file.proposal) !== path) {
      report("case-malformed", path, "This is not the case file that its name says it is.");
      continue;
    }
    const anchor = entryPath(file.record.entry);
    const entry = await record.read(anchor);
    if (entry && sha256(entry) === file.record.hash) continue;
    const fate = entry ? "has been changed since, or an entry before it has" : "is no longer on the record";
    report("case-anchor", path, `This proposal was built on ${anchor}, which ${fate}.`);
  }
}
