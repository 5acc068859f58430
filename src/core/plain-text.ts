/** A sentence of Markdown as it would be read aloud: on one line, without escapes, emphasis, addresses or source markers. */
export function plainText(markdown: string): string {
  return markdown
    .replace(/[\r\n][ \t>]*/g, " ")
    .replace(/\\([!-/:-@[-`{-~])/g, "$1")
    .replace(
      /&(lt|gt|amp|quot|nbsp|#\d{2,5});/g,
      (_, name: string) => NAMED[name] ?? String.fromCharCode(Number(name.slice(1))),
    )
    .replace(/ ?\[S\d{1,4}(?:[,;–-] ?S?\d{1,4}){0,20}\]/g, "")
    .replace(/\[([^[\]]{0,300})\]\([^\s()]{0,500}\)/g, "$1")
    .replace(/[*`\u00AD\u200B\u2060]|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, "")
    .replace(/\s+/g, " ")
    .trim()
    .normalize();
}

const NAMED: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', nbsp: " " };
