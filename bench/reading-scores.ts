import type { Paper } from "./reading-source.ts";

/** What the source has, and the part of it that a reading lacks. */
export interface Score {
  total: number;
  missed: string[];
}

const RAISED = /[⁰¹²³⁴-⁹⁺⁻]+/g;
const UNIT = "%|°\\s?[CF]|[μmnpk]?(?:g|mol|[lL]|m|M|s|U)|cm|d[lL]|IU|mmHg|min|h|Hz|kcal";
const NUMBER = new RegExp(
  `(?:[<>≤≥±]\\s*|(?<![\\p{L}\\d)%])[-+]|\\^\\{-?)?\\d+(?:[.,·]\\d+)*(?:\\s*(?:${UNIT})(?![\\p{L}\\d]))?`,
  "gu",
);

/** One spelling for what Markdown, pandoc and Unicode can each write in several ways. */
function plain(text: string): string {
  return text
    .replace(/<!--.*?-->/g, "")
    .replace(/\\(?=\p{P}|\p{S})/gu, "")
    .replaceAll("&lt;", "<")
    .replace(/\^\(([^)]*)\)/g, "^{$1}")
    .replace(RAISED, "^{$&}")
    .normalize("NFKC")
    .replace(/[−‐]/g, "-")
    .replace(/\}([,–-]?)\^\{/g, "$1")
    .replace(/\^\{([,–-])\}/g, "$1")
    .replace(/_\{([^}]*)\}/g, "$1")
    .replace(/[*_]/g, "");
}

function lacking(wanted: string[], found: string[]): Score {
  const counts = new Map<string, number>();
  for (const item of found) counts.set(item, (counts.get(item) ?? 0) + 1);
  const missed = wanted.filter((item) => {
    counts.set(item, (counts.get(item) ?? 0) - 1);
    return (counts.get(item) ?? 0) < 0;
  });
  return { total: wanted.length, missed };
}

/** Each number of the source must be there with its sign and unit, raised if it was, and as many times. */
export function numbers(paper: Paper, reading: string): Score {
  const within = (text: string): string[] =>
    (plain(text).match(NUMBER) ?? []).map((number) => number.replace(/\s/g, ""));
  // In the source, a line's end is the end of a cell or a paragraph.
  return lacking(paper.text.split("\n").flatMap(within), within(reading));
}

function squeezed(cell: string): string {
  return plain(cell)
    .replace(/<br>|[\s^{}\u200b]/g, "")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
}

function sourceRows(paper: Paper): string[][] {
  return paper.tables
    .flatMap((table) => {
      const rows = table.map((row) => row.map(squeezed));
      return rows.map((row) => row.filter((_, at) => rows.some((other) => other[at])));
    })
    .filter((row) => row.filter(Boolean).length > 1);
}

function markdownRows(reading: string): string[][] {
  return reading
    .split("\n")
    .filter((line) => line.startsWith("|"))
    .map((line) => line.split(/(?<!\\)\|/).slice(1, -1))
    .map((row) => row.map(squeezed));
}

/** A row's words are on one line, with nothing else. Plain text can meet this. */
export function rowsOnALine(paper: Paper, reading: string): Score {
  return lacking(
    sourceRows(paper).map((row) => row.join("")),
    reading.split("\n").map((line) => squeezed(line.replaceAll("|", ""))),
  );
}

/** A row is a row of a Markdown table, with the same cells in the same order. */
export function rowsWhole(paper: Paper, reading: string): Score {
  const key = (row: string[]): string => row.filter(Boolean).join("|");
  return lacking(sourceRows(paper).map(key), markdownRows(reading).map(key));
}

/** The same, and the empty cells are in their places too. */
export function rowsInColumns(paper: Paper, reading: string): Score {
  const key = (row: string[]): string => row.join("|").replace(/\|+$/, "");
  return lacking(sourceRows(paper).map(key), markdownRows(reading).map(key));
}
