import { z } from "zod";
import { CarrelError, messageOf } from "../../../base/core/errors.ts";
import { clip } from "../../../base/core/markdown-text.ts";
import { hyphenated } from "../../../base/core/words.ts";
import { readYaml } from "../../../kernel/library/yaml-file.ts";
import { type Persona, PersonaRecords, RECORDS_FILE } from "./persona.ts";
import type { BorrowedLine } from "./record.ts";
import type { TextFile } from "./voice-file.ts";

/** A charter is sent whole with every call. */
const MOST_CHARTER_BYTES = 200_000;
const MOST_LINE_CHARACTERS = 2000;

const MEMORY = /(^|[^a-z])(memory|memories|journal|diary)([^a-z]|$)/i;
const FRONT_MATTER = /^\s*---[ \t]*\n([\w-]+:[\s\S]*?)\n---[ \t]*(?:\n|$)/;
const ITEM = /^\s*(?:[-*+•]|\d{1,3}[.)])\s+/;
const Heading = z.object({ name: z.string().min(1).optional(), description: z.string().min(1).optional() });

/** Reads what `carrel voices export` wrote, or any folder of Markdown. Files are named by their paths within it. */
export function readPersona(folder: string, files: TextFile[]): Persona {
  const records = files.find(({ name }) => name === RECORDS_FILE);
  const documents = files.filter((file) => file !== records);
  const memories = records ? [] : documents.filter(({ name }) => MEMORY.test(name));
  const charter = documents.filter((file) => !memories.includes(file));
  if (charter.length === 0)
    throw new CarrelError(
      "bad-input",
      `${folder} has no charter.`,
      "Put a Markdown file there that says who the persona is, such as CHARTER.md.",
    );
  if (Buffer.byteLength(charter.map(({ text }) => text).join("")) > MOST_CHARTER_BYTES)
    throw new CarrelError(
      "bad-input",
      `The charter in ${folder} is over the limit of ${MOST_CHARTER_BYTES.toLocaleString("en")} bytes.`,
      "Move what the persona only remembers into a folder named memory.",
    );
  return {
    ...(records ? recordsIn(records.text) : recordsFrom(folder, charter, memories)),
    charter: inOneFolder(charter),
  };
}

function recordsIn(text: string): PersonaRecords {
  try {
    return PersonaRecords.parse(JSON.parse(text));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    throw new CarrelError(
      "bad-input",
      `${RECORDS_FILE} is not as this Carrel exports it (${issue ? `${issue.path.join(".")}: ${issue.message}` : messageOf(error)}).`,
      "Export it again, or move it away to import only the Markdown files.",
    );
  }
}

function recordsFrom(folder: string, charter: TextFile[], memories: TextFile[]): PersonaRecords {
  const headings = charter.flatMap(({ text }) => {
    const read = readYaml(FRONT_MATTER.exec(text)?.[1] ?? "", Heading);
    return "value" in read ? read.value : [];
  });
  const name = clip(headings.find((heading) => heading.name)?.name ?? folder, 60);
  const author = `${name} of another system`;
  return {
    format: 1,
    work: hyphenated(name) || "persona",
    expression: `${author}, as kept in the folder “${clip(folder, 100)}”`,
    name,
    for: clip(
      headings.find(({ description }) => description)?.description ?? "A persona from another system.",
      300,
    ),
    model: null,
    trackRecord: [],
    memory: memories.flatMap((file) => linesIn(file, author)),
  };
}

/** Only a date that can be read in one way. Any other stays in the line's words. */
function dateIn(text: string): string | null {
  return z.iso.date().safeParse(/\d{4}-\d\d-\d\d/.exec(text)?.[0]).data ?? null;
}

/** Each list item and paragraph is a line. It takes the date that it begins with, or its heading's, or its file's. */
function linesIn({ name, text }: TextFile, author: string): BorrowedLine[] {
  const blocks = text
    .replace(FRONT_MATTER, "")
    .replace(/^#{1,6}\s.*$/gm, "\n$&\n")
    .split(/\n\s*\n|\n(?=\s*(?:[-*+•]|\d{1,3}[.)])\s|\d{4}-\d\d-\d\d)/);
  const headings: string[] = [];
  return blocks.flatMap((block) => {
    const words = block.replace(ITEM, "").replace(/\s+/g, " ").trim();
    const [, marks, heading = ""] = /^(#{1,6}) (.*)/.exec(words) ?? [];
    if (marks) {
      headings.length = marks.length - 1;
      headings.push(heading);
    }
    if (marks || !/[\p{L}\p{N}]/u.test(words)) return [];
    const dates = [words.slice(0, 12), ...headings.toReversed(), name].map((place = "") => dateIn(place));
    const written = dates.find(Boolean) ?? null;
    const under = headings.filter((title) => title && title !== written && !/^memor(y|ies)$/i.test(title));
    const pieces = words.match(
      new RegExp(`\\S.{0,${MOST_LINE_CHARACTERS}}(?= |$)|\\S{1,${MOST_LINE_CHARACTERS}}`, "gu"),
    );
    return (pieces ?? []).map((piece) => ({ author, written, text: [...under, piece].join(": ") }));
  });
}

/** A voice's documents lie in one folder, which must be able to be checked out anywhere. */
function inOneFolder(charter: TextFile[]): TextFile[] {
  const taken = new Set<string>();
  return charter.map(({ name, text }) => {
    const stem = name
      .replace(/\.[a-z]+$/i, "")
      .replace(/[^\w-]+/g, "-")
      .replace(/^(?=(con|prn|aux|nul|com\d|lpt\d)$)/i, "_")
      .slice(0, 80);
    let free = stem;
    for (let copy = 2; taken.has(free.toLowerCase()); copy++) free = `${stem}-${copy}`;
    taken.add(free.toLowerCase());
    return { name: `${free}.md`, text };
  });
}
