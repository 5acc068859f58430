import { checkboxesIn } from "../../../base/forge/checkboxes.ts";
import type { LibraryView } from "../../library/view.ts";
import { shortSeq } from "../../map/filing.ts";
import type { ProposedEdge } from "../../record/rows.ts";
import { edgesOf } from "../contents.ts";

export function boxOf({ seq }: ProposedEdge): string {
  return `Edge ${shortSeq(seq)}`;
}

/** Whether a description has an empty box beside an edge that still waits. To rewrite it would lose the untick. */
export function holdsUntick(view: LibraryView, proposal: number, body: string): boolean {
  const boxes = checkboxesIn(body);
  return edgesOf(view, view.state.waitingIn(proposal)).some((edge) => boxes.get(boxOf(edge)) === false);
}
