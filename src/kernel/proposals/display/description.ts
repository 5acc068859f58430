import { plain } from "../../../base/core/markdown-text.ts";
import { count, paragraphs, series } from "../../../base/core/words.ts";
import { boxedItem } from "../../../base/forge/checkboxes.ts";
import type { Display } from "../../../base/forge/forge.ts";
import { disclosed } from "../../disclosure/disclose.ts";
import type { LibraryView } from "../../library/view.ts";
import { shortSeq } from "../../map/filing.ts";
import type { Proposal, ProposedEdge } from "../../record/rows.ts";
import { edgesOf } from "../contents.ts";
import { boxOf } from "./boxes.ts";
import { diagramOf } from "./diagram.ts";
import { briefOpinionsOn, judgesOf, weakestFirst } from "./opinions.ts";
import { oppositionTo } from "./opposition.ts";
import { caseFor, itemsOf, newConceptsOf, originOf, proposalText, sentenceOf } from "./proposal-text.ts";
import { lossWarning } from "./retractions.ts";

/** A pull request's description. One of edges is a checklist for a phone: what to do, then the edges, then the rest. */
export function descriptionOf(view: LibraryView, proposal: Proposal): Omit<Display, "marker"> {
  if (proposal.kind !== "edges") return { text: proposalText(view, proposal) };
  const edges = weakestFirst(edgesOf(view, itemsOf(view, proposal)));
  const isOpen = proposal.status === "open";
  const warning = lossWarning(view, edges);
  const concepts = newConceptsOf(view, edges);
  const diagram = diagramOf(view, edges);
  const text = paragraphs(
    warning && `**Warning.** ${warning}`,
    `${count(edges.length, "edge")} for your map${edges.length > 1 ? ", the weakest first" : ""}.${isOpen ? " **Untick** what you do not want, then **merge**." : ""}`,
    ...edges.flatMap((edge) => [
      boxedItem(boxOf(edge), `${sentenceOf(view, edge)}.`),
      caseFor(view, edge, briefOpinionsOn(view, edge)),
      ...(isOpen ? oppositionTo(view, edge, edges) : []),
      "---",
    ]),
    leftOut(view, proposal, edges),
    concepts && `**New concepts:** ${concepts}.`,
    diagram && folded("As a picture", diagram),
    isOpen && folded("Other ways to answer", otherWays(edges)),
    `<sub>${[originOf(view, proposal), ...judgesOf(edges)].join(" ")}</sub>`,
  );
  return { text: disclosed(view, text), boxes: isOpen ? edges.map(boxOf) : [] };
}

function folded(summary: string, text: string): string {
  return paragraphs(`<details><summary>${plain(summary)}</summary>`, text, "</details>");
}

function leftOut(view: LibraryView, { number }: Proposal, shown: ProposedEdge[]): string | false {
  const refused = view.state.items.where("proposal", number).filter(({ status }) => status === "rejected");
  const numbers = edgesOf(view, refused)
    .filter((edge) => !shown.some(({ hash }) => hash === edge.hash))
    .map(({ seq }) => shortSeq(seq));
  return numbers.length > 0 && `**Dropped:** ${numbers.length === 1 ? "edge" : "edges"} ${series(numbers)}.`;
}

function otherWays([first]: ProposedEdge[]): string {
  const number = shortSeq(first?.seq ?? "1");
  return paragraphs(
    `To ask, comment “Why did you propose edge ${number}?”`,
    `To drop an edge and say why, comment \`/drop ${number} <your reason>\`. Only an administrator's untick or command counts.`,
    "**Close** this to refuse it all. A refused edge is not proposed again. `/reason <why>` keeps a reason with your decision.",
  );
}
