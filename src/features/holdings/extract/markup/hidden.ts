import type { Element, Root } from "hast";
import { isDialog } from "./article.ts";
import { addGeneratedSigns, drawingsAsPictures, markDrawnSigns } from "./drawn-signs.ts";
import { recoverFormulas } from "./formulas.ts";
import { applyLooks, MEANINGFUL } from "./looks.ts";
import { type Styles, stylesOf } from "./sheets.ts";
import { attribute, elementsIn, prune, wordsOf } from "./tree.ts";

const NEVER_SHOWN =
  /^(?:head|title|script|style|template|noscript|iframe|object|embed|svg|canvas|audio|video|datalist|noembed|noframes|rp)$/;
const FOR_SCREEN_READERS = /\b(?:sr-only|visually-?hidden|screen-reader-text)\b/;
const UNDISPLAYED = /(?:^|;)\s*display\s*:\s*none/i;
const DISPLAYED = /(?:^|;)\s*display\s*:(?!\s*none)/i;
const INVISIBLE =
  /(?:^|;)\s*(?:visibility\s*:\s*(?:hidden|collapse)|color\s*:\s*transparent|(?:opacity|font-size)\s*:\s*0(?:\.0+)?[a-z%]*\s*(?:[;!]|$)|(?:left|top|text-indent)\s*:\s*-\d{4})/i;

/**
 * Leaves a page as its reader sees it. What she would not see is removed, so that it cannot speak to an agent behind
 * her back, and what styles and drawings say is put into tags.
 */
export function asSeen(page: Root, linkedSheets: string[] = []): void {
  const styles = stylesOf(page, linkedSheets, [UNDISPLAYED, DISPLAYED, INVISIBLE, MEANINGFUL]);
  recoverFormulas(page, (one) => isHidden(one, styles));
  drawingsAsPictures(page);
  addGeneratedSigns(page, linkedSheets);
  const body = elementsIn(page).find(({ tagName }) => tagName === "body");
  const seen = new Set(
    body && [...behindDialog(body, styles), ...unspoken(body, styles), ...keptCells(body, styles)],
  );
  prune(page, (one) => !seen.has(one) && (isHidden(one, styles) || one.properties.ariaHidden === "true"));
  if (!body) return;
  applyLooks(body, styles);
  markDrawnSigns(body);
}

/** A cell keeps its column unless it is not displayed at all. One that cannot be seen is emptied. */
function keptCells(body: Element, styles: Styles): Element[] {
  const isCell = (one: Element): boolean =>
    /^t[dh]$/.test(one.tagName) || /^(?:cell|columnheader|rowheader)$/.test(attribute(one, "role"));
  const cells = elementsIn(body).filter((one) => isCell(one) && !isUndisplayed(one, styles));
  for (const cell of cells) if (isHidden(cell, styles)) cell.children = [];
  return cells;
}

function isUndisplayed(element: Element, styles: Styles): boolean {
  const declared = [...(styles.get(element) ?? []), attribute(element, "style")];
  const display = declared.findLast((style) => UNDISPLAYED.test(style) || DISPLAYED.test(style)) ?? "";
  const { hidden } = element.properties;
  return UNDISPLAYED.test(display) || (Boolean(hidden) && hidden !== "until-found");
}

function isHidden(element: Element, styles: Styles): boolean {
  const { tagName, properties } = element;
  // A page may hide itself until its scripts have run.
  if (tagName === "html" || tagName === "body") return false;
  const declared = [...(styles.get(element) ?? []), attribute(element, "style")];
  return (
    NEVER_SHOWN.test(tagName) ||
    (tagName === "dialog" && !properties.open) ||
    FOR_SCREEN_READERS.test(attribute(element, "className")) ||
    isUndisplayed(element, styles) ||
    declared.some((style) => INVISIBLE.test(style))
  );
}

/** While a dialog is open, a site marks the rest of the page `aria-hidden`, and may hide its article outright. */
function behindDialog(body: Element, styles: Styles): Element[] {
  const elements = elementsIn(body);
  const holds = (one: Element, name: RegExp): boolean =>
    [one, ...elementsIn(one)].some(({ tagName }) => name.test(tagName));
  const dialogs = elements.filter((one) => isDialog(one) && !isHidden(one, styles));
  const muted = elements.filter((one) => one.properties.ariaHidden === "true" && !isHidden(one, styles));
  const covered = muted.filter((one) =>
    holds(one, dialogs.length > 0 ? /^(?:p|h\d|table|li|br)$/ : /^(?:article|main|h1)$/),
  );
  if (dialogs.length === 0) return [body, ...covered];
  const article = elements.find(({ tagName }) => /^(?:article|main)$/.test(tagName));
  const shown = (one: Element): Element[] =>
    one.children
      .filter((child) => child.type === "element")
      .filter((child) => !isHidden(child, styles) && !isDialog(child))
      .flatMap((child) => [child, ...shown(child)]);
  if (!article || shown(body).some(({ tagName }) => /^(?:article|main)$/.test(tagName)))
    return [body, ...covered];
  const around = elements.filter((one) => one === article || elementsIn(one).includes(article));
  return [body, ...covered, ...around];
}

/** `aria-hidden` also marks signs and figures that are shown, and that a screen reader is to be told in other words. */
function unspoken(body: Element, styles: Styles): Element[] {
  return [body, ...elementsIn(body)].flatMap((parent) => {
    const children = parent.children.filter((child) => child.type === "element");
    const hasTwin = children.some((one) => FOR_SCREEN_READERS.test(attribute(one, "className")));
    return children.filter((one) => {
      if (
        one.properties.ariaHidden !== "true" ||
        isHidden(one, styles) ||
        /icon/i.test(attribute(one, "className"))
      )
        return false;
      const words = wordsOf(one);
      return words.length <= 40 && (hasTwin || /^[\P{L}]*[\p{N}\p{Sm}°µμ]\P{L}*$/u.test(words));
    });
  });
}
