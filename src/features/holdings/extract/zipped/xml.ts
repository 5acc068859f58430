import type { Element, Nodes } from "xast";
import { fromXml } from "xast-util-from-xml";
import { Refusal, SAVE_AFRESH } from "../extraction.ts";
import { decodeMarkup } from "../markup/html.ts";

export type Xml = Element;

const NOTHING: Xml = { type: "element", name: "", attributes: {}, children: [] };

export class DamagedXml extends Refusal {
  readonly line: number;

  constructor(line: number) {
    super("unreadable", `The XML in it is damaged, at line ${line}.`, SAVE_AFRESH);
    this.line = line;
  }
}

/** The root element, or an empty one for a part that is absent. Entities that a file defines are never expanded. */
export function parseXml(bytes: Buffer | undefined): Xml {
  return bytes ? xmlOf(decodeMarkup(bytes).text) : NOTHING;
}

export function xmlOf(source: string): Xml {
  try {
    return fromXml(source.trimStart()).children.find((node) => node.type === "element") ?? NOTHING;
  } catch (error) {
    if (!(error instanceof Error && "fatal" in error)) throw error;
    // The parser says the same when it has run out of stack.
    if (error.cause instanceof RangeError) throw error.cause;
    throw new DamagedXml(("line" in error && Number(error.line)) || 1);
  }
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
