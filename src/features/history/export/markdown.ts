import type { Image, Link, PhrasingContent } from "mdast";
import { remark } from "remark";
import remarkGfm from "remark-gfm";
import { visit } from "unist-util-visit";
import { mask, unmasked } from "../../../base/core/dialect/literals.ts";
import { parseDialect, WITHOUT_HTML } from "../../../base/core/dialect/parse.ts";
import { type Formula, formulaAsCode, portable } from "../../../base/core/dialect/portable.ts";
import { code, plain, quote } from "../../../base/core/markdown-text.ts";
import { paragraphs } from "../../../base/core/words.ts";
import type { Passage, ShownTurn, Transcript } from "./transcript.ts";

const OUTWARD = /^(https?:\/\/|mailto:)/i;
/** What a viewer that knows no formulas would take for a tag, a link, an image, a footnote or a heading. */
const LIVE = /<(?:[/!?]|[a-z][a-z\d+.-]*[\s/>:@])|\][(:]|\[\^|!\[|^(?:#|[-=]+\s*$)/im;
/** HTML and link definitions are read as text, and so are escaped when written. So is a dollar sign that is no price. */
const processor = remark()
  .data("micromarkExtensions", [WITHOUT_HTML])
  .data("settings", {
    bullet: "-",
    unsafe: [{ character: "$", before: "[^`]", after: "[^0-9`]", inConstruct: "phrasing" }],
  })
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
  const tree = processor.parse(portable(parseDialect(markdown, { html: false }), asWritten));
  visit(tree, (node, index, parent) => {
    if (node.type === "heading") node.depth = Math.min(6, node.depth + 2) as typeof node.depth;
    if (node.type === "footnoteDefinition" || node.type === "footnoteReference")
      node.label = `${turn}-${node.identifier}`;
    if (node.type !== "image" && (node.type !== "link" || OUTWARD.test(node.url))) return undefined;
    parent?.children.splice(index ?? 0, 1, ...inert(node));
    return index;
  });
  return unmasked(processor.stringify(tree)).trimEnd();
}

/** The mask carries a formula through remark untouched. A bar in a cell has to be escaped for any viewer. */
function asWritten(formula: Formula): string {
  const { text, inTable } = formula;
  if (LIVE.test(text)) return formulaAsCode(formula);
  return mask(inTable ? text.replace(/\\.|\|/g, (mark) => (mark === "|" ? "\\|" : mark)) : text);
}

function inert(node: Image | Link): PhrasingContent[] {
  if (node.type === "link") return node.children;
  return [
    { type: "link", url: node.url, children: [{ type: "text", value: `Image: ${node.alt || node.url}` }] },
  ];
}
