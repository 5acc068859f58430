import { drawnIn, isSignFont, UNREADABLE } from "../markup/glyphs.ts";
import { attributeOf, childOf, nameOf, textIn, type Xml } from "./xml.ts";

/** Struck out under tracked changes, a second rendering of the same thing, or settings. */
export const UNSHOWN = /^(?:del|moveFrom|Fallback|\w+Pr)$/;

/** The characters that a part of a run prints, in the fonts of `cascade`, or null if it is not text. */
export function charactersOf(part: Xml, cascade: Xml[]): string | null {
  switch (nameOf(part)) {
    case "t":
      return inFonts(textIn(part), cascade);
    case "sym":
    case "symEx":
      return signOf(Number.parseInt(attributeOf(part, "char") ?? "", 16), attributeOf(part, "font"));
    case "tab":
    case "ptab":
      return " ";
    case "noBreakHyphen":
      return "-";
    default:
      return null;
  }
}

/** Word takes ASCII from one font and the rest from another. */
function inFonts(words: string, cascade: Xml[]): string {
  const sets = cascade.flatMap((source) => childOf(source, "rPr", "rFonts") ?? []);
  const fontFor = (slot: string): string | undefined =>
    sets.map((set) => attributeOf(set, `${slot}Theme`) ?? attributeOf(set, slot)).find(Boolean);
  const [ascii, other] = [fontFor("ascii"), fontFor("hAnsi")];
  const signs = [ascii, other, fontFor("eastAsia"), fontFor("cs")].find(isSignFont);
  if (!signs) return words;
  return words.replace(/./g, (character) => {
    const font = character < "\u0080" ? ascii : character < "\u0100" ? (other ?? ascii) : signs;
    return isSignFont(font) ? drawnIn(font, character) : character;
  });
}

function signOf(code: number, font: string | undefined): string {
  if (!(code >= 0x20 && code <= 0x10ffff)) return UNREADABLE;
  const character = String.fromCodePoint(code);
  return isSignFont(font) ? drawnIn(font, character) : character;
}

/** What a field prints that keeps no result: older documents make signs and fractions so. */
export function printedBy(instruction: string): string {
  const [, code, font] = /^\s*SYMBOL\s+(\w+)(?:.*\\f\s*"([^"]+)")?/i.exec(instruction) ?? [];
  if (code) return signOf(Number(code), font);
  if (!/^\s*EQ\s/i.test(instruction)) return "";
  const barred =
    /^\s*EQ\s+(?:\\x\s*\\to\s*\(([^\\()]+)\)|\\o\s*(?:\\ac\s*)?\(([^\\(),;])[,;]\s*[¯‾]\))\s*$/i.exec(
      instruction,
    );
  if (barred) return (barred[1] ?? barred[2] ?? "").trim().replace(/\S/gu, "$&\u0305");
  const [, over, under] = /^\s*EQ\s+\\f\((\w+)[,;]\s*(\w+)\)\s*$/i.exec(instruction) ?? [];
  return over ? `${over}/${under}` : `(Formula: ${UNREADABLE})`;
}
