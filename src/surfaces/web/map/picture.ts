import { html } from "hono/html";
import { conceptsIn, type SeenEdge } from "../../../features/curation/map-view.ts";
import type { Concept } from "../../../features/map/queries/graph.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import type { Html } from "../layout.ts";
import type { Line, PictureData } from "./browser/picture-data.ts";

/** Each is told by a character and by the line's form, so none depends on colour. `end` is drawn in the key. */
const KINDS = {
  positive: { mark: "+", means: "raises, or rises with", end: "M26 2L34 6L26 10z" },
  negative: { mark: "−", means: "lowers, or falls with", end: "M32 1h2v10h-2z" },
  zero: { mark: "0", means: "no effect", end: "M26 6a4 4 0 1 0 8 0a4 4 0 1 0 -8 0" },
  contradiction: { mark: "≠", means: "contradiction", end: "" },
  lost: { mark: "†", means: "evidence lost", end: "" },
  past: { mark: "×", means: "no longer in force", end: "" },
};
type Kind = keyof typeof KINDS;

function kindsOf({ operator, isContradiction, loss, status }: SeenEdge): Kind[] {
  const kinds = [
    operator.sign,
    isContradiction && "contradiction",
    loss && "lost",
    status !== "in-force" && "past",
  ];
  return kinds.filter((kind): kind is Kind => Boolean(kind));
}

export function marksOf(edge: SeenEdge): string {
  return kindsOf(edge)
    .map((kind) => KINDS[kind].mark)
    .join(" ");
}

/** The marks, in words. */
export function factsOf({ operator: { sign }, rivals, isContradiction, loss, status }: SeenEdge): string {
  const against = rivals.map(({ seq }) => `edge ${shortSeq(seq)}`).join(", ");
  return [
    sign && (sign === "zero" ? "no effect" : sign),
    isContradiction && (against ? `contradicted by ${against}` : "a contradiction"),
    loss && `evidence ${loss}`,
    status !== "in-force" && status,
  ]
    .filter(Boolean)
    .join(" · ");
}

function dataOf(edges: SeenEdge[], chosen: Concept | null): PictureData {
  const counted = conceptsIn(edges);
  const places = new Map(counted.map(([{ code }], place) => [code, place]));
  const lines = edges.map(
    (edge): Line => ({
      number: shortSeq(edge.seq),
      from: places.get(edge.from.code) ?? 0,
      to: places.get(edge.to.code) ?? 0,
      reads: edge.operator.reads,
      marks: marksOf(edge),
      facts: factsOf(edge),
      kinds: [...kindsOf(edge), edge.operator.symmetric ? "both-ways" : "one-way"],
    }),
  );
  const hub = edges.length > 2 && counted[0]?.[1] === edges.length ? 0 : null;
  const concepts = counted.map(([{ code, label }]) => ({ code, label }));
  return { concepts, edges: lines, centre: places.get(chosen?.code ?? "") ?? hub };
}

/** The browser draws it. The lists under it say the same, for those who do not use the picture. */
export function picture(edges: SeenEdge[], chosen: Concept | null): Html {
  const key = Object.entries(KINDS)
    .filter(([kind]) => kind !== "past" || edges.some(({ status }) => status !== "in-force"))
    .map(
      ([kind, { mark, means, end }]) =>
        html`<li><svg class="${kind}" viewBox="0 0 36 12" aria-hidden="true"><path d="M0 6H${kind === "zero" ? 26 : 33}"/><path class="end" d="${end}"/></svg><b>${mark}</b> ${means}</li>`,
    );
  return html`<figure id="picture" aria-busy="true" data-picture="${JSON.stringify(dataOf(edges, chosen))}">
<div class="picture-bar">
  <p class="meta caption">Drawing…</p>
  <button type="button" class="quiet" data-key="+" aria-label="Zoom in">+</button><button type="button" class="quiet" data-key="-" aria-label="Zoom out">−</button><button type="button" class="quiet" data-key="0">Fit</button>
  <span class="pan">${[
    ["Left", "←"],
    ["Up", "↑"],
    ["Down", "↓"],
    ["Right", "→"],
  ].map(
    ([way = "", arrow]) =>
      html`<button type="button" class="quiet" data-key="Arrow${way}" aria-label="Look ${way.toLowerCase()}">${arrow}</button>`,
  )}</span>
</div>
<div class="picture-box" role="img" tabindex="0" aria-label="The map, drawn. Arrow keys move it, plus and minus zoom, and zero fits it. The lists below say the same."></div>
<figcaption><ul class="picture-key" aria-label="Key">${key}</ul></figcaption>
</figure>`;
}
