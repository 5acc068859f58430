import type { Element, Nodes } from "xast";
import { fromXml } from "xast-util-from-xml";

/** What a JATS paper says, taken from its XML without any of Carrel's readers. */
export interface Paper {
  title: string;
  /** The abstract and the body, for other programs to make files from. */
  html: string;
  /** The same words, with ^{…} around what is raised. */
  text: string;
  /** Each table's rows. A cell is in the first column that it spans. */
  tables: string[][][];
}

const TAGS: Record<string, string> = {
  p: "p",
  italic: "i",
  bold: "b",
  sup: "sup",
  sub: "sub",
  "list-item": "li",
  thead: "thead",
  tbody: "tbody",
  tr: "tr",
  td: "td",
  th: "th",
};
/** Pictures and formulas, which the programs would not all set alike, and what is never printed. */
const LEFT_OUT = /^(?:graphic|object-id|(?:inline|disp)-formula|supplementary-material|alt-text)$/;
const INLINE = /^(?:italic|bold|sub|xref|sc|underline|ext-link|named-content|styled-content)$/;

export function paperOf(xml: string): Paper {
  const root = fromXml(xml);
  const parts = ["abstract", "body", "floats-group"].flatMap((name) => all(root, name).slice(0, 1));
  return {
    title: all(root, "article-title").map(textOf)[0]?.trim() ?? "",
    html: parts.map(htmlOf).join("\n"),
    text: parts.map(textOf).join("\n"),
    tables: parts.flatMap((part) => all(part, "table")).map(gridOf),
  };
}

function childrenOf(node: Nodes): Nodes[] {
  return "children" in node && !(node.type === "element" && LEFT_OUT.test(node.name)) ? node.children : [];
}

function all(node: Nodes, ...names: string[]): Element[] {
  if (node.type === "element" && names.includes(node.name)) return [node];
  return childrenOf(node).flatMap((child) => all(child, ...names));
}

function textOf(node: Nodes): string {
  if (node.type === "text") return node.value.replace(/\s+/g, " ");
  const inner = childrenOf(node).map(textOf).join("");
  if (node.type !== "element" || INLINE.test(node.name)) return inner;
  return node.name === "sup" ? `^{${inner}}` : `\n${inner}\n`;
}

function htmlOf(node: Nodes): string {
  if (node.type === "text") return node.value.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  if (node.type !== "element") return "";
  if (node.name === "table-wrap" || node.name === "fig") return floatOf(node);
  const inner = childrenOf(node).map(htmlOf).join("");
  if (node.name === "break") return " ";
  if (node.name === "label") return `${inner} `;
  const list = node.attributes["list-type"] === "order" ? "ol" : "ul";
  const tag = { ...TAGS, title: "h2", list }[node.name];
  const spans = ["colspan", "rowspan"].map((name) =>
    Number(node.attributes[name]) > 1 ? ` ${name}="${Number(node.attributes[name])}"` : "",
  );
  return tag ? `<${tag}${spans.join("")}>${inner}</${tag}>` : inner;
}

function floatOf(float: Element): string {
  const named = (name: string): Nodes[] =>
    float.children.filter((child) => child.type === "element" && child.name === name);
  const caption = [...named("label"), ...named("caption")]
    .map(htmlOf)
    .join("")
    .replace(/<\/?(?:p|h2)>/g, " ");
  const tables = all(float, "table").map((table) => `<table>${widthsOf(table)}${htmlOf(table)}</table>`);
  const notes = named("table-wrap-foot").map((foot) => `<div>${htmlOf(foot)}</div>`);
  return `<p>${caption}</p>${tables.join("")}${notes.join("")}`;
}

/** Without widths, LaTeX lets a wide table run off the sheet. Each column gets room for its longest word. */
function widthsOf(table: Element): string {
  const grid = gridOf(table);
  const needs = Array.from({ length: Math.max(...grid.map((row) => row.length)) }, (_, at) => {
    const cells = grid.map((row) => row[at] ?? "");
    const words = cells.flatMap((cell) => cell.split(/\s/)).map((word) => word.length);
    return 3 + Math.max(...words) + Math.min(40, Math.max(...cells.map((cell) => cell.length))) / 4;
  });
  const total = needs.reduce((sum, need) => sum + need, 0);
  return `<colgroup>${needs.map((need) => `<col style="width: ${Math.floor((100 * need) / total)}%">`).join("")}</colgroup>`;
}

function gridOf(table: Element): string[][] {
  const rows = all(table, "tr");
  const grid: string[][] = rows.map(() => []);
  rows.forEach((row, top) => {
    let left = 0;
    for (const cell of all(row, "td", "th")) {
      while (grid[top]?.[left] !== undefined) left++;
      const [across = 1, down = 1] = ["colspan", "rowspan"].map((name) => Number(cell.attributes[name] ?? 1));
      for (const covered of grid.slice(top, top + down))
        for (let at = left; at < left + across; at++) covered[at] = "";
      grid[top]?.splice(left, 1, textOf(cell).trim());
    }
  });
  return grid.map((row) => Array.from(row, (cell) => cell ?? ""));
}
