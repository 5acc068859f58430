import { clip, code, plain } from "../../../base/core/markdown-text.ts";
import { count, paragraphs, series } from "../../../base/core/words.ts";
import { disclosed } from "../../disclosure/disclose.ts";
import { isPersonal, labelOf, PERSONAL, readAloud } from "../../disclosure/personal.ts";
import { lossMark, lostEvidence } from "../../disclosure/retracted.ts";
import { isWithheldTuple } from "../../disclosure/withheld-edges.ts";
import { isHosted } from "../../library/proposal-name.ts";
import type { LibraryView } from "../../library/view.ts";
import { describeDewey } from "../../map/dewey.ts";
import { shortSeq } from "../../map/filing.ts";
import type { Item, Proposal, ProposedEdge } from "../../record/rows.ts";
import { edgesOf, newNodesOf } from "../contents.ts";
import { kindsOf } from "../item-kind.ts";
import { holdingsText, listed } from "./holdings-text.ts";
import { holdingsTitle, namesIn } from "./holdings-title.ts";
import { opinionOn, weakestFirst } from "./opinions.ts";
import { oppositionTo } from "./opposition.ts";
import { quotationOf, wordsAt } from "./quotation.ts";
import { rereadText } from "./reread-text.ts";
import { lossWarning } from "./retractions.ts";

const TITLE_CHARACTERS = 100;
const SOURCES_QUOTED = 2;

/** What a proposal puts before her: its waiting items, or once it is decided, those that the decision covered. */
export function itemsOf({ state }: LibraryView, proposal: Proposal): Item[] {
  const shown = { open: "waiting", merged: "accepted", rejected: "rejected" }[proposal.status];
  return state.items.where("proposal", proposal.number).filter(({ status }) => status === shown);
}

