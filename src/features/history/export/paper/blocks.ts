import type { FootnoteDefinition, PhrasingContent, RootContent } from "mdast";
import { remark } from "remark";
import remarkGfm from "remark-gfm";
import { visit } from "unist-util-visit";
import { FORMULA_IN_CODE } from "../../../../base/core/dialect/formulas.ts";
import { parseDialect, WITHOUT_HTML } from "../../../../base/core/dialect/parse.ts";
import { portable } from "../../../../base/core/dialect/portable.ts";
import { edited, rangeOf, rangeOfNode } from "../../../../base/core/ranges.ts";
import { formulaOf } from "./formulas.ts";
import { type Block, type Inline, text, type Warn } from "./paper.ts";
import { apartFromSlots, type Slots } from "./slots.ts";

const OUTWARD = /^(https?:\/\/|mailto:)/i;
/** Control characters could steer a terminal, and no Word file may hold them. */
export const CONTROLS = /[^\P{Cc}\t\n]|[\ufffe\uffff]/gu;
const parser = remark().data("micromarkExtensions", [WITHOUT_HTML]).use(remarkGfm, { singleTilde: false });

interface Reading {
  slots: Slots;
  warn: Warn;
  notes: Map<string, FootnoteDefinition>;
  /** Added to each heading's depth. */
  shift: number;
  inNote: boolean;
}

/** Anyone's Markdown, with its top headings at `level`. HTML in it is text, and an image is a link. */
export function blocksOf(markdown: string, level: number, slots: Slots, warn: Warn): Block[] {
  const formula = (written: string, mayDisplay: boolean): string => {
    const { rest, slots: inside } = apartFromSlots(written);
    return slots.add([formulaOf(rest, mayDisplay, warn)]) + inside;
  };
  const source = withoutCodeFormulas(markdown.replace(/\r\n?/g, "\n").replace(CONTROLS, "\ufffd"), formula);
  const tree = parser.parse(
    portable(parseDialect(source, { html: false }), (one) => formula(one.text, !one.inTable)),
  );
  const [defined, notes] = [[] as FootnoteDefinition[], new Map<string, FootnoteDefinition>()];
  let top = 6;
  visit(tree, "footnoteDefinition", (note) => void defined.push(note));
  visit(tree, (node) => {
    if (node.type === "heading") top = Math.min(top, node.depth);
    const note =
      node.type === "footnoteReference" && defined.find((one) => one.identifier === node.identifier);
    if (note) notes.set(note.identifier, note);
  });
  return blocksIn(tree.children, { slots, warn, notes, shift: level - top, inNote: false });
}

/** GitHub also writes a formula as code between dollar signs. */
function withoutCodeFormulas(
  markdown: string,
  formula: (written: string, mayDisplay: boolean) => string,
): string {
  if (!markdown.includes("$`")) return markdown;
  const { source, tree } = parseDialect(markdown, { html: false });
  const spans = new Set<number>();
  visit(tree, "inlineCode", (node) => void spans.add(rangeOfNode(node).from));
  const found = [...source.matchAll(new RegExp(FORMULA_IN_CODE, "g"))].filter(({ index }) =>
    spans.has(index + 1),
  );
  return edited(
    source,
    found.map((match) => ({ ...rangeOf(match), text: formula(`$${match[0].slice(2, -2)}$`, false) })),
  );
}

function blocksIn(nodes: RootContent[], reading: Reading): Block[] {
  return nodes.flatMap((node): Block | Block[] => {
    switch (node.type) {
      case "paragraph":
        return { type: "paragraph", children: inlinesIn(node.children, reading) };
      case "heading":
        return {
          type: "heading",
          depth: Math.min(6, node.depth + reading.shift),
          children: inlinesIn(node.children, reading),
        };
      case "blockquote":
        return { type: "quote", blocks: blocksIn(node.children, reading) };
      case "list": {
        const items = node.children.map(({ children, checked }) => {
          const blocks = blocksIn(children, reading);
          if (typeof checked === "boolean" && blocks[0]?.type === "paragraph")
            blocks[0].children.unshift(text(checked ? "[x] " : "[ ] "));
          return blocks;
        });
        return { type: "list", start: node.ordered ? (node.start ?? 1) : null, items };
      }
      case "table": {
        const align = (node.align ?? []).map((side) => side ?? "left");
        const rows = node.children.map((row) =>
          align.map((_, at) => inlinesIn(row.children[at]?.children ?? [], reading)),
        );
        return { type: "table", align, rows };
      }
      case "code": {
        const { rest, slots } = apartFromSlots(node.value);
        const block: Block =
          node.lang === "math"
            ? { type: "paragraph", children: [formulaOf(`$$${rest}$$`, true, reading.warn)] }
            : { type: "code", value: rest };
        return slots ? [block, { type: "paragraph", children: reading.slots.filled(slots) }] : block;
      }
      case "footnoteDefinition":
        if (reading.notes.get(node.identifier) === node) return [];
        reading.warn(`Nothing refers to the footnote “${node.label}”, so it stands in the text.`);
        return blocksIn(node.children, reading);
      case "thematicBreak":
        return { type: "rule" };
      default:
        return [];
    }
  });
}

function inlinesIn(nodes: PhrasingContent[], reading: Reading): Inline[] {
  const clean = (value: string): string =>
    value
      .replaceAll("\u2060", "")
      .replace(/[\t\n]/g, " ")
      .replace(CONTROLS, "\ufffd");
  const linked = (address: string, children: Inline[]): Inline[] => {
    const { rest: url, slots } = apartFromSlots(address);
    const shown: Inline[] = OUTWARD.test(url)
      ? [{ type: "link", url, children }]
      : [...children, text(` (${clean(url)})`)];
    return [...shown, ...reading.slots.filled(slots)];
  };
  return nodes.flatMap((node): Inline | Inline[] => {
    switch (node.type) {
      case "text":
        return reading.slots.filled(clean(node.value));
      case "inlineCode":
        return reading.slots.filled(clean(node.value), "code");
      case "emphasis":
      case "strong":
      case "delete":
        return { type: node.type, children: inlinesIn(node.children, reading) };
      case "link":
        return linked(
          node.url,
          inlinesIn(node.children, reading).flatMap((one) => (one.type === "link" ? one.children : one)),
        );
      case "image":
        reading.warn("Images are not fetched. Each is named, with its address.");
        return linked(node.url, reading.slots.filled(clean(`Image: ${node.alt || node.url}`)));
      case "break":
        return { type: "break" };
      case "footnoteReference":
        return noteOf(node.identifier, reading);
      default:
        return [];
    }
  });
}

/** No format has notes within notes, so an inner one stands in brackets. Each is opened once, in case it refers to itself. */
function noteOf(identifier: string, reading: Reading): Inline[] {
  const { children } = reading.notes.get(identifier) ?? {};
  if (!children) return [text(`[^${identifier}]`)];
  const notes = new Map([...reading.notes].filter(([other]) => other !== identifier));
  const blocks = blocksIn(children, { ...reading, notes, inNote: true });
  return reading.inNote ? [text(" ["), ...blocks.flatMap(runOn), text("]")] : [{ type: "note", blocks }];
}

function runOn(block: Block): Inline[] {
  if ("children" in block) return block.children;
  if (block.type === "table") return block.rows.flat().flatMap((cell) => [...cell, text(" ")]);
  if (block.type === "rule" || block.type === "code") return block.type === "code" ? [block] : [];
  return (block.type === "list" ? block.items.flat() : block.blocks).flatMap((one) => [
    text(" "),
    ...runOn(one),
  ]);
}
