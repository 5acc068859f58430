import { disclosed } from "../../disclosure/disclose.ts";
import type { Library } from "../../library/library.ts";
import { advisoryCheck } from "./advisory.ts";
import { governanceCheck } from "./governance.ts";
import { scribeCheck } from "./scribe.ts";
import { submissionOf, type Verdict } from "./submission.ts";

export const REQUIRED_CHECKS = ["scribe", "governance"];

export interface CheckResult extends Verdict {
  name: string;
}

/** The four checks on a head that is readable in the library's repository. */
export async function runChecks(library: Library, head: string, explained: boolean): Promise<CheckResult[]> {
  const submission = await submissionOf(library, head, explained);
  const { edges, ...scribe } = await scribeCheck(submission);
  const proposed = library.state.edges.among(edges.map(({ hash }) => hash));
  const advice = (role: "verifier" | "auditor"): Verdict =>
    library.database.transaction(() => advisoryCheck(library, role, proposed));
  const results = [
    { name: "scribe", ...scribe },
    { name: "governance", ...(await governanceCheck(submission)) },
    { name: "verifier", ...advice("verifier") },
    { name: "auditor", ...advice("auditor") },
  ];
  return library.database.transaction(() =>
    results.map((result) => ({
      ...result,
      remarks: result.remarks.map((remark) => disclosed(library, remark)),
    })),
  );
}
