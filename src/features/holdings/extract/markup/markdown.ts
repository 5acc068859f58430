import type { Element, ElementContent } from "hast";
import { type Handle, toMdast } from "hast-util-to-mdast";
import type { FootnoteDefinition, Root } from "mdast";
import { remark } from "remark";
import remarkGfm from "remark-gfm";
import { withoutPageMarks } from "../note.ts";
import { liftFootnotes } from "./footnotes.ts";
import { attribute, BLOCK, element, elementsIn, prune, roleOf, text, wordsOf } from "./tree.ts";

const SCRIPTS = { sup: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻", sub: "₀₁₂₃₄₅₆₇₈₉₊₋₋" };
const CONTROL = /^(?:button|input|select|textarea)$/;
const writer = remark().data("settings", { bullet: "-" }).use(remarkGfm, { tablePipeAlign: false }).freeze();

const noteMark: Handle = (_state, mark) => ({
  type: "footnoteReference",
  identifier: attribute(mark, "number"),
});

/** Markdown with no raw HTML and no pictures, so that showing it runs and fetches nothing. Alters `body`. */
export function markdownOf(body: Element): string {
  prune(body, (one) => CONTROL.test(one.tagName) || /pagebreak/.test(roleOf(one)));
  const notes = liftFootnotes(body).map(
    (note, at): FootnoteDefinition => ({
      type: "footnoteDefinition",
      identifier: String(at + 1),
      children: blocksOf(note) as FootnoteDefinition["children"],
    }),
  );
  const markdown = writer.stringify({ type: "root", children: [...blocksOf(body), ...notes] });
  return withoutPageMarks(markdown.replace(/\\(?=<!--\s*page\s*\d)/gi, ""));
}

function blocksOf(parent: Element): Root["children"] {
  const children = parent.children.flatMap(simplified);
  return (toMdast({ type: "root", children }, { handlers: { "note-mark": noteMark } }) as Root).children;
}

/** The nearest thing to a node that Markdown can say. */
function simplified(node: ElementContent): ElementContent[] {
  if (node.type !== "element") {
    return [text(node.value.replace(/[^\P{Cc}\t\n]|[\u00ad\ufeff]/gu, "").replaceAll("\u00a0", " "))];
  }
  if (node.tagName === "math") return [formulaOf(node)];
  node.children = node.children.flatMap(simplified);
  switch (node.tagName) {
    case "img":
      return attribute(node, "alt").trim() ? [text(`(Picture: ${attribute(node, "alt").trim()})`)] : [];
    case "a":
      return /^https?:\/\//i.test(attribute(node, "href")) && wordsOf(node) ? [node] : node.children;
    case "sup":
    case "sub":
      return scriptOf(node, node.tagName);
    case "table":
      return tableOf(node);
    case "ol":
    case "ul":
      return wordsOf(node) ? [node] : [];
    case "u":
      return node.children;
    default:
      return [node];
  }
}

function formulaOf(math: Element): ElementContent {
  const tex = elementsIn(math).find((one) => attribute(one, "encoding") === "application/x-tex");
  const source = tex ? wordsOf(tex) : attribute(math, "alttext");
  return source ? element("code", [text(source)]) : text(wordsOf(math));
}

/** Ten to the third must not become 103. */
function scriptOf(node: Element, kind: keyof typeof SCRIPTS): ElementContent[] {
  const words = wordsOf(node);
  if (elementsIn(node).some(({ tagName }) => tagName === "note-mark")) return node.children;
  if (/^(?:st|nd|rd|th|[*†‡]*|\[.*\])$/.test(words)) return node.children;
  if (!/^[\d+−-]+$/.test(words)) return [text(kind === "sup" ? "^(" : "_("), ...node.children, text(")")];
  return [text([...words].map((sign) => SCRIPTS[kind]["0123456789+−-".indexOf(sign)]).join(""))];
}

/** A table that only lays out the page is taken apart. In any other, a cell is one line. */
function tableOf(table: Element): ElementContent[] {
  const parts = elementsIn(table);
  const cells = parts.filter(({ tagName }) => /^t[dh]$/.test(tagName));
  const isLayout =
    cells.length < 2 ||
    /presentation/.test(roleOf(table)) ||
    parts.some(({ tagName }) => /^(?:table|h[12])$/.test(tagName));
  if (isLayout) return [withoutGrid(table)];
  for (const part of cells.flatMap((cell) => elementsIn(cell)).filter(({ tagName }) => BLOCK.test(tagName))) {
    Object.assign(part, element("span", [...part.children, text(" ")]));
  }
  // Markdown's tables must have a head, and an empty one helps nobody.
  for (const cell of parts.find(({ tagName }) => tagName === "tr")?.children ?? []) {
    if (cell.type === "element" && cell.tagName === "td") cell.tagName = "th";
  }
  const captions = parts.filter(({ tagName }) => tagName === "caption");
  prune(table, (one) => captions.includes(one));
  return [...captions.map(({ children }) => element("p", children)), table];
}

function withoutGrid({ children }: Element): Element {
  const isGrid = (node: ElementContent): node is Element =>
    node.type === "element" && /^(?:t(?:head|body|foot|r|d|h)|caption)$/.test(node.tagName);
  return element(
    "div",
    children.map((child) => (isGrid(child) ? withoutGrid(child) : child)),
  );
}
