import type { HonoRequest } from "hono";
import { html } from "hono/html";
import { CarrelError } from "../../../base/core/errors.ts";
import { clip, code } from "../../../base/core/markdown-text.ts";
import { count } from "../../../base/core/words.ts";
import { canComeBack } from "../../../features/curation/undo.ts";
import { contentsStamp } from "../../../features/review/seen.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { proposalHeading } from "../../../kernel/library/proposal-name.ts";
import { edgesOf } from "../../../kernel/proposals/contents.ts";
import { weakestFirst } from "../../../kernel/proposals/display/opinions.ts";
import { conceptsOf, newConceptsOf } from "../../../kernel/proposals/display/proposal-text.ts";
import { lossWarning } from "../../../kernel/proposals/display/retractions.ts";
import { kindsOf } from "../../../kernel/proposals/item-kind.ts";
import type { Item, Proposal } from "../../../kernel/record/rows.ts";
import { type Html, notice, type Page, reasonField, timeOf } from "../layout.ts";
import { pageOf, pager, pagingOf } from "../paging.ts";
import { pullLink } from "../pull-link.ts";
import { edgeCards, isUndecided } from "./edges.ts";
import { holdingsList } from "./holdings.ts";
import { ratifying } from "./ratify.ts";

const EDGES_LISTED = 25;
const CHANGES_LISTED = 50;
const TITLE_CHARACTERS = 100;

export function proposalPage(library: Library, request: HonoRequest<"/proposals/:number">): Page {
  const number = request.param("number");
  const proposal = library.state.proposals.get(number);
  if (!proposal) throw new CarrelError("not-found", `There is no proposal ${number}.`, "");
  const items = library.state.items.where("proposal", proposal.number);
  const { kind, conversation, status } = proposal;
  const isLive = kind === "edges" && !library.forge ? isUndecided(proposal) : status === "open";
  const { title, body } = (kind === "edges" ? edgesPart : otherPart)(library, proposal, items, request);
  return {
    title,
    wide: kind === "edges",
    body: html`<h1>${title}</h1>
<p class="onward"><span>${proposalHeading(library, proposal.number)}</span>${
      conversation && html`<a href="/c/${conversation}">From its conversation</a>`
    }<a href="/proposals">All proposals</a></p>
${isLive ? ratifying(library) : outcome(library, proposal, items)}${body}${isLive ? decision(library, proposal, items) : ""}`,
  };
}

/** All that stands above the cards is made from the dropped edges too, so that a drop does not change its height. */
function edgesPart(library: Library, proposal: Proposal, items: Item[], request: HonoRequest): Page {
  const edges = weakestFirst(edgesOf(library, items));
  const named = edges.some(({ pins }) => pins) ? [] : conceptsOf(library, edges);
  const title = named.length > 0 ? `Edges for your map: ${named.join(", ")}` : proposal.title;
  const paging = pagingOf({ url: request.url.replace(/item=[^&]*/, "") }, EDGES_LISTED);
  const place = edges.findIndex(({ hash }) => `edge:${hash}` === request.query("item"));
  if (place >= 0) paging.skip = place - (place % EDGES_LISTED);
  const rest = pager(paging, edges.length, edges.length > 1 ? "edges" : "edge");
  const warning = isUndecided(proposal) && lossWarning(library, edges);
  const concepts = isUndecided(proposal) && newConceptsOf(library, edges);
  const notes = [edges.length > 1 && "The weakest come first.", concepts && `New concepts: ${concepts}.`];
  const body = html`<div class="notes">${notice(library, notes.filter(Boolean).join(" "))}</div>
${warning ? html`<p class="problem">${warning}</p>` : ""}${rest}
${edgeCards(library, proposal, pageOf(edges, paging), edges)}${edges.length > EDGES_LISTED ? rest : ""}`;
  return { title: clip(disclosed(library, title), TITLE_CHARACTERS), body };
}

