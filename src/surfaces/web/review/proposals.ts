import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import { count } from "../../../base/core/words.ts";
import { assertAsSeen, merge, reject, whereDecided } from "../../../features/review/decide.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { isPersonal, readAloud } from "../../../kernel/disclosure/personal.ts";
import { lossMark } from "../../../kernel/disclosure/retracted.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { proposalHeading } from "../../../kernel/library/proposal-name.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import { edgesOf } from "../../../kernel/proposals/contents.ts";
import { opinionOn, weakestFirst } from "../../../kernel/proposals/display/opinions.ts";
import {
  evidenceOf,
  itemsOf,
  proposalText,
  proposalTitle,
} from "../../../kernel/proposals/display/proposal-text.ts";
import { wordsAt } from "../../../kernel/proposals/display/quotation.ts";
import { lossWarning } from "../../../kernel/proposals/display/retractions.ts";
import type { Proposal, ProposedEdge } from "../../../kernel/record/rows.ts";
import { type Html, notice, type Page, quotation, reasonField } from "../layout.ts";
import { command, formOf, showing, type Workbench, writing } from "../requests.ts";

const Decision = z.object({
  decision: z.enum(["merge", "reject"]),
  reason: z.string().trim(),
  seen: z.coerce.number(),
  anyway: z.string().optional(),
});
const Drop = z.object({ edge: z.string().regex(/^[\d~]+$/), reason: z.string() });

export function proposalPages(app: Hono, bench: Workbench): void {
  app.get("/proposals", showing(bench, listPage));
  app.get("/proposals/:number{[0-9]+}", showing(bench, proposalPage));

  app.post("/proposals/:number{[0-9]+}", async (context) => {
    const { decision, reason, seen, anyway } = await formOf(context.req, Decision);
    const number = Number(context.req.param("number"));
    await writing(bench, (session) => {
      assertAsSeen(session.library, number, seen);
      return decision === "merge"
        ? merge(session, number, reason || undefined, anyway !== undefined)
        : reject(session, number, reason);
    });
    return context.redirect(`/proposals/${number}`, 303);
  });

  app.post("/proposals/:number{[0-9]+}/drop", async (context) => {
    const { edge, reason } = await formOf(context.req, Drop);
    // The dash keeps a reason that begins with a number from being read as another edge.
    await writing(bench, (session) => command(session, `/drop ${edge}${reason.trim() && ` — ${reason}`}`));
    return context.redirect(`/proposals/${context.req.param("number")}`, 303);
  });
}

function listPage(library: Library): Page {
  const rows = library.state.proposals.where("status", "open").map((proposal) => {
    const { number, kind, changed } = proposal;
    return html`<li><a href="/proposals/${number}">${proposalTitle(library, proposal)}</a> <span class="meta">${kind} · ${changed.slice(0, 10)}</span></li>`;
  });
  const body = html`<h1>Proposals</h1><p class="lede">${
    rows.length > 0
      ? "Nothing enters your library until you merge it."
      : "Nothing is waiting for your decision."
  }</p><ul class="rows">${rows}</ul>`;
  return { title: "Proposals", body };
}

function proposalPage(library: Library, request: HonoRequest<"/proposals/:number">): Page {
  const number = request.param("number");
  const proposal = library.state.proposals.get(number);
  if (!proposal) throw new CarrelError("not-found", `There is no proposal ${number}.`, "");
  const title = proposalTitle(library, proposal);
  const edges = weakestFirst(edgesOf(library, itemsOf(library, proposal)));
  // A supersession has a blast radius, which the proposal's own text sets out.
  const sideBySide = proposal.kind === "edges" && !edges.some(({ pins }) => pins);
  const { conversation, status } = proposal;
  const body = html`<h1>${title}</h1>
<p class="onward"><span>${proposalHeading(library, proposal.number)} · ${status}</span>${sideBySide ? html`<span>${count(edges.length, "edge")}${edges.length > 1 ? ", the weakest first" : ""}</span>` : ""}${
    conversation && html`<a href="/c/${conversation}">From its conversation</a>`
  }</p>
${sideBySide ? edges.map((edge) => edgeCard(library, proposal, edge)) : html`<div class="words">${notice(library, proposalText(library, proposal, ""), 2)}</div>`}
${decision(library, proposal)}`;
  return { title, body, wide: sideBySide };
}

function edgeCard(library: Library, { number, status }: Proposal, edge: ProposedEdge): Html {
  const seq = shortSeq(edge.seq);
  const pointers = evidenceOf(library, edge);
  const evidence = isPersonal(library, edge.tuple)
    ? html`<p>This is a personal matter. It can be <a href="/map#personal">opened on the map</a>, and that is recorded.</p>`
    : pointers.map((pointer) => quotation(library, pointer, wordsAt(library, pointer)));
  const drop = html`<form class="inline" method="post" action="/proposals/${number}/drop">
    <input type="hidden" name="edge" value="${seq}">${reasonField("Why drop it?", false)}<button class="quiet">Drop edge ${seq}</button>
  </form>`;
  return html`<section class="edge">
  <div>
    <h2><span class="meta">Edge ${seq} · proposed by ${edge.by.name}</span> ${disclosed(library, readAloud(library, edge.tuple))}${lossMark(library, edge)}</h2>
    <div class="notes">${notice(library, `- Verifier: ${opinionOn(library, edge, "verifier")}\n- Auditor: ${opinionOn(library, edge, "auditor")}`)}</div>
    ${status === "open" && !library.forge ? drop : ""}
  </div>
  <div>${evidence}</div>
</section>`;
}

function decision(library: Library, { number, status, pull, basis, kind }: Proposal): Html {
  const onward =
    kind === "holdings"
      ? html`<a href="/holdings">See the holdings</a>`
      : html`<a href="/map">See the map</a>`;
  if (status === "merged") return html`<p class="answer" role="status">Merged. ${onward}</p>`;
  if (status === "rejected")
    return html`<p class="answer" role="status">Closed. What you refused is not proposed again. To undo that for an edge, write <code>/reconsider</code> and its number in a chat.</p>`;
  const url = whereDecided(library, number, pull);
  if (url)
    return html`<p class="answer">This library's decisions are made on its forge. <a href="${url}" rel="noreferrer">Open the pull request</a></p>`;
  const warning = lossWarning(library, edgesOf(library, library.state.waitingIn(number)));
  return html`${warning && html`<p class="problem" role="alert">${warning}</p>`}<form class="inline decision" method="post" action="/proposals/${number}">${warning && html`<input type="hidden" name="anyway" value="yes">`}
  <input type="hidden" name="seen" value="${basis.entry}"><button hidden disabled></button>
  ${reasonField("Your reason (needed to reject)", false)}
  <button name="decision" value="merge">${warning ? "Merge anyway" : "Merge"}</button>
  <button name="decision" value="reject" class="quiet" data-needs-reason>Reject</button>
</form>`;
}
