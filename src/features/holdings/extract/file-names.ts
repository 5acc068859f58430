import { basename } from "node:path";
import { folded } from "./sections.ts";

/** Suffixes that only one publisher uses, and under which it names its downloads. */
const SUFFIXES: [prefix: string, suffix: RegExp][] = [
  ["10.1038", /^(?:s41(?:467|5[5-9]\d)-\d{3}-\d{4,5}-[\da-z]|(?:nature|srep)\d{5}|ncomms\d{4,5})$/],
  ["10.1371", /^journal\.p[a-z]{3}\.\d{7}$/],
  ["10.1103", /^(?:PhysRev[A-Za-z]*|RevModPhys)\.\d+\.L?\d+$/],
  ["10.1056", /^NEJM[a-z]{1,4}\d{6,7}$/],
];

/** A file's name without its extension, or the marks that a second download gets. */
export function stemOf(name: string): string {
  return basename(name)
    .replace(/\.[a-z]{2,8}$/i, "")
    .replace(/ ?\(\d+\)$| copy(?: \d+)?$/, "")
    .replace(/[ _-]+(?:annotated|highlighted|marked|final|ocr|compressed)$/i, "");
}

/** Whether a name is a DOI or its suffix, whatever became of the punctuation. */
export function isNamedAfter(stem: string, doi: string): boolean {
  const name = folded(stem.replace(/%2F/gi, "/"));
  return name.length > 7 && (folded(doi) === name || folded(doi.slice(doi.indexOf("/"))) === name);
}

/** A file name cannot hold a slash, so it gives a DOI only where there is no doubt where the slash goes. */
export function doiSpelledBy(stem: string, isNote: boolean): string {
  const name = stem.replace(/^doi[ _:-]*/i, "");
  if (/^10\.\d{4,9}%2F/i.test(name)) return name;
  if (/^10\.\d{4,9}[_@:](?:[^\s_@]+|97[89][\d-]+_\d+)$/.test(name)) return name.replace(/[_@:]/, "/");
  if (isNote) return "";
  // ACM joins two numbers with a dot. A year and a month are more likely a scanner's time stamp.
  if (/^(?!(?:19|20)\d\d(?:0[1-9]|1[0-2])\.)\d{6,7}\.\d{6,7}$/.test(name)) return `10.1145/${name}`;
  const prefix = SUFFIXES.find(([, suffix]) => suffix.test(name))?.[0];
  return prefix ? `${prefix}/${name}` : "";
}
