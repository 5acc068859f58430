import { asNote, withMarksPlaced } from "../paper/note-marks.ts";
import { afterWork, type Block, type Cite, columnShares, type Inline, type Table } from "../paper/paper.ts";

const ESCAPES: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "`": "\\textasciigrave{}",
  "[": "{[}",
  "]": "{]}",
  "-": "-{}",
};
const COMMANDS = { emphasis: "emph", strong: "textbf", delete: "struck" };
const HEADINGS = ["section", "subsection", "subsubsection"];
const SIDES = { left: "raggedright", center: "centering", right: "raggedleft" };
const COUNTERS = ["enumi", "enumii", "enumiii", "enumiv"];

export interface Writing {
  /** The key under which the .bib file has a work. */
  keyOf(key: string): string;
  isNumeric: boolean;
  hasBarePages: boolean;
  notes: Map<Cite, string> | undefined;
  /** The lists and quotations that are open. LaTeX stops at a fifth. */
  open: string[];
  inNote?: boolean;
}

export function escaped(value: string): string {
  return value.replace(/[\\~^<>`[\]{}&%$#_]|-(?=-)/g, (mark) => ESCAPES[mark] ?? `\\${mark}`);
}

export function blocksTex(blocks: Block[], writing: Writing): string {
  return blocks.map((block) => blockTex(block, writing)).join("\n\n");
}

function blockTex(block: Block, writing: Writing): string {
  const inside = (name: string, write: (inner: Writing) => string): string =>
    `\\begin{${name}}\n${write({ ...writing, open: [...writing.open, name] })}\n\\end{${name}}`;
  const isFull = writing.open.length >= COUNTERS.length;
  switch (block.type) {
    case "paragraph":
      return inlinesTex(block.children, writing);
    case "heading":
      return `\\${HEADINGS[block.depth - 1] ?? "paragraph"}*{${inlinesTex(block.children, writing)}}`;
    case "quote":
      return isFull
        ? blocksTex(block.blocks, writing)
        : inside("quote", (inner) => blocksTex(block.blocks, inner));
    case "code": {
      // A verbatim environment could be ended by its own text.
      const lines = block.value
        .split("\n")
        .map((line) => `\\mbox{}${escaped(line).replace(/\t/g, "    ").replace(/ /g, "\\ ")}`);
      return `{\\small\\ttfamily\\raggedright\\noindent\n${lines.join("\\newline\n")}\\par}`;
    }
    case "rule":
      return "\\begin{center}\\rule{0.5\\linewidth}{0.4pt}\\end{center}";
    case "table":
      return tableTex(block, writing);
    case "list": {
      const { start, items } = block;
      if (isFull)
        return items
          .map((item, at) => `${start === null ? "--" : `${start + at}.`} ${blocksTex(item, writing)}`)
          .join("\n\n");
      const counter = COUNTERS[writing.open.filter((name) => name === "enumerate").length];
      const from = start === null || start === 1 ? "" : `\\setcounter{${counter}}{${start - 1}}\n`;
      return inside(
        start === null ? "itemize" : "enumerate",
        (inner) => from + items.map((item) => `\\item ${blocksTex(item, inner)}`).join("\n"),
      );
    }
  }
}

function tableTex(table: Table, writing: Writing): string {
  const columns = columnShares(table).map(
    (share, at) =>
      `>{\\${SIDES[table.align[at] ?? "left"]}\\arraybackslash}p{\\dimexpr${share.toFixed(3)}\\linewidth-2\\tabcolsep}`,
  );
  // A star that begins a row would be read as part of the line break before it.
  const [head, ...rows] = table.rows.map(
    (row) =>
      `${row
        .map((cell) => inlinesTex(cell, writing))
        .join(" & ")
        .replace(/^\*/, "{*}")} \\\\`,
  );
  const name = writing.inNote ? "tabular" : "longtable";
  return [
    `\\begin{${name}}{${columns.join("")}}`,
    "\\toprule",
    head,
    "\\midrule",
    ...rows,
    "\\bottomrule",
    `\\end{${name}}`,
  ].join("\n");
}

function inlinesTex(inlines: Inline[], writing: Writing): string {
  const { notes, inNote, keyOf } = writing;
  const parts = (notes && !inNote ? withMarksPlaced(inlines) : inlines).map((inline, at) => {
    if (!notes || inline.type !== "cite") return inlineTex(inline, writing);
    const cited = `\\nocite{${inline.items.map(({ key }) => keyOf(key)).join(",")}}`;
    const note = notes.get(inline) ?? "";
    if (!inNote) return `\\footnote{${asNote(inline, note)}${cited}}`;
    return `${at < inlines.length - 1 ? note.replace(/\.$/, "") : note}${cited}`;
  });
  return parts.join("");
}

function inlineTex(inline: Inline, writing: Writing): string {
  switch (inline.type) {
    case "text":
      return escaped(inline.value);
    case "code":
      return `\\texttt{${escaped(inline.value)}}`;
    case "break":
      return "\\leavevmode\\newline\n";
    case "link": {
      const url = inline.url
        .replace(/[^!-~]|[\\{}^`]/gu, encodeURIComponent)
        .replace(/[$~]/g, (mark) => (mark === "$" ? "%24" : "%7E"));
      return `\\href{${url.replace(/[%#&]/g, "\\$&")}}{${inlinesTex(inline.children, writing)}}`;
    }
    case "formula":
      return inline.display ? `\\[${inline.tex}\\]` : `\\(${inline.tex}\\)`;
    case "note":
      return `\\footnote{${blocksTex(inline.blocks, { ...writing, inNote: true })}}`;
    case "cite":
      return citeTex(inline, writing);
    default:
      return `\\${COMMANDS[inline.type]}{${inlinesTex(inline.children, writing)}}`;
  }
}

/** natbib gives a list of works one note between them, so works that have their own are cited one by one. */
function citeTex({ items }: Cite, { keyOf, isNumeric, hasBarePages }: Writing): string {
  const parts = items.map((item) => {
    const after = escaped(afterWork(item))
      .replace(/^(pp?\.) /, hasBarePages && item.pages ? "" : "$1~")
      .replaceAll("–", "--");
    const notes = item.prefix ? `[${escaped(item.prefix)}][${after}]` : after && `[${after}]`;
    return { notes, after, prefix: item.prefix, key: keyOf(item.key), yearOnly: item.named && !isNumeric };
  });
  const [first] = parts;
  if (first && parts.length === 1)
    return `\\${first.yearOnly ? "citeyearpar" : "citep"}${first.notes}{${first.key}}`;
  if (parts.every(({ notes, yearOnly }) => !notes && !yearOnly))
    return `\\citep{${parts.map(({ key }) => key).join(",")}}`;
  const each = parts.map(({ notes, after, prefix, key, yearOnly }) =>
    yearOnly
      ? `${prefix ? `${escaped(prefix)} ` : ""}\\citeyear{${key}}${after && `, ${after}`}`
      : `\\citealp${notes}{${key}}`,
  );
  return `\\citetext{${each.join("; ")}}`;
}
