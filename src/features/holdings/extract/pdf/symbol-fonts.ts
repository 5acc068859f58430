import { UNREADABLE } from "../../../../base/core/unreadable.ts";
import type { Font } from "./drawing.ts";
import { withPiSigns } from "./pi-fonts.ts";

/** Adobe's Symbol font, from code 0x20 and from 0xA0. What is missing are the pieces of tall brackets. */
const SYMBOL_LOW =
  " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑";
const SYMBOL: Record<number, string> = Object.fromEntries([
  ...[...SYMBOL_LOW].map((sign, at) => [0x20 + at, sign]),
  ...[...SYMBOL_HIGH].map((sign, at) => [0xa0 + at, sign]),
  [0xf1, "⟩"],
  [0xf2, "∫"],
]);
const WINGDINGS = tableOf(
  ' "(*JKLlmnopqrstuvw\x9e\x9f¡§¨«Øßàáâçèéêïðñòûüýþ',
  " ✂☎✉☺😐☹●○■□□□□⬧⧫◆❖⬥·•○▪☐★‣←→↑↓←→↑↓⇦⇨⇧⇩✗✓☒☑",
);
/** The signs of many journals' typesetter, which the file gives as Icelandic letters. */
const ADVENT: Record<string, string> = { "¼": "=", þ: "+", ð: "(", Þ: ")" };

const IS_SYMBOL = /^(?:Symbol(?:MT|PS)?|StandardSym\w*)(?:$|[-,_ ])/i;
const IS_WINGDINGS = /^Wingdings(?![-_ ]?[23])/i;
const IS_PICTURES = /dings|dingbat|awesome|icon|marlett|MT-?Extra/i;
const PRIVATE = /[\uf020-\uf0ff]/g;
/** Symbol has no Latin letters, so one that it seems to draw is a bare code. The signs that it does have are left out. */
const BARE_OR_PRIVATE = /(?![°±µ×÷¬®©])[A-Za-z\xa1-\xff\uf020-\uf0ff]/g;
/** Nearly all of Wingdings is wider than this, and the usual signs of Symbol are not. */
const WIDEST_SIGN = 0.72;

/** Symbol and Wingdings give their signs as private codes, or as the letters whose places they take. */
export function withSymbols(text: string, font: Font | undefined): string {
  const name = font?.name ?? "";
  if (IS_SYMBOL.test(name)) return text.replace(BARE_OR_PRIVATE, (code) => signIn(SYMBOL, code));
  if (IS_WINGDINGS.test(name))
    return text.replace(/[!-\xff\uf020-\uf0ff]/g, (code) => signIn(WINGDINGS, code));
  if (/^(?:Wingdings|Webdings)/i.test(name)) return text.replace(/[!-\xff\uf021-\uf0ff]/g, UNREADABLE);
  if (/^AdvP4C4E74|^AdvMacMthSy/.test(name)) return text.replace(/[¼þðÞ]/g, (code) => ADVENT[code] ?? code);
  // TeX's symbol font has no figures: its 6 is the stroke through ≠, and its 7 the tail of ↦.
  if (/^CMB?SY\d/.test(name)) return text.replace(/6 ?/g, "\u0338").replace(/7 ?→/g, "↦");
  if (IS_PICTURES.test(name) || /[\uf041-\uf07a]{4}/.test(text)) return text;
  // The font is nameless, or stands in for one that was not installed.
  return withPiSigns(text, font).replace(PRIVATE, (code) => {
    if ("\uf0e0\uf0e8\uf0fe\uf0a7\uf0d8\uf0fc\uf0fb".includes(code)) return signIn(WINGDINGS, code);
    const isSymbol = /symbol/i.test(name) || (font?.widths.get(code) ?? 0) < WIDEST_SIGN;
    return isSymbol ? signIn(SYMBOL, code) : code;
  });
}

function signIn(table: Record<number, string>, code: string): string {
  return table[code.charCodeAt(0) & 0xff] ?? UNREADABLE;
}

function tableOf(codes: string, signs: string): Record<number, string> {
  return Object.fromEntries([...signs].map((sign, at) => [codes.charCodeAt(at), sign]));
}
