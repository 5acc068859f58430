import { sha256 } from "../../../base/core/hash.ts";
import { readJson } from "../../../base/core/json.ts";
import { CaseFile, casePath, isCasePath } from "../../../kernel/library/case-file.ts";
import { entryPath } from "../../../kernel/record/paths.ts";
import type { Report } from "../faults.ts";
import { readEach, type Snapshot } from "../snapshot.ts";

/** A record that was rewritten with care still has a sound chain. It cannot match the hashes that `main` keeps. */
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
    report("case-anchor", path, `Proposal ${file.proposal} was built on ${anchor}, which ${fate}.`);
  }
}
