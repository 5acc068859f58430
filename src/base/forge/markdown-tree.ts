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

/** About 5,000 marks in one block: far more than prose or a table has. */
const MOST_PAIRINGS = 25_000_000;
const DEEP_NESTING = /^(?: *(?:>|[-+*] |\d+[.)] )){60}/m;

export function asCodeBlock(text: string): string {
  return text.replace(/^(?!\n)/gm, "    ");
}

/**
 * The parser's time grows with the square of the marks in a block, so a model that repeats one mark without end
 * could stall it for minutes. When the first `length` units are like that, the text becomes a code block.
 */
export function asCodeIfTooSlow(text: string, length: number): string {
  const head = text.slice(0, length);
  if (!/^ {0,3}[^ \r\n]/m.test(head)) return text;
  const pairings = head
    .split(/\n[ \r]*\n/)
    .reduce((sum, block) => sum + (block.match(/[\]<]|[*_~]+/g)?.length ?? 0) ** 2, 0);
  return pairings > MOST_PAIRINGS || DEEP_NESTING.test(head) ? asCodeBlock(text) : text;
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
