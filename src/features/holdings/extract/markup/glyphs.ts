import { codePoint } from "dingbat-to-unicode";

export const UNREADABLE = "\ufffd";

/** Fonts that draw other signs in the places of letters: in Symbol, "m" is μ. */
const SIGN_FONT =
  /^(?:symbol(?: ?mt)?|w[ie][nb]g?dings(?: [23])?|(?:itc )?zapf ?dingbats|mt extra|marlett)$/i;
const PRIVATE_PAGE = 0xf000;

export function isSignFont(font: string | undefined): font is string {
  return SIGN_FONT.test(font ?? "");
}

/** What a font of signs draws for these characters. Windows also keeps each sign at U+F000 and up. */
export function drawnIn(font: string, characters: string): string {
  return characters.replace(/[!-~\u00a1-\u00ff\uf020-\uf0ff]/g, (character) => {
    const place = character.charCodeAt(0) % PRIVATE_PAGE;
    return codePoint(font.replace(/ ?mt$/i, ""), place)?.string ?? UNREADABLE;
  });
}

/** A character for private use means nothing without its font. */
export function legible(words: string): string {
  return words
    .replace(/[^\P{Cc}\t\n]|[\u00ad\ufeff]/gu, "")
    .replaceAll("\u00a0", " ")
    .replace(/\p{Co}/gu, UNREADABLE);
}
