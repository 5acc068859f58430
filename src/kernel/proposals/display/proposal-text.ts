import { clip, code, plain } from "../../../base/core/markdown-text.ts";
import { count, paragraphs, series } from "../../../base/core/words.ts";
import { disclosed } from "../../disclosure/disclose.ts";
import { labelOf, readAloud } from "../../disclosure/labels.ts";
import { isPersonal, PERSONAL } from "../../disclosure/personal.ts";
import { describeDewey } from "../../map/dewey.ts";
import { shortSeq } from "../../map/filing.ts";
import type { Item, Proposal, ProposedEdge } from "../../record/rows.ts";
import { edgesOf, newNodesOf } from "../contents.ts";
import { kindsOf } from "../item-kind.ts";
import { diagramOf } from "./diagram.ts";
import { holdingsText, listed } from "./holdings-text.ts";
import { opinionOn, weakestFirst } from "./opinions.ts";
import { quotationOf, type Shelf, wordsAt } from "./quotation.ts";

const TITLE_CHARACTERS = 100;
const SOURCES_QUOTED = 2;

/** What a proposal puts before her: its waiting items, or once it is decided, those that the decision covered. */
export function itemsOf({ state }: Shelf, proposal: Proposal): Item[] {
  const shown = { open: "waiting", merged: "accepted", rejected: "rejected" }[proposal.status];
  return state.items.where("proposal", proposal.number).filter(({ status }) => status === shown);
}

/** A squash merge copies the title to `main`, so it holds concepts and never words from the transcript. */
export function proposalTitle(shelf: Shelf, proposal: Proposal): string {
  const edges = edgesOf(shelf, itemsOf(shelf, proposal));
  if (edges.length === 0 || edges.some(({ pins }) => pins)) return disclosed(shelf, proposal.title);
  const labels = new Set(
    edges.flatMap(({ tuple }) =>
      isPersonal(shelf, tuple) ? PERSONAL : [labelOf(shelf, tuple.subject), labelOf(shelf, tuple.object)],
    ),
  );
  return clip(
    disclosed(shelf, `Add ${count(edges.length, "edge")} to the map: ${[...labels].join(", ")}`),
    TITLE_CHARACTERS,
  );
}

/** Markdown in one narrow column, which reads as well on a phone as in a terminal. */
export function proposalText(
  shelf: Shelf,
  proposal: Proposal,
  decide: string = howToDecide(shelf, proposal),
): string {
  return disclosed(shelf, fullText(shelf, proposal, decide));
}

function howToDecide(shelf: Shelf, { number }: Proposal): string {
  return shelf.forge
    ? "**Merge** to accept. **Close** to refuse; your last comment, or a `/reason`, is kept as the reason."
    : `Accept with \`carrel merge ${number}\`, or refuse with \`carrel reject ${number} --reason TEXT\`.`;
}

function fullText(shelf: Shelf, proposal: Proposal, decide: string): string {
  const items = itemsOf(shelf, proposal);
  if (proposal.kind === "edges") return edgesText(shelf, proposal, edgesOf(shelf, items), decide);
  const reason = `Reason: ${plain(proposal.reason)}`;
  if (proposal.kind === "holdings")
    return paragraphs(
      holdingsText(
        items.flatMap(({ holding }) => holding ?? []),
        items.flatMap(({ mending }) => mending ?? []),
      ),
      reason,
      decide,
    );
  const cases = kindsOf(shelf, items).map(({ kind, id }) => kind.text(shelf, id));
  if (cases.length > 0) return paragraphs(...cases, proposal.status === "open" && decide);
  const paths = items
    .flatMap(({ files }) => files ?? [])
    .map(({ path, oid }) => `${code(path)}${oid ? "" : " (removed)"}`);
  return paragraphs(reason, listed(paths), decide);
}

function edgesText(shelf: Shelf, proposal: Proposal, unsorted: ProposedEdge[], decide: string): string {
  const edges = weakestFirst(unsorted);
  const thread = shelf.state.conversations.get(proposal.conversation ?? "")?.thread;
  const from = proposal.conversation
    ? `From conversation ${proposal.conversation}.`
    : `${plain(proposal.reason)}.`;
  const origin = thread ? `Refs #${thread}.` : from;
  const drop = `/drop ${shortSeq(edges[0]?.seq ?? "1")} <your reason>`;
  const nodes = newNodesOf(
    shelf,
    edges.filter(({ tuple }) => !isPersonal(shelf, tuple)),
  ).map(({ label, dewey }) => plain(dewey ? `${label} at ${describeDewey(dewey)}` : label));
  return paragraphs(
    `${count(edges.length, "edge")} for your map${edges.length > 1 ? ", the weakest first" : ""}. ${origin}`,
    ...edges.map((edge) => edgeText(shelf, edge)),
    nodes.length > 0 && `### New concepts\n\n${series(nodes)}`,
    shelf.forge && diagramOf(shelf, edges),
    proposal.status === "open" && "### Your decision",
    proposal.status === "open" &&
      `${decide} To leave one edge out, ${shelf.forge ? `comment \`${drop}\`` : `run \`carrel say "${drop}"\``}. A refused edge is not proposed again.`,
  );
}

function edgeText(shelf: Shelf, edge: ProposedEdge): string {
  const heading = `### Edge ${shortSeq(edge.seq)}: ${plain(readAloud(shelf, edge.tuple))}`;
  const opinions = `- Verifier: ${opinionOn(shelf, edge, "verifier")}\n- Auditor: ${opinionOn(shelf, edge, "auditor")}`;
  if (isPersonal(shelf, edge.tuple))
    return paragraphs(
      heading,
      `To read it, run \`carrel map read --personal ${shortSeq(edge.seq)}\`. That is recorded.`,
      opinions,
    );
  const [successor, old] = (edge.pins ?? []).flatMap(({ hash }) => shelf.state.edges.get(hash) ?? []);
  if (successor && old) {
    return paragraphs(
      heading,
      `- Old: ${plain(readAloud(shelf, old.tuple))}\n- New: ${plain(readAloud(shelf, successor.tuple))}`,
      ...shelf.state.features.all("underSupersession").map((note) => note(shelf, old)),
    );
  }
  return paragraphs(
    heading,
    ...evidenceOf(shelf, edge).map((pointer) => quotationOf(shelf, pointer)),
    opinions,
    ...(edge.auditor?.evidence ?? [])
      .filter((pointer) => !edge.pointers.includes(pointer))
      .slice(0, 1)
      .map((pointer) => quotationOf(shelf, pointer)),
  );
}

/** Sources come first. The turn that the edge was drawn from is left out when it only repeats one of them. */
export function evidenceOf(shelf: Shelf, { pointers }: ProposedEdge): string[] {
  const sources = pointers.filter((pointer) => pointer.startsWith("doc:")).slice(0, SOURCES_QUOTED);
  const repeats = (said: string): boolean =>
    sources.some((source) => wordsAt(shelf, source).includes(wordsAt(shelf, said)));
  const turns = pointers.filter((pointer) => pointer.startsWith("turn:") && !repeats(pointer));
  return [...sources, ...turns.slice(0, sources.length > 0 ? 1 : 2)];
}