/** A squash merge copies the title to `main`, so it holds concepts or works, and never words from the transcript. */
export function proposalTitle(view: LibraryView, proposal: Proposal): string {
  const items = itemsOf(view, proposal);
  const brought = proposal.kind === "holdings" && holdingsTitle(items);
  if (brought) {
    // A forge would take "fixes #3" or "@ada" in a paper's title for an order or a call.
    const names = disclosed(view, namesIn(items).join("; ")).replace(/[#@](?=\w)/g, "");
    return clip(names ? `${brought}: ${names}` : brought, TITLE_CHARACTERS);
  }
  const edges = edgesOf(view, items);
  if (edges.length === 0 || edges.some(({ pins }) => pins)) return disclosed(view, proposal.title);
  const lost = edges.filter((edge) => lostEvidence(view, edge)).length;
  const mark = lost > 0 ? ` (${lost} with no evidence left)` : "";
  const title = `Add ${count(edges.length, "edge")} to the map${mark}: ${conceptsOf(view, edges).join(", ")}`;
  return clip(disclosed(view, title), TITLE_CHARACTERS);
}

export function conceptsOf(view: LibraryView, edges: ProposedEdge[]): string[] {
  const standing = edges.filter(({ tuple }) => !isWithheldTuple(view, tuple));
  const labels = standing.flatMap(({ tuple }) =>
    isPersonal(view, tuple) ? PERSONAL : [labelOf(view, tuple.subject), labelOf(view, tuple.object)],
  );
  return [...new Set(labels)];
}

/** Markdown in one narrow column, which reads as well on a phone as in a terminal. */
export function proposalText(
  view: LibraryView,
  proposal: Proposal,
  decide: string = howToDecide(view, proposal),
): string {
  return disclosed(view, fullText(view, proposal, decide));
}

function howToDecide(view: LibraryView, { number }: Proposal): string {
  return view.forge
    ? "**Merge** to accept. **Close** to refuse; your last comment, or a `/reason`, is kept as the reason."
    : `Accept with \`carrel merge ${number}\`, or refuse with \`carrel reject ${number} --reason TEXT\`.`;
}

function fullText(view: LibraryView, proposal: Proposal, decide: string): string {
  const items = itemsOf(view, proposal);
  if (proposal.kind === "edges") return edgesText(view, proposal, edgesOf(view, items), decide);
  const reason = `Reason: ${plain(proposal.reason)}`;
  if (proposal.kind === "holdings") {
    const holdings = items.flatMap(({ holding }) => holding ?? []);
    const mendings = items.flatMap(({ mending }) => mending ?? []);
    const rereads = mendings.flatMap(({ reread }) => reread ?? []);
    const open =
      proposal.status === "open" ? { number: proposal.number, onForge: isHosted(view) } : undefined;
    return paragraphs(rereadText(view, rereads), holdingsText(holdings, mendings, open), reason, decide);
  }
  const cases = kindsOf(view, items).map(({ kind, id }) => kind.text(view, id));
  if (cases.length > 0) return paragraphs(...cases, proposal.status === "open" && decide);
  const paths = items
    .flatMap(({ files }) => files ?? [])
    .map(({ path, oid }) => `${code(path)}${oid ? "" : " (removed)"}`);
  return paragraphs(reason, listed(paths), decide);
}

function edgesText(view: LibraryView, proposal: Proposal, unsorted: ProposedEdge[], decide: string): string {
  const edges = weakestFirst(unsorted);
  const drop = `/drop ${shortSeq(edges[0]?.seq ?? "1")} <your reason>`;
  const concepts = newConceptsOf(view, edges);
  const warning = lossWarning(view, edges);
  return paragraphs(
    warning && `**Warning.** ${warning}`,
    `${count(edges.length, "edge")} for your map${edges.length > 1 ? ", the weakest first" : ""}. ${originOf(view, proposal)}`,
    ...edges.flatMap((edge) => [
      edgeText(view, edge),
      ...(proposal.status === "open" ? oppositionTo(view, edge, edges) : []),
    ]),
    concepts && `### New concepts\n\n${concepts}`,
    proposal.status === "open" && "### Your decision",
    proposal.status === "open" &&
      `${decide} To leave one edge out, ${view.forge ? `comment \`${drop}\`` : `run \`carrel say "${drop}"\``}. A refused edge is not proposed again.`,
  );
}

export function originOf({ state }: LibraryView, { conversation, reason }: Proposal): string {
  const thread = state.conversations.get(conversation ?? "")?.thread;
  if (thread) return `Refs #${thread}.`;
  return conversation ? `From conversation ${conversation}.` : `${plain(reason)}.`;
}

export function newConceptsOf(view: LibraryView, edges: ProposedEdge[]): string {
  const shown = edges.filter(({ tuple }) => !isPersonal(view, tuple) && !isWithheldTuple(view, tuple));
  return series(
    newNodesOf(view, shown).map(({ label, dewey }) =>
      plain(dewey ? `${label} at ${describeDewey(dewey)}` : label),
    ),
  );
}

export function sentenceOf(view: LibraryView, edge: ProposedEdge): string {
  return plain(readAloud(view, edge.tuple)) + lossMark(view, edge);
}

function edgeText(view: LibraryView, edge: ProposedEdge): string {
  const opinions = `- Verifier: ${opinionOn(view, edge, "verifier")}\n- Auditor: ${opinionOn(view, edge, "auditor")}`;
  return paragraphs(
    `### Edge ${shortSeq(edge.seq)}: ${sentenceOf(view, edge)}`,
    caseFor(view, edge, opinions),
  );
}

/** What stands under an edge: its evidence, with the watchers' `opinions`. */
export function caseFor(view: LibraryView, edge: ProposedEdge, opinions: string): string {
  if (isPersonal(view, edge.tuple))
    return paragraphs(
      `To read it, run \`carrel map read --personal ${shortSeq(edge.seq)}\`. That is recorded.`,
      opinions,
    );
  const [successor, old] = (edge.pins ?? []).flatMap(({ hash }) => view.state.edges.get(hash) ?? []);
  if (successor && old) {
    return paragraphs(
      `- Old: ${sentenceOf(view, old)}\n- New: ${sentenceOf(view, successor)}`,
      ...view.state.features.all("underSupersession").map((note) => note(view, old)),
    );
  }
  const quoted = (pointers: string[]): string[] => pointers.map((pointer) => quotationOf(view, pointer));
  const auditorsOwn = (edge.auditor?.evidence ?? []).filter((pointer) => !edge.pointers.includes(pointer));
  return paragraphs(...quoted(evidenceOf(view, edge)), opinions, ...quoted(auditorsOwn.slice(0, 1)));
}

/** Sources come first. The turn that the edge was drawn from is left out when it only repeats one of them. */
export function evidenceOf(view: LibraryView, { pointers }: ProposedEdge): string[] {
  const sources = pointers.filter((pointer) => pointer.startsWith("doc:")).slice(0, SOURCES_QUOTED);
  const repeats = (said: string): boolean =>
    sources.some((source) => wordsAt(view, source).includes(wordsAt(view, said)));
  const turns = pointers.filter((pointer) => pointer.startsWith("turn:") && !repeats(pointer));
  return [...sources, ...turns.slice(0, sources.length > 0 ? 1 : 2)];
}
