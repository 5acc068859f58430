import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { clip, code, plain } from "../../base/core/markdown-text.ts";
import { pointerTo } from "../../base/core/pointer.ts";
import { onBoundary, overlaps, type Span, sliceText } from "../../base/core/span.ts";
import { series } from "../../base/core/words.ts";
import type { Reader } from "../../kernel/disclosure/disclose.ts";
import { describeRetraction, retractionsAt } from "../../kernel/disclosure/retracted.ts";
import { textFor } from "../../kernel/disclosure/withdrawn.ts";
import type { Source } from "../../kernel/library/approved-main.ts";
import { describeWork } from "../../kernel/library/citation.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { type Division, divisionsOf } from "../../kernel/search/divisions.ts";
import { type Exhibit, exhibitNumbered } from "./exhibits.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { sectionNamed } from "./sections.ts";

const CHOICES_NAMED = 40;
/** For a work that has no heading of the name. */
const DIVISIONS: [RegExp, Division][] = [
  [/^(?:abstract|summary)$/i, "abstract"],
  [/^method/i, "methods"],
  [/^(?:results?|findings)$/i, "results"],
  [/^conclusions?$/i, "conclusion"],
];

const AFTER_AN_ABSTRACT =
  /\n\n\W{0,2}(?:key ?words?|index terms|subjects |citation:|how to cite|copyright|©|editor:|received:? \w+ \w+,? \d{4})/i;
/** In characters. */
const [LEAST_ABSTRACT, MOST_ABSTRACT] = [200, 3500];

const Label = z.coerce.string().trim().min(1).max(200).optional();

export const WorkName = z
  .string()
  .trim()
  .min(1)
  .max(1000)
  .describe("author and year, words of the title, a DOI or a file's name");

/** Which part of a work is wanted. With none, it is the whole. */
export const Wanted = z.object({
  page: Label.describe("a page as printed, such as 521, or 521-523"),
  section: Label.describe("a section's title or number"),
  table: Label.describe("a table's number"),
  figure: Label.describe("a figure's number; it gives the caption"),
  from: z.coerce.number().int().min(1).optional().describe("go on from this passage of a long text"),
});
export type Wanted = z.infer<typeof Wanted>;

/** A work's text, open for one reader. */
export interface OpenWork {
  source: Source;
  bytes: Buffer;
  outline: Outline;
}

/** As much of what was asked for as there is room for. */
export interface Stretch extends OpenWork {
  span: Span;
  pointer: string;
  /** Such as "Table 2". Empty for the whole work. */
  name: string;
  /** What she should know of how it was read. */
  note: string;
  /** What there was no room for, and the number of the passage at which that begins. */
  rest: { pointer: string; from: number; of: number } | null;
}

export function openWork(view: LibraryView, source: Source, reader: Reader): OpenWork {
  const pointer = pointerTo("doc", source.copy.id);
  const [retraction] = retractionsAt(view, [pointer]);
  if (retraction && reader === "agent")
    throw new CarrelError(
      "not-allowed",
      `${plain(describeWork(source.work))} was ${plain(describeRetraction(retraction))}`,
      "It is evidence no more, and is shown to no model.",
    );
  const text = textFor(reader, view, pointer);
  return { source, bytes: Buffer.from(text), outline: outlineOf(text) };
}

/** `range` is that of a pointer, when she gave one. The cut comes between passages, and at least one is given. */
export function stretchOf(work: OpenWork, wanted: Wanted, room: number, range: Span | null = null): Stretch {
  const { source, bytes, outline } = work;
  if (range && !(range.start < range.end && onBoundary(bytes, range.start) && onBoundary(bytes, range.end)))
    throw new CarrelError(
      "bad-input",
      "That range is not in the text.",
      `The text has ${bytes.length} bytes.`,
    );
  const { span: whole, name = "", note = "" } = partOf(work, wanted) ?? { span: range ?? outline.body };
  const passages = outline.passages.filter((passage) => overlaps(passage, whole));
  const first = (wanted.from ?? 1) - 1;
  if (first > 0 && first >= passages.length)
    throw new CarrelError(
      "bad-input",
      `That text ends with passage ${passages.length}.`,
      "Go on from an earlier one.",
    );
  const endOf = (place: number): number => {
    const end = passages[place]?.end ?? whole.end;
    const lineEnd = bytes.indexOf("\n", end);
    return lineEnd >= 0 && lineEnd < (passages[place + 1]?.start ?? 0) ? lineEnd : end;
  };
  const start = first > 0 ? endOf(first - 1) : whole.start;
  const beyond = passages.findIndex(({ end }, place) => place > first && end - start > room);
  const span = { start, end: beyond < 0 ? whole.end : endOf(beyond - 1) };
  const at = (part: Span): string => pointerTo("doc", source.copy.id, part);
  const rest =
    beyond < 0
      ? null
      : { pointer: at({ start: span.end, end: whole.end }), from: beyond + 1, of: passages.length };
  return { ...work, span, pointer: at(span), name, note, rest };
}

