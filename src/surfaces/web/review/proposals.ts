import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import { bringBack, dropEdge } from "../../../features/curation/undo.ts";
import { merge, reject } from "../../../features/review/decide.ts";
import { declineOfferedTag } from "../../../features/scope/decline.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { proposalHeading } from "../../../kernel/library/proposal-name.ts";
import { proposalTitle } from "../../../kernel/proposals/display/proposal-text.ts";
import { ItemKey } from "../../../kernel/record/events/proposals.ts";
import { type Page, timeOf } from "../layout.ts";
import { pageOf, pager, pagingOf } from "../paging.ts";
import { formOf, showing, type Workbench, writing } from "../requests.ts";
import { proposedFilePages } from "./holdings.ts";
import { proposalPage } from "./proposal.ts";
import { isHeldUp, ratifying, ratifyRoute } from "./ratify.ts";

const LISTED = 50;
const LISTS = { open: "Waiting", merged: "Merged", rejected: "Rejected" };

const Status = z.enum(["open", "merged", "rejected"]).catch("open");
const Decision = z
  .object({
    decision: z.enum(["merge", "anyway", "reject"]),
    reason: z.string().trim(),
    seen: z.string(),
    "without[]": z.array(ItemKey).default([]),
  })
  .refine(({ decision, reason }) => decision !== "reject" || reason !== "", {
    path: ["reason"],
    error: "Say why you reject it, in a few words.",
  });
const Refusal = z.object({ item: ItemKey, reason: z.string().default("") });
const Declined = z.object({ tag: z.string().min(1) });

export function proposalPages(app: Hono, bench: Workbench): void {
  app.get("/proposals", showing(bench, listPage));
  app.get("/proposals/:number{[0-9]+}", showing(bench, proposalPage));
  proposedFilePages(app, bench);
  ratifyRoute(app, bench);

  app.post("/proposals/:number{[0-9]+}", async (context) => {
    const { decision, reason, seen: stamp, "without[]": without } = await formOf(context.req, Decision);
    const number = Number(context.req.param("number"));
    await writing(bench, (session) => {
      if (decision === "reject") return reject(session, number, reason, { stamp, without });
      if (isHeldUp(session.library) && session.library.state.proposals.get(number)?.status === "open")
        throw new CarrelError(
          "conflict",
          "The library was changed outside Carrel, so nothing was merged.",
          "Reload the page, and settle that first.",
        );
      return merge(session, number, reason || undefined, decision === "anyway", { stamp, without });
    });
    return context.redirect(`/proposals/${number}`, 303);
  });

  app.post("/proposals/:number{[0-9]+}/:verb{drop|undo}", async (context) => {
    const { item, reason } = await formOf(context.req, Refusal);
    const number = Number(context.req.param("number"));
    const holder = await writing(bench, (session) =>
      context.req.param("verb") === "drop"
        ? dropEdge(session, number, item, reason)
        : bringBack(session, number, item),
    );
    return context.redirect(`/proposals/${holder}?item=${item}`, 303);
  });

  app.post("/proposals/:number{[0-9]+}/untag", async (context) => {
    const { tag } = await formOf(context.req, Declined);
    const proposal = Number(context.req.param("number"));
    await writing(bench, (session) => declineOfferedTag(session, { tag, proposal }));
    return context.redirect(`/proposals/${proposal}`, 303);
  });
}

function listPage(library: Library, request: HonoRequest): Page {
  const [status, paging] = [Status.parse(request.query("status")), pagingOf(request, LISTED)];
  const found = library.state.proposals.where("status", status);
  const all = status === "open" ? found : found.reverse().sort((a, b) => b.changed.localeCompare(a.changed));
  const rows = pageOf(all, paging).map((proposal) => {
    const { number, kind, changed } = proposal;
    // Only edges give a proposal its title, and another kind may have thousands of items to read.
    const title = kind === "edges" ? proposalTitle(library, proposal) : disclosed(library, proposal.title);
    return html`<li><a href="/proposals/${number}">${title}</a> <span class="meta">${proposalHeading(library, number)} · ${timeOf(changed, "day")}</span></li>`;
  });
  const tabs = Object.entries(LISTS).map(
    ([one, name]) =>
      html`<a href="/proposals${one === "open" ? "" : `?status=${one}`}" aria-current="${String(one === status)}">${name}</a>`,
  );
  const none =
    status === "open" ? "Nothing is waiting for your decision." : `No proposal has been ${status}.`;
  const held = ratifying(library);
  const rest = pager(paging, all.length, "proposals");
  const body = html`<h1>Proposals</h1><p class="lede">Nothing enters your library until you merge it.</p>
${held || (request.query("ratified") === undefined ? "" : html`<p class="answer" role="status">The library is accepted as it is.</p>`)}
<nav class="tabs" aria-label="Which proposals">${tabs}</nav>
${all.length > 0 ? html`${rest}<ul class="rows">${rows}</ul>${all.length > LISTED ? rest : ""}` : html`<p>${none}</p>`}`;
  return { title: "Proposals", body };
}
