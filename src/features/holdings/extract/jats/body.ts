import type { Element, ElementContent } from "hast";
import { UNREADABLE } from "../markup/glyphs.ts";
import { element, text, wordsOf } from "../markup/tree.ts";
import { attributeOf, childOf, childrenOf, descendantsOf, nameOf, textIn, type Xml } from "../zipped/xml.ts";
import { punctuated } from "./citation.ts";

const TAGS = new Map(
  Object.entries({
    italic: "em",
    bold: "strong",
    monospace: "code",
    strike: "del",
    preformat: "pre",
    code: "pre",
    underline: "u",
    overline: "overline",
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
const FIELDS = /^(?:name|string-name|ref|fn|def-item|disp-formula|aff|caption)$/;
/** Anywhere else, a note stands in place of its mark, and would run into the sentence. */
const LISTS_NOTES = /^(?:table-wrap-foot|body|back|floats-group)$/;
const CITATION = /^(?:(?:element-|mixed-|nlm-)?citation|person-group)$/;
const UNPRINTED = /^(?:object-id|institution-id|alt-text|journal-meta|colgroup|col)$/;
/** A picture in one of these may be a sign or a formula. */
const RUNNING_TEXT = /^(?:p|td|th|(?:inline|disp)-formula)$/;
const LIST_TYPES = new Map(
  Object.entries({
    order: "1",
    ordered: "1",
    "alpha-lower": "a",
    "alpha-upper": "A",
    "roman-lower": "i",
    "roman-upper": "I",
  }),
);
const HEADINGS: Record<string, string> = {
  abstract: "Abstract",
  ack: "Acknowledgements",
  "ref-list": "References",
};

/** A part of an article as HTML. An element that is not known gives its text. `depth` is that of its headings. */
export function htmlOf(node: Xml, depth = 2): ElementContent[] {
  const name = nameOf(node);
  const inside = (): ElementContent[] => contentOf(CITATION.test(name) ? punctuated(node) : node, depth);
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
    case "list": {
      const type = LIST_TYPES.get(attributeOf(node, "list-type") ?? "");
      const [title, items] = partsOf(node, ["label", "title"], depth);
      const list = items.flatMap((item) => htmlOf(item, depth));
      return [
        element("p", title),
        element(type ? "ol" : "ul", list, { type, start: attributeOf(node, "start") }),
      ];
    }
    case "list-item": {
      const [label, rest] = partsOf(node, ["label"], depth);
      const children = node.children.filter((child) => child.type !== "element" || rest.includes(child));
      const dataPrinted = wordsOf(element("span", label)).replace(/^[•·–-]$/, "");
      return [element("li", contentOf({ ...node, children }, depth), { dataPrinted })];
    }
    case "break":
    case "hr":
      return [text(" ")];
    case "etal":
      return [text("et al.")];
    case "ext-link":
      return [element("a", inside(), { href: attributeOf(node, "href") })];
    case "inline-graphic":
      return [drawnSign(node)];
    case "private-char":
      return [text(UNREADABLE)];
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

/** A description is trusted only where it is the sign itself. */
function drawnSign(picture: Xml): ElementContent {
  const alt = textIn(picture).trim();
  if (/^[\p{S}\p{P}\p{sc=Greek}µ]$/u.test(alt)) return text(alt);
  return text(alt ? `(Picture: ${alt} ${UNREADABLE})` : UNREADABLE);
}

function isGraphic(node: Xml): boolean {
  return nameOf(node) === "graphic" || (nameOf(node) === "alternatives" && childrenOf(node).every(isGraphic));
}

/** Gives each list that continues another the number at which it starts. */
export function continueLists(node: Xml, ends = new Map<string | undefined, number>()): void {
  if (nameOf(node) === "list") {
    const from = attributeOf(node, "continued-from");
    const last = (from && ends.get(from)) || 0;
    node.attributes.start = String(last + 1);
    ends.set(attributeOf(node, "id"), last + childrenOf(node, "list-item").length);
  }
  for (const child of childrenOf(node)) continueLists(child, ends);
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
    if (isGraphic(child) && RUNNING_TEXT.test(nameOf(node))) return [drawnSign(child)];
    const made = htmlOf(child, depth);
    if (nameOf(child) === "fn" && !LISTS_NOTES.test(nameOf(node))) {
      const id = `fn${child.position?.start.offset}`;
      return [element("a", [], { role: "doc-noteref", href: `#${id}` }), element("div", made, { id })];
    }
    const before = node.children[at - 1];
    if (joinsMarks(node, at)) return [text(textIn(child))];
    if (nameOf(child) === "xref" && before && (joinsMarks(node, at - 1) || wouldRunOn(textIn(before), child)))
      return [text("["), ...made, text("]")];
    if (before?.type !== "element" || /^su[bp]$/.test(nameOf(child))) return made;
    if (nameOf(child) === "lpage") return [text("–"), ...made];
    return isSpaced ? [text(" "), ...made] : made;
  });
}

/** The raised dash or comma between two references' numbers. It is no exponent's sign. */
function joinsMarks({ children }: Xml, at: number): boolean {
  const names = [at - 1, at, at + 1]
    .map((place) => children[place])
    .map((one) => (one?.type === "element" ? nameOf(one) : ""));
  const joint = children[at];
  return names.join() === "xref,sup,xref" && joint !== undefined && /^\s*[,–-]\s*$/.test(textIn(joint));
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
