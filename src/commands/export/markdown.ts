import type { Image, Link, PhrasingContent } from "mdast";
import { remark } from "remark";
import remarkGfm from "remark-gfm";
import { visit } from "unist-util-visit";
import { code, plain, quote } from "../../core/markdown-text.ts";
import { paragraphs } from "../../core/words.ts";
import type { Passage, ShownTurn, Transcript } from "./transcript.ts";

const OUTWARD = /^(https?:\/\/|mailto:)/i;
/** With these switched off, HTML and link definitions are read as text, and so are escaped when written. */
const processor = remark()
  .data("micromarkExtensions", [{ disable: { null: ["htmlFlow", "htmlText", "definition"] } }])
  .data("settings", { bullet: "-" })
  .use(remarkGfm);

export function transcriptMarkdown({ title, summary, turns }: Transcript): string {
  return `${paragraphs(`# ${plain(title)}`, plain(summary), ...turns.map(turnMarkdown))}\n`;
}

function turnMarkdown({ id, speaker, details, body, score, passages }: ShownTurn): string {
  return paragraphs(
    `## ${plain(speaker)}`,
    `*${plain(details)}*`,
    contained(body, id),
    score && `### Score\n\n${score}`,
    passages.length > 0 && "### Passages cited",
    ...passages.map(passageMarkdown),
  );
}

function passageMarkdown({ number, source, words, pointer }: Passage): string {
  return paragraphs(`**Passage ${number}.** ${plain(source)}`, quote(words), code(pointer));
}

/**
 * Anyone's Markdown, written again so that it runs nothing, loads nothing and ends where the turn ends: an open
 * fence is closed, its headings go under the turn's, and its footnotes are its own.
 */
function contained(markdown: string, turn: string): string {
  const tree = processor.parse(markdown);
  visit(tree, (node, index, parent) => {
    if (node.type === "heading") node.depth = Math.min(6, node.depth + 2) as typeof node.depth;
    if (node.type === "footnoteDefinition" || node.type === "footnoteReference")
      node.label = `${turn}-${node.identifier}`;
    if (node.type !== "image" && (node.type !== "link" || OUTWARD.test(node.url))) return undefined;
    parent?.children.splice(index ?? 0, 1, ...inert(node));
    return index;
  });
  return processor.stringify(tree).trimEnd();
}

function inert(node: Image | Link): PhrasingContent[] {
  if (node.type === "link") return node.children;
  return [
    { type: "link", url: node.url, children: [{ type: "text", value: `Image: ${node.alt || node.url}` }] },
  ];
}
