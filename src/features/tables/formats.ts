import { plain } from "../../base/core/markdown-text.ts";
import { bullets, paragraphs } from "../../base/core/words.ts";
import type { Row, ShownCell, Table } from "./rows.ts";

const KEYS: Partial<Record<ShownCell["status"], string>> = {
  quoted:
    "A model chose each value and its quotation, and code checked that the value's numbers are in the quotation.",
  unverified: "“Unverified” failed that check, so read its quotation.",
  "not-reported": "“Not reported” means that a model read all but the bibliography, and found no answer.",
  "by-rules": "Plain rules only match words, so a sentence that they chose may not answer the question.",
  "not-found": "“Not found” does not mean that the work is silent.",
};

function pagesOf({ quotations }: ShownCell): string {
  return [...new Set(quotations.flatMap(({ page }) => page ?? []))].join(", ");
}

function titleOf({ work, note }: Row): string {
  return note ? `${plain(work)} **(${plain(note)})**` : plain(work);
}

/** The values alone, each with its page. */
export function grid({ columns, rows }: Table): string {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const cellText = (cell: ShownCell): string =>
    plain(pagesOf(cell) ? `${cell.text} (p. ${pagesOf(cell)})` : cell.text);
  return paragraphs(
    [
      line(["Work", ...columns.map(plain)]),
      line(["---", ...columns.map(() => "---")]),
      ...rows.map((row) => line([titleOf(row), ...row.cells.map(cellText)])),
    ].join("\n"),
    keyTo(rows),
  );
}

/** What the marks in these rows mean. */
export function keyTo(rows: Row[]): string {
  const used = new Set<string>(rows.flatMap(({ cells }) => cells.map(({ status }) => status)));
  return Object.entries(KEYS)
    .flatMap(([status, key]) => (used.has(status) ? key : []))
    .join(" ");
}

export function markdown(table: Table): string {
  const evidence = ({ column, text, note, quotations, status }: ShownCell): string[] => {
    if (!note && quotations.length === 0) return [];
    const quoted = quotations.map(({ text: words, page }) => `“${words}”${page ? ` (p. ${page})` : ""}`);
    const words = [status === "by-rules" ? "chosen by plain rules." : `${text}.`, note, ...quoted];
    return [`**${plain(column)}**: ${plain(words.filter(Boolean).join(" "))}`];
  };
  const sections = table.rows.flatMap((row) => {
    const lines = row.cells.flatMap(evidence);
    return lines.length > 0 ? `### ${titleOf(row)}\n\n${bullets(lines)}` : [];
  });
  return paragraphs(grid(table), sections.length > 0 && "## Quotations", ...sections);
}

/** A spreadsheet runs what begins with one of these signs. A negative number alone is safe, and stays a number. */
export function csvField(text: string): string {
  const number = /^[-−](\d+(?:\.\d+)?%?)$/.exec(text)?.[1];
  if (number) return `-${number}`;
  // A true minus sign reads the same, and opens no formula.
  const inert = text.replace(/^-(?=\.?\d)/, "−").replace(/^(?=\s*[-=+@＝＋－＠]|[\t\r])/, "'");
  // Where a semicolon parts the columns, Excel begins a cell after one, whatever the quotes say.
  return `"${inert.replace(/;(?=["']*[-=+@])/g, "; ").replaceAll('"', '""')}"`;
}

/** The byte order mark tells Excel that it is UTF-8. */
export function csv({ columns, rows }: Table): string {
  const heads = columns.flatMap((column) => [
    column,
    ...["quotation", "page", "status"].map((part) => `${column}: ${part}`),
  ]);
  const fields = (cell: ShownCell): string[] => [
    cell.text,
    cell.quotations.map(({ text }) => text).join(" … "),
    pagesOf(cell),
    cell.note ? `${cell.status}: ${cell.note}` : cell.status,
  ];
  const lines = [
    ["Work", "Note on the work", ...heads],
    ...rows.map(({ work, note, cells }) => [work, note ?? "", ...cells.flatMap(fields)]),
  ];
  return `\uFEFF${lines.map((line) => `${line.map(csvField).join(",")}\r\n`).join("")}`;
}
