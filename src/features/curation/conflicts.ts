import { canonical, personalNodes, twinsOf } from "../../kernel/disclosure/personal.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { CONTRADICTS } from "../../kernel/map/legend.ts";
import { areAtOdds } from "../../kernel/map/odds.ts";
import type { ProposedEdge } from "../../kernel/record/rows.ts";
import { type Conflict, CurationTables } from "./record.ts";

/** Whether an edge is waiting, or on the map and in force. */
export function isLive({ state, main }: LibraryView, hash: string): boolean {
  return main.stands(hash) || state.items.get(`edge:${hash}`)?.status === "waiting";
}

/**
 * Where the record is at odds with itself about a person: two edges that cannot both hold, an edge that says that
 * something contradicts her node, or one that the auditor holds to be wrong by what was said.
 */
export function personalConflicts(view: LibraryView): Pick<Conflict, "account" | "edges">[] {
  const { edges } = view.state;
  const meaning = ({ tuple }: ProposedEdge): ProposedEdge["tuple"] => ({
    ...tuple,
    subject: canonical(view, tuple.subject),
    object: canonical(view, tuple.object),
  });
  return personalNodes(view).flatMap(({ code, personal: account = "" }) => {
    const about = twinsOf(view, code)
      .flatMap((twin) => [...edges.where("subject", twin), ...edges.where("object", twin)])
      .filter(({ hash }) => isLive(view, hash))
      .map((edge) => ({ ...edge, tuple: meaning(edge) }));
    const pairs = about.flatMap((edge, place) =>
      about
        .slice(place + 1)
        .flatMap((other) =>
          areAtOdds(edge.tuple, other.tuple, view.main.rules.legend())
            ? [[edge.hash, other.hash].sort()]
            : [],
        ),
    );
    const alone = about
      .filter(({ tuple, auditor }) => tuple.operator === CONTRADICTS || auditor?.verdict === "wrong")
      .filter(({ hash }) => !pairs.flat().includes(hash));
    return [...pairs, ...alone.map(({ hash }) => [hash])].map((hashes) => ({ account, edges: hashes }));
  });
}

/** The open conflict that an edge is part of. Only the person whom it concerns may end that. */
export function conflictOver({ state }: LibraryView, edge: string): Conflict | null {
  const open = state.of(CurationTables).conflicts.where("settled", false);
  return open.find(({ edges }) => edges.includes(edge)) ?? null;
}
