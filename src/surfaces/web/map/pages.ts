import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import { count } from "../../../base/core/words.ts";
import { mapView } from "../../../features/curation/map-view.ts";
import { EMPTY_MAP } from "../../../features/map/edges.ts";
import { inShelfOrder } from "../../../features/map/queries/graph.ts";
import { mapDecode, mapRead } from "../../../features/map/read.ts";
import { personalNodes, readAloud } from "../../../kernel/disclosure/personal.ts";
import { lossMark, retractionsAt } from "../../../kernel/disclosure/retracted.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import { retractionNotes } from "../../../kernel/proposals/display/retractions.ts";
import { notice, type Page, quotation, reasonField } from "../layout.ts";
import { formOf, showing, type Workbench } from "../requests.ts";
import { drawing } from "./drawing.ts";

export function mapPages(app: Hono, bench: Workbench): void {
  app.get("/map", showing(bench, mapPage));
  app.get("/map/edges/:seq", showing(bench, edgePage));
  app.post("/map/personal", showing(bench, personalPage));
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
  const { edges, lit, left, radius, opposed, graph } = view;
  const focused = Boolean(words || node || blast);
  const title = blast ? `What leans on edge ${blast}` : node ? graph.named(node).label : "The map";
  const rows = inShelfOrder(edges.filter(({ hash }) => !focused || lit.has(hash))).map(
    (edge) =>
      html`<li><a href="/map/edges/${shortSeq(edge.seq)}">${readAloud(library, edge.tuple)}${lossMark(library, edge)}</a> <span class="meta">edge ${shortSeq(edge.seq)}</span></li>`,
  );
  const personal = html`<details id="personal" class="set-up"><summary>Personal edges are closed</summary>
  <p>Opening them is recorded, with your name and your reason.</p>
  <form class="inline" method="post" action="/map/personal" data-panel>${reasonField("Why are you looking?", true)}<button class="quiet">Open them</button></form>
</details>`;
  const body = html`<h1>${title}</h1>
<form class="inline" role="search" action="/map">
  <input type="search" name="q" value="${words}" aria-label="Search the map" placeholder="Search the map"><button class="quiet">Search</button>
  ${focused ? html`<a href="/map">The whole map</a>` : ""}
</form>
${edges.length > 0 ? drawing(view) : html`<p class="lede">${focused ? "No edge in force has those words." : EMPTY_MAP}</p>`}
${left > 0 ? html`<p class="meta">${count(left, "more edge is", "more edges are")} not drawn. Search, or choose a concept, to see others.</p>` : ""}
${opposed ? html`<div class="notes">${notice(library, opposed)}</div>` : ""}
${radius ? html`<div class="notes">${notice(library, radius)}</div>` : html`<ul class="rows">${rows}</ul>`}
${personalNodes(library).length > 0 ? personal : ""}`;
  return { title, place: "Map", body, wide: true };
}

function edgePage(library: Library, request: HonoRequest<"/map/edges/:seq">): Page {
  const [edge] = mapRead(library, [request.param("seq")]).value.edges;
  if (!edge)
    throw new CarrelError(
      "not-allowed",
      "That edge is a personal matter.",
      "It can be opened at the foot of the map.",
    );
  const title = readAloud(library, edge);
  const body = html`<h1>${title}</h1>
<p class="onward"><span>Edge ${shortSeq(edge.seq)} · ${edge.status.replace("-", " ")}</span><a href="/map?blast=${shortSeq(edge.seq)}">Show its blast radius</a></p>
${edge.lostEvidence && html`<p class="problem">It has no evidence left: all that it rested on was ${edge.lostEvidence}.</p>`}
${notice(library, retractionNotes(library, retractionsAt(library, edge.pointers)))}
<h2>Evidence</h2>
${edge.evidence.map(({ pointer, text }) => quotation(library, pointer, text ?? "(These words were withdrawn.)"))}`;
  return { title, place: "Map", body };
}
