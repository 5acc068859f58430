import { zipSync } from "fflate";

/** One document, written in each of the formats that Carrel reads. */

export type Inline = string | { look: "em" | "strong" | "link" | "note"; inside: Inline[] };
export interface Cell {
  inside: Block[];
  columns: number;
  rows: number;
}
export type Block =
  | { kind: "paragraph" | "heading"; inside: Inline[] }
  | { kind: "quote" | "box" | "bold"; inside: Block[] }
  | { kind: "bullets" | "numbers"; items: Block[][] }
  | { kind: "table"; rows: Cell[][] };

/** A file's text, or the texts of a zip file's parts. */
export type Parts = Record<string, string>;

interface Syntax {
  text(words: string): string;
  /** What stands before and after each thing. */
  around: Record<"em" | "strong" | "link" | "item" | "row" | Block["kind"], [string, string]>;
  note(inside: string): string;
  cell(inside: string, cell: Cell): string;
}

function written(blocks: Block[], { text, around, note, cell }: Syntax): string {
  const wrap = (kind: keyof typeof around, inside: string[]): string =>
    `${around[kind][0]}${inside.join("")}${around[kind][1]}`;
  const inline = (one: Inline): string => {
    if (typeof one === "string") return text(one);
    const inside = [line(one.inside)];
    return one.look === "note" ? note(inside.join("")) : wrap(one.look, inside);
  };
  const line = (some: Inline[]): string => some.map(inline).join(text(" "));
  const all = (some: Block[]): string => some.map(block).join("");
  const row = (cells: Cell[]): string[] => cells.map((one) => cell(all(one.inside), one));
  const block = (one: Block): string => {
    switch (one.kind) {
      case "paragraph":
      case "heading":
        return wrap(one.kind, [line(one.inside)]);
      case "quote":
      case "box":
      case "bold":
        return wrap(one.kind, [all(one.inside)]);
      case "table":
        return wrap(
          "table",
          one.rows.map((cells) => wrap("row", row(cells))),
        );
      default:
        return wrap(
          one.kind,
          one.items.map((item) => wrap("item", [all(item)])),
        );
    }
  };
  return all(blocks);
}

function tags(name: string, attributes = ""): [string, string] {
  return [`<${name}${attributes}>`, `</${name}>`];
}

