import type { Element, Nodes } from "xast";
import { fromXml } from "xast-util-from-xml";
import { decodeMarkup } from "../markup/html.ts";

export type Xml = Element;

const NOTHING: Xml = { type: "element", name: "", attributes: {}, children: [] };

/** The root element, or an empty one for a part that is absent. Entities that a file defines are never expanded. */
export function parseXml(bytes: Buffer | undefined): Xml {
  const nodes = bytes ? fromXml(decodeMarkup(bytes).text.trimStart()).children : [];
  return nodes.find((node) => node.type === "element") ?? NOTHING;
}

/** Without its prefix, which each file may choose for itself. */
export function nameOf({ name }: { name: string }): string {
  return name.slice(name.indexOf(":") + 1);
}

export function childrenOf(node: Xml | undefined, name?: string): Xml[] {
  const elements = (node?.children ?? []).filter((child) => child.type === "element");
  return name ? elements.filter((child) => nameOf(child) === name) : elements;
}

export function childOf(node: Xml | undefined, ...path: string[]): Xml | undefined {
  return path.reduce((parent, name) => childrenOf(parent, name)[0], node);
}

export function descendantsOf(node: Xml | undefined, name: string): Xml[] {
  return childrenOf(node).flatMap((child) => (nameOf(child) === name ? [child] : descendantsOf(child, name)));
}

export function attributeOf(node: Xml | undefined, wanted = "val"): string | undefined {
  return (
    Object.entries(node?.attributes ?? {}).find(([name]) => nameOf({ name }) === wanted)?.[1] ?? undefined
  );
}

export function textIn(node: Nodes): string {
  if (node.type === "text" || node.type === "cdata") return node.value;
  return "children" in node ? node.children.map(textIn).join("") : "";
}
