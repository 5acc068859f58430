import dagre from "@dagrejs/dagre";
import { html } from "hono/html";
import { clip } from "../../../base/core/markdown-text.ts";
import type { MapView } from "../../../features/curation/map-view.ts";
import { lossMark } from "../../../kernel/disclosure/retracted.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import { operatorOf } from "../../../kernel/map/tuple.ts";
import type { Html } from "../layout.ts";

const LABEL_CHARACTERS = 34;
const NODE_HEIGHT = 34;
/** A wider drawing could not be read if it were shrunk to fit a phone, so it scrolls. */
const SHRINKABLE_WIDTH = 520;

interface Point {
  x: number;
  y: number;
}
type Box = Point & { width: number; points?: Point[] };

/** Laid out here, so that the page needs no script and each edge and node is a plain link. */
export function drawing({ graph, edges, lit }: MapView): Html {
  const layout = new dagre.graphlib.Graph({ multigraph: true });
  layout.setGraph({ rankdir: "LR", nodesep: 22, ranksep: 56, edgesep: 18, marginx: 16, marginy: 16 });
  const concepts = graph.conceptsOf(edges);
  // A code such as "constructor" would be no safe key.
  const key = (code: string): string => `node ${code}`;
  for (const { code, label } of concepts)
    layout.setNode(key(code), {
      width: widthOf(clip(label, LABEL_CHARACTERS), 15) + 24,
      height: NODE_HEIGHT,
    });
  const joins = edges.map((edge) => {
    const tuple = graph.meaning(edge);
    const operator = operatorOf(tuple, graph.legend);
    const ends = { v: key(tuple.subject), w: key(tuple.object), name: edge.hash };
    const mark = lossMark(graph.view, edge);
    layout.setEdge(ends, { width: widthOf(operator.reads + mark, 13) + 10, height: 24, labelpos: "c" });
    return { edge, tuple, operator, ends, mark };
  });
  dagre.layout(layout);

  const lines = joins.map(({ edge, tuple, operator, ends, mark }) => {
    const { x, y, width, points = [] } = layout.edge(ends) as Box;
    const [from, to] = [tuple.subject, tuple.object].map((code) => graph.concept(code).label);
    const light = lit.size === 0 ? "" : lit.has(edge.hash) ? "lit" : "dim";
    return html`<a class="line ${light}" href="/map/edges/${shortSeq(edge.seq)}" aria-label="${from} ${operator.reads} ${to}${mark}: the evidence">
  <path d="${curve(points)}" stroke-dasharray="${mark ? "5 5" : "none"}" marker-end="${operator.symmetric ? "none" : "url(#arrow)"}"/>
  <rect x="${x - width / 2}" y="${y - 12}" width="${width}" height="24" rx="4"/><text x="${x}" y="${y}">${operator.reads}${mark}</text>
</a>`;
  });
  const nodes = concepts.map(({ code, label }) => {
    const { x, y, width } = layout.node(key(code)) as Box;
    return html`<a class="node" href="/map?node=${encodeURIComponent(code)}"><title>${label}</title>
  <rect x="${x - width / 2}" y="${y - NODE_HEIGHT / 2}" width="${width}" height="${NODE_HEIGHT}" rx="17"/><text x="${x}" y="${y}">${clip(label, LABEL_CHARACTERS)}</text>
</a>`;
  });
  const { width = 0, height = 0 } = layout.graph() as { width?: number; height?: number };
  return html`<div class="drawing" role="group" aria-label="The map, drawn" tabindex="0"><svg class="${width < SHRINKABLE_WIDTH ? "fits" : ""}" viewBox="0 0 ${Math.ceil(width)} ${Math.ceil(height)}" width="${Math.ceil(width)}" height="${Math.ceil(height)}">
<marker id="arrow" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto"><path class="arrow" d="M0 0L10 5L0 10z"/></marker>
${lines}${nodes}</svg></div>`;
}

/** There is no font here to measure with. A Chinese or Japanese character is square, and a letter about half that. */
function widthOf(text: string, size: number): number {
  return Math.ceil(
    [...text].reduce((width, character) => width + (character > "\u2e7f" ? size : 0.54 * size), 0),
  );
}

function curve([first, ...rest]: Point[]): string {
  const at = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const bends = rest.map((point, place) => {
    const next = rest[place + 1];
    return next
      ? `Q${at(point)} ${at({ x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`
      : `L${at(point)}`;
  });
  return first ? `M${at(first)}${bends.join("")}` : "";
}
