import { CODE_SPAN } from "./dialect/formulas.ts";
import { mask, masked, unmasked } from "./dialect/literals.ts";

const ESCAPE_OR_CODE = new RegExp(String.raw`\\(?<mark>[!-/:-@[-\x60{-~])|${CODE_SPAN.source}`, "g");

/**
 * A sentence of Markdown as it would be read aloud: on one line, without escapes, emphasis, addresses, page marks or source
 * markers. Formulas, signs and code are as written. Emphasis may have begun or may end in another sentence.
 */
export function plainText(markdown: string): string {
  const text = masked(markdown.replace(/<!-- page \d+ -->/g, " "))
    .replace(/(?:^\* |[\r\n][ \t>]*(?:\* )?)/g, " ")
    .replace(ESCAPE_OR_CODE, (all, mark?: string, ticks = "") =>
      mask(mark ?? all.slice(ticks.length, -ticks.length)),
    )
    .replace(/&(lt|gt|amp|quot|nbsp|#\d{2,5});/g, (_, name: string) =>
      mask(NAMED[name] ?? String.fromCharCode(Number(name.slice(1)))),
    )
    .replace(/ ?\[S\d{1,4}(?:[,;–-] ?S?\d{1,4}){0,20}\]/g, "")
    .replace(/\[([^[\]]{0,300})\]\([^\s()]{0,500}\)/g, "$1")
    .replace(/(?<= )[*_]+(?= )/g, mask)
    .replace(/[*`\u00AD\u200B\u2060]|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, "");
  return unmasked(text).replace(/\s+/g, " ").trim().normalize();
}

const NAMED: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', nbsp: " " };
