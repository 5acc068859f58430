import type { Element, ElementContent } from "hast";
import { type Handle, toMdast } from "hast-util-to-mdast";
import type { FootnoteDefinition, Nodes, PhrasingContent, Root } from "mdast";
import { remark } from "remark";
import remarkGfm from "remark-gfm";
import { withoutPageMarks } from "../note.ts";
import { MAX_SIGN_PIXELS } from "./drawn-signs.ts";
import { settleMarks } from "./emphasis.ts";
import { liftFootnotes } from "./footnotes.ts";
import { legible, UNREADABLE } from "./glyphs.ts";
import { listOf } from "./lists.ts";
import { formulaOf } from "./mathml.ts";
import { liftRuby } from "./ruby.ts";
import { overlined, scriptOf } from "./scripts.ts";
import { tableOf } from "./tables.ts";
import {
  attribute,
  BLOCK,
  element,
  elementsIn,
  linesOf,
  prune,
  roleOf,
  text,
  VERBATIM,
  wordsOf,
} from "./tree.ts";

const CONTROL = /^(?:button|input|select|textarea)$/;
const PARAGRAPH = /^(?:p|div|section|figure|blockquote|h[1-6]|[uod]l|table|pre)$/;
/** Typists underline a sign for want of the right one. */
const UNDERLINED: Record<string, string> = { "<": "≤", ">": "≥", "+": "±" };
const writer = remark().data("settings", { bullet: "-" }).use(remarkGfm, { tablePipeAlign: false }).freeze();

/** The last two pass for inline marks, so that they stay in their paragraph, until `settleMarks` unwraps them. */
const handlers: Record<string, Handle> = {
  "note-mark": (_state, mark) => ({ type: "footnoteReference", identifier: attribute(mark, "number") }),
  [VERBATIM]: (_state, node) => ({ type: "inlineCode", value: wordsOf(node), data: { verbatim: true } }),
  /** A formula or a fraction, which must not run into a number beside it. */
  apart: (state, node) => ({
    type: "emphasis",
    children: state.all(node) as PhrasingContent[],
    data: { apart: true },
  }),
};

/**
 * Markdown with no raw HTML and no pictures, so that showing it runs and fetches nothing. MathML is read too.
 * Alters `body`.
 */
export function markdownOf(body: Element): string {
  // A heading that folds its section is a button.
  for (const heading of elementsIn(body).filter(({ tagName }) => /^h\d$/.test(tagName))) {
    for (const one of elementsIn(heading))
      if (one.tagName === "button" && wordsOf(one) === wordsOf(heading)) one.tagName = "span";
  }
  prune(
    body,
    (one) => CONTROL.test(one.tagName) || (/pagebreak/.test(roleOf(one)) && wordsOf(one).length < 16),
  );
  liftRuby(body);
  const notes = liftFootnotes(body).map(
    (note, at): FootnoteDefinition => ({
      type: "footnoteDefinition",
      identifier: String(at + 1),
      children: blocksOf(note) as FootnoteDefinition["children"],
    }),
  );
  const root: Root = { type: "root", children: [...blocksOf(body), ...notes] };
  settleMarks(root);
  partLists(root);
  return withoutPageMarks(writer.stringify(root).replace(/\\(?=<!--\s*page\s*\d)/gi, ""));
}

function blocksOf(parent: Element): Root["children"] {
  return (toMdast({ type: "root", children: [element("div", simplifiedIn(parent))] }, { handlers }) as Root)
    .children;
}

/** Markdown would count on from one numbered list into the next, unless an empty comment parts them. */
function partLists(parent: Nodes): void {
  if (!("children" in parent)) return;
  const children: Nodes[] = parent.children;
  const isNumbered = (node?: Nodes): boolean => node?.type === "list" && node.ordered === true;
  for (let at = children.length - 1; at >= 0; at--) {
    partLists(children[at] as Nodes);
    if (isNumbered(children[at]) && isNumbered(children[at - 1]))
      children.splice(at, 0, { type: "html", value: "<!-- -->" });
  }
}

function simplifiedIn({ children }: Element): ElementContent[] {
  const joined: ElementContent[] = [];
  const isWords = (node?: ElementContent): boolean =>
    node !== undefined && wordsOf(node) !== "" && !(node.type === "element" && BLOCK.test(node.tagName));
  const isAmongWords = (at: number, reach: number): boolean =>
    children.slice(Math.max(0, at - reach), at).some(isWords) &&
    children.slice(at + 1, at + 1 + reach).some(isWords);
  for (const [at, child] of children.entries()) {
    const last = joined.at(-1);
    if (child.type !== "element") joined.push(child);
    else if (
      last?.type === "element" &&
      last.tagName === child.tagName &&
      /^(?:su[pb]|del|em|strong|[biu])$/.test(child.tagName)
    )
      last.children.push(...child.children);
    else if (mayBeSign(child) && isAmongWords(at, child.properties.height ? 2 : 1))
      joined.push(text(UNREADABLE));
    else joined.push(child);
  }
  return joined.flatMap(simplified);
}

/** A small picture with no description. Among words, it is a sign or a formula. */
function mayBeSign(node: Element): boolean {
  const { alt, align, height } = node.properties;
  return (
    node.tagName === "img" &&
    alt === undefined &&
    !/left|right/.test(`${align}`) &&
    !(Number(height) > MAX_SIGN_PIXELS)
  );
}

/** The nearest thing to a node that Markdown can say. */
function simplified(node: ElementContent): ElementContent[] {
  if (node.type !== "element") return [text(legible(node.value))];
  if (/^(?:\w+:)?math$/.test(node.tagName)) {
    return [
      attribute(node, "display") === "block"
        ? element("span", [text(" "), formulaOf(node), text(" ")])
        : formulaOf(node),
    ];
  }
  node.children = simplifiedIn(node);
  // In Markdown these hold only words, and the last of one paragraph would run into the first of the next.
  if (
    /^(?:p|em|strong|[bi])$/.test(node.tagName) &&
    elementsIn(node).some(({ tagName }) => PARAGRAPH.test(tagName))
  )
    return node.tagName === "p" ? [element("div", node.children)] : node.children;
  switch (node.tagName) {
    case "img": {
      const alt = legible(attribute(node, "alt")).trim();
      return alt
        ? [text(/^[\p{S}\p{P}\p{sc=Greek}\p{sc=Han}µ]$/u.test(alt) ? alt : `(Picture: ${alt})`)]
        : [];
    }
    case "a":
      return /^https?:\/\//i.test(attribute(node, "href")) && wordsOf(node) ? [node] : node.children;
    case "sup":
    case "sub":
      return scriptOf(node, node.tagName);
    case "table":
      return tableOf(node);
    case "ol":
    case "ul":
      return listOf(node);
    case "s":
    case "strike":
      return [element("del", node.children)];
    case "h1":
    case "h2":
    case "h3":
    case "h4":
    case "h5":
    case "h6":
      return wordsOf(node) ? [node] : node.children;
    case "u":
      return /^[<>+]$/.test(wordsOf(node))
        ? [text(linesOf(node).replace(/[<>+]/, (sign) => UNDERLINED[sign] ?? sign))]
        : node.children;
    case "overline":
      return node.children.map(overlined);
    case "mark":
      return node.children;
    default:
      return [node];
  }
}
