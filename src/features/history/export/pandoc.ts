import { stringify } from "yaml";
import { itemsOf } from "./paper/items.ts";
import { afterWork, type Block, type CiteItem, type Inline, type Paper } from "./paper/paper.ts";
import type { Style } from "./style.ts";

const AROUND = { emphasis: "*", strong: "**", delete: "~~" };
const RULES = { left: ":---", center: ":---:", right: "---:" };
const FROM_HTML: Record<string, string> = { i: "*", b: "**", sub: "~", sup: "^" };

interface Writing {
  notes: string[];
  hasPages: boolean;
}

/** Pandoc's Markdown, with the references in its head. With a style, it names that style's file, which is to lie beside it. */
export function pandocOf({ title, blocks, works }: Paper, style: Style | null): string {
  const writing: Writing = { notes: [], hasPages: style?.hasPages ?? true };
  const body = blocksText(blocks, writing);
  // Pandoc reads every string of the head as Markdown.
  const references: unknown = JSON.parse(JSON.stringify(itemsOf(works)), (_, value: unknown) =>
    typeof value === "string" ? fieldText(value) : value,
  );
  const head = {
    title: paragraphText(escaped(title)),
    csl: style ? escaped(style.file) : undefined,
    ...(works.length > 0 && { "reference-section-title": "References", references }),
  };
  const notes = writing.notes.map((note, at) => `[^${at + 1}]: ${indented(note, 4)}`);
  return `${[`---\n${stringify(head, { lineWidth: 0, version: "1.1" })}---`, body, ...notes].join("\n\n")}\n`;
}

function escaped(value: string): string {
  return value.replace(/[\\`*_{}[\]<>$@^~&#|]|(?<=-)-|!$/g, "\\$&");
}

function fieldText(value: string): string {
  const marked = escaped(value.replace(/[\s\p{Cc}]+/gu, " ").trim()).replace(
    /\\<(i|b|sub|sup)\\>(.+?)\\<\/\1\\>/g,
    (_, tag: string, inner: string) => `${FROM_HTML[tag]}${inner}${FROM_HTML[tag]}`,
  );
  return paragraphText(marked.replace(/\\<span class="nocase"\\>(.+?)\\<\/span\\>/g, "[$1]{.nocase}"));
}

/** Pandoc also begins a list at `a.` or `(i)`, and a definition at a colon. */
function paragraphText(written: string): string {
  return written
    .trim()
    .replace(/^(?:[-+:=%(]|(\w+)([.)])(?=\s|$))/gm, (all, word?: string, mark?: string) =>
      word ? `${word}\\${mark}` : `\\${all}`,
    );
}

function indented(written: string, width: number): string {
  return written.replace(/\n(?=.)/g, `\n${" ".repeat(width)}`);
}

function fence(value: string, least: number): string {
  return "`".repeat(Math.max(least, ...(value.match(/`+/g) ?? []).map((run) => run.length + 1)));
}

function blocksText(blocks: Block[], writing: Writing): string {
  // Two lists that touch would be read as one.
  const gap = (at: number): string =>
    blocks[at]?.type === "list" && blocks[at - 1]?.type === "list" ? "<!-- -->\n\n" : "";
  return blocks.map((block, at) => gap(at) + blockText(block, writing)).join("\n\n");
}

function blockText(block: Block, writing: Writing): string {
  switch (block.type) {
    case "paragraph":
      return paragraphText(inlinesText(block.children, writing));
    case "heading":
      return `${"#".repeat(block.depth)} ${inlinesText(block.children, writing)}`;
    case "quote":
      return blocksText(block.blocks, writing).replace(/^/gm, "> ");
    case "code":
      return [fence(block.value, 3), block.value, fence(block.value, 3)].join("\n");
    case "rule":
      return "* * *";
    case "list": {
      const items = block.items.map((item, at) => {
        const mark = block.start === null ? "- " : `${block.start + at}. `;
        return mark + indented(blocksText(item, writing), mark.length);
      });
      return items.join(block.items.some((item) => item.length > 1) ? "\n\n" : "\n");
    }
    case "table": {
      const [head = [], ...rows] = block.rows.map((row) => row.map((cell) => inlinesText(cell, writing)));
      return [head, block.align.map((side) => RULES[side]), ...rows]
        .map((row) => `| ${row.join(" | ")} |`)
        .join("\n");
    }
  }
}

function inlinesText(inlines: Inline[], writing: Writing): string {
  return inlines
    .map((inline, at) => {
      const written = inlineText(inline, writing);
      // A digit would undo the formula before it, and a bracket join the one before. An empty span parts them.
      const before = inlines[at - 1]?.type;
      if (before === "formula" && /^[\d$]/.test(written)) return `[]{}${written}`;
      return (before === "cite" || before === "note") && /^[[(:]/.test(written)
        ? written.replace(/^[(:]/, "\\$&").replace(/^\[/, " [")
        : written;
    })
    .join("");
}

function inlineText(inline: Inline, writing: Writing): string {
  switch (inline.type) {
    case "text":
      return escaped(inline.value);
    case "code": {
      const [ticks, pad] = [fence(inline.value, 1), inline.value.includes("`") ? " " : ""];
      return ticks + pad + inline.value + pad + ticks;
    }
    case "break":
      return "\\\n";
    case "link":
      return `[${inlinesText(inline.children, writing)}](<${inline.url.replace(/[\s<>\\|`{}\p{Cc}]/gu, encodeURIComponent)}>)`;
    case "formula":
      return inline.display ? `$$${inline.tex}$$` : `$${inline.tex}$`;
    case "note":
      return `[^${writing.notes.push(blocksText(inline.blocks, writing))}]`;
    case "cite":
      return `[${inline.items.map((item) => itemText(item, writing)).join("; ")}]`;
    default:
      return AROUND[inline.type] + inlinesText(inline.children, writing) + AROUND[inline.type];
  }
}

/** After `{}` a page is plain words, which even a style that has no place for pages prints. */
function itemText(item: CiteItem, { hasPages }: Writing): string {
  const key = /^\w+(?:[:./-]\w+)*$/.test(item.key) ? item.key : `{${item.key}}`;
  const after = afterWork(item);
  const prefix = item.prefix ? `${escaped(item.prefix)} ` : "";
  return `${prefix}${item.named ? "-" : ""}@${key}${after && `${hasPages ? "" : "{}"}, ${escaped(after)}`}`;
}
