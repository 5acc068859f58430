import { familyOf, namesOf } from "../../base/citations/names.ts";
import { clip } from "../../base/core/markdown-text.ts";
import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import { printedPage } from "../../base/core/printed-pages.ts";
import { READERS_NOTE } from "../../base/core/readers-notes.ts";
import { fileUrl } from "../../base/forge/address.ts";
import type { ForgeAddress } from "../../base/forge/forge.ts";
import { type Retraction, retractionsAt, retractionsBehind } from "../disclosure/retracted.ts";
import { RECORD_BRANCH, turnPath } from "../record/paths.ts";
import type { ApprovedMain, Source } from "./approved-main.ts";
import { authorsOf } from "./description.ts";
import { titleOf, type Work } from "./manifest.ts";
import type { LibraryView } from "./view.ts";

/** A pointer as a scholar would cite it. */
export interface Reference {
  pointer: string;
  /** "Drake et al. (2013)"; null when neither author nor year is known. */
  byline: string | null;
  /** The work's title, or for a turn who said it and when. */
  title: string;
  /** As printed, such as `419` or `xii`. */
  page: string | null;
  /** The same page, counted from the start of the file. */
  sheet?: number | null;
  /** Set when the source is evidence no more. `title` says so too. */
  retraction?: Retraction | undefined;
  /** Where the passage is in the repository. */
  place: { branch: string; path: string; lines: { from: number; to: number } } | null;
}

/** Follows the page, in a citation of a picture. */
export const FROM_PICTURE = ", read from the picture";

const HER_NOTE = "Reader's note";
const PAGE_MARK = "\n<!-- page ";

export function referenceTo({ state, main }: LibraryView, pointer: string): Reference {
  const { kind, id, span } = parsePointer(pointer);
  const bytesAt = (at: string): Buffer => state.texts.bytes(at) ?? Buffer.alloc(0);
  const before = bytesAt(pointerTo(kind, id, { start: 0, end: span?.start ?? 0 }));
  const from = lineCount(before);
  const lines = { from, to: span ? from + lineCount(bytesAt(pointer)) - 1 : from };
  const turn = kind === "turn" ? state.turns.get(id) : null;
  if (turn) {
    const speaker =
      turn.actor.kind === "agent" && turn.kind !== "imported" ? `The ${turn.actor.name}` : turn.actor.name;
    const [lost] = retractionsBehind({ state, main }, turn);
    const mark = lost ? `, which rests on a ${lost.fate} source` : "";
    const title = `${speaker}, ${turn.said.replace(/(?<=^\d{4}-\d\d-\d\d)T.*/, "")} (${id}${turn.answer?.stopped ? ", stopped before its end" : ""})${mark}`;
    const place = { branch: RECORD_BRANCH, path: turnPath(id), lines };
    return { pointer, byline: null, title, page: null, place };
  }
  const source = main.held(id);
  if (!source)
    return { pointer, byline: null, title: "A source that is no longer held", page: null, place: null };
  const [retraction] = retractionsAt({ state, main }, [pointer]);
  const mark = before.lastIndexOf(PAGE_MARK);
  const digits = mark + PAGE_MARK.length;
  const sheet = mark < 0 ? null : Number.parseInt(before.toString("utf8", digits, digits + 8), 10) || null;
  const isHers = mark >= 0 && before.includes(`\n${READERS_NOTE}`, mark);
  return {
    pointer,
    byline: creditOf(main, source.work, isHers),
    title:
      titleOf(source.work) +
      versionOf(main, source) +
      (retraction ? ` (${retraction.fate})` : main.isReplaced(id) ? " (an earlier reading)" : ""),
    retraction,
    page: sheet === null ? null : printedPage(before, sheet),
    sheet,
    place: { branch: "main", path: source.copy.path, lines },
  };
}

/** As plain text: `Drake et al. (2013), Caffeine effects on sleep, p. 3`. */
export function describeReference({ byline, title, page }: Reference): string {
  return [byline, title, page && `p. ${page}`].filter(Boolean).join(", ");
}

/** As plain text: `Drake et al. (2013), “Caffeine effects on sleep”`. */
export function describeWork(work: Work, titleCharacters = 80): string {
  const title = `“${titleOf({ ...work, title: clip(work.title, titleCharacters) })}”`;
  const byline = bylineOf(work);
  return byline ? `${byline}, ${title}` : work.year ? `${title} (${work.year})` : title;
}

/** Whether the words are of no publication: a reading note, a remark in a margin, or a text that names no author and has no abstract. */
export function isNote({ state, main }: LibraryView, { pointer, byline }: Reference): boolean {
  if (byline) return byline.startsWith(HER_NOTE);
  const { copy, work } = main.held(parsePointer(pointer).id) ?? {};
  const isTyped = work?.species === "note" && /^(?:markdown|text)\//.test(copy?.extractor ?? "");
  return isTyped && !/^\W*abstract\b/im.test(state.texts.text(pointerTo("doc", copy?.id ?? "")));
}

/** Whether a note may be anyone's: it names no author, and does not say that it is a note. */
export function isUnsigned({ main }: LibraryView, { pointer, byline }: Reference): boolean {
  const { fields, flags } = main.held(parsePointer(pointer).id)?.file ?? {};
  return !byline && !flags?.includes("reading-note") && !/note/i.test(String(fields?.species));
}

export function referenceUrl({ place }: Reference, forge: ForgeAddress | null): string | null {
  return forge && place && fileUrl(forge, place.branch, place.path, place.lines);
}

/** What a reader wrote about a work, in its margin or in a note, is never put in its authors' mouths. */
function creditOf(main: ApprovedMain, work: Work, isInMargin: boolean): string | null {
  const subject = isInMargin ? work : work.authors.length === 0 && work.about;
  if (!subject) return bylineOf(work);
  const held = !isInMargin && subject.doi ? main.workWithDoi(subject.doi) : null;
  return `${HER_NOTE} on ${(held && bylineOf(held)) ?? bylineOf(subject) ?? `“${subject.title}”`}`;
}

/** Versions of a work may disagree, so a citation says which file it is from. */
function versionOf(main: ApprovedMain, { work, file }: Source): string {
  const files = main.manifest.files.among(main.copiesOf(work.id).map(({ master }) => master));
  const differs = ({ flags }: Source["file"]): boolean =>
    flags.includes("other-version") || (flags.includes("other-title") && flags.includes("same-work"));
  return files.some(differs) ? ` (version in ${file.name})` : "";
}

function bylineOf(work: Pick<Work, "authors" | "year" | "csl">): string | null {
  const { year } = work;
  const [first, second, third] = authorsOf(work).map(familyOf);
  if (!first) return null;
  const names = third ? `${first} et al.` : second ? `${first} and ${second}` : first;
  return year ? `${names} (${year})` : names;
}

/** An institution's is its whole name. */
export function surname(author: string): string {
  return familyOf(namesOf([author])[0] ?? {});
}

function lineCount(bytes: Buffer): number {
  let lines = 1;
  for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) lines++;
  return lines;
}
