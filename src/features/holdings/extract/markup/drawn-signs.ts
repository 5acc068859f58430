import type { Element, Root } from "hast";
import { UNREADABLE } from "./glyphs.ts";
import { stylesOf } from "./sheets.ts";
import { attribute, BLOCK, element, elementsIn, text, wordsOf } from "./tree.ts";

export const MAX_SIGN_PIXELS = 60;
const ORNAMENT = /icon|logo|avatar|spacer|blank|bullet/i;
const CONTENT = /(?:^|;)\s*content\s*:((?:"[^"]*"|'[^']*'|[^;!])*)/i;
const OUT_OF_LINE = /display\s*:\s*(?:none|block|table)|position\s*:\s*absolute|visibility\s*:\s*hidden/i;
const NEAR_CHARS = 20;

/** Puts in the signs that a style sheet prints before or after an element. Labels and ornaments stay out. */
export function addGeneratedSigns(page: Root, linkedSheets: string[]): void {
  for (const side of ["before", "after"] as const) {
    for (const [node, rules] of stylesOf(page, linkedSheets, [CONTENT, OUT_OF_LINE], side)) {
      const content = rules.flatMap((rule) => CONTENT.exec(rule)?.[1] ?? []).at(-1) ?? "";
      // The dash before an item is its bullet, and no minus.
      const isBullet = side === "before" && /^(?:li|dd)$/.test(node.tagName);
      if (isBullet || rules.some((rule) => OUT_OF_LINE.test(rule))) continue;
      const signs = printedBy(content, node);
      const isUnknown = /\p{Co}/u.test(signs) || /^\s*url\(/.test(content);
      const isByNumber = /\d|^$/.test(wordsOf(node)) && /^[^\p{L}]+$|^\s*\S{1,4}\s*$/u.test(signs);
      if (!isUnknown && !isByNumber && !/^\s*[−±≤≥°\p{sc=Greek}µ]\s*$/u.test(signs)) continue;
      const made = isUnknown ? element("img", [], { alt: "" }) : text(signs);
      node.children.splice(side === "before" ? 0 : node.children.length, 0, made);
    }
  }
}

function printedBy(content: string, node: Element): string {
  if (/url\(|counters?\(/.test(content)) return "";
  return [...content.matchAll(/"([^"]*)"|'([^']*)'|attr\(\s*([\w-]+)\s*\)/g)]
    .map(([, double, single, name]) =>
      name
        ? attribute(
            node,
            name.replace(/-(\w)/g, (_dash, letter) => letter.toUpperCase()),
          )
        : (double ?? single ?? "").replace(/\\([\da-f]{1,5}) ?|\\(.)/gi, (_escape, hex, sign) =>
            hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : sign,
          ),
    )
    .join("");
}

/** A drawing is a picture with no description. It is shown even where a screen reader is told to pass it by. */
export function drawingsAsPictures(page: Root): void {
  for (const one of elementsIn(page)) {
    if (one.tagName === "svg") {
      Object.assign(one, element("img", [], { ...one.properties, alt: "" }));
    }
    if (one.tagName === "img" && !attribute(one, "alt")) one.properties.ariaHidden = undefined;
  }
}

/** Marks each small picture without a description that stands by a number or opens a word: it may be − or μ. */
export function markDrawnSigns(body: Element): void {
  let line = "";
  const pictures: [Element, number][] = [];
  const walk = (node: Element, inControl: boolean): void => {
    const edge = BLOCK.test(node.tagName) ? "\n" : "";
    line += edge;
    if (!inControl && isBare(node)) pictures.push([node, line.length]);
    for (const child of node.children) {
      if (child.type === "text") line += child.value.replace(/\s+/g, " ");
      if (child.type === "element") walk(child, inControl || child.tagName === "a");
    }
    line += edge;
  };
  walk(body, false);
  for (const [picture, at] of pictures) {
    const [before, after] = [line.slice(Math.max(0, at - NEAR_CHARS), at), line.slice(at, at + NEAR_CHARS)];
    const isInLine = /\S *$/.test(before);
    const isSign =
      /^\.?\d/.test(after) ||
      (isInLine && /^(?: *\.?\d|-?\p{L})/u.test(after)) ||
      (/\d *$/.test(before) && /^ *[\p{L}\d]/u.test(after));
    if (isSign) Object.assign(picture, element("span", [text(UNREADABLE)]));
  }
}

function isBare(node: Element): boolean {
  return (
    node.tagName === "img" &&
    attribute(node, "alt").trim() === "" &&
    !ORNAMENT.test(`${attribute(node, "className")} ${attribute(node, "src").slice(-40)}`) &&
    !/left|right/.test(attribute(node, "align")) &&
    !(Number.parseFloat(attribute(node, "height")) > MAX_SIGN_PIXELS)
  );
}
