import type { Element, ElementContent } from "hast";
import { element, text } from "../markup/tree.ts";
import { isOn, type Styles, setting } from "./docx-styles.ts";
import { attributeOf, childOf, childrenOf, descendantsOf, nameOf, textIn, type Xml } from "./xml.ts";

/** Struck out under tracked changes, a second rendering of the same thing, or settings. */
const UNSHOWN = /^(?:del|moveFrom|Fallback|\w+Pr)$/;
const SCRIPTS: Record<string, string> = { superscript: "sup", subscript: "sub" };

/** The paragraphs, lists and tables of a document, note or cell, as HTML. */
export function blocksOf(parent: Xml | undefined, styles: Styles): Element[] {
  const blocks: Element[] = [];
  const counts = new Map<string, number>();
  let open: { list: Element; id: string; depth: number }[] = [];
  for (const node of within(parent, /^(?:p|tbl)$/)) {
    const block =
      nameOf(node) === "tbl" ? tableOf(node, styles) : element(styles.tagOf(node), inlinesOf(node, styles));
    if (block.children.length === 0) continue;
    const item = block.tagName === "p" ? styles.listOf(node) : null;
    if (!item) {
      open = [];
      blocks.push(block);
      continue;
    }
    const { id, depth, tagName } = item;
    const number = (counts.get(`${id}/${depth}`) ?? 0) + 1;
    counts.set(`${id}/${depth}`, number).delete(`${id}/${depth + 1}`);
    open = open.filter((outer) => outer.depth < depth || (outer.depth === depth && outer.id === id));
    if (open.at(-1)?.depth !== depth) {
      const list = element(tagName, [], { start: number });
      const outerItem = open.at(-1)?.list.children.at(-1);
      (outerItem?.type === "element" ? outerItem.children : blocks).push(list);
      open.push({ list, id, depth });
    }
    open.at(-1)?.list.children.push(element("li", block.children));
  }
  return blocks;
}

/** Looks through wrappers, such as content controls and tracked insertions. */
function within(parent: Xml | undefined, wanted: RegExp): Xml[] {
  return childrenOf(parent).flatMap((child) => {
    if (wanted.test(nameOf(child))) return [child];
    return UNSHOWN.test(nameOf(child)) ? [] : within(child, wanted);
  });
}

function tableOf(table: Xml, styles: Styles): Element {
  const cellOf = (cell: Xml): Element =>
    element("td", blocksOf(cell, styles), {
      colSpan: Math.min(Number(attributeOf(childOf(cell, "tcPr", "gridSpan"))) || 1, 63),
    });
  return element(
    "table",
    within(table, /^tr$/).map((row) => element("tr", within(row, /^tc$/).map(cellOf))),
  );
}

/** Word cuts a phrase into runs at will, so neighbours that look alike are joined. */
function inlinesOf(paragraph: Xml, styles: Styles): ElementContent[] {
  const inherited = styles.cascade(paragraph).slice(1);
  const spans: { tags: string[]; content: ElementContent[] }[] = [];
  for (const run of within(paragraph, /^r$/)) {
    const own = styles.cascade(run);
    if (isOn([...own, ...inherited], "vanish")) continue;
    const script = SCRIPTS[attributeOf(setting(own, "rPr", "vertAlign")) ?? ""];
    const tags = [
      isOn(own, "i") && "em",
      isOn(own, "b") && "strong",
      isOn(own, "strike") && "del",
      script,
    ].filter((tag) => typeof tag === "string");
    const content = childrenOf(run).flatMap((part) => contentOf(part, styles));
    const last = spans.at(-1);
    if (last?.tags.join() === tags.join()) last.content.push(...content);
    else if (content.length > 0) spans.push({ tags, content });
  }
  return spans.flatMap(({ tags, content }) => tags.reduce((inner, tag) => [element(tag, inner)], content));
}

function contentOf(part: Xml, styles: Styles): ElementContent[] {
  const name = nameOf(part);
  switch (name) {
    case "t":
      return [text(textIn(part))];
    case "tab":
      return [text(" ")];
    case "noBreakHyphen":
      return [text("-")];
    case "br":
    case "cr":
      return [attributeOf(part, "type") === "page" ? text(" ") : element("br", [])];
    case "footnoteReference":
    case "endnoteReference":
      return [
        element("a", [], {
          role: "doc-noteref",
          href: `#${name.replace("Reference", "")}-${attributeOf(part, "id")}`,
        }),
      ];
    default:
      return [
        ...descendantsOf(part, "docPr").map((picture) =>
          element("img", [], { alt: attributeOf(picture, "descr") }),
        ),
        ...within(part, /^txbxContent$/).flatMap((box) => blocksOf(box, styles)),
      ];
  }
}
