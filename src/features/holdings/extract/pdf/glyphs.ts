import { UNREADABLE } from "../../../../base/core/unreadable.ts";
import type { Run } from "./layout.ts";

const COMBINING: Record<string, string> = {
  "`": "\u0300",
  "´": "\u0301",
  ˆ: "\u0302",
  "˜": "\u0303",
  "¯": "\u0304",
  "˘": "\u0306",
  "˙": "\u0307",
  "¨": "\u0308",
  "˚": "\u030a",
  "˝": "\u030b",
  ˇ: "\u030c",
  "¸": "\u0327",
  "˛": "\u0328",
};
const ACCENTS = Object.keys(COMBINING).join("");
const ENDS_IN_ACCENT = new RegExp(`[${ACCENTS}]$`);
const STARTS_WITH_ACCENT = new RegExp(`^([${ACCENTS}]) ?`);
const NEGATABLE = /[=<>∃∈∋∣∥∼≃≅≈≡≤≥≺≻⊂⊃⊆⊇⊢⊨→←↔⇒⇐⇔]/;
/** Grave and acute double as quotation marks, so only their position on the page can prove them accents. */
const INLINE_ACCENT = /([ˆ˜˘¨˚˝ˇ]|(?<=\p{L})´(?![sStT]\b))(\p{L})|([cCsStT]) ?(¸) ?|(¸)([cCsS])/gu;
/** Where TeX's T1 fonts keep these characters. A font with no Unicode table shows them as control codes. */
const T1_SLOTS: Record<number, string> = {
  16: "“",
  17: "”",
  21: "–",
  22: "—",
  27: "ff",
  28: "fi",
  29: "fl",
  30: "ffi",
  31: "ffl",
};
/** Old-style figures and small capitals, which Adobe kept among the private codes. */
const ADOBE_VARIANTS = /[\uf730-\uf739\uf761-\uf77a]/g;

export const CJK = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\u3000-\\u303f\\u30fc\\uff00-\\uffef";

/** Spells out ligatures and marks what cannot be read. A soft hyphen survives only at the end. */
export function legible(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  const spelt = /[a-z]{2}/.test(text)
    ? text.replace(/\p{Cc}/gu, (code) => T1_SLOTS[code.charCodeAt(0)] ?? code)
    : text;
  return spelt
    .replace(/[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fdf\u{1d400}-\u{1d7ff}]/gu, (form) =>
      form.normalize("NFKC"),
    )
    .replace(ADOBE_VARIANTS, (variant) => String.fromCharCode(variant.charCodeAt(0) & 0xff))
    .replace(/[\u2010\u2011]|-\u00ad|\u00ad-/g, "-")
    .replace(/\ufeff/g, "")
    .replace(/\s/g, " ")
    .replace(/\u00ad(?! *$)|[\u200b\u200e\u200f\u2060\u202a-\u202e\u{e0000}-\u{e007f}]/gu, "")
    .replace(/[\p{Cc}\p{Co}\p{Cs}\ufffe\uffff]/gu, UNREADABLE);
}

/**
 * TeX's mathematical italic keeps ℓ where other fonts keep the grave accent, and may have no Unicode table to say so.
 * It is known by setting no words, and by a "grave" that is drawn over no letter.
 */
export function withScriptEll(runs: Run[]): Run[] {
  if (!runs.some(({ text }) => text.includes("`"))) return runs;
  const wordy = new Set(runs.filter(({ text }) => /[A-Za-z]{3}|\d/.test(text)).map(({ font }) => font));
  const overlap = (a?: Run, b?: Run): boolean =>
    Boolean(a && b && Math.abs(a.baseline - b.baseline) < a.size && b.left < a.right - 0.25 * a.size);
  return runs.map((run, i) =>
    wordy.has(run.font) || overlap(runs[i - 1], run) || overlap(run, runs[i + 1])
      ? run
      : { ...run, text: run.text.replaceAll("`", "ℓ") },
  );
}

/** Joins two runs if one draws an accent over a letter of the other, or a slash through its sign. Null if neither does. */
export function withAccent(text: string, previous: Run, next: Run): string | null {
  if (next.left > previous.right - 0.12 * next.size) return null;
  if (text.endsWith("/") && NEGATABLE.test(next.text[0] ?? ""))
    return text.slice(0, -1) + negated(next.text[0]) + next.text.slice(1);
  if (next.text.startsWith("/") && NEGATABLE.test(text.at(-1) ?? ""))
    return text.slice(0, -1) + negated(text.at(-1)) + next.text.slice(1);
  const following = STARTS_WITH_ACCENT.exec(next.text);
  const onEarlier =
    following &&
    (composed(text.at(-1), following[1]) ?? (isOver(next, previous) && marked(text.at(-1), following[1])));
  if (following && onEarlier) return text.slice(0, -1) + onEarlier + next.text.slice(following[0].length);
  const onLater = ENDS_IN_ACCENT.test(text) && marked(next.text[0], text.at(-1));
  return onLater ? text.slice(0, -1) + onLater + next.text.slice(1) : null;
}

export function withInlineAccents(text: string): string {
  return text
    .replace(INLINE_ACCENT, (whole, above, letter, base, below, early, late) => {
      return composed(letter ?? base ?? late, above ?? below ?? early) ?? whole;
    })
    .replace(/c ?©|© ?c\b/g, "©")
    .normalize("NFC");
}

function negated(sign = ""): string {
  return `${sign}\u0338`.normalize("NFC");
}

/** An accent that is wider than its own letter may reach a little way over the one before. */
function isOver(accent: Run, letters: Run): boolean {
  return accent.left < letters.right - 0.25 * accent.size;
}

function marked(letter = "", accent = ""): string | null {
  if (!/[\p{Lu}\p{Ll}\d]/u.test(letter)) return null;
  return `${letter === "ı" ? "i" : letter}${COMBINING[accent]}`.normalize("NFC");
}

/** Only where some alphabet has such a letter. */
function composed(letter = "", accent = ""): string | null {
  const joined = marked(letter, accent);
  return joined?.length === 1 ? joined : null;
}

/** "A B S T R A C T" is one word, set wide. */
export function unspaced(text: string): string {
  if (!/^(?:\p{Lu} ){3,}\p{Lu}(?: \d)*$|^a b s t r a c t$/u.test(text)) return text;
  return text.replaceAll(" ", "").replace(/\d+$/, " $&");
}
