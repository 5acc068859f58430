import { toString as textOf } from "mdast-util-to-string";
import { remark } from "remark";
import { z } from "zod";
import { splitNames, writtenName } from "../../../base/citations/names.ts";
import type { Decoded } from "../../../base/core/decode.ts";
import { flattened } from "../../../base/core/words.ts";
import { type Extraction, unreadable } from "./extraction.ts";
import { fieldOf, splitFrontMatter } from "./front-matter.ts";
import { withoutLinks, withoutObsidianMarks } from "./obsidian.ts";
import { EXTRACTORS } from "./versions.ts";

const MARKDOWN_EXTENSIONS = ["md", "markdown", "mdown", "mkd", "mdx", "qmd", "rmd"];
const TERMINAL_COLOUR = /[^\P{Cc}\t\n]\[[\d;]{0,20}m/gu;
const TITLE_SEARCH_CHARS = 4000;
const MAX_TITLE_CHARS = 400;
const MAX_FIRST_LINE_CHARS = 150;

const scalar = z.union([z.string(), z.number()]).transform((value) => flattened(String(value)));
const author = z.union([
  scalar,
  z.object({ name: scalar }).transform(({ name }) => name),
  z.object({ given: scalar, family: scalar }).transform(writtenName),
  z.object({ literal: scalar }).transform(({ literal }) => `{${literal}}`),
]);
const parser = remark().freeze();

/** Reads Markdown or plain text. The words stay as they were written. */
export function readNote(extension: string, { text, encoding }: Decoded): Extraction {
  const { fields, body: written } = splitFrontMatter(plain(text));
  if (written.trim() === "") {
    return unreadable("empty", "The file has no words in it.", "Check that it was saved, then add it again.");
  }
  const isMarkdown = MARKDOWN_EXTENSIONS.includes(extension);
  const body = isMarkdown ? withoutObsidianMarks(written) : written;
  const field = (...names: string[]): unknown => withoutLinks(fieldOf(fields, ...names));
  return {
    readable: true,
    mediaType: isMarkdown ? "text/markdown" : "text/plain",
    extractor: isMarkdown ? EXTRACTORS.markdown : EXTRACTORS.text,
    markdown: `${withoutPageMarks(body).trimEnd()}\n`,
    pages: null,
    encoding,
    // An older encoding can only be guessed, and a few words are little to go on.
    ...(!encoding.startsWith("utf") && { flags: [`read-as-${encoding}`] }),
    title: scalar.safeParse(field("title")).data || titleOf(body),
    authors: authorsOf(field("authors", "author")),
    year: yearOf(field("year", "date", "published")),
    fields,
  };
}

/** With LF line ends and no control characters. */
function plain(text: string): string {
  return text
    .replace(/\r\r?\n|[\r\v\u0085\u2028]/g, "\n")
    .replace(/[\f\u2029]/g, "\n\n")
    .replace(TERMINAL_COLOUR, "")
    .replace(/[^\P{Cc}\t\n]|\ufeff/gu, "");
}

/** Only an extractor may say where a page begins, or a note could forge the page in a citation. */
export function withoutPageMarks(text: string): string {
  return text.replace(/<(?=!--\s*page\s*\d)/gi, "&lt;");
}

export function titleOf(body: string): string | null {
  const plainHeading = /^# +([^\n*_`[\]<&\\#]+)(?:\n|$)/.exec(body)?.[1];
  if (plainHeading?.trim()) return fitting(plainHeading);
  const blocks = parser
    .parse(body.slice(0, TITLE_SEARCH_CHARS))
    .children.filter(({ type }) => type !== "html");
  const headings = blocks.filter((block) => block.type === "heading");
  const [first] = blocks;
  const leading = first?.type === "heading" ? first : headings.find(({ depth }) => depth === 1);
  if (leading) return fitting(textOf(leading, { includeHtml: false }));
  const opening =
    first?.type === "paragraph" || (first?.type === "code" && /^\s/.test(body)) ? textOf(first) : "";
  if (isTitleLike(opening)) return fitting(opening.split("\n")[0]?.replace(/^title:/i, "") ?? "");
  return headings[0] ? fitting(textOf(headings[0], { includeHtml: false })) : null;
}

/** A short line that is no sentence, and does not run on into the next. */
function isTitleLike(paragraph: string): boolean {
  const [line = "", next] = paragraph.split("\n", 2).map((part) => part.trim());
  if (line.length > MAX_FIRST_LINE_CHARS || !/\p{L}/u.test(line)) return false;
  if (/[.,;:。，]$|^[{[<|]|^\S+:\/\/|^(?!title:)[a-z_-]+ ?[:=]/.test(line)) return false;
  return next === undefined || (line.length < 60 && !/^\p{Ll}/u.test(next));
}

export function fitting(title: string): string | null {
  const line = flattened(title);
  return line !== "" && line.length <= MAX_TITLE_CHARS ? line : null;
}

function authorsOf(value: unknown): string[] {
  if (typeof value !== "string") {
    return [value].flat().flatMap((entry) => author.safeParse(entry).data || []);
  }
  return splitNames(value);
}

function yearOf(value: unknown): number | null {
  const year = /(?<!\d)(1\d{3}|20\d\d)(?!\d)/.exec(scalar.safeParse(value).data ?? "");
  return year ? Number(year[0]) : null;
}
