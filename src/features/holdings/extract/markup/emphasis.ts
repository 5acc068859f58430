import type { Nodes, Parent, PhrasingContent, RootContent } from "mdast";
import { toString as wordsIn } from "mdast-util-to-string";

declare module "mdast" {
  interface Data {
    verbatim?: boolean;
    apart?: boolean;
  }
}

const WORD = /[\p{L}\p{N}]/u;
const SIGN = /[\p{P}\p{S}]/u;
const space = (): PhrasingContent => ({ type: "text", value: " " });

/**
 * Markdown's marks cannot open or close at a space, nor between a sign and a letter, and the writer would spell the
 * neighbour as `&#x35;`. So spaces move out, and emphasis that cannot be written is given up. Two numbers that only
 * their look held apart, as a struck "30" and "45", or "2" and a fraction, get a space between them.
 */
export function settleMarks(parent: Nodes): void {
  if (!("children" in parent)) return;
  for (const child of parent.children) settleMarks(child);
  const nodes = parent.children.flatMap(withSpacesOutside);
  (parent as Parent).children = nodes.flatMap((node, at): RootContent[] => {
    if (node.type === "inlineCode" && node.data?.verbatim) return [{ type: "html", value: node.value }];
    if (node.type !== "delete" && node.type !== "emphasis" && node.type !== "strong") return [node];
    const words = wordsIn(node);
    const edges = [
      [wordsIn(nodes[at - 1]).slice(-1), words.charAt(0)],
      [wordsIn(nodes[at + 1]).charAt(0), words.slice(-1)],
    ] as const;
    const isStuck = edges.map(([outer, inner]) => WORD.test(outer) && SIGN.test(inner));
    const isTouching = edges.map(([outer, inner]) => /\d/.test(outer) && /[\d$]/.test(inner));
    const isApart = node.data?.apart;
    if (!isApart && node.type !== "delete")
      return isStuck.includes(true) || isTouching.includes(true) ? node.children : [node];
    const gap = (side: number): RootContent[] =>
      isTouching[side] || (node.type === "delete" && isStuck[side]) ? [space()] : [];
    return [...gap(0), ...(isApart ? node.children : [node]), ...gap(1)];
  });
}

function withSpacesOutside(node: RootContent): RootContent[] {
  if (node.type !== "emphasis" && node.type !== "strong" && node.type !== "delete") return [node];
  const words = wordsIn(node);
  if (words.trim() === "") return node.children;
  const [first, last] = [node.children[0], node.children.at(-1)];
  if (first?.type === "text") first.value = first.value.trimStart();
  if (last?.type === "text") last.value = last.value.trimEnd();
  node.children = node.children.filter((child) => child.type !== "text" || child.value !== "");
  return [...(/^\s/.test(words) ? [space()] : []), node, ...(/\s$/.test(words) ? [space()] : [])];
}
