import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { count } from "../../../base/core/words.ts";
import { press } from "../../../features/conversation/press.ts";
import { markFindingsSeen } from "../../../features/findings/list.ts";
import { Disposition } from "../../../features/findings/record.ts";
import { findingLine } from "../../../features/findings/text.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { FOREIGN_LANDING } from "../../../kernel/proposals/landings.ts";
import type { Finding } from "../../../kernel/record/rows.ts";
import { withRetries } from "../chat/retry.ts";
import { type Html, notice, type Page, page, reasonField, timeOf, turnUrl } from "../layout.ts";
import { pageOf, pager, pagingOf } from "../paging.ts";
import { formOf, showing, type Workbench, writing } from "../requests.ts";
import { ratifying } from "./ratify.ts";

const LISTED = 25;
/** Each has its heading, and what its pager calls them. */
const GROUPS: Record<Finding["status"], [string, string]> = {
  open: ["Open", "open findings"],
  checking: ["Waiting to be confirmed", "findings to be confirmed"],
  later: ["For later", "findings for later"],
  fixed: ["Fixed", "fixed findings"],
  expected: ["Expected", "expected findings"],
};
const SETTLED: Finding["status"][] = ["fixed", "expected"];
const UNSETTLED: Finding["status"][] = ["open", "checking", "later"];

const Disposal = z.object({
  disposition: Disposition,
  reason: z.string().trim().min(1, "Say why, in a few words."),
});
const Shown = z.object({ findings: z.string().regex(/^\d+( \d+)*$/) });

export function findingPages(app: Hono, bench: Workbench): void {
  app.get(
    "/findings",
    showing(bench, (library, request) => {
      const { title, body, fresh } = findingsPage(library, request);
      const report = html`<form method="post" action="/findings/seen" data-seen><input type="hidden" name="findings" value="${fresh.join(" ")}"></form>`;
      return { title, body: html`${body}${fresh.length > 0 && !library.forge ? report : ""}` };
    }),
  );

  // Opening the list marks the findings that it shows as seen, which is a write.
  app.post("/findings", (context) =>
    writing(bench, async (session) => {
      const listed = findingsPage(session.library, context.req);
      await markFindingsSeen(session, listed.fresh);
      return context.html(page(session.library, listed));
    }),
  );

  app.post("/findings/seen", async (context) => {
    const { findings } = await formOf(context.req, Shown);
    return writing(bench, async (session) => {
      await markFindingsSeen(session, findings.split(" ").map(Number));
      return context.html(page(session.library, { title: "Findings", body: html`<h1>Findings</h1>` }));
    });
  });

  // The answer is the one card, which keeps its place in her list.
  app.post("/findings/:number{[0-9]+}", async (context) => {
    const { disposition, reason } = await formOf(context.req, Disposal);
    const number = Number(context.req.param("number"));
    return writing(bench, async (session) => {
      const { library } = session;
      const answer = await press(session, `/finding ${number} ${disposition} — ${reason}`);
      const cards = library.state.findings.where("number", number).map((one) => card(library, one, answer));
      const body = html`<h1>Findings</h1><ul class="cards">${cards}</ul>`;
      return context.html(page(library, { title: "Findings", body }));
    });
  });
}

/** `fresh` are the new findings that it shows. */
function findingsPage(library: Library, request: HonoRequest): Page & { fresh: number[] } {
  const isSettled = request.query("settled") !== undefined;
  const groups = (isSettled ? SETTLED : UNSETTLED).map((status) => {
    const [all, paging] = [
      library.state.findings.where("status", status).reverse(),
      pagingOf(request, LISTED, status),
    ];
    return { status, all, paging, shown: pageOf(all, paging) };
  });
  // The group whose page she turned comes first, so that she need not look for it.
  const turned = [...new URL(request.url).searchParams.keys()].at(-1);
  const lists = groups
    .filter(({ all }) => all.length > 0)
    .sort((a, b) => Number(b.status === turned) - Number(a.status === turned))
    .map(({ status, all, paging, shown }) => {
      const [heading, things] = GROUPS[status];
      const elsewhere = all.filter((one) => one.unseen && !shown.includes(one)).length;
      const rest = pager(
        { ...paging, urlFrom: (skip) => `/findings?${isSettled ? "settled&" : ""}${status}=${skip}` },
        all.length,
        things,
      );
      return html`<h2>${heading}</h2>${rest}
${elsewhere > 0 ? html`<p class="meta">${count(elsewhere, "new finding is", "new findings are")} on another page of this list.</p>` : ""}
<ul class="cards">${shown.map((finding) => card(library, finding))}</ul>${all.length > LISTED ? rest : ""}`;
    });
  const none = isSettled
    ? "No finding has been fixed, or marked as expected."
    : "Nothing is waiting. When a watcher thinks that something looks wrong, it is noted here.";
  const body = html`<h1>Findings</h1>
<nav class="tabs" aria-label="Which findings"><a href="/findings" aria-current="${String(!isSettled)}" data-stays>Waiting</a><a href="/findings?settled" aria-current="${String(isSettled)}" data-stays>Settled</a></nav>
${ratifying(library)}
${lists.length > 0 ? lists : html`<p class="lede">${none}</p>`}`;
  const fresh = groups.flatMap(({ shown }) => shown.flatMap(({ number, unseen }) => (unseen ? number : [])));
  return { title: "Findings", body, fresh };
}

function card(library: Library, finding: Finding, answer: string = ""): Html {
  const { number, kind, time, turn, unseen, status } = finding;
  const reply = library.state.turns.get(turn ?? "");
  const buttons = Disposition.options.map(
    (word) => html`<button class="quiet" name="disposition" value="${word}">${word}</button>`,
  );
  const dispose = library.forge
    ? html`<p class="meta">An administrator disposes of it in an issue, with <code>/finding ${number} fixed</code>, <code>later</code> or <code>expected</code> and a reason.</p>`
    : html`<form class="inline" method="post" action="/findings/${number}" data-updates="finding-${number}" novalidate><button hidden disabled></button>${reasonField("Your reason, in a line", true)}${buttons}</form>`;
  const line = withRetries(library, findingLine(library, finding), false);
  // Its own message gives commands for what is a button here.
  const words =
    kind === FOREIGN_LANDING && !library.forge
      ? html`<p><strong>Finding ${number}</strong> (${timeOf(time, "day")}): The library's history was changed outside Carrel.</p>`
      : html`${notice(library, line.text)}${line.buttons}`;
  const isOver = SETTLED.includes(status) || (answer !== "" && status !== "open");
  return html`<li id="finding-${number}" class="${unseen ? "new" : ""}">${words}
${reply && html`<p class="onward"><a href="${turnUrl(reply)}">See the reply</a></p>`}${isOver ? "" : dispose}
${answer && html`<div class="answer" role="status">${notice(library, withRetries(library, answer).text)}</div>`}</li>`;
}
