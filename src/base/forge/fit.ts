import type { Nodes } from "mdast";
import { rangeOfNode } from "../core/ranges.ts";
import { firstBytes } from "../core/span.ts";
import { asCodeIfTooSlow, nodesOf, parseMarkdown } from "./markdown-tree.ts";

/** Closes an open fence or `<details>`, either of which would swallow what follows. */
function closed(text: string): string {
  if (!/```|~~~|<details>/i.test(text)) return text;
  const probed = `${text}\n\nprobe`;
  const tree = parseMarkdown(probed);
  const last = tree.children.at(-1);
  const fence =
    last?.type === "code" ? /^ *(`{3,}|~{3,})/.exec(probed.slice(rangeOfNode(last).from))?.[1] : undefined;
  const depth = nodesOf(tree)
    .flatMap((node) => (node.type === "html" ? (node.value.match(/<\/?details>/gi) ?? []) : []))
    .reduce((open, tag) => Math.max(0, open + (tag.startsWith("</") ? -1 : 1)), 0);
  const fenceEnd = fence === undefined ? "" : `${text.endsWith("\n") ? "" : "\n"}${fence}`;
  return text + fenceEnd + "\n\n</details>".repeat(depth);
}

/** Cuts between blocks, else between lines, else between words: the first that keeps most of the room. */
function cut(text: string, maxBytes: number): string {
  const head = firstBytes(text, maxBytes);
  // Parsing a little further shows whether the cut falls inside a link or a code span.
  const tree = parseMarkdown(text.slice(0, head.length + 2000));
  const block = tree.children.map((node) => rangeOfNode(node).to).findLast((to) => to <= head.length) ?? 0;
  const places = [block, head.lastIndexOf("\n"), head.lastIndexOf(" ")];
  const place = places.find((at) => at >= head.length * 0.75) ?? head.length;
  const broken = nodesOf(tree)
    .filter(mustStayWhole)
    .map((node) => rangeOfNode(node))
    .find(({ from, to }) => from > 0 && from < place && place < to);
  return head.slice(0, broken?.from ?? place).trimEnd();
}

function mustStayWhole(node: Nodes): boolean {
  if (node.type === "code") return node.lang === "mermaid";
  return /^(link|image|inlineCode|strong|emphasis)/.test(node.type);
}

/**
 * Markdown within `maxBytes` of UTF-8, cut at a sound place, after which a blank line and more Markdown
 * will render. It adds no notice. An unclosed fence is closed even when nothing is cut.
 */
export function fit(markdown: string, maxBytes: number): string {
  const text = asCodeIfTooSlow(markdown.replace(/^\ufeff+/, ""), maxBytes);
  for (let room = maxBytes; room > 0; ) {
    const kept = Buffer.byteLength(text) <= room ? text : cut(text, room);
    const whole = closed(kept);
    const excess = Buffer.byteLength(whole) - maxBytes;
    if (excess <= 0) return whole;
    room = Buffer.byteLength(kept) - Math.min(excess, Math.ceil(Buffer.byteLength(kept) / 2));
  }
  return "";
}
