import type { Element, Root } from "hast";
import { selectAll } from "hast-util-select";
import { attribute, elementsIn, wordsOf } from "./tree.ts";

/** For each element, the declarations of the rules that select it, weakest first. */
export type Styles = Map<Element, string[]>;

/** Only the rules that match a pattern are applied, since a site may have thousands. With `side`, those of `::before` or `::after`. */
export function stylesOf(
  page: Root,
  linkedSheets: string[],
  wanted: RegExp[],
  side?: "before" | "after",
): Styles {
  const elements = elementsIn(page);
  const sheets = elements.filter((one) => one.tagName === "style" && attribute(one, "media") !== "print");
  // Word wraps its style sheet in the marks of a comment.
  const css = [...linkedSheets, ...sheets.map(wordsOf)].join("\n").replace(/<!--|-->/g, "");
  const names = new Set(
    elements.flatMap((one) => `${attribute(one, "className")} ${attribute(one, "id")}`.split(" ")),
  );
  const pseudo = new RegExp(side ? `::?${side}\\s*$` : "$");
  const rules = rulesIn(css)
    .filter(({ selector }) => pseudo.test(selector))
    .filter(({ style }) => wanted.some((pattern) => pattern.test(style)))
    .filter(({ selector }) => (selector.match(/(?<=[.#])[\w-]+/g) ?? []).every((name) => names.has(name)))
    .sort((one, other) => weightOf(one) - weightOf(other));
  const styles = new Map<Element, string[]>();
  for (const { selector, style } of rules) {
    for (const match of matching(selector.replace(pseudo, ""), page))
      styles.set(match, [...(styles.get(match) ?? []), style]);
  }
  return styles;
}

interface Rule {
  selector: string;
  style: string;
}

/** The rules that always hold. Those under `@media` and its kin depend on the device. */
function rulesIn(css: string): Rule[] {
  const rules: Rule[] = [];
  const open: string[] = [];
  let pending = "";
  for (const token of css.replace(/\/\*[\s\S]*?(?:\*\/|$)/g, "").split(/([{}])/)) {
    if (token === "{") open.push(pending.slice(pending.lastIndexOf(";") + 1).trim());
    if (token === "}") {
      const selectors = open.pop() ?? "@";
      const holds =
        open.every((outer) => /^@media (?:screen|all)$/.test(outer)) && !selectors.startsWith("@");
      if (holds) for (const selector of selectors.split(",")) rules.push({ selector, style: pending });
    }
    pending = token;
  }
  return rules;
}

function weightOf({ selector, style }: Rule): number {
  const count = (mark: RegExp): number => selector.match(mark)?.length ?? 0;
  return (/display[^;]*!important/.test(style) ? 10_000 : 0) + 100 * count(/#/g) + count(/[.[:]/g);
}

function matching(selector: string, page: Root): Element[] {
  try {
    return selectAll(selector.trim(), page);
  } catch {
    // Such as `:hover` and `::before`, which select no text of the page.
    return [];
  }
}
