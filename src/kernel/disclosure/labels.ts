import type { LibraryView } from "../library/view.ts";
import { shortSeq } from "../map/filing.ts";
import { edgeAt, inPlainWords, type Tuple } from "../map/tuple.ts";
import { accountOf, isPersonal, PERSONAL } from "./personal.ts";

/** For agents, and for a decoding that is recorded. All that people are shown goes through `labelOf`. */
export function decodedLabel({ state, main }: LibraryView, code: string): string {
  const edge = state.edges.get(edgeAt(code) ?? "");
  if (edge) return `edge ${shortSeq(edge.seq)}`;
  return (main.registry.get(code) ?? state.nodes.get(code))?.label ?? code;
}

export function labelOf(view: LibraryView, code: string): string {
  return accountOf(view, code) === null ? decodedLabel(view, code) : PERSONAL;
}

export function readAloud(view: LibraryView, tuple: Tuple): string {
  return isPersonal(view, tuple)
    ? PERSONAL
    : inPlainWords(tuple, view.main.rules.legend(), (code) => labelOf(view, code));
}
