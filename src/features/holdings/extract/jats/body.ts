import type { Element, ElementContent } from "hast";
import { element, text } from "../markup/tree.ts";
import { attributeOf, childOf, childrenOf, descendantsOf, nameOf, textIn, type Xml } from "../zipped/xml.ts";

const TAGS = new Map(
  Object.entries({
    italic: "em",
    bold: "strong",
    monospace: "code",
    strike: "del",
    preformat: "pre",
    code: "pre",
    "list-item": "li",
    "disp-quote": "blockquote",
    "verse-line": "p",
    "license-p": "p",
    attrib: "p",
    array: "table",
  }),
);
const AS_IN_HTML = /^(?:p|sup|sub|table|thead|tbody|tfoot|tr)$/;
const SECTION =
  /^(?:sec|abstract|trans-abstract|ack|app|ref-list|glossary|notes|boxed-text|fn-group|sub-article)$/;
const BLOCK = /^(?:body|back|table-wrap-foot|def-list|statement|speech|floats-group|app-group|fig-group)$/;
const CAPTIONED = /^(?:fig|table-wrap|supplementary-material|media)$/;
const ONE_LINE = /^(?:ref|fn|def-item|disp-formula|aff)$/;
/** Their parts come with no spaces or stops between them. */
const FIELDS =
  /^(?:element-citation|nlm-citation|citation|name|person-group|ref|fn|def-item|disp-formula|aff|caption)$/;
const UNPRINTED = /^(?:object-id|institution-id|alt-text|journal-meta|colgroup|col)$/;
const HEADINGS: Record<string, string> = {
  abstract: "Abstract",
  ack: "Acknowledgements",
  "ref-list": "References",
};

/** A part of an article as HTML. An element that is not known gives its text. `depth` is that of its headings. */
export function htmlOf(node: Xml, depth = 2): ElementContent[] {
  const name = nameOf(node);
  const inside = (): ElementContent[] => contentOf(node, depth);
  const tag = AS_IN_HTML.test(name) ? name : TAGS.get(name);
  if (UNPRINTED.test(name)) return [];
  // A table or a list may stand in the middle of a paragraph.
  if (name === "p" && childrenOf(node).some(isBlock)) return [element("div", inside())];
  if (tag) return [element(tag, inside())];
  if (SECTION.test(name)) return sectionOf(node, depth);
  if (BLOCK.test(name)) return [element("div", inside())];
  if (CAPTIONED.test(name)) return captioned(node, depth);
  if (ONE_LINE.test(name)) return [element("p", inLine(inside()))];
  switch (name) {
    case "td":
    case "th": {
      const [colSpan, rowSpan] = ["colspan", "rowspan"].map((span) => Number(attributeOf(node, span)) || 1);
      return [element(name, inside(), { colSpan, rowSpan })];
    }
    case "list":
      return [element(/^order/.test(attributeOf(node, "list-type") ?? "") ? "ol" : "ul", inside())];
    case "break":
    case "hr":
      return [text(" ")];
    case "etal":
      return [text("et al.")];
    case "ext-link":
      return [element("a", inside(), { href: attributeOf(node, "href") })];
    case "inline-graphic":
      return [text(`(Picture${textIn(node).trim() ? `: ${textIn(node).trim()}` : ""})`)];
    case "math":
      return [mathOf(node)];
    case "tex-math": {
      const tex = textIn(node).replace(/^[\s\S]*\\begin\{document\}|\\end\{document\}[\s\S]*$/g, "");
      const bare = text(tex.trim().replace(/^\$+|\$+$/g, ""));
      return [element("math", [element("annotation", [bare], { encoding: "application/x-tex" })])];
    }
    case "alternatives": {
      const forms = ["table", "tex-math", "math"].flatMap((form) => childrenOf(node, form));
      return [...forms, ...childrenOf(node)].slice(0, 1).flatMap((form) => htmlOf(form, depth));
    }
    case "graphic":
      return [text("(Picture)")];
    default:
      return inside();
  }
}

function isBlock(node: Xml): boolean {
  return [SECTION, BLOCK, CAPTIONED, /^(?:list|table|array|disp-quote|disp-formula|preformat)$/].some(
    (kind) => kind.test(nameOf(node)),
  );
}

function contentOf(node: Xml, depth: number): ElementContent[] {
  const isSpaced = FIELDS.test(nameOf(node));
  return node.children.flatMap((child, at) => {
    if (child.type === "text" || child.type === "cdata") return [text(child.value)];
    if (child.type !== "element") return [];
    const made = htmlOf(child, depth);
    const before = node.children[at - 1];
    if (nameOf(child) === "xref" && before && wouldRunOn(textIn(before), child))
      return [text("["), ...made, text("]")];
    if (before?.type !== "element" || /^su[bp]$/.test(nameOf(child))) return made;
    if (nameOf(child) === "lpage") return [text("–"), ...made];
    return isSpaced ? [text(" "), ...made] : made;
  });
}

/** A style sheet raises the number of a reference or note. Without it, "in 2003" and note 4 would read 20034. */
function wouldRunOn(before: string, xref: Xml): boolean {
  const isMark = /^(?:bibr|fn|table-fn)$/.test(attributeOf(xref, "ref-type") ?? "");
  const isInBrackets = /[[(][^\])]*$|^[\s,–-]*$/.test(before);
  return (
    isMark &&
    !isInBrackets &&
    /^\w/.test(textIn(xref)) &&
    /\S$/.test(before) &&
    descendantsOf(xref, "sup").length === 0
  );
}

function inLine(nodes: ElementContent[]): ElementContent[] {
  return nodes.flatMap((node) =>
    node.type === "element" && node.tagName === "p" ? [...node.children, text(" ")] : [node],
  );
}

function partsOf(node: Xml, leading: string[], depth: number): [ElementContent[], Xml[]] {
  const lead = leading.flatMap((name) => childOf(node, name) ?? []);
  const line = inLine(lead.flatMap((part) => [...htmlOf(part, depth), text(" ")]));
  return [line, childrenOf(node).filter((child) => !lead.includes(child))];
}

function sectionOf(node: Xml, depth: number): ElementContent[] {
  const [title, rest] = partsOf(node, ["label", "title"], depth);
  const usual = HEADINGS[nameOf(node)];
  const heading = title.length > 0 ? title : usual ? [text(usual)] : null;
  const body = rest.flatMap((child) => htmlOf(child, heading ? depth + 1 : depth));
  return [element("div", heading ? [element(`h${Math.min(depth, 6)}`, heading), ...body] : body)];
}

function captioned(node: Xml, depth: number): ElementContent[] {
  const [caption, rest] = partsOf(node, ["label", "caption"], depth);
  return [element("div", [element("p", caption), ...rest.flatMap((child) => htmlOf(child, depth))])];
}

function mathOf(node: Xml): Element {
  const children = node.children.flatMap((child) =>
    child.type === "element" ? mathOf(child) : text(textIn(child)),
  );
  return element(nameOf(node), children, { ...node.attributes });
}
