import { edited, rangeOfNode } from "../core/ranges.ts";
import { nodesOf, parseMarkdown } from "./markdown-tree.ts";

const BOX = /\[[\sxX]\]/;
/** Gitea needs no space after the box, and both forges find one on the line below its bullet. */
const BEFORE_BOX = /^(?:[-+*]|\d+[.)])[\s>]*(?=\[[\sxX]\])/;

export const TICKED = "[x] ";

/** Markdown in which no forge finds a checkbox. It reads as it was written. */
export function withoutCheckboxes(source: string): string {
  if (!BOX.test(source)) return source;
  const edits = nodesOf(parseMarkdown(source)).flatMap((node) => {
    if (node.type !== "listItem") return [];
    const { from, to } = rangeOfNode(node);
    const bullet = BEFORE_BOX.exec(source.slice(from, to).trimStart());
    const at = bullet && source.indexOf("[", from);
    return at === null ? [] : { from: at, to: at + 1, text: "&#91;" };
  });
  return edited(source, edits);
}

/** A list item that `withCheckboxes` can find by its name. `words` are Markdown on one line. */
export function boxedItem(name: string, words: string): string {
  return `- **${name}:** ${words}`;
}

/** Puts a ticked box before the items with these names, in text that has been filtered. */
export function withCheckboxes(filtered: string, names: string[]): string {
  const left = new Set(names);
  return filtered.replace(/^- (?=\*\*([^*\n]+):\*\*)/gm, (bullet, name: string) =>
    left.delete(name) ? bullet + TICKED : bullet,
  );
}

/** Whether each named box in a body is ticked. */
export function checkboxesIn(body: string): Map<string, boolean> {
  const boxes = body.matchAll(/^[-+*] +\[([ xX]?)\] *\*\*([^*\n]+):\*\*/gm);
  return new Map(Array.from(boxes, ([, mark = "", name = ""]) => [name, mark.trim() !== ""]));
}
