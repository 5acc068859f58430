import type { Element, ElementContent, Nodes, Parents, Properties } from "hast";

export const BLOCK =
  /^(?:p|div|section|article|main|aside|header|footer|nav|form|h[1-6]|[uod]l|li|d[td]|blockquote|pre|table|t[rdh]|figure|figcaption|br|button|label|option)$/;

export function element(tagName: string, children: ElementContent[], properties: Properties = {}): Element {
  return { type: "element", tagName, properties, children };
}

export function text(value: string): ElementContent {
  return { type: "text", value };
}

/** Text that goes into the Markdown with nothing escaped. No page can hold an element of this name. */
export const VERBATIM = "#verbatim";

export function verbatim(value: string): Element {
  return element(VERBATIM, [text(value)]);
}

/** Every element under a node, in reading order. */
export function elementsIn(node: Parents, found: Element[] = []): Element[] {
  for (const child of node.children) {
    if (child.type !== "element") continue;
    found.push(child);
    elementsIn(child, found);
  }
  return found;
}

/** Removes the elements that are unwanted, with all that they hold, and every comment. */
export function prune(node: Parents, isUnwanted: (element: Element) => boolean): void {
  node.children = node.children.filter(
    (child) => child.type === "text" || (child.type === "element" && !isUnwanted(child)),
  );
  for (const child of node.children) if (child.type === "element") prune(child, isUnwanted);
}

/** The words under a node, a block to a line. */
export function linesOf(node: Nodes): string {
  if (node.type === "text") return node.value.replace(/\s+/g, " ");
  if (node.type === "element" && node.tagName === "rt") return "";
  const inside = "children" in node ? node.children.map(linesOf).join("") : "";
  return node.type === "element" && BLOCK.test(node.tagName) ? `\n${inside}\n` : inside;
}

export function wordsOf(node: Nodes): string {
  return linesOf(node).replace(/\s+/g, " ").trim();
}

export function attribute({ properties }: Element, name: string): string {
  return [properties[name] ?? []].flat().join(" ");
}

export function isCalled(element: Element, className: RegExp): boolean {
  return attribute(element, "className")
    .split(" ")
    .some((name) => className.test(name));
}

/** What an element is for, in the words of ARIA and of EPUB. */
export function roleOf(element: Element): string {
  return `${attribute(element, "role")} ${attribute(element, "epub:type")}`;
}