function otherPart(library: Library, proposal: Proposal, all: Item[], request: HonoRequest): Page {
  const items = all.filter(({ status }) => proposal.status === "rejected" || status !== "rejected");
  const title = disclosed(library, proposal.title);
  const reason = html`<p class="meta">Reason: ${disclosed(library, proposal.reason)}</p>`;
  const left = all.length - items.length;
  const leftOut = left > 0 ? html`<p class="meta" role="status">Left out: ${count(left, "item")}.</p>` : "";
  if (proposal.kind === "holdings")
    return { title, body: html`${reason}${leftOut}${holdingsList(library, proposal, items, request)}` };
  const paging = pagingOf(request, CHANGES_LISTED);
  const changes = pageOf(items, paging).map((item) => {
    const [known] = kindsOf(library, [item]);
    const paths = (item.files ?? []).map(({ path, oid }) => `- ${code(path)}${oid ? "" : " (removed)"}`);
    const again = html`<form class="inline" method="post" action="/proposals/${proposal.number}/undo"><input type="hidden" name="item" value="${item.key}"><button class="quiet">Reconsider</button></form>`;
    return html`<div class="words">${notice(library, known?.kind.text(library, known.id) ?? paths.join("\n"), 2)}</div>${canComeBack(item) && !library.forge ? again : ""}`;
  });
  const rest = items.length > 1 ? pager(paging, items.length, "changes") : "";
  // A change of a known kind gives its own reason.
  const isBare = kindsOf(library, items.slice(0, 1)).length === 0;
  return {
    title,
    body: html`${isBare ? reason : ""}${leftOut}${rest}${changes}${items.length > CHANGES_LISTED ? rest : ""}`,
  };
}

function outcome(library: Library, { status, kind, changed, merged }: Proposal, items: Item[]): Html {
  const onward = {
    holdings: ["/holdings", "See the holdings"],
    edges: ["/map", "See the map"],
    map: ["/map", "See the map"],
  }[kind];
  const when = html`<span class="meta">${timeOf(merged ?? changed)}</span>`;
  if (status === "merged")
    return html`<p class="answer outcome" role="status"><span>Merged. ${onward && html`<a href="${onward[0]}">${onward[1]}</a>`}</span>${when}</p>`;
  const refusal = items.find(
    ({ refusal, droppedFrom, proposal }) => refusal && droppedFrom !== proposal,
  )?.refusal;
  const why =
    kind !== "edges" && refusal?.reasonFrom === "administrator"
      ? ` The reason: ${disclosed(library, refusal.reason)}`
      : "";
  const rest = items.length === 0 ? " What it held has been proposed again since." : why;
  return html`<p class="answer outcome" role="status"><span>Rejected.${rest}</span>${when}</p>`;
}

/** A drop changes only the tally and the buttons. `seen` stays as it was when she opened the page. */
function decision(library: Library, proposal: Proposal, items: Item[]): Html {
  const { number, kind } = proposal;
  const url = pullLink(library, number);
  if (url)
    return html`<p class="answer">This library's decisions are made on its forge. <a href="${url}" rel="noreferrer">Open the pull request</a></p>`;
  const waiting = items.filter(({ status }) => status === "waiting");
  const dropped = items.length - waiting.length;
  const tally =
    waiting.length === 0
      ? "All dropped: there is nothing to merge."
      : `${count(waiting.length, "edge")} to merge${dropped > 0 ? `, ${dropped} dropped` : ""}.`;
  const isRisky = kind === "edges" && lossWarning(library, edgesOf(library, waiting)) !== null;
  const off = waiting.length === 0 ? "disabled" : "";
  return html`<form id="decision" class="inline decision" method="post" action="/proposals/${number}">
  ${kind === "edges" ? html`<p id="tally-${number}" class="meta tally">${tally}</p>` : ""}
  <input type="hidden" name="seen" value="${contentsStamp(proposal, items)}"><button hidden disabled></button>
  ${reasonField("Your reason (needed to reject)", false)}
  <span id="choices-${number}" class="choices"><button name="decision" value="${isRisky ? "anyway" : "merge"}" ${off}>${isRisky ? "Merge anyway" : "Merge"}</button>
  <button name="decision" value="reject" class="quiet" ${off}>Reject</button></span>
</form>`;
}
