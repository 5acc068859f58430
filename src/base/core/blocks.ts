import { type Range, trimmed } from "./ranges.ts";

/** A paragraph or list item, a heading, a table row or a line of code, without the marks that open it. */
export interface Block extends Range {
  kind: "prose" | "heading" | "header-row" | "row" | "code";
  /** 1 to 6 for a heading, otherwise 0. */
  level: number;
}

const LINE = /([^\r\n]*)(?:\r\n?|\n|$)/g;
const QUOTE_MARKS = /^\uFEFF?(?:[ \t]{0,8}>){0,20}/;
const LIST_MARK = /^(?:(?:[-*+•]|\d{1,3}[.)])(?:[ \t]+|$)){1,5}(?:\[[ xX]\][ \t]+)?(?:>[ \t]*)?/;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,}|\$\$$)/;
const RULE = /^(?:-[- ]{2,}|\*[* ]{2,}|_[_ ]{2,}|={3,})$/;
const PAGE_MARK = /^<!-- page \d+ -->/;
const LINK_DEFINITION = /^\[[^\]^]{1,200}\]:[ \t]*\S+(?:[ \t]+["'(].*)?$/;

/**
 * The blocks of Markdown, in order. It reads line by line because a full parser is too slow for whole books.
 * Unless it is `rendered`, a comment or a link's definition is words like any others, and only a page mark is passed over.
 */
export function blocksOf(markdown: string, rendered: boolean = false): Block[] {
  const blocks: Block[] = [];
  let open: Block | null = null;
  let openQuotes = 0;
  let inList = false;
  let inTable = false;
  let fence = "";
  let inComment = false;
  const lastClose = markdown.lastIndexOf("-->");

  for (const { 1: whole = "", index } of markdown.matchAll(LINE)) {
    const marks = QUOTE_MARKS.exec(whole)?.[0] ?? "";
    const quotes = marks.split(">").length - 1;
    const { from, to } = trimmed(markdown, { from: index + marks.length, to: index + whole.length });
    const line = markdown.slice(from, to);
    const indent = markdown.slice(index + marks.length, from).replaceAll("\t", "    ").length;
    const previous: Block | null = open;
    open = null;

    if (fence) {
      if (line.startsWith(fence) && /^[`~$]+$/.test(line)) fence = "";
      else if (line) blocks.push({ kind: "code", level: 0, from, to });
      continue;
    }
    let start = from;
    if (inComment || (line.startsWith("<!--") && (rendered ? from < lastClose : PAGE_MARK.test(line)))) {
      const close = line.indexOf("-->");
      inComment = close < 0;
      start = inComment ? to : trimmed(markdown, { from: from + close + 3, to }).from;
    }
    if (start === to) {
      inTable = false;
      continue;
    }

    const item = listMark(markdown.slice(start, to), previous !== null && !inList);
    const body = markdown.slice(start + item.length, to);
    const hashes = /^(#{1,6})(?:[ \t]+|$)/.exec(body);
    if (item) inList = true;
    else if (!previous && indent === 0) inList = false;

    if (indent >= 4 && !previous && !inList) {
      blocks.push({ kind: "code", level: 0, from, to });
    } else if (FENCE.test(body)) {
      fence = FENCE.exec(body)?.[0] ?? "";
    } else if (RULE.test(line)) {
      if (previous && !inList && /^[-=]+$/.test(line) && previous.to - previous.from < 200) {
        previous.kind = "heading";
        previous.level = line.startsWith("=") ? 1 : 2;
      }
    } else if (/^[-|: \t]+$/.test(line) && line.includes("|") && line.includes("-")) {
      const header = blocks.at(-1);
      if (header && index - header.to < 8) header.kind = "header-row";
      inTable = true;
    } else if (hashes) {
      const end = to - (/ #{1,6}$/.exec(body)?.[0].length ?? 0);
      const title = trimmed(markdown, { from: Math.min(end, to - body.length + hashes[0].length), to: end });
      if (title.from < title.to) blocks.push({ kind: "heading", level: hashes[1]?.length ?? 1, ...title });
    } else if (body.startsWith("|") || (inTable && body.includes("|"))) {
      const inner = { from: to - body.replace(/^\|/, "").length, to: to - Number(/.\|$/.test(body)) };
      blocks.push({ kind: "row", level: 0, ...trimmed(markdown, inner) });
    } else if (previous && !item && quotes <= openQuotes) {
      previous.to = to;
      open = previous;
    } else if (body && !(rendered && LINK_DEFINITION.test(body))) {
      open = { kind: "prose", level: 0, from: to - body.length, to };
      openQuotes = quotes;
      blocks.push(open);
    }
  }
  return blocks;
}

/** A hard-wrapped line may begin with "12." by chance, so only a list that starts at 1 interrupts a paragraph. */
function listMark(line: string, interrupts: boolean): string {
  const mark = LIST_MARK.exec(line)?.[0] ?? "";
  return interrupts && /^(?!1\D)\d/.test(mark) ? "" : mark;
}
