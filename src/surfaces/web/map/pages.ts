import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import {
  edgesNumbered,
  type MapView,
  mapView,
  type SeenEdge,
  seen,
} from "../../../features/curation/map-view.ts";
import { EMPTY_MAP } from "../../../features/map/edges.ts";
import { type ExportFormat, mapExport } from "../../../features/map/export.ts";
import { centralEdges } from "../../../features/map/overview.ts";
import { Graph } from "../../../features/map/queries/graph.ts";
import { mapDecode } from "../../../features/map/read.ts";
import { personalNodes, readAloud } from "../../../kernel/disclosure/personal.ts";
import { retractionsAt } from "../../../kernel/disclosure/retracted.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import { retractionNotes } from "../../../kernel/proposals/display/retractions.ts";
import { type Html, notice, type Page, quotation, reasonField } from "../layout.ts";
import { formOf, reading, showing, type Workbench } from "../requests.ts";
import { conceptUrl, edgeRows, lists, opposedResults } from "./lists.ts";
import { picture } from "./picture.ts";

/** More than this are a thicket, and are drawn when she asks. All the edges at one concept are always drawn. */
const DRAWN_AT_FIRST = 150;

const FILES: Record<ExportFormat, { title: string; ending: string; type: string }> = {
  graphml: { title: "GraphML", ending: "graphml", type: "application/graphml+xml" },
  "json-ld": { title: "JSON-LD", ending: "jsonld", type: "application/ld+json" },
  mermaid: { title: "Mermaid", ending: "mmd", type: "text/plain" },
};

const SIEVES: { name: string; title: string; keeps(edge: SeenEdge): boolean }[] = [
  { name: "", title: "All", keeps: () => true },
  { name: "contradictions", title: "Contradictions", keeps: ({ isContradiction }) => isContradiction },
  { name: "lost", title: "Evidence lost", keeps: ({ loss }) => loss !== null },
];

export function mapPages(app: Hono, bench: Workbench): void {
  // One transaction, since taking the index's lock for each edge costs more than reading the edge.
  app.get(
    "/map",
    showing(bench, (library, request) => library.database.transaction(() => mapPage(library, request))),
  );
  app.get("/map/edges/:seq", showing(bench, edgePage));
  app.post("/map/personal", showing(bench, personalPage));
  for (const [format, { ending, type }] of Object.entries(FILES))
    app.get(`/map/map.${ending}`, async (context) => {
      const text = await reading(bench, (library) =>
        library.database.transaction(() => mapExport(library, format as ExportFormat)),
      );
      return context.body(text, 200, {
        "content-type": `${type}; charset=utf-8`,
        "content-disposition": `attachment; filename="map.${ending}"`,
      });
    });
}

async function personalPage(library: Library, request: HonoRequest): Promise<Page> {
  const { reason } = await formOf(request, z.object({ reason: z.string() }));
  const { text } = await mapDecode(library, [], reason);
  const body = html`<h1>Personal edges</h1><div class="words">${notice(null, text)}</div>`;
  return { title: "Personal edges", place: "Map", body };
}

function mapPage(library: Library, request: HonoRequest): Page {
  const { q, node, blast } = request.query();
  const words = q?.trim();
  const view = mapView(library, { words, node, blast });
  const { chosen, radius } = view;
  const focused = Boolean(words || node || blast);
  const title = blast ? `What leans on edge ${blast}` : (chosen?.label ?? "The map");
  const none = chosen
    ? "No edge in force joins this concept."
    : words
      ? "No edge in force has those words."
      : "There is no edge to show.";
  const isEmpty = !focused && library.main.map.size() === 0;
  const personal = html`<details id="personal" class="set-up"><summary>Personal edges are closed</summary>
  <p>They are left out of the picture, the lists and the saved files. Opening them is recorded, with your name and your reason.</p>
  <form class="inline" method="post" action="/map/personal" data-panel>${reasonField("Why are you looking?", true)}<button class="quiet">Open them</button></form>
</details>`;
  const body = html`<div class="map-heading"><h1>${title}</h1>
${focused ? html`<a href="/map">The whole map</a>` : ""}
<form class="inline" role="search" action="/map">
  <input type="search" name="q" value="${words}" aria-label="Search the map" placeholder="Search the map"><button class="quiet">Search</button>
</form></div>
${view.edges.length > 0 ? shown(view, request) : html`<p class="lede">${isEmpty ? EMPTY_MAP : none}</p>`}
${radius ? html`<div class="notes">${notice(library, radius)}</div>` : ""}
${personalNodes(library).length > 0 ? personal : ""}`;
  return { title, place: "Map", body, wide: true };
}

