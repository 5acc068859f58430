import { parsePointer } from "../../base/core/pointer.ts";
import type { MapEdge } from "../library/edge-file.ts";
import type { LibraryView } from "../library/view.ts";
import { isPersonalTurn } from "./personal.ts";

/** A mechanism may repeat the words of the turn that it came from, so no summary shows it when that turn is withheld or personal. */
export function restsOnOpenTurns(view: LibraryView, edge: MapEdge): boolean {
  const turns = view.state.turns.among(edge.pointers.map((pointer) => parsePointer(pointer).id));
  return turns.every((turn) => turn.withdrawn !== "withheld" && !isPersonalTurn(view, turn));
}
