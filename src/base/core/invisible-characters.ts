import { type Range, rangeOf } from "./ranges.ts";

const JOINING_SCRIPTS =
  "Arab Syrc Nkoo Mong Hebr Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr Tibt"
    .split(" ")
    .map((script) => `\\p{sc=${script}}`)
    .join("");

/** Each kept character must follow what it modifies, so a run of them cannot carry a message. */
const NEEDED = [
  // The flags of England, Scotland and Wales: the only tag sequences that are drawn.
  String.raw`(?<=\u{1F3F4})\u{E0067}\u{E0062}(?:\u{E0065}\u{E006E}\u{E0067}|\u{E0073}\u{E0063}\u{E0074}|\u{E0077}\u{E006C}\u{E0073})\u{E007F}`,
  String.raw`(?<=\p{ExtPict})[\uFE0E\uFE0F]|(?<=[\d#*])\uFE0F(?=\u20E3)`,
  String.raw`(?<=\p{ExtPict}[\uFE0F\p{EMod}]?)\u200D(?=\p{ExtPict})`,
  String.raw`(?<=[${JOINING_SCRIPTS}][\u064B-\u0652]?)[\u200C\u200D]`,
  String.raw`(?<=\p{sc=Han})[\uFE00-\uFE02\u{E0100}-\u{E011F}]`,
  String.raw`(?<=[\u1820-\u18AA])[\u180B-\u180F]`,
].join("|");
const UNSEEN = String.raw`[\p{DI}\uFFF9-\uFFFB\0-\x08\x0E-\x1F\x7F-\x9F]`;
const CANDIDATE = new RegExp(`(?=${UNSEEN})(?:(${NEEDED})|${UNSEEN})`, "gu");
const IS_UNSEEN = new RegExp(UNSEEN, "u");
const REFERENCE = /&(?:#(\d{1,7})|#[xX]([\da-fA-F]{1,6})|ZeroWidthSpace|zwn?j|lrm|rlm|shy|NoBreak);/g;

/** Tag characters, bidi controls, zero-width and control characters, except those that emoji and scripts need. */
export function invisibleCharacters(text: string): Range[] {
  return [...text.matchAll(CANDIDATE)].filter((match) => !match[1]).map((match) => rangeOf(match));
}

/** The same characters spelled as HTML references, such as `&#x200B;`. */
export function invisibleReferences(text: string, offset: number): Range[] {
  return [...text.matchAll(REFERENCE)]
    .filter(([, decimal, hex]) => {
      const digits = decimal ?? hex;
      if (!digits) return true;
      const code = Number.parseInt(digits, decimal ? 10 : 16);
      return code <= 0x10ffff && IS_UNSEEN.test(String.fromCodePoint(code));
    })
    .map((match) => rangeOf(match, offset));
}
