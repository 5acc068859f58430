import {
  Document,
  ExternalHyperlink,
  FootnoteReferenceRun,
  type ILevelsOptions,
  ImportedXmlComponent,
  type IParagraphOptions,
  type IRunOptions,
  Packer,
  Paragraph,
  type ParagraphChild,
  TableCell,
  TableRow,
  TextRun,
  Table as WordTable,
} from "docx";
import { type Formatted, formatted } from "../citeproc.ts";
import { asNote, withMarksPlaced } from "../paper/note-marks.ts";
import {
  type Block,
  columnShares,
  type Inline,
  type Paper,
  type Table,
  text,
  type Warn,
} from "../paper/paper.ts";
import type { Style } from "../style.ts";
import { ommlOf } from "./equations.ts";
import { runsOf } from "./runs.ts";
import { CODE_FONT, INDENT, STYLES, TEXT_WIDTH } from "./styles.ts";

const MARKS = { emphasis: { italics: true }, strong: { bold: true }, delete: { strike: true } };
const LEVELS = 9;

interface Writing extends Formatted {
  citesInNotes: boolean;
  footnotes: Record<number, { children: Paragraph[] }>;
  lists: { reference: string; levels: ILevelsOptions[] }[];
}

/** Where a block stands: in how many lists, and under which style. */
interface Place {
  depth: number;
  style?: string;
  inNote?: boolean;
}

export function wordOf(paper: Paper, style: Style, warn: Warn): Promise<Buffer> {
  const writing: Writing = {
    ...formatted(paper, style, warn),
    citesInNotes: style.kind === "note",
    footnotes: {},
    lists: [],
  };
  const references = writing.references.map(({ html, work }) => {
    const note = work?.note ? [new TextRun(` [${work.note}]`)] : [];
    return new Paragraph({ style: "Bibliography", children: [...runsOf(html), ...note] });
  });
  const children = [
    new Paragraph({ heading: "Title", text: paper.title }),
    ...blocksIn(paper.blocks, { depth: 0 }, writing),
    ...(references.length > 0
      ? [new Paragraph({ heading: "Heading1", text: "References" }), ...references]
      : []),
  ];
  const { footnotes, lists } = writing;
  return Packer.toBuffer(
    new Document({
      title: paper.title,
      creator: "",
      lastModifiedBy: "",
      styles: STYLES,
      footnotes,
      numbering: { config: lists },
      sections: [{ children }],
    }),
  );
}

/** `opening` is for the first paragraph alone: a list item's number. */
function blocksIn(
  blocks: Block[],
  place: Place,
  writing: Writing,
  opening?: IParagraphOptions,
): (Paragraph | WordTable)[] {
  const usual: IParagraphOptions = {
    ...(place.style && { style: place.style }),
    ...(place.depth > 0 && { indent: { left: INDENT * place.depth } }),
  };
  const needsOpening = (opening || place.inNote) && blocks[0]?.type !== "paragraph";
  const all: Block[] = needsOpening ? [{ type: "paragraph", children: [] }, ...blocks] : blocks;
  return all.flatMap((block, at) => {
    switch (block.type) {
      case "paragraph":
        return linesOf(block.children).map(
          (line, part) =>
            new Paragraph({
              ...usual,
              ...(at + part === 0 && opening),
              children: inlinesIn(line, {}, place, writing),
            }),
        );
      case "heading":
        return new Paragraph({
          style: `Heading${block.depth}`,
          children: inlinesIn(block.children, {}, place, writing),
        });
      case "quote":
        return blocksIn(block.blocks, { ...place, style: "Quote" }, writing);
      case "code": {
        const children = block.value
          .split("\n")
          .map((line, row) => new TextRun({ text: line, break: Math.min(row, 1) }));
        return new Paragraph({ ...usual, style: "SourceCode", children });
      }
      case "rule":
        return new Paragraph({ thematicBreak: true });
      case "table":
        return [tableOf(block, place, writing), new Paragraph({ style: "TableText" })];
      default: {
        const level = Math.min(place.depth, LEVELS - 1);
        const numbering = { reference: `list-${writing.lists.length}`, level };
        writing.lists.push({ reference: numbering.reference, levels: levelsFrom(block.start) });
        const indent = { left: INDENT * (level + 1), hanging: INDENT / 2 };
        return block.items.flatMap((item) =>
          blocksIn(item, { ...place, depth: level + 1 }, writing, { numbering, indent }),
        );
      }
    }
  });
}

