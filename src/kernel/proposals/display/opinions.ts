import { plain } from "../../../base/core/markdown-text.ts";
import { series } from "../../../base/core/words.ts";
import { isPersonal } from "../../disclosure/personal.ts";
import { lostEvidence } from "../../disclosure/retracted.ts";
import { quotable } from "../../disclosure/withdrawn.ts";
import { describeBinding } from "../../library/governance/binding.ts";
import type { LibraryView } from "../../library/view.ts";
import { compareSeq } from "../../map/filing.ts";
import { EDGE_VERDICTS, type EdgeJudgement } from "../../record/events/agents.ts";
import type { ProposedEdge } from "../../record/rows.ts";

const VERDICT_WORDS: Record<EdgeJudgement["verdict"], string> = {
  wrong: "looks wrong",
  contradicted: "contradicted",
  unsupported: "not supported",
  unchecked: "not checked",
  partial: "partly supported",
  supported: "supported",
  sound: "no fault found",
};

/** One watcher's opinion of an edge, as Markdown. Grounds may echo the text, so they go when that is withdrawn or personal. */
export function opinionOn(
  view: LibraryView,
  edge: ProposedEdge,
  role: EdgeJudgement["role"],
  length: "full" | "brief" = "full",
): string {
  const judgement = edge[role];
  if (!judgement)
    return role === "auditor" && edge.by.name === role ? "found by the auditor" : VERDICT_WORDS.unchecked;
  const sayable = !isPersonal(view, edge.tuple) && edge.pointers.every((pointer) => quotable(view, pointer));
  const doubts = judgement.verdict !== "supported" && judgement.verdict !== "sound";
  const grounds = sayable && (length === "full" || doubts) ? plain(judgement.grounds) : "";
  const by = length === "full" ? ` (${plain(describeBinding(judgement.binding))})` : "";
  const loss = lostEvidence(view, edge);
  const since = loss ? `, before its evidence was ${loss}` : "";
  return `**${VERDICT_WORDS[judgement.verdict]}**${by}${since}${grounds ? `. ${grounds}` : ""}`;
}

/** Both opinions in one paragraph, with grounds only for a doubt. `judgesOf` says whose they are. */
export function briefOpinionsOn(view: LibraryView, edge: ProposedEdge): string {
  const said = (role: EdgeJudgement["role"]): string =>
    opinionOn(view, edge, role, "brief").replace(/(?<![.!?…])$/, ".");
  return `Verifier: ${said("verifier")} Auditor: ${said("auditor")}`;
}

export function judgesOf(edges: ProposedEdge[]): string[] {
  return (["verifier", "auditor"] as const).flatMap((role) => {
    const bindings = new Set(edges.flatMap((edge) => edge[role]?.binding ?? []));
    return bindings.size > 0 ? `The ${role}: ${plain(series([...bindings].map(describeBinding)))}.` : [];
  });
}

/** Among equals, an edge with no source behind it is the weaker. */
export function weakestFirst(edges: ProposedEdge[]): ProposedEdge[] {
  const strength = ({ auditor, verifier, pointers }: ProposedEdge): number => {
    const verdict = auditor?.verdict === "wrong" ? "wrong" : (verifier?.verdict ?? "unchecked");
    const hasSource = pointers.some((pointer) => pointer.startsWith("doc:"));
    return 2 * EDGE_VERDICTS.indexOf(verdict) + Number(hasSource);
  };
  return edges.toSorted((a, b) => strength(a) - strength(b) || compareSeq(a.seq, b.seq));
}
