import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { catalogueOf } from "../../../features/catalogue/browsing.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Page } from "../layout.ts";
import { showing, type Workbench } from "../requests.ts";
import { catalogueExport, listing } from "./catalogue.ts";
import { hits, searchForm } from "./hits.ts";
import { dropZone, intakePages } from "./intake.ts";
import { shelvesPage } from "./shelves.ts";
import { tagMany } from "./tag-many.ts";
import { workPage } from "./work.ts";
import { workActions } from "./work-actions.ts";

export function holdingsPages(app: Hono, bench: Workbench): void {
  app.get("/holdings", showing(bench, holdingsPage));
  app.get("/holdings/shelves", showing(bench, shelvesPage));
  app.get("/holdings/export", catalogueExport(bench));
  app.post("/holdings/tag", tagMany(bench));
  app.get("/works/:id", showing(bench, workPage));
  workActions(app, bench);
  intakePages(app, bench);
}

async function holdingsPage(library: Library, request: HonoRequest): Promise<Page> {
  const catalogue = await catalogueOf(library);
  const [query = "", tag = ""] = [request.query("q")?.trim(), request.query("tag")?.trim()];
  if (query) {
    const body = html`<h1>Search the holdings</h1><p class="onward"><a href="/holdings">All the holdings</a></p>
${searchForm(library, catalogue, query, tag)}${await hits(library, catalogue, request, query, tag)}`;
    return { title: "Search the holdings", place: "Holdings", body };
  }
  const quarantined = library.main.quarantined().length;
  const body = html`<div class="holdings-head"><div><h1>Holdings</h1>
<p class="onward"><a href="/holdings/shelves">Shelves and tags</a>${
    quarantined > 0 && html`<a href="/holdings/shelves#quarantine">In quarantine: ${quarantined}</a>`
  }<a href="/manuscript">Check a manuscript</a><a href="/models">Search by meaning</a></p>
${searchForm(library, catalogue, query, tag)}</div>${dropZone(library)}</div>
<div id="listed">${listing(library, catalogue, request)}</div>`;
  return { title: "Holdings", place: "Holdings", body, wide: true };
}
