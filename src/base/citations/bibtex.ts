import type { CslDate, CslItem, CslName } from "./csl.ts";
import { texOf } from "./tex.ts";

/**
 * Citation.js chooses each entry's type and fields, and sets out its names and dates. Its own escaping drops letters
 * outside Latin and Greek, and leaves braces unbalanced, so it is handed a token in place of each text.
 */

interface Entry {
  type: string;
  properties: Record<string, string | undefined>;
}

const TOKEN = /zq(\d+)qz/g;
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
/** Styles read these as addresses, where a backslash would be kept. */
const ADDRESS = /^(?:url|doi|eprint|pmid|pmcid|bdsk-url-\d+)$/i;
const PATH = /^(?:file|pdf|verb[abc]|crossref|xref|xdata|ids)$/;
const THESIS = /^(?:master'?s|phd) thesis$/i;
/** Where Citation.js chooses a type that the standard styles print badly, or none. */
const TYPES: Record<string, string> = {
  article: "misc",
  chapter: "incollection",
  dataset: "dataset",
  patent: "patent",
  software: "software",
  webpage: "online",
};
const FIRST = [
  "author",
  "editor",
  "title",
  "journal",
  "booktitle",
  "year",
  "month",
  "volume",
  "number",
  "pages",
];

/** Entries that BibTeX's styles read, with BibLaTeX's fields for what those lack. `custom` holds fields by BibTeX's names. */
export async function writeBibtex(items: CslItem[]): Promise<string> {
  const [{ plugins }] = await Promise.all([
    import("@citation-js/core"),
    import("@citation-js/plugin-bibtex"),
  ]);
  const map: Mapper = (dialect, item) =>
    (plugins.output.format(dialect, [item], { format: "object" }) as [Entry])[0];
  return items.map((item) => entryOf(item, map)).join("\n");
}

type Mapper = (dialect: "bibtex" | "biblatex", item: object) => Entry;

function entryOf(item: CslItem, map: Mapper): string {
  const { id, type, custom, "citation-key": _key, ...record } = item;
  const texts: string[] = [];
  const token = (tex: string): string => `zq${texts.push(tex) - 1}qz`;
  const masked = Object.fromEntries(
    Object.entries(record).flatMap(([field, value]) => {
      const mask = maskOf(field, value, token);
      return mask === null ? [] : [[field, mask]];
    }),
  );
  const [start = [], end] = item.issued?.["date-parts"] ?? [];
  const [year, month, day] = start;
  const { URL: _url, accessed: _accessed, issued: _issued, ...classic } = masked;
  // A kind of thesis is in the entry's type already.
  const genre = THESIS.test(String(masked.genre)) ? undefined : masked.genre;
  const bibtex = map("bibtex", { ...classic, id: "key", type });
  const fields = new Map(
    Object.entries(bibtex.properties).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  const isWritten = (value: string): boolean => {
    const [first] = value.match(TOKEN) ?? [];
    return first !== undefined && [...fields.values()].some((other) => other.includes(first));
  };
  const add = (name: string, value: string | undefined): void => {
    if (value && !fields.has(name) && !isWritten(value)) fields.set(name, value);
  };
  add("year", year?.toString() ?? token(texOf(item.issued?.literal ?? item.issued?.raw ?? "")));
  for (const [name, value] of Object.entries(
    map("biblatex", { ...masked, id: "key", type, genre }).properties,
  ))
    if (name === "date" ? day || end : !/^(?:type|note)$/.test(name) || value?.match(TOKEN))
      add(name, value && String(value));
  // What neither dialect has a field for goes out under its own name.
  for (const [field, value] of Object.entries(masked))
    if (typeof value === "string" && value.match(TOKEN)) {
      add(field.toLowerCase().replace(/[^a-z\d-]/g, ""), value);
      add(`csl-${field.toLowerCase().replace(/[^a-z\d-]/g, "")}`, value);
    }
  for (const [field, value] of Object.entries(custom ?? {})) {
    const name = field.toLowerCase().replace(/[^a-z\d:+._-]|^(?=\d)/g, "-");
    add(name, token(textOf(name, typeof value === "string" ? value : JSON.stringify(value))));
  }
  const lines = new Map(
    [...fields].flatMap(([name, value]) => {
      const text = String(value).replace(TOKEN, (_, at) => texts[Number(at)] ?? "");
      return name && text ? [[name, `{${text}}`]] : [];
    }),
  );
  // Without braces, so that a style prints the month's name.
  if (month && MONTHS[month - 1]) lines.set("month", MONTHS[month - 1] ?? "");
  const kind = TYPES[type] ?? (type === "thesis" && bibtex.type === "misc" ? "phdthesis" : bibtex.type);
  const names = new Set([...FIRST.filter((name) => lines.has(name)), ...lines.keys()]);
  return `@${kind}{${id},\n${[...names].map((name) => `  ${name} = ${lines.get(name)},\n`).join("")}}\n`;
}

function maskOf(field: string, value: unknown, token: (tex: string) => string): unknown {
  if (value === undefined || value === null || value === "") return null;
  if (Array.isArray(value)) {
    if (value.length === 0) return null;
    if (value.every((one) => typeof one !== "object")) return token(textOf(field, value.join(", ")));
    return (value as CslName[]).map((name) => maskedName(name, token));
  }
  if (typeof value !== "object")
    return field === "genre" && THESIS.test(String(value)) ? value : token(textOf(field, String(value)));
  const { "date-parts": parts, literal, raw } = value as CslDate;
  if (parts?.[0]?.length) return { "date-parts": parts };
  return field === "issued" || !(literal ?? raw) ? null : { literal: token(texOf(literal ?? raw ?? "")) };
}

function maskedName(name: CslName, token: (tex: string) => string): CslName {
  const { literal, family, given, suffix } = name;
  const part = (text: string): string => token(/,|\band\b/i.test(text) ? `{${texOf(text)}}` : texOf(text));
  const whole = [name["dropping-particle"], name["non-dropping-particle"], family].filter(Boolean).join(" ");
  if (literal || !family || !given) return { literal: token(texOf(literal || whole || given || "")) };
  return {
    family: part(whole.replace(/(?<=\p{Ll}['’]) /u, "")),
    given: part(given),
    ...(suffix && { suffix: part(suffix) }),
  };
}

function textOf(field: string, text: string): string {
  if (ADDRESS.test(field)) return text.replace(/[\\{}\s\p{Cc}]/gu, encodeURIComponent);
  if (PATH.test(field)) return text.replace(/[{}\p{Cc}]|\\$/gu, encodeURIComponent);
  // An @ that starts a line would be taken for the next entry.
  if (field === "annote")
    return text
      .split(/\n\s*\n/)
      .map(texOf)
      .join("\n\n")
      .replace(/^@/gm, "{@}");
  if (field === "page") return texOf(text).replace(/(?<=\w) ?[-–]+ ?(?=\w)/g, "--");
  // The inner braces keep a style from changing its capitals, unless a command comes first in them.
  return field === "title" ? `{${texOf(text).replace(/^(?=\\)/, "{}")}}` : texOf(text);
}
