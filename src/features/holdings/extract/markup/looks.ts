import type { Element, ElementContent } from "hast";
import { drawnIn, isSignFont } from "./glyphs.ts";
import type { Script } from "./scripts.ts";
import type { Styles } from "./sheets.ts";
import { attribute, BLOCK, element, elementsIn, isCalled, text, wordsOf } from "./tree.ts";

/** The declarations that can change what a text says. */
export const MEANINGFUL =
  /vertical-align|line-through|underline|overline|font-variant-position|list-style|(?:^|[;\s])(?:top|bottom)\s*:|font(?:-family)?\s*:|float\s*:\s*left/i;

const MAX_SCRIPT_CHARS = 30;
const TABLE_ROLES: Record<string, string> = {
  table: "table",
  rowgroup: "tbody",
  row: "tr",
  cell: "td",
  columnheader: "th",
  rowheader: "th",
};
const LIST_TYPES = {
  a: /lower-(?:alpha|latin)/,
  A: /upper-(?:alpha|latin)/,
  i: /lower-roman/,
  I: /upper-roman/,
};

/** Puts into tags and characters what a page says only by its styles. */
export function applyLooks(node: Element, styles: Styles, inheritedFont = ""): void {
  const css = [...(styles.get(node) ?? []), attribute(node, "style")].join(";");
  const declared = (name: string): string =>
    css
      ? ([...css.matchAll(new RegExp(`(?:^|;)\\s*${name}\\s*:([^;!]*)`, "gi"))]
          .at(-1)?.[1]
          ?.trim()
          .toLowerCase() ?? "")
      : "";
  const family =
    declared("font-family") ||
    declared("font").replace(/^.*\d(?:p[xt]|r?em|%)\S* /, "") ||
    attribute(node, "face");
  const font = family.split(",")[0]?.replace(/["']/g, "").trim() || inheritedFont;
  const isFraction = isCalled(node, /^s?frac(?:tion)?$/) && stackFraction(node);
  for (const child of node.children) {
    if (child.type === "text" && isSignFont(font)) child.value = drawnIn(font, child.value);
    if (child.type === "element" && !isFraction && child.tagName !== "math") applyLooks(child, styles, font);
  }
  const script = isFraction ? null : scriptBy(node, declared);
  if (script) node.children = [element(script, node.children)];
  if (
    /line-through/.test(declared("text-decoration(?:-line)?")) &&
    !/^(?:del|s|strike|table|tbody|[ou]l)$/.test(node.tagName)
  )
    strike(node);
  if (
    /underline/.test(declared("text-decoration(?:-line)?")) &&
    node.tagName !== "a" &&
    wordsOf(node).length === 1
  )
    node.children = [element("u", node.children)];
  // A line over a heading or a whole phrase is an ornament.
  const isOverlined =
    /overline/.test(declared("text-decoration(?:-line)?")) ||
    (node.tagName === "span" &&
      /^[^;]*solid/.test(declared("border-top")) &&
      !/block|flex/.test(declared("display")));
  if (isOverlined && !/^(?:a|h\d)$/.test(node.tagName) && wordsOf(node).length <= MAX_SCRIPT_CHARS)
    node.children = [element("overline", node.children)];
  const listed = declared("list-style(?:-type)?");
  const type = Object.entries(LIST_TYPES).find(([, name]) => name.test(listed))?.[0];
  if (type) node.properties.type = type;
  const role = attribute(node, "role");
  if (role === "heading") node.tagName = `h${/^[1-6]$/.exec(attribute(node, "ariaLevel"))?.[0] ?? 2}`;
  if (role === "table") drawTable(node);
  const isInitial = declared("float") === "left" || isCalled(node, /drop-?cap/i);
  if (isInitial && /^\p{P}?\p{Lu}$/u.test(wordsOf(node)))
    Object.assign(node, element("initial", [text(wordsOf(node))]));
  joinInitials(node);
}

function scriptBy(node: Element, declared: (name: string) => string): Script | null {
  if (!/^(?:span|font|small|[abi]|em|strong)$/.test(node.tagName)) return null;
  const align = declared("vertical-align") || declared("font-variant-position");
  const offset =
    declared("position") === "relative" ? heightOf(declared("bottom")) - heightOf(declared("top")) : 0;
  const height = heightOf(align) + offset;
  const isSmallAtTop =
    /top$/.test(align) && /^(?:0?\.\d+r?em|\d\d%|(?:x+-)?small(?:er)?)$/.test(declared("font-size"));
  const isUp = align === "super" || height >= 2 || isSmallAtTop || isCalled(node, /^sup(?:er(?:script)?)?$/i);
  const isDown = align === "sub" || height <= -2 || isCalled(node, /^sub(?:script)?$/i);
  if (!isUp && !isDown) return null;
  const isDone = elementsIn(node).some(({ tagName }) => /^(?:su[pb]|math|img)$/.test(tagName));
  if (isDone || (!/^su/.test(align) && wordsOf(node).length > MAX_SCRIPT_CHARS)) return null;
  return isUp ? "sup" : "sub";
}

/** A length, roughly in pixels. */
function heightOf(length: string): number {
  const unit = /em$/.test(length)
    ? 16
    : /ex$/.test(length)
      ? 8
      : /%$/.test(length)
        ? 0.16
        : /pt$/.test(length)
          ? 1.33
          : 1;
  return (Number.parseFloat(length) || 0) * unit;
}

function strike(node: Element): void {
  const blocks = node.children.filter(
    (child): child is Element =>
      child.type === "element" && child.tagName !== "br" && BLOCK.test(child.tagName),
  );
  if (blocks.length === 0) node.children = [element("del", node.children)];
  for (const block of blocks) strike(block);
}

/** One number set over another, perhaps after a whole number. */
function stackFraction(node: Element): boolean {
  const parts = node.children.filter((child) => wordsOf(child) !== "");
  const named = (name: RegExp): number =>
    parts.findIndex((part) => part.type === "element" && isCalled(part, name));
  const [over, under] = [named(/^(?:num(?:erator)?|top)$/), named(/^(?:den(?:om(?:inator)?)?|bottom)$/)];
  const isPair =
    parts.length === 2 &&
    parts.every(
      (part) =>
        part.type === "element" && !isCalled(part, /^(?:tion|sr-only)$/) && !/[/⁄]/.test(wordsOf(part)),
    );
  const [top, bottom] = over >= 0 && under > over ? [over, under] : isPair ? [0, 1] : [];
  if (top === undefined || bottom === undefined) {
    return parts.some((part) => part.type === "element" && stackFraction(part));
  }
  const term = (at: number): ElementContent[] => {
    const part = parts[at] as Element;
    return /^[\p{L}\d.]+$/u.test(wordsOf(part)) ? part.children : [text("("), ...part.children, text(")")];
  };
  const fraction = element("apart", [...term(top), text("/"), ...term(bottom)]);
  node.children = [...parts.slice(0, top), fraction, ...parts.slice(bottom + 1)];
  return true;
}

function drawTable(node: Element): void {
  const partsOf = (parent: Element): Element[] =>
    parent.children
      .filter((child) => child.type === "element")
      .flatMap((child) => (Object.hasOwn(TABLE_ROLES, attribute(child, "role")) ? [child] : partsOf(child)));
  if (/^t(?:able|body|r|d|h)$/.test(node.tagName)) return;
  const role = attribute(node, "role");
  const tagName = (Object.hasOwn(TABLE_ROLES, role) && TABLE_ROLES[role]) || "div";
  if (/^t[dh]$/.test(tagName)) {
    Object.assign(node, {
      tagName,
      properties: { colSpan: node.properties.ariaColSpan, rowSpan: node.properties.ariaRowSpan },
    });
    return;
  }
  const parts = partsOf(node);
  const letters = (nodes: Element[]): number => nodes.map(wordsOf).join("").replace(/\s/g, "").length;
  if (tagName === "table" && letters(parts) < letters([node])) return;
  for (const part of parts) drawTable(part);
  Object.assign(node, { tagName, children: parts });
}

/** A drop capital that stands before its paragraph goes into it. */
function joinInitials(parent: Element): void {
  for (const [at, child] of parent.children.entries()) {
    if (child.type !== "element" || child.tagName !== "initial") continue;
    const next = parent.children.slice(at + 1).find((one) => wordsOf(one) !== "");
    if (next?.type === "element" && /^(?:p|div)$/.test(next.tagName))
      next.children.unshift(...child.children.splice(0));
    child.tagName = "span";
  }
}
