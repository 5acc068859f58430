import { toHtml } from "hast-util-to-html";
import type { Root } from "mdast";
import { toHast } from "mdast-util-to-hast";
import { visit } from "unist-util-visit";
import { ownNumbers, parseDialect } from "./dialect/parse.ts";
import { typeset } from "./maths/typeset.ts";

const OUTWARD = /^(https?:\/\/|mailto:)/i;

export interface HtmlOptions {
  /** The level at which the text's own top headings stand, so that they fit under the page's. */
  headingLevel?: number;
  /** Where a link leads that is not to the web; null leaves it as text. */
  linkFor?(url: string): string | null;
  /** Where a code span leads, such as a pointer. */
  linkForCode?(code: string): string | null;
}

/**
 * Anyone's Markdown as HTML that can neither run nor load anything. HTML in it stays text, an image becomes a link,
 * and a link leads only to the web or to where `linkFor` says. Formulas are typeset, and need `MATHS_STYLE`.
 */
export function markdownHtml(markdown: string, options: HtmlOptions = {}): string {
  const { source, tree, formulas } = parseDialect(markdown, { typesetting: true });
  const maths = typeset(formulas.map(({ value }) => value));
  for (const node of formulas)
    if (maths.has(node.value)) Object.assign(node, { type: "formula", value: maths.get(node.value) });
  visit(tree, "list", (list) => {
    const numbers = ownNumbers(list, source);
    if (!numbers) return;
    for (const [place, item] of list.children.entries())
      item.data = { hProperties: { value: numbers[place] } };
  });
  visit(tree, "html", ({ value }, place, parent) => {
    const isBlock = parent && ["root", "blockquote", "listItem"].includes(parent.type);
    if (isBlock && place !== undefined) parent.children[place] = { type: "code", value };
  });
  fitHeadings(tree, options.headingLevel ?? 3);
  const hast = toHast(tree, {
    handlers: { html: (_, { value }) => ({ type: "text", value }) },
    unknownHandler: (_, { type, value }) => ({ type: type === "formula" ? "raw" : "text", value }),
    footnoteLabelTagName: "p",
    footnoteBackContent: () => [],
  });
  visit(hast, "element", (node, _, parent) => {
    const { href, src, alt } = node.properties;
    if (node.tagName === "img") node.children = [{ type: "text", value: `Image: ${alt || src}` }];
    if (node.tagName === "a" || node.tagName === "img") {
      const isNested = parent?.type === "element" && parent.tagName === "a";
      const url = isNested ? "" : String(href ?? src ?? "");
      const local = options.linkFor?.(url) ?? null;
      node.tagName = local || OUTWARD.test(url) ? "a" : "span";
      node.properties = local ? { href: local } : OUTWARD.test(url) ? { href: url, rel: ["noreferrer"] } : {};
    }
    const [text] = node.children;
    const isSpan = node.tagName === "code" && parent?.type === "element" && !/^(pre|a)$/.test(parent.tagName);
    const target = isSpan && text?.type === "text" && options.linkForCode?.(text.value);
    if (target) Object.assign(node, { tagName: "a", properties: { href: target, className: ["pointer"] } });
    if (node.tagName === "input")
      Object.assign(node, { type: "text", value: node.properties.checked ? "☑" : "☐" });
    // What scrolls must be reachable by keyboard.
    if (node.tagName === "pre" || node.tagName === "table") node.properties.tabIndex = 0;
    // Ids from one text would clash with another's, or with the page's.
    if (node.properties) delete node.properties.id;
  });
  return toHtml(hast, { allowDangerousHtml: true });
}

function fitHeadings(tree: Root, level: number): void {
  let top = 6;
  visit(tree, "heading", ({ depth }) => {
    top = Math.min(top, depth);
  });
  visit(tree, "heading", (heading) => {
    heading.depth = Math.min(6, heading.depth - top + level) as typeof heading.depth;
  });
}
