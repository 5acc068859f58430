import { type Range, rangeOf } from "./ranges.ts";

/** Where Markdown is rendered: a note in her editor's preview, or a comment on a forge. */
export type Renderer = "note" | "github" | "gitea";

const MARKUP =
  /<!--(?:-?>|[\s\S]*?(?:-->|$))|<!\[CDATA\[[^<]*?\]\]>|<(?:[!?]|\/(?![a-z]))[^<>]*>|<(\/?)([a-z][^\s/<>:@]*)(?:[\s/](?:=\s*"[^"]*"|=\s*'[^']*'|[^<>\n]|\n(?![ \t\r]*\n))*)?>/gi;
const ATTRIBUTE = /[\s/]*(?:([^\s/>][^\s/>=]*)(?:\s*=\s*("[^"]*"?|'[^']*'?|[^\s>]*))?)?/y;
/** The elements whose content is not drawn. A forge shows the others, such as `<script>`, as text. */
const NEVER_SHOWN: Record<Renderer, RegExp> = {
  note: /^(?:script|style|template|noscript|noembed|noframes|head|title|iframe|datalist|rp)$/,
  github: /^(?:noscript|svg|rp)$/,
  gitea: /^(?:noscript|noembed|noframes|title|iframe|object|rp)$/,
};
const EMPTY = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const HIDING_STYLE =
  /display: ?none|visibility: ?(?:hidden|collapse)|(?:opacity|font-size|(?<![a-z])height|(?<![a-z-])width): ?0(?![.\d]{0,6}[1-9])|(?<!-)color: ?transparent|(?:left|top|indent): ?-\d{3}/i;

/**
 * What is not shown of the HTML at `pieces`. An element may open in one piece and close in a later one. One that is
 * never closed, as in "My template is <title> by <author>", is a word in angle brackets, and hides nothing.
 */
export function hiddenHtml(text: string, pieces: Range[], renderer: Renderer): Range[] {
  const hidden: Range[] = [];
  const open = new Map<string, { from: number; hides: boolean }[]>();
  for (const piece of pieces) {
    for (const match of text.slice(piece.from, piece.to).matchAll(MARKUP)) {
      const [markup, closes, written] = match;
      const found = rangeOf(match, piece.from);
      if (!written) {
        const opensLine = /(?:^|\n) {0,3}$/.test(text.slice(Math.max(0, found.from - 5), found.from));
        if (!markup.startsWith("<!--") || markup.endsWith("-->")) hidden.push(found);
        else if (renderer !== "note" && opensLine) hidden.push({ from: found.from, to: text.length });
        continue;
      }
      const name = written.toLowerCase();
      const tag = readAttributes(markup, markup.indexOf(written) + written.length, found.from);
      // Gitea strips the attributes that would hide an element.
      const hides = tag.hides && renderer !== "gitea";
      // In a note, `a<b and c>d` is mathematics. Anywhere, a short name stays, so that `List<String>` keeps its sense.
      if (renderer !== "note" || /=\s*["']/.test(markup))
        for (const part of /^[a-z\d-]{1,24}$/.test(name) ? tag.unseen : [found]) hidden.push(part);
      const siblings = open.get(name) ?? [];
      open.set(name, siblings);
      if (EMPTY.test(name)) {
        if (hides) hidden.push(found);
      } else if (!closes) siblings.push({ from: found.from, hides });
      else {
        const opening = siblings.pop();
        if (opening && (opening.hides || NEVER_SHOWN[renderer].test(name)))
          hidden.push({ ...found, from: opening.from });
      }
    }
  }
  const unclosed = [...open.values()].flat().filter(({ hides }) => hides);
  return hidden.concat(unclosed.map(({ from }) => ({ from, to: text.length })));
}

/** An address counts as seen, as it does in a Markdown link. */
function readAttributes(html: string, at: number, offset: number): { hides: boolean; unseen: Range[] } {
  const unseen: Range[] = [];
  let hides = false;
  ATTRIBUTE.lastIndex = at;
  for (let match = ATTRIBUTE.exec(html); match?.[1]; match = ATTRIBUTE.exec(html)) {
    const name = match[1].toLowerCase();
    const value = (match[2] ?? "").replace(/\s+/g, " ").replaceAll(" :", ":");
    // "if a<b is hidden then c>d" hides nothing.
    const isAttribute = match[2] !== undefined || /="|^<\w+\s+\w+\s*\/?>$/.test(html);
    hides ||= (name === "hidden" && isAttribute) || (name === "style" && HIDING_STYLE.test(value));
    if (!/^(?:href|src)$/.test(name) || value.includes(" ")) unseen.push(rangeOf(match, offset));
  }
  return { hides, unseen };
}
