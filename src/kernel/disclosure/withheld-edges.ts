import { parsePointer } from "../../base/core/pointer.ts";
import type { LibraryView } from "../library/view.ts";
import { edgeHash, type Tuple } from "../map/tuple.ts";

/** What stands wherever the words of such an edge or node would. */
export const WITHHELD = "words from a withheld turn";

/** An edge's labels and mechanism may repeat the turn that it rests on. Once she has merged it, they are hers. */
function isWithheldEdge({ state, main }: LibraryView, hash: string): boolean {
  const turns = state.turns.among((state.edges.get(hash)?.pointers ?? []).map((one) => parsePointer(one).id));
  return turns.some(({ withdrawn }) => withdrawn === "withheld") && !main.map.get(hash);
}

/** A node that only such edges have. */
export function isWithheldNode(view: LibraryView, code: string): boolean {
  const edges = (["subject", "object"] as const).flatMap((end) => view.state.edges.where(end, code));
  return edges.length > 0 && edges.every(({ hash }) => isWithheldEdge(view, hash));
}

export function isWithheldTuple(view: LibraryView, tuple: Tuple): boolean {
  if (view.state.turns.last("withdrawn", "withheld", 1).length === 0) return false;
  return isWithheldEdge(view, edgeHash(tuple, view.main.rules.legend()));
}
