import { UNREADABLE } from "../../../../base/core/unreadable.ts";
import type { Font } from "./drawing.ts";

// Typesetters' "pi" fonts put signs where other fonts have figures and letters, and the file names them wrongly.
// Read as they come, 7.00±3.51 is 7.0063.51, p<0.05 is p,0.05 and μg is mg.

const GREEK = pairs("aα bβ gγ dδ eε kκ lλ mμ pπ rρ sσ tτ xχ DΔ");
const MATH_PI = { ...GREEK, ...pairs("1+ 2− 3× 4÷ 5= 6± 8° 9′ 0″ ,< .> #≤ $≥") };

/** By name: the signs that are known. Any other figure or letter in such a font is marked. */
const PI_FONTS: [RegExp, Record<string, string>][] = [
  [/^(?:Universal-?GreekwithMathPi|MathematicalPi-?One|AdvP7DA6)/i, MATH_PI],
  [/^(?:AdvP3EAA99|AdvGreek)/, GREEK],
  [/^AdvP3D3256/, pairs("6±")],
  [/^AdvP44E6F4/, pairs("u°")],
  [/^AdvT377/, pairs("ß©")],
];

/** Their signs of arithmetic are all this wide, which no figure, comma or stop of a text font is. */
const SIGN_WIDTH = 0.833;

function pairs(written: string): Record<string, string> {
  return Object.fromEntries(written.split(" ").map(([code, sign]) => [code, sign]));
}

export function withPiSigns(text: string, font: Font | undefined): string {
  const signs = PI_FONTS.find(([name]) => name.test(font?.name ?? ""))?.[1];
  if (signs) return text.replace(/[\dA-Za-z,.#$ß]/g, (code) => signs[code] ?? UNREADABLE);
  const isSign = (code: string): boolean => Math.abs((font?.widths.get(code) ?? 0) - SIGN_WIDTH) < 0.002;
  return /\p{L}{3}/u.test(text)
    ? text
    : text.replace(/[\d,.]/g, (code) => (isSign(code) ? UNREADABLE : code));
}
