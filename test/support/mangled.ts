import fc from "fast-check";
import { CarrelError } from "../../src/base/core/errors.ts";

/** What tends to break a parser: its own punctuation, odd spaces and line ends, wide characters, and JavaScript's names. */
const PIECES = [
  ..."\n\r\t \0\u00a0\u2028\ufeff\u0301:,.-–_~#@*&!|>%?=/\\\"'`[]{}()019é咖🌙∵→",
  ...["\r\n", "_._", "x--", "---", "- ", ": ", "null", "__proto__", "constructor", "1e999", "9".repeat(20)],
];

export const noise = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 4 });

/** A sound text with a few runs of characters replaced. Random text alone would never get past a parser's first line. */
export function mangled(sound: string): fc.Arbitrary<string> {
  const edit = fc.tuple(fc.noBias(fc.nat(sound.length)), fc.nat(6), noise);
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), sound),
    );
}

/** Null for input that was refused in so many words. Any other failure is a crash, and is thrown. */
export function unlessRefused<Value>(read: () => Value): Value | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof CarrelError && ["usage", "bad-input"].includes(error.code)) return null;
    throw error;
  }
}
