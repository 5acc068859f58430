import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import { count } from "../../../base/core/words.ts";
import { filingsIn } from "../../../features/drafts/shelf.ts";
import { tableNamed, tablesIn } from "../../../features/tables/definition.ts";
import { fillerIn } from "../../../features/tables/fill.ts";
import type { Definition } from "../../../features/tables/record.ts";
import { tableOf } from "../../../features/tables/rows.ts";
import { type Dialogue, type Tabulated, tabulate } from "../../../features/tables/tabulate.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { catchUp } from "../../../kernel/operations/session.ts";
import { download } from "../download.ts";
import { type Html, type Page, page } from "../layout.ts";
import { pageOf, pager, pagingOf } from "../paging.ts";
import { blaming, formOf, Mistake, reading, showing, type Workbench, writing } from "../requests.ts";
import { draftUrl, standingOf } from "./drafts.ts";
import { performNamed, writingPage } from "./frame.ts";
import { isWithinQuote } from "./quote.ts";
import { Runs } from "./runs.ts";
import { estimateFor, goOnForm, TableForm, tableAsked, tableForm } from "./table-form.ts";
import { grid } from "./table-grid.ts";

const TITLE = "Evidence tables";
const PER_PAGE = { tables: 30, rows: 25 };
const ENDINGS = { csv: "csv", markdown: "md" };
const Accepted = TableForm.extend({ quote: z.string() });
const Correction = z.object({
  work: z.string(),
  column: z.string(),
  value: z.string().trim(),
  undo: z.string().optional(),
});

type Outcome = Pick<Tabulated, "status" | "stopped" | "failed">;
type Fillings = Runs<Definition, Outcome>;

export function tablePages(app: Hono, bench: Workbench): void {
  const runs: Fillings = new Runs(app, bench, "/tables");
  app.get(
    "/tables",
    showing(bench, (library, request) => listPage(library, request, runs)),
  );
  app.get(
    "/tables/:name",
    showing<"/tables/:name">(bench, (library, request) => tablePage(library, request, runs)),
  );

  app.post("/tables", async (context) => {
    const form = await formOf(context.req, TableForm);
    return writing(bench, async (session) => {
      const table = await tableAsked(session.library, form);
      const told = estimateFor(await fillerIn(session, bench.model), table, form);
      return context.html(page(session.library, writingPage("/tables", TITLE, told)));
    });
  });

  app.post("/tables/fill", async (context) => {
    const { quote, ...form } = await formOf(context.req, Accepted);
    const table = await reading(bench, (library) => tableAsked(library, form));
    const dialogue: Dialogue = {
      confirm: async (_, cost) => isWithinQuote(cost, quote),
      accept: "",
      prefix: "/",
    };
    runs.start(table.name, table, async (session) => {
      const { status, stopped, failed, proposal } = await tabulate(
        await fillerIn(session, bench.model),
        table,
        dialogue,
      );
      if (proposal) await catchUp(session);
      return { status, stopped, failed };
    });
    return context.redirect(runs.urlOf(table.name), 303);
  });

  app.post("/tables/:name/cell", async (context) => {
    const { undo, value, ...cell } = await formOf(context.req, Correction);
    if (!undo && !value) throw new Mistake("value", "Write your value.");
    const name = context.req.param("name");
    await blaming("value", () => performNamed(bench, "cell", { ...cell, name, value: undo ? "" : value }));
    return context.redirect(`${runs.urlOf(name)}?skip=${pagingOf(context.req, PER_PAGE.rows).skip}`, 303);
  });

  for (const [format, ending] of Object.entries(ENDINGS))
    app.get(`/tables/:name/${format}`, async (context) => {
      const name = context.req.param("name");
      return download(
        context,
        `${name}.${ending}`,
        (await performNamed(bench, "table", { name, format })).text,
      );
    });
}

function listPage(library: Library, request: HonoRequest, runs: Fillings): Page {
  const [all, paging] = [tablesIn(library).reverse(), pagingOf(request, PER_PAGE.tables)];
  const rows = pageOf(all, paging).map(({ name, works, columns }) => {
    const isGoing = runs.get(name)?.end === null;
    return html`<li><a href="${runs.urlOf(name)}">${disclosed(library, name)}</a><span class="meta">${isGoing ? "being filled · " : ""}${count(works.length, "work")} · ${disclosed(library, columns.join("; "))}</span></li>`;
  });
  const form =
    library.main.works().length > 0
      ? html`${tableForm(library)}<div id="estimate"></div>`
      : html`<p>A table is made from works that you hold, so first <a href="/holdings">add some</a>.</p>`;
  const body = html`<p class="lede">A row for each work, and a column for each of your questions. Every value leads to the words that it rests on.</p>
${rows.length > 0 ? html`<ul class="rows">${rows}</ul>` : ""}${pager(paging, all.length, "tables")}
<h2>Make a table</h2>${form}`;
  return writingPage("/tables", TITLE, body);
}

function tablePage(library: Library, request: HonoRequest<"/tables/:name">, runs: Fillings): Page {
  const name = request.param("name");
  const [run, outcome] = [runs.get(name), runs.resultOf(name)];
  const title = disclosed(library, name);
  const news = html`${runs.standing(library, name)}${outcome && outcomeOf(disclosed(library, outcome))}`;
  if (!tablesIn(library).some((one) => one.name === name)) {
    if (!run) throw new CarrelError("not-found", "There is no such table.", "");
    return writingPage("/tables", title, html`${news}<p><a href="/tables">All your tables</a></p>`);
  }
  const table = tableNamed(library, name);
  const [paging, url] = [pagingOf(request, PER_PAGE.rows), runs.urlOf(name)];
  const shown = disclosed(library, tableOf(library, { ...table, works: pageOf(table.works, paging) }));
  const isUnfinished = shown.rows.some(
    ({ note, cells }) => !note && cells.some(({ status }) => status === "not-read"),
  );
  const changes = html`<details><summary>Change its columns or rows</summary>${tableForm(library, table)}</details><div id="estimate"></div>`;
  const isGoing = run?.end === null;
  const body = html`<div id="filed" role="status">${filed(library, name)}</div>${news}
<div class="actions"><a href="${url}/csv" download>Save for Excel (CSV)</a><a href="${url}/markdown" download>Save as Markdown</a>
${isGoing ? "" : goOnForm(table, isUnfinished || outcome?.stopped ? "Go on reading" : "Bring it up to date")}</div>
${isGoing ? "" : changes}
${grid(shown, `${url}/cell?skip=${paging.skip}`)}${pager(paging, table.works.length, "rows")}`;
  return { ...writingPage("/tables", title, body), wide: true };
}

function filed(library: Library, name: string): Html | "" {
  const draft = filingsIn(library, name)[0]?.latest;
  return draft
    ? html`<p class="meta">Filed as <a href="${draftUrl(draft)}">a draft, version ${draft.version}</a>, ${standingOf(library, draft)}. The draft can be saved for Word or LaTeX.</p>`
    : "";
}

function outcomeOf({ status, stopped, failed }: Outcome): Html | "" {
  if (status === "done") return "";
  const words = {
    estimated:
      "The model or the cost has changed since you saw the estimate, so nothing was spent. Ask again to see the new one.",
    stopped: `It stopped early. ${stopped} All that was read is kept, and is not paid for again.`,
    incomplete: `${count(failed.length, "work")} could not be read.`,
  }[status];
  return html`<div class="problem" role="status"><p>${words}</p>${failed.map(({ work, problem }) => html`<p>${work}: ${problem}</p>`)}</div>`;
}
