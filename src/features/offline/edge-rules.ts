import { type EdgeInHand, labelIn, sayEdge } from "../../kernel/agents/candidates.ts";
import type { Shown } from "../../kernel/agents/numbering.ts";
import { isSettled } from "../../kernel/disclosure/retracted.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { operatorNamed } from "../../kernel/map/legend.ts";
import { areOpposed, rivalsOf } from "../../kernel/map/odds.ts";
import { edgeGist } from "../../kernel/map/tuple.ts";
import { termsOf } from "../../kernel/search/terms.ts";

/** Rules cannot apply an operator's test. The most that they can say is that the quoted text names both concepts. */
export function namesBoth(
  view: LibraryView,
  edge: EdgeInHand,
  cited: Shown[],
): { evidence: number[]; grounds: string; verdict: "partial" | "unsupported" } {
  const needed = [edge.tuple.subject, edge.tuple.object].flatMap((code) =>
    termsOf(labelIn(view, edge, code)),
  );
  const naming = cited.find(({ sentences }) => {
    const present = new Set(sentences.flatMap(({ text }) => termsOf(text)));
    return needed.every((term) => present.has(term));
  });
  return naming
    ? {
        evidence: naming.sentences.map(({ n }) => n),
        grounds: "The quoted text names both concepts; whether it says this of them was not tested.",
        verdict: "partial",
      }
    : { evidence: [], grounds: "The quoted text does not name both concepts.", verdict: "unsupported" };
}

/** Says so when the map, or another edge in hand, holds what cannot be true together with this edge. */
export function conflictWith(view: LibraryView, edge: EdgeInHand, others: EdgeInHand[]): string | null {
  const legend = view.main.rules.legend();
  // An opposite result is no fault of the scribe's. The proposal sets it beside the one that it opposes.
  for (const gist of rivalsOf(edge.tuple, legend)
    .filter((rival) => operatorNamed(legend, rival.operator) && !areOpposed(edge.tuple, rival, legend))
    .map((rival) => edgeGist(rival, legend))) {
    const approved = view.state.edges.where("gist", gist).find(({ hash }) => isSettled(view, hash));
    if (approved) return `It conflicts with the map, which holds that ${sayEdge(view, approved)}.`;
    const proposed = others.find((other) => edgeGist(other.tuple, legend) === gist);
    if (proposed) return `It conflicts with another edge, that ${sayEdge(view, proposed)}.`;
  }
  return null;
}