function shown(view: MapView, request: HonoRequest): Html {
  const { only = "", draw } = request.query();
  const urlWith = (name: string, value: string): string => {
    const { searchParams } = new URL(request.url);
    for (const old of ["skip", "concepts", name]) searchParams.delete(old);
    if (value) searchParams.set(name, value);
    return `/map?${searchParams}`;
  };
  const figure = ({ length }: unknown[]): string => length.toLocaleString("en");
  const sieved = SIEVES.map((sieve) => ({ ...sieve, edges: view.edges.filter(sieve.keeps) })).filter(
    ({ edges }) => edges.length > 0,
  );
  const { name: current = "", edges = view.edges } = sieved.find(({ name }) => name === only) ?? {};
  const tabs = sieved.map(
    ({ name, title, edges }) =>
      html`<a href="${urlWith("only", name)}" aria-current="${String(name === current)}">${title} ${figure(edges)}</a>`,
  );
  const isWhole = view.chosen || draw === "all" || edges.length <= DRAWN_AT_FIRST;
  const drawn = isWhole ? edges : centralEdges(view.graph, edges, DRAWN_AT_FIRST);
  const saving = Object.values(FILES).map(
    ({ title, ending }) => html`<a href="/map/map.${ending}" download>${title}</a>`,
  );
  return html`<div class="map-heading">
${tabs.length > 1 ? html`<nav class="tabs" aria-label="Which edges">${tabs}</nav>` : ""}
<p class="meta">${figure(drawn)} of ${figure(edges)} edges drawn${isWhole ? "." : html`, between the best-connected concepts. <a href="${urlWith("draw", "all")}">Draw them all</a> ·`} <a href="#edges">Go to the list</a></p>
</div>
${picture(drawn, view.chosen)}
<p class="onward"><span>Save the whole map as</span>${saving}</p>
${lists(view, edges, request)}`;
}

function edgePage(library: Library, request: HonoRequest<"/map/edges/:seq">): Page {
  const [edge] = edgesNumbered(library, request.param("seq"));
  if (!edge)
    throw new CarrelError(
      "not-allowed",
      "That edge is a personal matter.",
      "It can be opened at the foot of the map.",
    );
  const graph = new Graph(library);
  const [own] = seen(graph, library.main.map.among([edge.hash]));
  const title = readAloud(library, edge);
  const ends = [...new Set(own ? [own.from, own.to] : [])].map(
    (concept) => html`<a href="${conceptUrl(concept)}">Go to “${concept.label}”</a>`,
  );
  const body = html`<h1>${title}</h1>
<p class="onward"><span>Edge ${shortSeq(edge.seq)} · ${edge.status.replace("-", " ")}</span>${ends}<a href="/map?blast=${shortSeq(edge.seq)}">Show its blast radius</a></p>
${edge.lostEvidence && html`<p class="problem">It has no evidence left: all that it rested on was ${edge.lostEvidence}.</p>`}
${notice(library, retractionNotes(library, retractionsAt(library, edge.pointers)))}
<h2>Evidence</h2>
${edge.evidence.map(({ pointer, text }) => quotation(library, pointer, text ?? "(These words were withdrawn.)"))}
${own?.rivals.length ? html`<h2>Contradicted by</h2>${edgeRows(graph, seen(graph, own.rivals))}${opposedResults(graph, [own])}` : ""}`;
  return { title, place: "Map", body };
}
