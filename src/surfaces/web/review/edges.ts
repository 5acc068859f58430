import { html } from "hono/html";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { isPersonal, readAloud } from "../../../kernel/disclosure/personal.ts";
import { lossMark } from "../../../kernel/disclosure/retracted.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import { opinionOn } from "../../../kernel/proposals/display/opinions.ts";
import { oppositionTo } from "../../../kernel/proposals/display/opposition.ts";
import { caseFor, evidenceOf } from "../../../kernel/proposals/display/proposal-text.ts";
import { wordsAt } from "../../../kernel/proposals/display/quotation.ts";
import type { Item, Proposal, ProposedEdge } from "../../../kernel/record/rows.ts";
import { type Html, notice, quotation, reasonField } from "../layout.ts";

/** A proposal that she emptied by dropping is still hers to change, by undoing a drop. */
export function isUndecided({ status, emptied }: Proposal): boolean {
  return status === "open" || (status === "rejected" && emptied);
}

/** A dropped edge's card is as tall as it was, so that nothing moves. `shown` are the edges on this page. */
export function edgeCards(
  library: Library,
  proposal: Proposal,
  shown: ProposedEdge[],
  all: ProposedEdge[],
): Html[] {
  const { number } = proposal;
  const idOf = ({ seq }: ProposedEdge): string => `proposal-${number}-edge-${shortSeq(seq)}`;
  const updates = [...shown.map(idOf), `tally-${number}`, `choices-${number}`].join(" ");
  return shown.map((edge) => {
    const item = library.state.items.get(`edge:${edge.hash}`);
    const isRefused = item?.status === "rejected";
    const sentence = `${disclosed(library, readAloud(library, edge.tuple))}${lossMark(library, edge)}`;
    const opinions = `- Verifier: ${opinionOn(library, edge, "verifier")}\n- Auditor: ${opinionOn(library, edge, "auditor")}`;
    const notes = [opinions, ...(isUndecided(proposal) ? oppositionTo(library, edge, all) : [])].join("\n\n");
    return html`<section id="${idOf(edge)}" class="edge ${isRefused ? "dropped" : ""}">
  <div>
    <h2><span class="meta">Edge ${shortSeq(edge.seq)} · proposed by ${edge.by.name}</span> ${isRefused ? html`<s>${sentence}</s>` : sentence}</h2>
    <div class="notes">${notice(library, notes)}</div>
    ${item && controls(library, proposal, edge, item, updates)}
  </div>
  <div>${evidence(library, edge)}</div>
</section>`;
  });
}

function evidence(library: Library, edge: ProposedEdge): Html {
  if (isPersonal(library, edge.tuple))
    return html`<p>This is a personal matter. It can be <a href="/map#personal">opened on the map</a>, and that is recorded.</p>`;
  if (edge.pins) return notice(library, caseFor(library, edge, ""));
  const words = (pointer: string): string => wordsAt(library, pointer);
  const quoted = (pointer: string): Html => quotation(library, pointer, words(pointer));
  const first = evidenceOf(library, edge);
  // A turn that only repeats what is shown is no further evidence.
  const isRepeat = (pointer: string): boolean =>
    pointer.startsWith("turn:") && first.some((one) => words(one).includes(words(pointer)));
  const rest = edge.pointers.filter((pointer) => !first.includes(pointer) && !isRepeat(pointer));
  const auditors = (edge.auditor?.evidence ?? []).filter((pointer) => !edge.pointers.includes(pointer));
  const all = first.length + rest.length;
  return html`${first.map(quoted)}
${rest.length > 0 ? html`<details><summary class="meta">${first.length} of ${all} passages. Show the rest</summary>${rest.map(quoted)}</details>` : ""}
${auditors.length > 0 ? html`<p class="meta">The auditor points to:</p>${auditors.map(quoted)}` : ""}`;
}

/** Undo is never where Drop was, so a second click cannot take the first one back. */
function controls(
  library: Library,
  proposal: Proposal,
  edge: ProposedEdge,
  item: Item,
  updates: string,
): Html | "" {
  const [seq, isLive] = [shortSeq(edge.seq), isUndecided(proposal)];
  const form = (verb: string, inside: Html): Html =>
    html`<form class="inline edge-controls" method="post" action="/proposals/${proposal.number}/${verb}" ${isLive ? html`data-updates="${updates}"` : ""}><input type="hidden" name="item" value="${item.key}">${inside}</form>`;
  if (item.status === "waiting" && !library.forge)
    return form(
      "drop",
      html`${reasonField("Why drop it?", false)}<button class="quiet">Drop edge ${seq}</button>`,
    );
  if (!item.refusal) return "";
  const isSayable = item.refusal.reasonFrom === "administrator" && !isPersonal(library, edge.tuple);
  const why = isSayable ? `: ${disclosed(library, item.refusal.reason)}` : ".";
  const fate = `Edge ${seq} ${item.droppedFrom === proposal.number ? "is dropped" : "was rejected"}${why}`;
  if (library.forge) return html`<p class="meta">${fate}</p>`;
  const button = isLive
    ? html`<button class="quiet" aria-label="Undo the drop of edge ${seq}">Undo</button>`
    : html`<button class="quiet" aria-label="Reconsider edge ${seq}">Reconsider</button>`;
  return html`${form("undo", html`${button}<span class="fate" title="${fate}" ${isLive ? html`role="status"` : ""}>${fate}</span>`)}${
    isLive ? html`<input type="hidden" name="without[]" value="${item.key}" form="decision">` : ""
  }`;
}
