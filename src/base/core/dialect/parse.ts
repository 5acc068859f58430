import type { List, Root, Text } from "mdast";
import { remark } from "remark";
import remarkCjkFriendly from "remark-cjk-friendly/parseOnly";
import remarkCjkStrikethrough from "remark-cjk-friendly-gfm-strikethrough/parseOnly";
import remarkGfm from "remark-gfm";
import { visit } from "unist-util-visit";
import {
  type Literal,
  literalsOf,
  MASKED_FORMULA,
  masked,
  maskedForTypesetting,
  unmasked,
} from "./literals.ts";

/** With these switched off, HTML and link definitions are read as text. */
export const WITHOUT_HTML = { disable: { null: ["htmlFlow", "htmlText", "definition"] } };

function parserWith(...extensions: (typeof WITHOUT_HTML)[]): (markdown: string) => Root {
  const parser = remark()
    .data("micromarkExtensions", extensions)
    .use(remarkGfm, { singleTilde: false })
    .use(remarkCjkFriendly)
    .use(remarkCjkStrikethrough, { singleTilde: false })
    .freeze();
  // GFM's second search for bare addresses makes nodes that have no position.
  for (const extension of (parser.data("fromMarkdownExtensions") ?? []).flat()) extension.transforms = [];
  return (markdown) => parser.parse(markdown);
}

const PARSERS = { withHtml: parserWith(), withoutHtml: parserWith(WITHOUT_HTML) };

export interface Parsed {
  /** The text to which positions refer: as given, but without a byte-order mark or a lone surrogate. */
  source: string;
  tree: Root;
  literals: Literal[];
  /** With `typesetting`, the nodes that each hold one formula. None is in code or in an address. */
  formulas: Text[];
}

/**
 * What a person or a model wrote, read as GitHub's Markdown but for three things: literals are text, a single tilde
 * strikes nothing out, and emphasis works beside Chinese, Japanese and Korean punctuation.
 */
export function parseDialect(markdown: string, { html = true, typesetting = false } = {}): Parsed {
  const source = markdown.replace(/^\ufeff+/, "").replace(/\p{Cs}/gu, "\ufffd");
  const literals = literalsOf(source);
  const tree = (html ? PARSERS.withHtml : PARSERS.withoutHtml)(
    (typesetting ? maskedForTypesetting : masked)(source, literals),
  );
  const formulas = typesetting ? partFormulas(tree) : [];
  visit(tree, (node) => {
    for (const [field, value] of Object.entries(node))
      if (typeof value === "string") Object.assign(node, { [field]: unmasked(value) });
  });
  return { source, tree, literals, formulas };
}

function partFormulas(tree: Root): Text[] {
  const formulas: Text[] = [];
  visit(tree, (parent) => {
    if (!("children" in parent)) return;
    const children = parent.children.flatMap((child): unknown[] => {
      if (child.type !== "text") return [child];
      const parts = child.value.split(MASKED_FORMULA).map((value): Text => ({ type: "text", value }));
      for (const [place, part] of parts.entries()) if (place % 2 === 1) formulas.push(part);
      return parts.filter(({ value }) => value !== "");
    });
    Object.assign(parent, { children });
  });
  return formulas;
}

/** The numbers of a list's items as written, where Markdown would put others. "1. 1. 1." asks to be counted. */
export function ownNumbers(list: List, source: string): string[] | null {
  if (!list.ordered) return null;
  const numbers = list.children.map(({ position }) => {
    const from = position?.start.offset ?? 0;
    return /\d+/.exec(source.slice(from, from + 12))?.[0] ?? "";
  });
  const counts = numbers.every((number, place) => Number(number) === Number(numbers[0]) + place);
  return counts || numbers.every((number) => number === "1") ? null : numbers;
}
