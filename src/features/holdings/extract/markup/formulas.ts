import type { Element, ElementContent, Parents } from "hast";
import { fromHtml } from "hast-util-from-html";
import { z } from "zod";
import { UNREADABLE } from "./glyphs.ts";
import { attribute, element, elementsIn, isCalled, text, wordsOf } from "./tree.ts";

/** What MediaWiki, KaTeX and MathJax put round a formula that they draw. */
const DRAWING =
  /^(?:mwe-math-element|katex|MathJax(?:_(?:Display|SVG|SVG_Display|CHTML|Preview))?|mjx-chtml)$/;
const FORMULA = /(?:^|[-_])(?:math|(?:la)?tex|formula|equation|eqn)(?:$|[-_])/i;
const FORMULA_SERVICE = /latex\.php|codecogs|mimetex|mathtex|\/math\/render\/|[?&]cht=tx/i;
const TEX = /\\[a-zA-Z]{2}|[\^_]\{|\w\^[-\d]|^\$.*\$$/;
const TEX_IN_TEXT = /(\\\([^\n]{1,2000}?\\\)|\\\[[^\n]{1,2000}?\\\]|\$\$[^$]{1,2000}\$\$)/;

const isMath = ({ tagName }: Element): boolean => /^(?:\w+:)?math$/.test(tagName);
const isPicture = ({ tagName }: Element): boolean => /^(?:img|svg|object|embed)$/.test(tagName);
const isSource = (one: Element): boolean =>
  one.tagName === "script" && /^math\//.test(attribute(one, "type"));
const isDrawing = (one: Element): boolean => one.tagName === "mjx-container" || isCalled(one, DRAWING);
const fromTex = (alttext: string): Element => element("math", [], { alttext });

/**
 * Turns each formula that a page draws into one `math` element. A page hides a formula's source and shows a
 * drawing, so this comes before hidden things are removed.
 */
export function recoverFormulas(
  parent: Parents,
  isHidden: (one: Element) => boolean,
  inFormula = false,
): void {
  const siblings = parent.children.filter((child) => child.type !== "text" || child.value.trim() !== "");
  const replaced = new Map<object, ElementContent[]>();
  for (const [at, node] of siblings.entries()) {
    if (node.type === "text" && TEX_IN_TEXT.test(node.value)) {
      const pieces = node.value.split(TEX_IN_TEXT);
      replaced.set(
        node,
        pieces.map((piece, place) => (place % 2 ? fromTex(piece) : text(piece))),
      );
    }
    if (node.type !== "element" || replaced.has(node) || isMath(node)) continue;
    const beside = (step: number): Element[] =>
      [siblings[at + step]].filter((one) => one?.type === "element");
    if (isSource(node)) {
      const isMml = attribute(node, "type").includes("mml");
      replaced.set(node, [(isMml && mathIn(fromHtml(wordsOf(node)))) || fromTex(wordsOf(node))]);
    } else if (isCalled(node, /^latex-rendered$/) && attribute(node, "dataAttrs")) {
      replaced.set(node, [element("p", [substackFormula(attribute(node, "dataAttrs"))])]);
    } else if (isDrawing(node)) {
      const [next, later] = [beside(1), beside(2)];
      const hasTwin =
        next.some(isSource) || (next.some(isDrawing) && (later.some(isSource) || isCalled(node, /Preview/)));
      if (hasTwin) replaced.set(node, []);
      else if (node.children.length > 0) Object.assign(node, { tagName: "span", children: [sourceOf(node)] });
    } else if (isPicture(node)) {
      const twins = [...beside(-1), ...beside(1)];
      const twin =
        isHidden(node) && attribute(node, "ariaHidden") !== "true"
          ? undefined
          : twins.find((one) => isHidden(one) && !replaced.has(one) && isOnlyMath(one));
      const formula = (twin && mathIn(element("span", [twin]))) ?? pictured(node, inFormula);
      if (twin) replaced.set(twin, []);
      if (formula && (twin || !twins.some(isOnlyMath))) {
        const { style, hidden } = node.properties;
        replaced.set(node, [element("span", [formula], { style, hidden })]);
      }
    } else if (!/^(?:pre|code|script|style|textarea)$/.test(node.tagName)) {
      const isNamed = isCalled(node, FORMULA) && wordsOf(node).length < 12;
      recoverFormulas(node, isHidden, isNamed || (inFormula && wordsOf(node) === ""));
    }
  }
  if (replaced.size > 0) {
    parent.children = parent.children.flatMap((child) => replaced.get(child) ?? [child as ElementContent]);
  }
}

function substackFormula(json: string): ElementContent {
  try {
    return fromTex(
      z.object({ persistentExpression: z.string() }).parse(JSON.parse(json)).persistentExpression,
    );
  } catch {
    return text(`(Formula: ${UNREADABLE})`);
  }
}

function mathIn(parent: Parents): Element | undefined {
  return elementsIn(parent).find(isMath);
}

function isOnlyMath(node: Element): boolean {
  const math = isMath(node) ? node : mathIn(node);
  return math !== undefined && wordsOf(math) === wordsOf(node);
}

/** A drawing's own characters are out of order or flattened, and are never taken for the formula. */
function sourceOf(drawing: Element): ElementContent {
  const given = (name: string): string =>
    [drawing, ...elementsIn(drawing)].map((one) => attribute(one, name)).find(Boolean) ?? "";
  const math = mathIn(drawing) ?? mathIn(fromHtml(given("dataMathml")));
  const tex = given("dataLatex") || given("dataTex") || given("alt");
  if (math || tex) return math ?? fromTex(tex);
  return TEX_IN_TEXT.test(wordsOf(drawing)) ? fromTex(wordsOf(drawing)) : text(`(Formula: ${UNREADABLE})`);
}

function pictured(picture: Element, inFormula: boolean): ElementContent | null {
  const title = elementsIn(picture).find(({ tagName }) => tagName === "title");
  const described = ["dataLatex", "dataTex", "alt", "ariaLabel"].map((name) => attribute(picture, name));
  const source = described.find(Boolean)?.trim() ?? (title ? wordsOf(title) : "");
  const isFormula =
    inFormula || isCalled(picture, FORMULA) || FORMULA_SERVICE.test(attribute(picture, "src"));
  if (/^(?:[a-z]:\\|\\\\)/i.test(source) || (!isFormula && !TEX.test(source))) return null;
  const saysNothing =
    /^(?:|(?:inline |display )?(?:math|formula|equation|image|graphic)[\s\d.]*|\S+\.(?:gif|png|jpe?g|svg))$/i;
  return saysNothing.test(source) ? text(`(Formula: ${UNREADABLE})`) : fromTex(source);
}
