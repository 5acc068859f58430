import type { HonoRequest } from "hono";
import { html } from "hono/html";
import { count } from "../../../base/core/words.ts";
import { conceptsIn, type MapView, type SeenEdge } from "../../../features/curation/map-view.ts";
import { type Concept, type Graph, inShelfOrder } from "../../../features/map/queries/graph.ts";
import { oppositions } from "../../../features/map/signs.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import { inPlainWords } from "../../../kernel/map/tuple.ts";
import { type Html, notice } from "../layout.ts";
import { type Paging, pageOf, pager, pagingOf } from "../paging.ts";
import { factsOf, marksOf } from "./picture.ts";

const ROWS = 50;

export function conceptUrl({ code }: Concept): string {
  return `/map?node=${encodeURIComponent(code)}`;
}

/** The next page opens at its list, and not at the picture. */
function pagingAt(request: HonoRequest, parameter: string, id: string): Paging {
  const paging = pagingOf(request, ROWS, parameter);
  return { ...paging, urlFrom: (skip) => `${paging.urlFrom(skip)}#${id}` };
}

export function edgeRows(graph: Graph, edges: SeenEdge[]): Html {
  const rows = edges.map((edge) => {
    const [number, facts] = [shortSeq(edge.seq), factsOf(edge)];
    const words = inPlainWords(edge.tuple, graph.legend, (code) => graph.concept(code).label);
    return html`<li><a href="/map/edges/${number}">${words}</a> <span class="meta">${facts && html`<b aria-hidden="true">${marksOf(edge)}</b> ${facts} · `}edge ${number}</span></li>`;
  });
  return html`<ul class="rows">${rows}</ul>`;
}

/** The opposed results that these edges are among, with each side's source. */
export function opposedResults(graph: Graph, edges: SeenEdge[]): Html | "" {
  const sides = edges.flatMap((edge) => (edge.rivals.length > 0 ? [edge, ...edge.rivals] : []));
  const { text } = oppositions(
    graph,
    inShelfOrder([...new Map(sides.map((one) => [one.hash, one])).values()]),
  );
  return text && html`<div class="notes">${notice(graph.view, text)}</div>`;
}

export function lists({ graph, chosen }: MapView, edges: SeenEdge[], request: HonoRequest): Html {
  const [ofEdges, ofConcepts] = [
    pagingAt(request, "skip", "edges"),
    pagingAt(request, "concepts", "concepts"),
  ];
  const listed = pageOf(edges, ofEdges);
  const concepts = conceptsIn(edges).filter(([{ code }]) => code !== chosen?.code);
  const rows = pageOf(concepts, ofConcepts).map(
    ([concept, many]) =>
      html`<li><a href="${conceptUrl(concept)}">${concept.label}</a> <span class="meta">${count(many, "edge")}</span></li>`,
  );
  return html`<div class="map-lists">
<section aria-labelledby="edges"><h2 id="edges">Edges</h2>${pager(ofEdges, edges.length, "edges")}${edgeRows(graph, listed)}${edges.length > ROWS ? pager(ofEdges, edges.length, "edges") : ""}${opposedResults(graph, listed)}</section>
<section aria-labelledby="concepts"><h2 id="concepts">${chosen ? "Joined to it" : "Concepts"}</h2>${pager(ofConcepts, concepts.length, "concepts")}<ul class="rows">${rows}</ul></section>
</div>`;
}