function levelsFrom(start: number | null): ILevelsOptions[] {
  return Array.from({ length: LEVELS }, (_, level) => ({
    level,
    ...(start === null
      ? { format: "bullet", text: "•" }
      : { format: "decimal", text: `%${level + 1}.`, start }),
    style: { paragraph: { indent: { left: INDENT * (level + 1), hanging: INDENT / 2 } } },
  }));
}

/** Word displays an equation only in a paragraph of its own. */
function linesOf(inlines: Inline[]): Inline[][] {
  const lines: Inline[][] = [[]];
  for (const inline of inlines)
    if (inline.type === "formula" && inline.display) lines.push([inline], []);
    else lines.at(-1)?.push(inline);
  const filled = lines.filter((line) => line.some((one) => one.type !== "text" || one.value.trim() !== ""));
  return filled.length > 0 ? filled : [[]];
}

function tableOf(table: Table, place: Place, writing: Writing): WordTable {
  const columnWidths = columnShares(table).map((share) => Math.floor(share * TEXT_WIDTH));
  const rows = table.rows.map((row, line) => {
    const cells = row.map((cell, at) => {
      const children = inlinesIn(cell, line === 0 ? MARKS.strong : {}, place, writing);
      return new TableCell({
        width: { size: columnWidths[at] ?? 0, type: "dxa" },
        children: [new Paragraph({ style: "TableText", alignment: table.align[at] ?? "left", children })],
      });
    });
    return new TableRow({ children: cells, ...(line === 0 && { tableHeader: true }) });
  });
  return new WordTable({
    rows,
    columnWidths,
    width: { size: TEXT_WIDTH, type: "dxa" },
    margins: { left: 100, right: 100 },
  });
}

function inlinesIn(inlines: Inline[], marks: IRunOptions, place: Place, writing: Writing): ParagraphChild[] {
  const inNotes = writing.citesInNotes && !place.inNote;
  const footnote = (children: Paragraph[]): ParagraphChild => {
    const number = Object.keys(writing.footnotes).length + 1;
    writing.footnotes[number] = { children };
    return new FootnoteReferenceRun(number);
  };
  return (inNotes ? withMarksPlaced(inlines) : inlines).flatMap(
    (inline, at): ParagraphChild | ParagraphChild[] => {
      switch (inline.type) {
        case "text":
          return new TextRun({ ...marks, text: inline.value });
        case "code":
          return new TextRun({ ...marks, text: inline.value, font: CODE_FONT });
        case "break":
          return new TextRun({ break: 1 });
        case "link": {
          const children = inlinesIn(inline.children, { ...marks, style: "Hyperlink" }, place, writing);
          return new ExternalHyperlink({
            link: inline.url.replace(/[\s\p{Cc}]/gu, encodeURIComponent),
            children,
          });
        }
        case "formula":
          return ImportedXmlComponent.fromXmlString(
            ommlOf(inline.mathml, inline.display),
          ) as unknown as ParagraphChild;
        case "note": {
          const [first, ...rest] = inline.blocks;
          const blocks =
            first?.type === "paragraph"
              ? [{ ...first, children: [text(" "), ...first.children] }, ...rest]
              : inline.blocks;
          // A footnote may hold a table, though the library's types do not say so.
          return footnote(
            blocksIn(blocks, { depth: 0, style: "FootnoteText", inNote: true }, writing) as Paragraph[],
          );
        }
        case "cite": {
          const html = writing.cites.get(inline) ?? "";
          if (inNotes)
            return footnote([
              new Paragraph({
                style: "FootnoteText",
                children: [new TextRun(" "), ...runsOf(asNote(inline, html))],
              }),
            ]);
          // Within her own note, her sentence supplies the full stop.
          return runsOf(
            writing.citesInNotes && at < inlines.length - 1 ? html.replace(/\.$/, "") : html,
            marks,
          );
        }
        default:
          return inlinesIn(inline.children, { ...marks, ...MARKS[inline.type] }, place, writing);
      }
    },
  );
}
