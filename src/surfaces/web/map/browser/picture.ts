import cytoscape, { type Core, type EventObject, type Position } from "cytoscape";
import { closest, create, one } from "../../browser/dom.ts";
import { showBeside } from "../../reading/browser/panel.ts";
import { elementsOf, NAME_PIXELS, styleOf } from "./elements.ts";
import type { PictureData } from "./picture-data.ts";
import { wings } from "./places.ts";

/** With more edges than this, the picture is painted more cheaply. */
const MOST_IN_FULL = 300;
const ADDED_AT_ONCE = 150;
const ZOOM_STEP = 1.35;
const PAN_PIXELS = 90;
const MARGIN = 6;
const PIXELS_A_LANDMARK = 130;
/** The page's policy refuses the style element that Cytoscape adds, unless it finds this id. map.css has its one rule. */
const OWN_STYLES = "__________cytoscape_stylesheet";
const HINT = "Choose a concept or an edge. Drag to move.";
const PARTLY = "Some are out of view. Drag, or press Fit.";

const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);

export async function draw(figure: HTMLElement): Promise<void> {
  const data: PictureData = JSON.parse(figure.dataset.picture ?? "");
  const box = one(".picture-box", figure);
  if (!document.getElementById(OWN_STYLES)) document.head.append(create("template", { id: OWN_STYLES }));
  const isThicket = data.centre === null && data.edges.length > MOST_IN_FULL;
  box.classList.toggle("small", data.edges.length <= 12);
  const placed = () =>
    data.centre === null ? null : wings(data, data.centre, box.clientWidth, box.clientHeight);
  const cy = cytoscape({
    container: box,
    minZoom: 0.02,
    maxZoom: 3,
    autoungrabify: true,
    autounselectify: true,
    boxSelectionEnabled: false,
    textureOnViewport: isThicket,
  });
  const restyle = (): unknown => cy.style(styleOf(box, placed(), isThicket));
  restyle();
  // A part at a time, so that the page answers her meanwhile.
  const elements = elementsOf(data, placed());
  // Out of sight, nothing is painted for each part.
  cy.pan({ x: 1e6, y: 1e6 });
  for (let start = 0; start < elements.length; start += ADDED_AT_ONCE) {
    cy.add(elements.slice(start, start + ADDED_AT_ONCE));
    await nextFrame();
  }
  // Rows are opened at a size that can be read, even if some are then out of the box.
  const open = (): void => fit(cy, data.centre === null ? 0 : 0.9);
  open();
  if (data.centre === null) keepLandmarks(cy);
  await nextFrame();

  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle);
  let width = box.clientWidth;
  new ResizeObserver(() => {
    if (width === box.clientWidth) return;
    width = box.clientWidth;
    cy.resize();
    if (data.centre !== null) {
      cy.elements().remove();
      restyle();
      cy.add(elementsOf(data, placed()));
    }
    open();
  }).observe(box);
  steer(cy, figure, box);
  leadOn(cy, one(".caption", figure), box);
}

/** The busiest concepts' names stay at a size that can be read, however far out she zooms. */
function keepLandmarks(cy: Core): void {
  const landmarks = cy
    .nodes()
    .slice(0, Math.round(cy.width() / PIXELS_A_LANDMARK))
    .filter((node) => node.degree(false) > 2);
  const resize = (): void => {
    const scale = Math.max(1, 1 / cy.zoom());
    const [size, dot] = [NAME_PIXELS * scale, 10 * scale];
    landmarks.style({
      "font-size": size,
      "text-max-width": 170 * scale,
      "font-weight": "bold",
      width: dot,
      height: dot,
      "z-index": 2,
    });
  };
  let timer = 0;
  cy.on("zoom", () => {
    clearTimeout(timer);
    timer = window.setTimeout(resize, 150);
  });
  resize();
}

/** Brings everything into the box, with the chosen concept in the middle. */
function fit(cy: Core, leastZoom: number = 0): void {
  const { x1, x2, y1, y2 } = cy.nodes().boundingBox();
  const [centre] = cy.nodes(".centre");
  const { x, y } = centre?.position() ?? { x: (x1 + x2) / 2, y: (y1 + y2) / 2 };
  const [across, down] = [cy.width() / 2, cy.height() / 2];
  const margin = centre ? MARGIN : 4 * MARGIN;
  const fitting = Math.min(
    (across - margin) / Math.max(x - x1, x2 - x),
    (down - margin) / Math.max(y - y1, y2 - y),
  );
  const zoom = Math.max(leastZoom, cy.minZoom(), Math.min(1.15, fitting));
  cy.viewport({ zoom, pan: { x: across - x * zoom, y: down - y * zoom } });
}

function steer(cy: Core, figure: HTMLElement, box: HTMLElement): void {
  const zoom = (by: number) => () =>
    cy.zoom({ level: cy.zoom() * by, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  const pan = (x: number, y: number) => () => cy.panBy({ x: x * PAN_PIXELS, y: y * PAN_PIXELS });
  const moves: Record<string, () => unknown> = {
    "+": zoom(ZOOM_STEP),
    "=": zoom(ZOOM_STEP),
    "-": zoom(1 / ZOOM_STEP),
    "0": () => fit(cy),
    ArrowLeft: pan(1, 0),
    ArrowRight: pan(-1, 0),
    ArrowUp: pan(0, 1),
    ArrowDown: pan(0, -1),
  };
  figure.addEventListener("click", (event) => moves[closest(event, "[data-key]")?.dataset.key ?? ""]?.());
  figure.addEventListener("keydown", (event) => {
    const move = moves[event.key];
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move();
  });
  cy.on("tapstart", () => box.focus({ preventScroll: true }));
  // The wheel scrolls the page past the picture, until she has clicked in it. A pinch on a trackpad comes with Ctrl.
  figure.addEventListener(
    "wheel",
    (event) => event.ctrlKey || figure.contains(document.activeElement) || event.stopPropagation(),
    { capture: true, passive: true },
  );
}

function leadOn(cy: Core, caption: HTMLElement, box: HTMLElement): void {
  const hint = (): string => {
    const { x1, x2, y1, y2 } = cy.extent();
    const isOut = ({ x, y }: Position): boolean => x < x1 || x > x2 || y < y1 || y > y2;
    return cy
      .nodes()
      .toArray()
      .some((node) => isOut(node.position()))
      ? PARTLY
      : HINT;
  };
  caption.textContent = hint();
  cy.on("viewport", () => caption.replaceChildren(hint()));
  cy.on("mouseover mouseout", "*", ({ type, target }: EventObject) => {
    const isOver = type === "mouseover";
    target.toggleClass("pointed", isOver);
    box.classList.toggle("pointing", isOver);
    caption.textContent = isOver ? target.data("caption") : hint();
  });
  cy.on("onetap", "node", ({ target }: EventObject) => location.assign(target.data("url")));
  cy.on("onetap", "edge", ({ target }: EventObject) => void showBeside(target.data("url")));
}