export function inXml(words: string): string {
  return words.replace(/[&<>"é🌙]/gu, (sign) => (sign === "&" ? "&amp;" : `&#${sign.codePointAt(0)};`));
}

const withEntities = (words: string): string =>
  inXml(words).replaceAll("µ", "&micro;").replaceAll("−", "&minus;");
const spanning = (inside: string, { columns, rows }: Cell): string =>
  `<td colspan="${columns}" rowspan="${rows}">${inside}</td>`;
const TABLE = { table: tags("table"), row: ["<tr>", "</tr>\n"] satisfies [string, string] };

function page(blocks: Block[]): string {
  const notes: string[] = [];
  const body = written(blocks, {
    text: withEntities,
    around: {
      ...TABLE,
      em: tags("em"),
      strong: tags("b"),
      link: tags("a", ' href="https://example.org/a_(b)"'),
      paragraph: ["<p>", "</p>\n"],
      heading: tags("h3"),
      quote: tags("blockquote"),
      box: tags("section"),
      bold: tags("b"),
      bullets: tags("ul"),
      numbers: tags("ol", ' start="3" type="a"'),
      item: tags("li"),
    },
    note: (inside) => `<sup><a href="#fn${notes.push(inside)}">${notes.length}</a></sup>`,
    cell: spanning,
  });
  const listed = notes.map((note, at) => `<li id="fn${at + 1}"><p>${note}</p></li>`).join("\n");
  return `<html><head><title>Tides</title></head><body><article><h1>Tides</h1>${body}<ol>${listed}</ol></article></body></html>`;
}

function mhtml(blocks: Block[]): string {
  const quoted = Buffer.from(page(blocks))
    .toString("latin1")
    .replace(/[^ -<>-~\n]/g, (byte) => `=${byte.charCodeAt(0).toString(16).toUpperCase()}`)
    .replace(/(?:=..|.){20}/g, "$&=\r\n");
  const head = "Content-Type: text/html; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable";
  return `From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="cut"\r\n\r\n--cut\r\n${head}\r\n\r\n${quoted}\r\n--cut--\r\n`;
}

function epub(blocks: Block[]): Parts {
  const half = Math.ceil(blocks.length / 2);
  return {
    mimetype: "application/epub+zip",
    "META-INF/container.xml":
      '<container><rootfiles><rootfile full-path="b/book.opf"/></rootfiles></container>',
    "b/book.opf": `<package><metadata><dc:title>Tides</dc:title><dc:date>1834</dc:date></metadata><manifest><item id="a" href="the%20ebb.xhtml"/><item id="b" href="flood.xhtml"/></manifest><spine><itemref idref="a"/><itemref idref="b"/></spine></package>`,
    "b/the ebb.xhtml": page(blocks.slice(0, half)),
    "b/flood.xhtml": page(blocks.slice(half)),
  };
}

function jats(blocks: Block[]): string {
  const body = written(blocks, {
    text: withEntities,
    around: {
      ...TABLE,
      table: ["<table-wrap><label>Table</label><table>", "</table></table-wrap>"],
      em: tags("italic"),
      strong: tags("bold"),
      link: tags("ext-link", ' href="https://example.org/a"'),
      paragraph: ["<p>", "</p>\n"],
      heading: ["<sec><title>", "</title></sec>"],
      quote: tags("disp-quote"),
      box: tags("boxed-text"),
      bold: tags("p"),
      bullets: tags("list"),
      numbers: tags("list", ' list-type="roman-lower"'),
      item: tags("list-item"),
    },
    note: (inside) => `<fn><p>${inside}</p></fn>`,
    cell: spanning,
  });
  return `<?xml version="1.0"?>\n<article><front><article-meta><title-group><article-title>Tides</article-title></title-group></article-meta></front><body>${body}</body></article>`;
}

function docx(blocks: Block[]): Parts {
  const notes: string[] = [];
  const listed = (list: number): [string, string] => [
    `<w:p><w:pPr><w:numPr><w:ilvl w:val="${list - 1}"/><w:numId w:val="${list}"/></w:numPr></w:pPr><w:r><w:t>item</w:t></w:r></w:p>`,
    "",
  ];
  const body = written(blocks, {
    // Word cuts a word into runs wherever it likes.
    text: (words) =>
      [words.slice(0, 2), words.slice(2)]
        .map(
          (piece) => `<w:r><w:rPr><w:i w:val="${words.length % 2}"/></w:rPr><w:t>${inXml(piece)}</w:t></w:r>`,
        )
        .join(""),
    around: {
      em: tags("w:ins"),
      strong: tags("w:smartTag"),
      link: tags("w:hyperlink"),
      paragraph: tags("w:p"),
      heading: ['<w:p><w:pPr><w:pStyle w:val="Heading2"/></w:pPr>', "</w:p>"],
      quote: ["<w:sdt><w:sdtContent>", "</w:sdtContent></w:sdt>"],
      box: [
        "<w:p><w:r><w:pict><v:textbox><w:txbxContent>",
        "</w:txbxContent></v:textbox></w:pict></w:r></w:p>",
      ],
      bold: tags("w:customXml"),
      bullets: listed(2),
      numbers: listed(1),
      item: listed(1),
      table: tags("w:tbl"),
      row: tags("w:tr"),
    },
    note: (inside) => `<w:r><w:footnoteReference w:id="${notes.push(inside)}"/></w:r>`,
    cell: (inside, { columns, rows }) =>
      `<w:tc><w:tcPr><w:gridSpan w:val="${columns}"/>${rows === 1 ? "" : "<w:vMerge/>"}</w:tcPr>${inside}</w:tc>`,
  });
  return {
    "word/document.xml": `<w:document><w:body><w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr><w:r><w:t>Tides</w:t></w:r></w:p>${body}</w:body></w:document>`,
    "word/footnotes.xml": `<w:footnotes>${notes.map((note, at) => `<w:footnote w:id="${at + 1}"><w:p>${note}</w:p></w:footnote>`).join("")}</w:footnotes>`,
    "word/styles.xml":
      '<w:styles><w:style w:styleId="Heading2"><w:name w:val="heading 2"/><w:basedOn w:val="Title"/></w:style></w:styles>',
    "word/numbering.xml":
      '<w:numbering><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="2"/><w:numFmt w:val="lowerRoman"/><w:lvlText w:val="(%1)"/></w:lvl></w:abstractNum></w:numbering>',
  };
}

export function inTex(words: string): string {
  return words.replace(/[&%#_$]/g, "\\$&").replaceAll("é", "\\'{e}");
}

function latex(blocks: Block[]): string {
  const environment = (name: string, argument = ""): [string, string] => [
    `\\begin{${name}}${argument}\n`,
    `\\end{${name}}\n`,
  ];
  const body = written(blocks, {
    text: inTex,
    around: {
      em: ["\\emph{", "}"],
      strong: ["\\twice{", "}"],
      link: ["\\href{https://example.org/a%20b}{", "}"],
      paragraph: ["", "% unsaid\n\n"],
      heading: ["\\section{", "}\n"],
      quote: environment("quote"),
      box: environment("minipage", "{3cm}"),
      bold: ["{\\bfseries ", "}"],
      bullets: environment("itemize"),
      numbers: environment("enumerate", "[(a)]"),
      item: ["\\item ", ""],
      table: environment("tabular", "{l|*{3}{c}}"),
      row: ["", "\\\\ \\hline\n"],
    },
    note: (inside) => `\\footnote{${inside}}`,
    cell: (inside, { columns, rows }) =>
      `${columns > 1 ? `\\multicolumn{${columns}}{c}{${inside}}` : rows > 1 ? `\\multirow{${rows}}{*}{${inside}}` : inside} & `,
  });
  return `\\documentclass{article}\n\\newcommand{\\once}[1]{\\textbf{#1}}\n\\def\\twice#1{\\once{#1}}\n\\title{Tides}\n\\begin{document}\n${body}\n\\end{document}\n`;
}

const alone =
  (write: (blocks: Block[]) => string) =>
  (blocks: Block[]): Parts => ({ "": write(blocks) });

/** By the ending of the file's name. */
export const WRITERS = {
  docx,
  epub,
  html: alone(page),
  mhtml: alone(mhtml),
  xml: alone(jats),
  tex: alone(latex),
};

export function bytesOf(parts: Parts, level: 0 | 6 = 6): Buffer {
  if ("" in parts) return Buffer.from(parts[""]);
  const files = Object.entries(parts).map(([name, text]) => [name, new Uint8Array(Buffer.from(text))]);
  return Buffer.from(zipSync(Object.fromEntries(files), { level, mtime: new Date(2020, 0, 1) }));
}
