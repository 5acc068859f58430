import type { Nodes, Root } from "mdast";
import { remark } from "remark";
import remarkGfm from "remark-gfm";

const parser = remark().use(remarkGfm).freeze();

// GFM's second search for bare addresses makes nodes that have no position, and links that GitHub does not make.
for (const extension of (parser.data("fromMarkdownExtensions") ?? []).flat()) extension.transforms = [];

/** Markdown as GitHub reads it. Every node has a position. The text must not start with a byte-order mark. */
export function parseMarkdown(text: string): Root {
  return parser.parse(text);
}

/** Where a node lies in its source, in UTF-16 units. */
export function rangeOf(node: Nodes): { start: number; end: number } {
  return { start: node.position?.start.offset ?? 0, end: node.position?.end.offset ?? 0 };
}

/** Every node in reading order, without recursion, since hostile text can nest very deeply. */
export function nodesOf(root: Nodes, enters: (node: Nodes) => boolean = () => true): Nodes[] {
  const found: Nodes[] = [];
  const pending = [root];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    found.push(node);
    if ("children" in node && enters(node))
      for (const child of node.children.toReversed()) pending.push(child);
  }
  return found;
}
