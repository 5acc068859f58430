import type { Hono } from "hono";
import { html } from "hono/html";
import { CarrelError } from "../../../base/core/errors.ts";
import { count } from "../../../base/core/words.ts";
import { CATALOGUE_FORMATS } from "../../../features/catalogue/exports.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { tagsOf } from "../../../kernel/library/tags.ts";
import { download } from "../download.ts";
import type { Html, Page } from "../layout.ts";
import { showing, type Workbench } from "../requests.ts";
import { options, performNamed, writingPage } from "./frame.ts";

const MAP: Record<string, { title: string; ending: string }> = {
  graphml: { title: "GraphML, for drawing programs", ending: "graphml" },
  mermaid: { title: "Mermaid, a flowchart", ending: "mmd" },
  "json-ld": { title: "JSON-LD, a SKOS vocabulary", ending: "jsonld" },
};

/** The whole catalogue and the whole map. A draft is exported from its own page. */
export function libraryExportPages(app: Hono, bench: Workbench): void {
  app.get("/exports", showing(bench, exportsPage));

  app.get("/exports/map", async (context) => {
    const format = context.req.query("format") ?? "";
    const ending = MAP[format]?.ending;
    if (!ending) throw new CarrelError("usage", "There is no such format.", "Choose one from the list.");
    const name = `map.${ending}`;
    return download(context, name, (await performNamed(bench, "map export", { format })).text);
  });
}

function exportsPage(library: Library): Page {
  const tags = tagsOf(library.main.works())
    .filter(({ tag }) => disclosed(library, tag) === tag)
    .map(({ tag, works }): [string, string] => [tag, `Tagged ${tag} (${count(works, "work")})`]);
  const choice = (formats: [string, string][]): Html =>
    html`<label>Format <select name="format">${options(formats)}</select></label>`;
  const body = html`<p class="lede">Take your catalogue or your map to another program. A <a href="/drafts">draft</a> or a <a href="/tables">table</a> is saved from its own page.</p>
<h2>The catalogue</h2>
<form class="sheet across" action="/holdings/export" aria-label="The catalogue">${choice(CATALOGUE_FORMATS.map(({ name, label }) => [name, label]))}
  <label>Works <select name="tag">${options([["", "All"], ...tags])}</select></label>
  <label><input type="checkbox" name="notes"> With my notes</label><button>Download</button>
</form>
<p class="meta">To choose works in other ways, <a href="/holdings">filter the holdings</a>.</p>
<h2>The map</h2>
<form class="sheet across" action="/exports/map" aria-label="The map">${choice(Object.entries(MAP).map(([name, { title }]) => [name, title]))}<button>Download</button></form>
<p class="meta">It holds the edges that are in force, and the concepts that they join.</p>`;
  return writingPage("/exports", "Exports", body);
}
