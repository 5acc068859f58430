import type { Font, Glyph } from "./drawing.ts";
import { grouped, type Run } from "./layout.ts";
import { RIGHT_TO_LEFT } from "./right-to-left.ts";
import { seamsOf } from "./seams.ts";

const BACKWARD_WORDS =
  /[\p{sc=Arabic}\p{sc=Hebrew}](?:[\p{sc=Arabic}\p{sc=Hebrew} ]*[\p{sc=Arabic}\p{sc=Hebrew}])?/gu;

/**
 * Holds the runs against the glyphs as they were drawn. PDF.js runs text together across a small change of size or
 * height, which hides where a subscript begins or ends, and across cells that touch.
 * It also turns round the letters of an Arabic ligature.
 */
export function withShifts(runs: Run[], fonts: Map<string, Font>): Run[] {
  const passed = new Map<Font, number>();
  const seams = seamsOf(runs, fonts);
  return runs.flatMap((run) => {
    const font = fonts.get(run.font);
    if (!font) return run;
    if (RIGHT_TO_LEFT.test(run.text))
      return { ...run, text: run.text.replace(BACKWARD_WORDS, (words) => withLigatures(words, font)) };
    const inked = run.text.replace(/\s/g, "");
    let at = font.drawn.indexOf(inked, passed.get(font));
    while (inked && at >= 0 && Math.abs((font.glyphs[at]?.baseline ?? 0) - run.baseline) > 1)
      at = font.drawn.indexOf(inked, at + 1);
    if (at < 0 || !inked) return run;
    passed.set(font, at + inked.length);
    return divided(run, font, at, seams);
  });
}

function divided(run: Run, font: Font, from: number, seams: Set<Glyph>): Run[] {
  let at = from - 1;
  const units = run.text.split("").map((unit) => {
    if (/\S/.test(unit)) at++;
    const glyph = font.glyphs[Math.max(at, from)];
    const { size, baseline, meant = unit } = glyph ?? { ...run, meant: unit };
    return {
      unit: unit === " " ? unit : meant,
      size,
      baseline,
      seam: glyph && unit !== " " && seams.has(glyph) ? glyph.left : undefined,
      width: (font.widths.get(unit) ?? (unit === " " ? 0.28 : 0.5)) * size,
    };
  });
  const parts = grouped(units, ({ unit, size, baseline, seam }, part) => {
    const last = part.findLast((other) => other.unit !== " ") ?? part[0];
    const isShifted = Math.abs(baseline - last.baseline) > 0.15 * size && /\d/.test(unit + last.unit);
    return Math.abs(size - last.size) < 0.1 * size && !isShifted && seam === undefined;
  });
  const opensCell = (part: typeof units): boolean => part[0]?.seam !== undefined;
  if (parts.length < 2)
    return [{ ...run, text: units.map(({ unit }) => unit).join(""), opensCell: opensCell(units) }];
  const widthOf = (some: typeof units): number => some.reduce((sum, { width }) => sum + width, 0);
  const scale = (run.right - run.left) / (widthOf(units) || 1);
  let right = run.left;
  return parts.map((part, place) => {
    const left = right;
    right = parts[place + 1]?.[0]?.seam ?? Math.min(run.right, left + scale * widthOf(part));
    const { size, baseline } = part[0] ?? run;
    const text = part.map(({ unit }) => unit).join("");
    return {
      ...run,
      text,
      left,
      right,
      baseline,
      opensCell: opensCell(part),
      size: Math.round((10 * size * run.size) / (units[0]?.size || size)) / 10,
    };
  });
}

function withLigatures(words: string, { drawn, glyphs }: Font): string {
  const seen = [...words.replaceAll(" ", "")].reverse().join("");
  const at = drawn.indexOf(seen);
  if (at < 0) return words;
  const letters = [...new Set(glyphs.slice(at, at + seen.length))].reverse().flatMap(({ text }) => [...text]);
  return letters.length === seen.length ? words.replace(/\S/g, () => letters.shift() ?? "") : words;
}
