import type { Block } from "../../../../base/core/blocks.ts";
import { plainText } from "../../../../base/core/plain-text.ts";
import { flattened } from "../../../../base/core/words.ts";
import { isBibliographyTitle } from "../../../../kernel/search/bibliography.ts";

/** One work in a list of references or a bibliography file. */
export interface Entry {
  text: string;
  number?: number;
  key?: string;
}

export const YEAR = /(?<![\d/])(?:1[5-9]|20)\d\d[a-z]?(?![\d\p{L}])/u;
const NUMBER = /^\s*(?:\\?\[(\d{1,4})\\?\]|(\d{1,3})(?:\\?[.)]|(?=\s)))\s*/;
const OPENS_ENTRY = /^\s*(?:\\?\[\d{1,4}\\?\]|\d{1,3}\\?[.)])\s|^\p{Lu}[\p{L}'’-]+,? \p{Lu}.*\b\d{4}/u;
const BULLET = /^\s*[-*+•] +/;
const LEAST_UNHEADED = 2;

/** The entries of a text's lists of references, and the blocks that those lists take up. */
export function referenceList(text: string, blocks: Block[]): { entries: Entry[]; listed: Set<Block> } {
  const lineOf = ({ from, to }: Block): string => text.slice(text.lastIndexOf("\n", from - 1) + 1, to);
  const listed = new Set<Block>();
  const lines: string[] = [];
  let level = 0;
  for (const block of blocks) {
    const [title = "", ...below] = text.slice(block.from, block.to).split("\n");
    const opens = block.kind !== "row" && isBibliographyTitle(title);
    if (opens) level = block.level || 1;
    else if (block.kind === "heading" && (block.level <= level || lines.length > 0)) level = 0;
    if (level === 0) continue;
    // "Sources" may also head a section of prose.
    if (!opens && lines.length === 0 && isProse(lineOf(block))) level = 0;
    else {
      listed.add(block);
      if (block.kind !== "heading") lines.push(opens ? below.join("\n") : lineOf(block));
      if (lines.at(-1) === "") lines.pop();
    }
  }
  if (lines.length === 0) {
    // Pandoc and Zotero put no heading above the list.
    const tail = blocks.slice(blocks.findLastIndex((block) => !isEntry(lineOf(block))) + 1);
    for (const block of tail.length >= LEAST_UNHEADED ? tail : []) {
      listed.add(block);
      lines.push(lineOf(block));
    }
  }
  return { entries: entriesOf(lines), listed };
}

function isProse(line: string): boolean {
  return !NUMBER.test(line) && /^(?:\S+\s+)?(?:\p{Ll}+\s+){4}/u.test(line);
}

function isEntry(line: string): boolean {
  const opening =
    /^(?:\p{Ll}{2,3} )*\p{Lu}[\p{L}'’ -]{1,30}(?:, \p{Lu}| \p{Lu}{1,3}[,.])|^(?:\p{Lu}\. ?)+\p{Lu}/u;
  const words = line.replace(NUMBER, "");
  return (
    opening.test(words) &&
    YEAR.test(words) &&
    !/\(\p{Lu}[^()]*\d{4}[a-z]?\)|\p{Ll}\.? \(\d{4}\) \p{Ll}/u.test(words)
  );
}

function entriesOf(blocks: string[]): Entry[] {
  const texts: string[] = [];
  for (const block of blocks)
    for (const [at, line] of block.replace(BULLET, "").split("\n").entries()) {
      const last = texts.at(-1) ?? "";
      const opens = at === 0 || (OPENS_ENTRY.test(line) && (NUMBER.test(line) || YEAR.test(last)));
      // Word and LaTeX may set an entry's number or key as a paragraph of its own.
      if (opens && !/^\S+$/.test(last)) texts.push(line.trim());
      else texts.splice(-1, 1, `${last}${opens ? "\t" : " "}${line.trim()}`);
    }
  return texts.map((whole) => {
    const [mark = "", bracketed, bare] = NUMBER.exec(whole.replace(/^\|/, "")) ?? [];
    const key = mark ? undefined : /^(\S+)\t/.exec(whole)?.[1];
    const words = whole.replace(/^\|/, "").slice(mark.length + (key?.length ?? 0));
    return {
      text: flattened(plainText(words.trim())),
      ...(mark && { number: Number(bracketed ?? bare) }),
      ...(key && { key: key.replaceAll("\\", "") }),
    };
  });
}

/** The entries of BibTeX, and of LaTeX's `thebibliography`. */
export function keyedEntries(source: string): Entry[] {
  const items = source.matchAll(
    /\\bibitem\s*(?:\[[^\]]*\])?\s*\{([^{}]+)\}([\s\S]*?)(?=\\bibitem|\\end\s*\{thebibliography|$)/g,
  );
  const records = source.matchAll(/@\w+\s*[{(]\s*([^\s,={}]+)\s*,([\s\S]*?)(?=@\w+\s*[{(]|$)/g);
  return [
    ...Array.from(items, ([, key = "", words = ""]) => ({ key, text: withoutTex(words) })),
    ...Array.from(records, ([, key = "", fields = ""]) => {
      const field = (name: string): string => withoutTex(fieldIn(fields, name));
      const parts = [
        field("author") || field("editor"),
        field("year") || field("date").slice(0, 4),
        field("title"),
        field("doi"),
      ];
      return { key, text: parts.filter(Boolean).join(". ") };
    }),
  ];
}

function fieldIn(fields: string, name: string): string {
  const opening = new RegExp(String.raw`(?:^|,)\s*${name}\s*=\s*`, "i").exec(fields);
  const rest = opening ? fields.slice(opening.index + opening[0].length) : "";
  if (!/^[{"]/.test(rest)) return /^\w*/.exec(rest)?.[0] ?? "";
  let depth = 0;
  for (const { 0: sign, index } of rest.matchAll(/\\.|[{}"]/g)) {
    depth += Number(sign === "{") - Number(sign === "}");
    if (index > 0 && depth === 0 && sign === (rest.startsWith("{") ? "}" : '"')) return rest.slice(1, index);
  }
  return rest;
}

function withoutTex(tex: string): string {
  const letters = tex.replace(
    /\\(?:['"`^~=.]|[cvuHkr](?=[{ ]) ?)|\\(?=(?:ss|[oOlLij]|ae|oe)\b|[&%_#$])/g,
    "",
  );
  return flattened(letters.replace(/\\[a-zA-Z]+|~/g, " ").replace(/[{}]/g, ""));
}
