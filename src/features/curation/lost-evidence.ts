import { CARREL } from "../../base/core/actor.ts";
import { edgesDrawnFrom, lostEvidence, retractedCopies } from "../../kernel/disclosure/retracted.ts";
import { confirmed, type FindingKind, idIn, reopened } from "../../kernel/library/finding-kind.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { lossWarning } from "../../kernel/proposals/display/retractions.ts";
import type { ProposedEdge } from "../../kernel/record/rows.ts";
import { isLive } from "./conflicts.ts";

const EVIDENCE_LOST = "evidence-lost";

function isBaseless(view: LibraryView, edge: ProposedEdge): boolean {
  return isLive(view, edge.hash) && lostEvidence(view, edge) !== null;
}

/** It names the edge by its number alone, since its words may be personal. */
function describe(view: LibraryView, edge: ProposedEdge): string {
  const seq = shortSeq(edge.seq);
  const warning = lossWarning(view, [edge]) ?? `Edge ${seq} had lost its evidence.`;
  if (!isBaseless(view, edge)) return warning;
  return `${warning} If it does not survive, write \`/${view.main.stands(edge.hash) ? "retract" : "drop"} ${seq} REASON\`.`;
}

/** Raises a finding for each edge, on the map or waiting, that a retraction has left with no evidence. */
export async function noticeLostEvidence(library: Library): Promise<void> {
  if (retractedCopies(library.main).length === 0) return;
  const heading = {
    subject: "Notice edges with no evidence",
    actor: CARREL,
    reason: "A source was retracted",
  };
  await library.append(heading, (draft) => {
    for (const edge of edgesDrawnFrom(library, retractedCopies(library.main)))
      if (isBaseless(library, edge))
        draft.finding(
          { kind: EVIDENCE_LOST, about: `edge:${edge.hash}`, message: describe(library, edge) },
          CARREL,
        );
  });
}

export const LOST_EVIDENCE_FINDING: FindingKind = {
  kind: EVIDENCE_LOST,
  summary(view, { about, message }) {
    const edge = view.state.edges.get(idIn(about));
    return edge ? describe(view, edge) : message;
  },
  check(view, { about }) {
    const edge = view.state.edges.get(idIn(about));
    return edge && isBaseless(view, edge)
      ? reopened("The edge is still there, with no evidence.")
      : confirmed("The edge is gone, or has its evidence again.");
  },
};
