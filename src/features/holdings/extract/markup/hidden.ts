import type { Element, Root } from "hast";
import { selectAll } from "hast-util-select";
import { attribute, elementsIn, prune, wordsOf } from "./tree.ts";

const NEVER_SHOWN =
  /^(?:head|title|script|style|template|noscript|iframe|object|embed|svg|canvas|audio|video|datalist|noembed|noframes|rp)$/;
const FOR_SCREEN_READERS = /\b(?:sr-only|visually-?hidden|screen-reader-text)\b/;
const UNDISPLAYED = /(?:^|;)\s*display\s*:\s*none/i;
const DISPLAYED = /(?:^|;)\s*display\s*:(?!\s*none)/i;
const INVISIBLE =
  /(?:^|;)\s*(?:visibility\s*:\s*(?:hidden|collapse)|color\s*:\s*transparent|(?:opacity|font-size)\s*:\s*0(?:\.0+)?[a-z%]*\s*(?:[;!]|$)|(?:left|top|text-indent)\s*:\s*-\d{4})/i;

/** Removes what a reader of the page would not see, so that it cannot speak to an agent behind her back. */
export function removeHidden(page: Root, linkedSheets: string[] = []): void {
  const elements = elementsIn(page);
  const sheets = elements.filter((one) => one.tagName === "style" && attribute(one, "media") !== "print");
  const styles = stylesOf(page, elements, [...linkedSheets, ...sheets.map(wordsOf)].join("\n"));
  prune(page, (element) => {
    const { tagName, properties } = element;
    // A page may hide itself until its scripts have run.
    if (tagName === "html" || tagName === "body") return false;
    const declared = [...(styles.get(element) ?? []), attribute(element, "style")];
    const display = declared.findLast((style) => UNDISPLAYED.test(style) || DISPLAYED.test(style)) ?? "";
    return (
      NEVER_SHOWN.test(tagName) ||
      Boolean(properties.hidden) ||
      properties.ariaHidden === "true" ||
      (tagName === "dialog" && !properties.open) ||
      FOR_SCREEN_READERS.test(attribute(element, "className")) ||
      UNDISPLAYED.test(display) ||
      declared.some((style) => INVISIBLE.test(style))
    );
  });
}

/** For each element, the rules that bear on whether it shows, weakest first. */
function stylesOf(page: Root, elements: Element[], css: string): Map<Element, string[]> {
  const names = new Set(
    elements.flatMap((one) => `${attribute(one, "className")} ${attribute(one, "id")}`.split(" ")),
  );
  const rules = rulesIn(css)
    .filter(({ style }) => [UNDISPLAYED, DISPLAYED, INVISIBLE].some((pattern) => pattern.test(style)))
    .filter(({ selector }) => (selector.match(/(?<=[.#])[\w-]+/g) ?? []).every((name) => names.has(name)))
    .sort((one, other) => weightOf(one) - weightOf(other));
  const styles = new Map<Element, string[]>();
  for (const { selector, style } of rules) {
    for (const match of matching(selector, page)) styles.set(match, [...(styles.get(match) ?? []), style]);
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
