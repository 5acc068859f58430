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

/** A failing case then shows what was drawn, and not the function's source. */
function named<Change extends object>(drawn: object, change: Change): Change {
  return Object.assign(change, { [fc.toStringMethod]: () => JSON.stringify(drawn) });
}

/** What a number, a name or an address should never be. */
const ODD_VALUES = [
  "",
  "0",
  "-1",
  "2.5",
  "NaN",
  "1e999",
  "4294967296",
  "constructor",
  "__proto__",
  "%",
  "../..",
  "#",
  "&#0;",
];

/**
 * Markup with a few of its tags, commands or values dropped, repeated, moved or replaced. Much of what comes of it is
 * still well formed, and so gets further than `mangled` text would.
 */
export const rearranging: fc.Arbitrary<(sound: string) => string> = fc
  .array(
    fc.record({
      how: fc.constantFrom("value", "value", "value", "element", "element", "drop", "copy", "noise"),
      places: fc.noBias(fc.tuple(fc.nat(1e6), fc.nat(1e6))),
      value: fc.constantFrom(...ODD_VALUES),
      put: noise,
    }),
    { minLength: 1, maxLength: 4 },
  )
  .map((edits) =>
    named(edits, (sound: string) =>
      edits.reduce((text, { how, places: [one, other], value, put }) => {
        const pick = (pattern: RegExp, place: number): { from: number; to: number } => {
          const all = [...text.matchAll(pattern)];
          const { index = 0, 0: found = "" } = all[place % all.length] ?? {};
          return { from: index, to: index + found.length };
        };
        const token = /<[^<>]*>|\\[a-z]+(?:\{\w*\})?|[^\s\w]|\w+/gi;
        const wanted = {
          value: /(?<==")[^"]*|(?<=[{[])[^{}[\]]*(?=[}\]])|(?<= {2}- ).*|(?<=: ?")[^"]*/g,
          element: /<([\w:-]+)[^<>]*?(?:\/>|>(?:(?!<\1[ >]).)*?<\/\1>)|\\[a-z]+\{[^{}]*\}|\{[^{}]*\}/gis,
        };
        const { from, to } = pick(how === "value" || how === "element" ? wanted[how] : token, one);
        const source = pick(how === "element" ? wanted.element : token, other);
        const copy = text.slice(source.from, source.to);
        const instead = { value, element: copy, drop: "", copy: copy + text.slice(from, to), noise: put }[
          how
        ];
        return text.slice(0, from) + instead + text.slice(to);
      }, sound),
    ),
  );

/** A file with one bit turned over, or cut short. */
export const corrupting: fc.Arbitrary<(sound: Buffer) => Buffer> = fc
  .tuple(fc.noBias(fc.nat(1e6)), fc.nat(8))
  .map(([place, bit]) =>
    named({ place, bit }, (sound: Buffer) => {
      const at = place % sound.length;
      return bit === 8
        ? sound.subarray(0, at)
        : Buffer.from(sound.map((byte, one) => (one === at ? byte ^ (1 << bit) : byte)));
    }),
  );

/** Signs that some format must escape, or may spell in another way. */
export const SIGNS = [
  "",
  "&",
  "<",
  ">",
  "|",
  "*",
  "_",
  "%",
  "#",
  "$",
  "é",
  "µ",
  "−",
  "字",
  "🌙",
  "א",
  "e\u0301",
];
