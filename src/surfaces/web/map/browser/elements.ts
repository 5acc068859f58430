import type { ElementDefinition, StylesheetJson } from "cytoscape";
import type { Line, PictureData } from "./picture-data.ts";
import { bendsBetween, type Wings } from "./places.ts";
import { spread } from "./spread.ts";

/** With more edges than this, their words would cover each other. */
const MOST_WITH_WORDS = 25;
const CELLS = { worded: { x: 240, y: 115 }, bare: { x: 130, y: 70 } };
export const NAME_PIXELS = 13;

/** The concepts come first, so that the elements can be added a part at a time. */
export function elementsOf(
  { concepts, edges, centre }: PictureData,
  wings: Wings | null,
): ElementDefinition[] {
  const hasWords = wings ? wings.hasWords : edges.length <= MOST_WITH_WORDS;
  const places = wings?.concepts ?? spread({ concepts, edges, centre }, hasWords ? CELLS.worded : CELLS.bare);
  const at = (place: number) => places.get(place) ?? { x: 0, y: 0 };
  const nodes = concepts.map(({ code, label }, place): ElementDefinition => {
    const side = at(place).x < 0 ? "left" : "right";
    return {
      data: { id: `c${place}`, label, caption: label, url: `/map?node=${encodeURIComponent(code)}` },
      pannable: true,
      position: { ...at(place) },
      classes: wings ? (place === centre ? "centre" : `beside ${side}`) : "",
    };
  });
  const lines = edges.map((line): ElementDefinition => {
    const { number, from, to, reads, marks, facts, kinds } = line;
    const row = wings?.rows.get(line);
    const words = row ? pointing(line, at(to).x > at(from).x) : reads;
    const data = {
      source: `c${from}`,
      target: `c${to}`,
      label: hasWords ? `${marks} ${words}`.trim() : marks.replaceAll(" ", ""),
      caption: [`${concepts[from]?.label} ${reads} ${concepts[to]?.label}`, facts]
        .filter(Boolean)
        .join(" · "),
      url: `/map/edges/${number}`,
      ...(row && bendsBetween(at(from), at(to), from === centre ? row : row.toReversed())),
    };
    return { data, classes: [...kinds, ...(row ? ["row"] : [])] };
  });
  return [...nodes, ...lines];
}

/** Arrowheads crowd each other in the middle, so the words say which way to read. */
function pointing({ reads, kinds }: Line, isRightwards: boolean): string {
  if (kinds.includes("both-ways")) return reads;
  return isRightwards ? `${reads} →` : `← ${reads}`;
}

/** A canvas cannot use the page's variables, so they are read from it. */
export function styleOf(box: HTMLElement, wings: Wings | null, isThicket: boolean): StylesheetJson {
  const page = getComputedStyle(box);
  const [ink, soft, card, edge, lamp, warn] = ["ink", "soft", "card", "edge", "lamp", "warn"].map((name) =>
    page.getPropertyValue(`--${name}`).trim(),
  );
  const type = { "font-family": "system-ui, sans-serif", "min-zoomed-font-size": isThicket ? 8 : 0 };
  const ground = {
    "text-background-color": card,
    "text-background-opacity": 1,
    "text-background-padding": 1,
  };
  const rules: Record<string, object> = {
    node: {
      ...type,
      ...ground,
      label: "data(label)",
      color: ink,
      width: 10,
      height: 10,
      "background-color": lamp,
      "font-size": NAME_PIXELS,
      "text-events": "yes",
      "text-wrap": "ellipsis",
      "text-max-width": 170,
      "text-margin-y": -2,
    },
    ".beside": {
      width: 8,
      height: 8,
      "font-size": wings?.hasWords ? NAME_PIXELS : 12,
      "text-valign": "center",
      "text-margin-y": 0,
      "text-background-opacity": 0,
      "text-wrap": (wings?.rowHeight ?? 0) >= 40 ? "wrap" : "ellipsis",
      "text-max-width": wings?.nameWidth ?? 0,
    },
    ".left": { "text-halign": "left", "text-margin-x": -4 },
    ".right": { "text-halign": "right", "text-margin-x": 4 },
    ".centre": {
      color: card,
      width: wings?.hasWords ? 110 : 56,
      height: 30,
      shape: "round-rectangle",
      "font-size": wings?.hasWords ? 15 : 12,
      "font-weight": "bold",
      "text-valign": "center",
      "text-margin-y": 0,
      "text-wrap": "wrap",
      "text-max-width": wings?.hasWords ? 110 : 60,
      "text-background-color": lamp,
      "text-background-padding": 3,
      "text-background-shape": "roundrectangle",
    },
    edge: {
      ...type,
      ...ground,
      label: "data(label)",
      color: soft,
      width: 1,
      "font-size": 12,
      "text-events": "yes",
      "curve-style": isThicket ? "straight" : "bezier",
      "line-color": edge,
      "source-arrow-color": edge,
      "target-arrow-color": edge,
      "arrow-scale": 0.8,
    },
    ".row": {
      "curve-style": "segments",
      "edge-distances": "node-position",
      "segment-weights": "data(shares)",
      "segment-distances": "data(distances)",
    },
    ".one-way": { "target-arrow-shape": "vee" },
    ".positive": { "target-arrow-shape": "triangle" },
    ".negative": { "target-arrow-shape": "tee" },
    ".zero": { "target-arrow-shape": "circle", "target-arrow-fill": "hollow" },
    ".both-ways.positive": { "source-arrow-shape": "triangle" },
    ".both-ways.negative": { "source-arrow-shape": "tee" },
    ".contradiction": {
      color: warn,
      width: 3,
      "font-weight": "bold",
      "line-color": warn,
      "source-arrow-color": warn,
      "target-arrow-color": warn,
    },
    ".past": { "line-style": "dotted" },
    ".lost": { "line-style": "dashed", "line-dash-pattern": [6, 4] },
    ".pointed": {
      color: lamp,
      "z-index": 1,
      "underlay-color": lamp,
      "underlay-opacity": 0.2,
      "underlay-padding": 4,
    },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
