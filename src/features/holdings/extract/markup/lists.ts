import type { Element, ElementContent } from "hast";
import { attribute, element, text, wordsOf } from "./tree.ts";

const ROMAN = {
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
};

/** A number in one of HTML's list types: `1`, `a`, `A`, `i` or `I`. */
export function numeral(number: number, type: string): string {
  if (number < 1 || number > 3999 || !/^[ai]$/i.test(type)) return String(number);
  let [rest, signs] = [number, ""];
  if (/a/i.test(type)) {
    for (; rest > 0; rest = Math.floor((rest - 1) / 26))
      signs = String.fromCharCode(97 + ((rest - 1) % 26)) + signs;
  }
  for (const [sign, worth] of Object.entries(ROMAN)) for (; rest >= worth; rest -= worth) signs += sign;
  return /[AI]/.test(type) ? signs.toUpperCase() : signs;
}

/**
 * Markdown can only count upwards in figures. So a list is cut where its numbers jump, and any other label, such as
 * "(b)", opens the text of its item. An item's `dataPrinted` is its label, where a reader has worked that out.
 */
export function listOf(list: Element): ElementContent[] {
  const items = itemsOf(list);
  const step = list.properties.reversed ? -1 : 1;
  const whole = (one: Element, name: string): number | undefined =>
    /^-?\d+$/.test(attribute(one, name)) ? Number(attribute(one, name)) : undefined;
  let number = (whole(list, "start") ?? (step < 0 ? items.length : 1)) - step;
  const runs: Element[] = [];
  let expected: number | undefined;
  for (const item of items) {
    number = whole(item, "value") ?? number + step;
    const type = attribute(item, "type") || attribute(list, "type");
    const counted = list.tagName === "ol" && type !== "none" ? `${numeral(number, type)}.` : "";
    const label = attribute(item, "dataPrinted") || counted;
    const start = /^(?:0|[1-9]\d{0,8})\.$/.test(label) ? Number.parseInt(label, 10) : undefined;
    if (start === undefined && label) openWith(item, `${label} `);
    if (runs.length === 0 || start !== expected)
      runs.push(element(start === undefined ? "ul" : "ol", [], { start }));
    runs.at(-1)?.children.push(item);
    expected = start === undefined ? undefined : start + 1;
  }
  return wordsOf(list) ? runs : [];
}

/** Editors often put a sub-list after its item, not in it. */
function itemsOf(list: Element): Element[] {
  const items: Element[] = [];
  for (const child of list.children) {
    const last = items.at(-1);
    if (child.type === "element" && child.tagName === "li") items.push(child);
    else if (
      child.type === "element" &&
      child.children.some((one) => one.type === "element" && one.tagName === "li") &&
      !/^[ou]l$/.test(child.tagName)
    )
      items.push(...itemsOf(child));
    else if (last) last.children.push(child);
    else if (wordsOf(child)) items.push(element("li", [child]));
  }
  return items;
}

function openWith(block: Element, label: string): void {
  const first = block.children.find((child) => wordsOf(child) !== "");
  if (first?.type === "element" && /^(?:p|div|h\d)$/.test(first.tagName)) openWith(first, label);
  else block.children.unshift(text(label));
}
