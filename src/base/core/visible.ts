import type { Nodes } from "mdast";
import { remark } from "remark";
import remarkGfm from "remark-gfm";
import { visit } from "unist-util-visit";
import { hiddenHtml, type Renderer } from "./hidden-html.ts";
import { invisibleCharacters, invisibleReferences } from "./invisible-characters.ts";
import { excerptsAt, type Range, rangeOf, rangeOfNode } from "./ranges.ts";
import type { Span } from "./span.ts";

const MAY_HAVE_MARKUP =
  /<[a-z!?/]|\]:|\]\(|!\[|&[#a-z]\w{1,16};|(?:```|~~~)[ \t]*[^\s`~]{1,40}[ \t]+\S|-:?[ \t]*\||\|[ \t]*:?-/i;

/** remark's time grows with the square of the marks in a paragraph and of the blocks in a text. */
const PARSER_BUDGET = { squaredMarks: 4_000_000, lines: 4000, nesting: 60 };

/** Where a text is read. On a `plain` one, such as a terminal or a printed page, nothing is markup. */
export type Surface = Renderer | "plain";

/**
 * The inbound filter: the parts of a text that a person sees on its surface, in order.
 * Text hidden from her could otherwise instruct a model without her knowledge.
 */
export function visibleSpans(markdown: string, surface: Surface): Span[] {
  const markup = surface === "plain" ? [] : hiddenMarkup(markdown, surface);
  const hidden = invisibleCharacters(markdown)
    .concat(markup)
    .filter(({ from, to }) => from < to);
  const visible: Range[] = [];
  let at = 0;
  for (const { from, to } of hidden.sort((a, b) => a.from - b.from)) {
    if (from > at) visible.push({ from: at, to: from });
    at = Math.max(at, to);
  }
  if (at < markdown.length) visible.push({ from: at, to: markdown.length });
  return excerptsAt(markdown, visible).map(({ start, end }) => ({ start, end }));
}

function hiddenMarkup(markdown: string, renderer: Renderer): Range[] {
  if (!MAY_HAVE_MARKUP.test(markdown)) return [];
  return withinBudget(markdown) ? hiddenByParsing(markdown, renderer) : hiddenByScanning(markdown, renderer);
}

function withinBudget(markdown: string): boolean {
  const lines = markdown.split(/\r\n?|\n/);
  if (lines.length > PARSER_BUDGET.lines) return false;
  let cost = 0;
  let marks = 0;
  for (const line of lines) {
    if (/^[ \t]*$/.test(line)) marks = 0;
    const opening = /^[-\s>*+\d.)]*/.exec(line)?.[0] ?? "";
    if (opening.replace(/[^>\s]/g, "").length > PARSER_BUDGET.nesting) return false;
    const more = line.match(/[[\]*_~`<|&\\@]|www\.|:\/\//g)?.length ?? 0;
    cost += more * (2 * marks + more + line.length / 20);
    marks += more;
  }
  return cost <= PARSER_BUDGET.squaredMarks;
}

function hiddenByParsing(markdown: string, renderer: Renderer): Range[] {
  // remark does not count a byte order mark in its offsets.
  const shift = Number(markdown.startsWith("\uFEFF"));
  const place = (node: Nodes): Range => rangeOfNode(node, shift);
  const tree = remark().use(remarkGfm).parse(markdown);
  const hidden: Range[][] = [];
  const html: Range[] = [];
  const referenced = new Set<string>();

  visit(tree, (node) => {
    if (node.type === "linkReference" || node.type === "imageReference") referenced.add(node.identifier);
    if (node.type === "footnoteReference") referenced.add(`^${node.identifier}`);
    if (node.type === "html") html.push(place(node));
  });
  visit(tree, (node) => {
    const range = place(node);
    // Only the first definition of a name is used.
    const unused =
      (node.type === "definition" && !referenced.delete(node.identifier)) ||
      (node.type === "footnoteDefinition" && !referenced.delete(`^${node.identifier}`));
    hidden.push(unused ? [range] : hiddenInNode(markdown, node, range));
    // A forge does not draw cells beyond the header's width. In a note, Carrel shows them.
    if (node.type === "table" && renderer !== "note")
      hidden.push(node.children.flatMap((row) => row.children.slice(node.align?.length).map(place)));
  });
  return hidden.flat().concat(hiddenHtml(markdown, html, renderer));
}

function hiddenInNode(markdown: string, node: Nodes, { from, to }: Range): Range[] {
  const source = markdown.slice(from, to);
  switch (node.type) {
    case "text":
    case "html":
      return invisibleReferences(source, from);
    case "definition":
      return node.title ? [titleBefore(markdown, to)] : [];
    case "link":
      if (node.children.length === 0) return [{ from, to }];
      return node.title ? [titleBefore(markdown, to - 1)] : [];
    case "image": {
      const title = node.title ? titleBefore(markdown, to - 1) : { from: to, to };
      return [{ from: from + 2, to: markdown.lastIndexOf("](", title.from - 1) }, title];
    }
    case "imageReference":
      return [
        { from: from + 2, to: node.referenceType === "full" ? markdown.lastIndexOf("][", to - 1) : to - 1 },
      ];
    case "code": {
      // Only the first word after the fence, the language, has any effect.
      const [, opening = "", rest = ""] = /^([`~]+[ \t]*\S*)([^\r\n]*)/.exec(source) ?? [];
      return node.meta ? [{ from: from + opening.length, to: from + opening.length + rest.length }] : [];
    }
    default:
      return [];
  }
}

/** The quoted title that ends at `end`, with the space around it. */
function titleBefore(markdown: string, end: number): Range {
  let close = end - 1;
  while (/[\s>]/.test(markdown.charAt(close))) close--;
  const opener = markdown[close] === ")" ? "(" : markdown[close];
  let from = close - 1;
  while (from > 0 && !(markdown[from] === opener && /[\s>]/.test(markdown.charAt(from - 1)))) from--;
  while (/[ \t]/.test(markdown.charAt(from - 1))) from--;
  return { from, to: end };
}

const MAY_BE_HIDDEN = new RegExp(
  [
    String.raw`(?<=!\[)(?:[^[\]]|\[[^[\]]{0,200}\]){1,5000}(?=\])`,
    String.raw`\s(?<=\]\([^\s[]{0,2000}\s)\s{0,20}(?:"(?:\\"|[^"]){0,5000}"|'(?:\\'|[^']){0,5000}'|\([^()]*\))`,
    String.raw`\[(?<=^[-*+> \t]{0,40}\[)[^[\]]{1,999}\]:\s{0,20}.*(?:\s{1,20}(?:"[^"]*"|'[^']*'|\([^()]*\)))?`,
    String.raw`[ \t](?<=^[> \t]{0,40}(?:\x60{3,9}|~{3,9})[^\s\x60]{1,40}[ \t]).*`,
  ].join("|"),
  "gm",
);

/** For text too tangled to parse in good time. It errs towards hiding: code is not exempt, nor any definition. */
function hiddenByScanning(markdown: string, renderer: Renderer): Range[] {
  return [...markdown.matchAll(MAY_BE_HIDDEN)]
    .map((match) => rangeOf(match))
    .concat(
      hiddenHtml(markdown, [{ from: 0, to: markdown.length }], renderer),
      invisibleReferences(markdown, 0),
    );
}