interface Part {
  span: Span;
  name?: string;
  note?: string;
}

function partOf(work: OpenWork, { page, section, table, figure }: Wanted): Part | null {
  if ([page, section, table, figure].filter(Boolean).length > 1)
    throw new CarrelError(
      "usage",
      "Only one part can be read at a time.",
      "Name a page, a section, a table or a figure.",
    );
  if (page) return pagesOf(work, page);
  if (section) return sectionOf(work, section);
  if (table) {
    const span = exhibitOf(work, "table", work.outline.tables, table);
    const note = span.hasRows
      ? ""
      : "No columns were found for this table, which may be a picture. Here is its caption, with the text that follows it.";
    return { span, name: `Table ${span.number}`, note };
  }
  if (!figure) return null;
  const span = exhibitOf(work, "figure", work.outline.figures, figure);
  return {
    span,
    name: `Figure ${span.number}`,
    note: "This is its caption. The picture is not part of the text.",
  };
}

function pagesOf(work: OpenWork, written: string): Part {
  const { pages } = work.outline;
  const labelled = (label = "") => pages.find((page) => page.label.toLowerCase() === label.toLowerCase());
  const wanted = written.replace(/^(?:pages?|pp?\.?) ?(?=\d)/i, "");
  const ends = labelled(wanted) ? [wanted] : wanted.split(/\s*[-–]\s*/);
  const [first, last] = [labelled(ends[0]), labelled(ends.at(-1))];
  if (first && last && first.start <= last.start) return { span: { start: first.start, end: last.end } };
  throw missing(
    work,
    `page ${code(written)}`,
    pages.length > 0
      ? `Its printed pages run from ${plain(pages[0]?.label ?? "")} to ${plain(pages.at(-1)?.label ?? "")}.`
      : "It has no page numbers, since it did not come as a PDF. Ask for a section.",
  );
}

function sectionOf(work: OpenWork, written: string): Part {
  const { sections, passages } = work.outline;
  const section = sectionNamed(sections, written);
  if (section && /^abstract\W*$/i.test(section.title))
    return { span: abstractIn(work, section), name: section.title };
  if (section) return { span: section, name: section.title };
  const division = DIVISIONS.find(([form]) => form.test(written))?.[1];
  const divisions = divisionsOf(passages);
  const first = division ? divisions.indexOf(division) : -1;
  const beyond = divisions.findIndex((one, at) => at > first && one !== division);
  const run = first < 0 ? [] : passages.slice(first, beyond < 0 ? undefined : beyond);
  if (!run[0])
    throw missing(
      work,
      `section ${code(written)}`,
      choices(
        "sections",
        sections.map(({ title }) => `“${plain(clip(title, 60))}”`),
      ),
    );
  const span = { start: run[0].start, end: run.at(-1)?.end ?? 0 };
  const note = `No heading has that name. This is what appears to be its ${division}.`;
  return { span: division === "abstract" ? abstractIn(work, span) : span, note };
}

/** What follows an abstract often has no heading of its own: the publisher's notices, or the text itself. */
function abstractIn({ bytes }: OpenWork, span: Span): Span {
  const text = sliceText(bytes, span);
  const from = /^(?:#+ |\*\*)?Abstract\b/im.exec(text)?.index ?? 0;
  const notices = AFTER_AN_ABSTRACT.exec(text.slice(from + LEAST_ABSTRACT));
  const [opening = ""] = /^(?:#.*\n+)?.*/.exec(text.slice(from)) ?? [];
  const runsOn = text.length - from > MOST_ABSTRACT && opening.length > LEAST_ABSTRACT * 4;
  const to = Math.min(
    notices ? from + LEAST_ABSTRACT + notices.index : text.length,
    runsOn ? from + opening.length : text.length,
  );
  return {
    start: span.start + Buffer.byteLength(text.slice(0, from)),
    end: span.start + Buffer.byteLength(text.slice(0, to)),
  };
}

function exhibitOf(work: OpenWork, kind: string, exhibits: Exhibit[], written: string): Exhibit {
  const found = exhibitNumbered(exhibits, written);
  if (found) return found;
  throw missing(
    work,
    `${kind} ${code(written)}`,
    choices(
      `${kind}s`,
      exhibits.map(({ number }) => number),
    ),
  );
}

function choices(kind: string, names: string[]): string {
  if (names.length === 0) return `No ${kind} were found in its text.`;
  const more = names.length - CHOICES_NAMED;
  return `Its ${kind} are ${series([...names.slice(0, CHOICES_NAMED), ...(more > 0 ? [`${more} more`] : [])])}.`;
}

function missing({ source }: OpenWork, what: string, remedy: string): CarrelError {
  return new CarrelError("not-found", `There is no ${what} in ${plain(describeWork(source.work))}.`, remedy);
}
