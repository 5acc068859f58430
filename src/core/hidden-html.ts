import { type Range, rangeOf } from "./ranges.ts";

const MARKUP =
  /<!--(?:-?>|[\s\S]*?(?:-->|$))|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<(?:[!?]|\/(?![a-z]))[^>]*>?|<(\/?)([a-z][^\s/>]*)/gi;
const ATTRIBUTE = /[\s/]*(?:([^\s/>][^\s/>=]*)(?:\s*=\s*("[^"]*"?|'[^']*'?|[^\s>]*))?)?/y;
const NEVER_SHOWN =
  /^(?:script|style|template|noscript|noembed|noframes|head|title|iframe|object|svg|datalist|rp)$/;
const EMPTY = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const HIDING_STYLE =
  /display: ?none|visibility: ?(?:hidden|collapse)|(?:opacity|font-size|(?<![a-z])height|(?<![a-z-])width): ?0(?![.\d]{0,6}[1-9])|(?<!-)color: ?transparent|(?:left|top|indent): ?-\d{3}/i;

interface HiddenElement {
  name: string;
  from: number;
  /** How many elements of this name are open. */
  depth: number;
}

/** What a browser would not show of the HTML at `pieces`. An element may open in one piece and close in a later one. */
export function hiddenHtml(text: string, pieces: Range[], rendered: boolean): Range[] {
  const hidden: Range[] = [];
  let hiding: HiddenElement | undefined;

  for (const piece of pieces) {
    const html = text.slice(piece.from, piece.to);
    const markup = new RegExp(MARKUP);
    for (let match = markup.exec(html); match; match = markup.exec(html)) {
      const name = match[2]?.toLowerCase();
      const found = rangeOf(match, piece.from);
      if (!name) {
        const unclosed = match[0].startsWith("<!--") && !match[0].endsWith(">");
        hidden.push(unclosed ? { from: found.from, to: text.length } : found);
        continue;
      }
      const tag = readAttributes(html, markup.lastIndex, piece.from);
      // Where nothing renders it, `a<b and c>d` is mathematics.
      const bare = !html.slice(markup.lastIndex, tag.end).includes("=");
      if (!rendered && bare && !tag.hides && !NEVER_SHOWN.test(name) && hiding?.name !== name) continue;
      markup.lastIndex = tag.end;
      const to = piece.from + tag.end;
      // A short bare tag stays, so that `List<String>` typed in prose keeps its sense; a long name could be a message.
      if (!/^[a-z\d]{1,16}$/.test(name)) hidden.push({ from: found.from, to });
      else for (const attribute of tag.unseen) hidden.push(attribute);

      if (hiding && hiding.name === name) {
        hiding.depth += match[1] ? -1 : 1;
        if (hiding.depth > 0) continue;
        hidden.push({ from: hiding.from, to });
        hiding = undefined;
      } else if (!hiding && !match[1] && (tag.hides || NEVER_SHOWN.test(name))) {
        if (EMPTY.test(name)) hidden.push({ from: found.from, to });
        else hiding = { name, from: found.from, depth: 1 };
      }
    }
  }
  return hiding ? [...hidden, { from: hiding.from, to: text.length }] : hidden;
}

/** Reads to the end of a tag. An address counts as seen, as it does in a Markdown link. */
function readAttributes(
  html: string,
  at: number,
  offset: number,
): { end: number; hides: boolean; unseen: Range[] } {
  const unseen: Range[] = [];
  let hides = false;
  ATTRIBUTE.lastIndex = at;
  for (let match = ATTRIBUTE.exec(html); match?.[1]; match = ATTRIBUTE.exec(html)) {
    const name = match[1].toLowerCase();
    const value = (match[2] ?? "").replace(/\s+/g, " ").replaceAll(" :", ":");
    hides ||= name === "hidden" || (name === "style" && HIDING_STYLE.test(value));
    if (!/^(?:href|src)$/.test(name) || value.includes(" ")) unseen.push(rangeOf(match, offset));
  }
  return { end: Math.min(html.length, ATTRIBUTE.lastIndex + 1), hides, unseen };
}
