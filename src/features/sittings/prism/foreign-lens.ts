import { parse } from "node:path";
import { stringify } from "yaml";
import { z } from "zod";
import { decodeText } from "../../../base/core/decode.ts";
import { clip } from "../../../base/core/markdown-text.ts";
import { plainText } from "../../../base/core/plain-text.ts";
import { sentencesOf } from "../../../base/core/sentences.ts";
import { hyphenated, series } from "../../../base/core/words.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import { Name } from "../../../kernel/library/governance/settings.ts";
import { readYaml } from "../../../kernel/library/yaml-file.ts";
import { LensHeading } from "../lenses/lens-file.ts";

const FRONT_MATTER = /^(\s*)---[ \t]*((?:\n.*)*?)\n[ \t]*(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const UNREAD_SETTINGS = /^\s*(?:---|\+\+\+)\s*\n[\w-]+\s*[:=]/;
const HEADING = /^ {0,3}#{1,6}[ \t]*(.+)$|^(.+)\n[=-]{3,}[ \t]*$/gm;
const MEMORY_SETTING = /memor(y|ies)|remember/;
/** A lens may well be about memory. It has one when it calls it its own, or keeps dated lines under that heading. */
const MEMORY_SECTION = /^#+\s*(?:(?:your|my)\smemor(?:y|ies)\s*$|memor(?:y|ies)\s+[-*#\s]*\d{4}-\d\d-\d\d)/im;
const NONE = /^(?:false|no|none|off|null|)$/i;
const LINE_CHARACTERS = 160;

/** What the library has that a lens must not clash with, or must choose from. */
export interface LibraryNames {
  voices: { id: string; name: string }[];
  models: string[];
}

export type ForeignLens = { id: string; text: string; notes: string[] } | { problem: string };

/** Reads a lens as someone saved it, with front matter or without, and writes it as lenses/ wants it. */
export function readForeignLens(
  fileName: string,
  bytes: Buffer,
  { voices, models }: LibraryNames,
): ForeignLens {
  const id = hyphenated(parse(fileName).name);
  if (!/^[a-z0-9-]{1,60}$/.test(id))
    return {
      problem:
        "A lens is named after its file. Rename it, with at most 60 Latin letters, digits and hyphens.",
    };
  const text = decodeText(bytes)?.text.replace(/\r\n?/g, "\n").normalize();
  if (text === undefined) return { problem: "It is not text. Save it as plain Markdown." };
  const parts = split(text);
  if ("problem" in parts) return parts;
  const { settings, body } = parts;
  const framework = legible(body, "note").trim();
  const [opening] = sentencesOf(framework.replace(HEADING, ""));
  if (!opening) return { problem: "It has no framework. Write what the lens looks for." };

  const [title] = [...framework.matchAll(HEADING)].map(([, marked, underlined]) => marked ?? underlined);
  const names = [id, settings.name, settings.title, title].map((name) => hyphenated(wordsIn(name)));
  const voice = voices.find((one) =>
    [one.id, hyphenated(one.name)].some((name) => name && names.includes(name)),
  );
  if (voice)
    return { problem: `${voice.name} is a voice, and a lens cannot take a voice's name. Give it another.` };
  const memory = memoryIn(settings, framework);
  if (memory)
    return {
      problem: `${memory} would give it a memory, and a lens can have none. Take that out, or make it a voice.`,
    };

  const purpose = settings.for ?? settings.description ?? settings.summary;
  const { serves = "prism", model, instrument, "living-culture": living } = settings;
  const written = {
    for: purpose ?? clip(plainText(opening.text), LINE_CHARACTERS),
    serves: typeof serves === "string" ? serves.toLowerCase().match(/[^\s,;]+/g) : serves,
    ...{ model, instrument, "living-culture": living },
  };
  const read = readYaml(stringify(written), LensHeading);
  if ("problem" in read) return { problem: `In its settings, ${read.problem}.` };
  const heading = read.value;
  // One lens on a model that cannot be called would stop every prism from being convened.
  if (Name.safeParse(heading.model).success && !models.includes(heading.model ?? ""))
    return { problem: `Its model must be ${series(models, "or")}. Change that line, or take it out.` };

  const unused = Object.keys(settings).filter((key) => !(key in written) && settings[key] !== purpose);
  const notes = [
    purpose === undefined && "Its first sentence is taken as what it is for.",
    unused.length > 0 && `These settings are left out: ${series(unused)}.`,
    framework !== body.trim() && "Text that a reader would not see is left out.",
    heading.model !== undefined && `It asks for the model ${heading.model}.`,
  ].filter((note) => note !== false);
  const front = stringify(
    { ...heading, for: legible(heading.for).replace(/\s+/g, " ").trim() },
    { lineWidth: 0 },
  );
  return { id, text: `---\n${front}---\n\n${framework}\n`, notes };
}

/** Settings come back under hyphenated names, without those that were left blank. */
function split(text: string): { settings: Record<string, unknown>; body: string } | { problem: string } {
  const [whole, blank = "", yaml = ""] = FRONT_MATTER.exec(text) ?? [];
  if (whole === undefined)
    return UNREAD_SETTINGS.test(text)
      ? { problem: "Its settings must stand between two lines of ---, as `name: value`." }
      : { settings: {}, body: text };
  const read = readYaml(blank + yaml, z.record(z.string(), z.unknown()).nullable());
  if ("problem" in read)
    return { problem: `Line ${read.line}: ${read.problem}. Mend its settings, or take them out.` };
  const given = Object.entries(read.value ?? {}).filter(([, value]) => value !== null && value !== "");
  return {
    settings: Object.fromEntries(
      given.map(([key, value]) => [hyphenated(key.replace(/(?<=[a-z])(?=[A-Z])/g, "-")), value]),
    ),
    body: text.slice(whole.length),
  };
}

/** `String` would throw on a set of settings that has one named `toString`. */
function wordsIn(value: unknown): string {
  if (Array.isArray(value)) return value.map((one) => (typeof one === "object" ? "…" : one)).join();
  return typeof value === "object" ? "…" : String(value ?? "");
}

function memoryIn(settings: Record<string, unknown>, framework: string): string | null {
  const [key] =
    Object.entries(settings).find(([name, value]) =>
      name === "tier"
        ? /^(voice|individual)$/i.test(wordsIn(value))
        : MEMORY_SETTING.test(name) && !NONE.test(wordsIn(value)),
    ) ?? [];
  if (key) return `Its setting “${key}”`;
  return MEMORY_SECTION.test(framework) ? "Its section of memories" : null;
}
