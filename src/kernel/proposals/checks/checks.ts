import { plain } from "../../../base/core/markdown-text.ts";
import { count } from "../../../base/core/words.ts";
import type { Forge } from "../../../base/forge/forge.ts";
import { disclosed } from "../../disclosure/disclose.ts";
import { readAloud } from "../../disclosure/personal.ts";
import type { Library } from "../../library/library.ts";
import type { LibraryView } from "../../library/view.ts";
import { shortSeq } from "../../map/filing.ts";
import type { EdgeJudgement } from "../../record/events/agents.ts";
import type { ProposedEdge } from "../../record/rows.ts";
import { opinionOn, weakestFirst } from "../display/opinions.ts";
import { lossWarning } from "../display/retractions.ts";
import { governanceCheck } from "./governance.ts";
import { scribeCheck } from "./scribe.ts";
import { submissionOf, type Verdict } from "./submission.ts";

export const REQUIRED_CHECKS = ["scribe", "governance"];

type Role = EdgeJudgement["role"];

export interface CheckResult extends Verdict {
  name: string;
}

/** The four checks on a head that is readable in the library's repository. `objections` fail `governance`. */
export async function runChecks(
  library: Library,
  head: string,
  explained: boolean,
  { forge, objections = [] }: { forge?: Forge; objections?: string[] } = {},
): Promise<CheckResult[]> {
  const submission = { ...(await submissionOf(library, head, explained)), forge };
  const { edges, ...scribe } = await scribeCheck(submission);
  const proposed = library.state.edges.among(edges.map(({ hash }) => hash));
  const advice = (role: Role): Verdict =>
    library.database.transaction(() => advisoryCheck(library, role, proposed));
  const results = [
    { name: "scribe", ...scribe },
    { name: "governance", ...(await governanceCheck(submission, objections)) },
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

/** A model's opinion holds nothing up, so these always pass. They report verdicts that the record already has. */
function advisoryCheck(view: LibraryView, role: Role, edges: ProposedEdge[]): Verdict {
  const remarks = weakestFirst(edges).map(
    (edge) =>
      `Edge ${shortSeq(edge.seq)}, ${plain(readAloud(view, edge.tuple))}: ${opinionOn(view, edge, role)}`,
  );
  const summary = edges.length === 0 ? "No edges here" : (lossWarning(view, edges) ?? tally(role, edges));
  return { passed: true, summary, remarks };
}

function tally(role: Role, edges: ProposedEdge[]): string {
  const verdicts = edges.map(
    (edge) => edge[role]?.verdict ?? (edge.by.name === role ? "missed" : "unchecked"),
  );
  const of = (...wanted: string[]): number => verdicts.filter((verdict) => wanted.includes(verdict)).length;
  const figures: [number, string][] = [
    [of("wrong"), "may be wrong"],
    [of("contradicted"), "contradicted"],
    [of("unsupported"), "not supported"],
    [of("partial"), "partly supported"],
    [of("supported"), "supported"],
    [of("sound"), "without fault"],
    [of("missed"), "missed by the scribe"],
    [of("unchecked"), "not checked"],
  ];
  const told = figures.filter(([number]) => number > 0).map(([number, words]) => `${number} ${words}`);
  const offline = edges.some((edge) => edge[role]?.binding === "offline") ? " (offline rules)" : "";
  return `${count(edges.length, "edge")}: ${told.join(", ")}${offline}`;
}
