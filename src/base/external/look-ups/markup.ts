import { flattened } from "../../core/words.ts";

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: " " };
const LAST_CODE_POINT = 0x10ffff;

/** The insides of each element of one name. Only for flat, machine-written XML, in which no element nests in itself. */
export function elements(xml: string, name: string): string[] {
  return xml
    .split(`</${name}>`)
    .slice(0, -1)
    .flatMap((part) => new RegExp(`<${name}(?:\\s[^<>]*)?>([^]*)`).exec(part)?.[1] ?? []);
}

/** Marked-up words as one line of plain text. */
export function wordsOf(markup: string | undefined): string {
  const text = (markup ?? "")
    .replace(/<\/?[a-z][\w:-]*(?:\s[^<>]*)?\/?>/gi, "")
    .replace(/&(?:#x([\da-f]{1,6})|#(\d{1,7})|(amp|lt|gt|quot|apos|nbsp));/gi, decoded);
  return flattened(text);
}

/** The year at the head of an ISO date. calibre writes 0101 for one that it does not know. */
export function yearIn(date: string | undefined): number | null {
  return Number(/^[12]\d{3}/.exec(wordsOf(date))?.[0]) || null;
}

function decoded(whole: string, hex?: string, decimal?: string, name?: string): string {
  if (name) return ENTITIES[name.toLowerCase()] ?? whole;
  const point = hex ? Number.parseInt(hex, 16) : Number(decimal);
  return point <= LAST_CODE_POINT ? String.fromCodePoint(point) : whole;
}
