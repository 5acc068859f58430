import type * as Tex from "@unified-latex/unified-latex-types";
import type { Element, ElementContent } from "hast";
import { element, text, wordsOf } from "../markup/tree.ts";
import { type ColumnTypes, columnsOf, rowOf, spanOf } from "./columns.ts";
import { groupFrom } from "./expand.ts";
import { Numbering } from "./numbering.ts";
import { isSilent, SPACES, SYMBOLS, TAGS, UNITS, WRAPPERS } from "./vocabulary.ts";

const LIGATURES: Record<string, string> = { "---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "~": " " };
/** The items of `enumerate` carry their own labels. */
const LISTS: Record<string, string> = {
  itemize: "ul",
  description: "ul",
  enumerate: "ul",
  quote: "blockquote",
  quotation: "blockquote",
};
const HEADED: Record<string, string> = { abstract: "Abstract", thebibliography: "References" };
const TABLES = /^(?:tabular[x*y]?|longtable)$/;

export function argumentsOf({ args = [] }: Tex.Macro): Tex.Node[][] {
  return args.map(({ content }) => content);
}

export function isMacro(node: Tex.Node, name: RegExp): node is Tex.Macro {
  return node.type === "macro" && name.test(node.content);
}

export function splitAt<Node>(nodes: Node[], isDivider: (node: Node) => boolean): Node[][] {
  const parts: Node[][] = [[]];
  for (const node of nodes) {
    if (isDivider(node)) parts.push([]);
    else parts.at(-1)?.push(node);
  }
  return parts;
}

/** Turns parsed LaTeX into HTML. A macro that it does not know stays in the text, as it was written. */
export class Body {
  /** The footnotes met so far, for the end of the document. */
  readonly notes: Element[] = [];
  /** It met an `\input` whose file was not joined. */
  lacksFiles = false;
  private readonly columnTypes: ColumnTypes = new Map();
  private readonly numbering = new Numbering();
  /** What the nodes that it is given were parsed from. */
  source: string;

  constructor(source: string) {
    this.source = source;
  }

  of(nodes: Tex.Node[] = []): ElementContent[] {
    const made: ElementContent[] = [];
    let run = "";
    const endRun = (): void => {
      if (run) made.push(text(run.replace(/---?|``?|''|~/g, (sign) => LIGATURES[sign] ?? sign)));
      run = "";
    };
    for (const [at, node] of nodes.entries()) {
      const before = nodes[at - 1];
      if (node.type === "string") run += node.content;
      // TeX swallows the space after a macro's name: Stra\ss e.
      else if (node.type === "whitespace")
        run += before && isMacro(before, /^[a-z]+$/i) && SYMBOLS.has(before.content) ? "" : " ";
      else {
        endRun();
        const isArgument = node.type === "group" && before?.type === "group";
        if (isArgument) made.push(text(" "));
        for (const part of this.node(node, before)) made.push(part);
      }
    }
    endRun();
    return inParagraphs(made);
  }

  words(nodes: Tex.Node[] = []): string {
    return wordsOf(element("span", this.of(nodes)));
  }

  private written(nodes: Tex.Node[] = []): string {
    const [first, last] = [nodes[0]?.position, nodes.at(-1)?.position];
    return first && last ? this.source.slice(first.start.offset, last.end.offset) : this.words(nodes);
  }

  private node(node: Tex.Node, before: Tex.Node | undefined): ElementContent[] {
    switch (node.type) {
      case "parbreak":
        return [element("p", [])];
      case "group": {
        const inside = this.of(node.content);
        const isArgument = before?.type === "macro" && !before.args && !isKnown(before.content);
        return isArgument ? [text("{"), ...inside, text("}")] : inside;
      }
      case "inlinemath":
        return [formula(this.written([node]).replace(/^(?:\$|\\\()|(?:\$|\\\))$/g, ""))];
      case "displaymath":
      case "mathenv":
        return [element("p", [formula(this.written([node]).replace(DISPLAY_MARKS, ""))])];
      case "verb":
        return [element("code", [text(node.content)])];
      case "verbatim":
        return [element("pre", [text(node.content)])];
      case "environment":
        return this.environment(node);
      case "macro":
        return this.macro(node);
      default:
        return [];
    }
  }

  private environment({ env, content, args, position }: Tex.Environment): ElementContent[] {
    if (TABLES.test(env)) return this.table(content, this.inside(args?.at(-1)?.content));
    if (/^(?:tikzpicture|picture)$/.test(env)) return [element("p", [text("(Picture)")])];
    const heading = Object.hasOwn(HEADED, env) ? [element("h2", [text(HEADED[env] ?? "")])] : [];
    // A table's caption goes above it, wherever it was typed.
    const captions = content.filter((node) => env.startsWith("table") && isMacro(node, /^caption$/));
    const read = (): ElementContent[] =>
      this.of([...captions, ...content.filter((node) => !captions.includes(node))]);
    const opening = this.source.slice(position?.start.offset, (position?.start.offset ?? 0) + 400);
    const options = /^\\begin\s*\{enumerate\}\s*\[((?:\{[^{}]*\}|[^\]])*)\]/.exec(opening)?.[1] ?? "";
    const inside = Object.hasOwn(LISTS, env)
      ? this.numbering.within(env === "enumerate" ? options : null, read)
      : read();
    return [...heading, element((Object.hasOwn(LISTS, env) && LISTS[env]) || "div", inside)];
  }

  private table(content: Tex.Node[], preamble: string): ElementContent[] {
    const columns = columnsOf(preamble, this.columnTypes);
    const rows = splitAt(content, (node) => isMacro(node, /^(?:\\|tabularnewline)$/)).flatMap((row) => {
      const cells = splitAt(row, (node) => node.type === "string" && node.content === "&").map((cell) => {
        const spanning = cell.find((node) => isMacro(node, /^multicolumn$/));
        const [span, own] = spanning ? argumentsOf(spanning) : [];
        // A table in a cell only breaks its lines.
        const lines = cell.flatMap((node) =>
          node.type === "environment" && TABLES.test(node.env) ? node.content : [node],
        );
        const isInk = ({ type }: Tex.Node): boolean => type !== "whitespace";
        return {
          content: this.of(lines.slice(lines.findIndex(isInk), lines.findLastIndex(isInk) + 1)),
          span: spanOf(this.words(span)),
          own: own && (columnsOf(this.inside(own), this.columnTypes)[0] ?? { before: "", after: "" }),
        };
      });
      const made = rowOf(cells, columns);
      return made.some(wordsOf) ? [element("tr", made)] : [];
    });
    return [element("table", rows)];
  }

  private macro(macro: Tex.Macro): ElementContent[] {
    const name = macro.content;
    const all = argumentsOf(macro);
    const last = all.at(-1);
    const [tag, symbol] = [TAGS.get(name), SYMBOLS.get(name)];
    if (tag) return [element(tag, this.of(last))];
    if (symbol !== undefined) return [text(symbol)];
    if (SPACES.test(name)) return [text(" ")];
    if (/^(?:set|addto)counter$/.test(name))
      this.numbering.change(name, this.words(all[0]), this.words(last));
    if (name === "listlabel") this.numbering.define(this.words(all[0]), this.inside(last));
    if (name === "setlist")
      this.numbering.preset(this.words(all[1]), this.inside(last), this.words(all[0]) === "*");
    if (name === "newcolumntype")
      this.columnTypes.set(this.words(all[0]), {
        arity: Number(this.words(all[1])),
        body: this.inside(last),
      });
    if (isSilent(name)) return [];
    if (WRAPPERS.test(name) || name === "multicolumn") return this.of(last);
    if (/cite/.test(name) && last) {
      const remarks = all.slice(1, -1).map((remark) => this.words(remark));
      return [text(`[${[this.written(last), ...remarks].filter(Boolean).join(", ")}]`)];
    }
    if (/^(?:eq|auto|page|[cC])?ref$/.test(name)) return [text(`[${this.written(last)}]`)];
    if (/^(?:SI|qty|num|si|unit|ang)(?:range)?$/.test(name)) return [text(this.quantity(name, all.slice(1)))];
    return this.special(name, all);
  }

  private special(name: string, all: Tex.Node[][]): ElementContent[] {
    const last = all.at(-1);
    switch (name) {
      case "item": {
        const dataPrinted = all[1]?.length ? "" : this.numbering.nextLabel();
        return [element("li", [...this.of(all[1]), text(" "), ...this.of(last)], { dataPrinted })];
      }
      case "bibitem":
        return [
          element(
            "div",
            all.flatMap((part) => [...this.of(part), text(" ")]),
          ),
        ];
      case "par":
      case "caption":
        return [element("p", this.of(last))];
      case "abstract":
        return [element("h2", [text("Abstract")]), element("p", this.of(last))];
      case "footnote": {
        const inside = this.of(last);
        const id = `fn${this.notes.length + 1}`;
        this.notes.push(element("div", [element("p", inside)], { id }));
        return [element("a", [text("*")], { href: `#${id}` })];
      }
      case "url":
        return [text(this.inside(last).replace(/\\(?=\W|_)/g, ""))];
      case "href":
        return [element("a", this.of(last), { href: this.inside(all[1]).replaceAll("\\", "") })];
      case "enquote":
        return [text("“"), ...this.of(last), text("”")];
      case "replaced":
      case "texorpdfstring":
        return this.of(all[1]);
      case "nicefrac":
      case "sfrac":
        return [text(` ${this.words(all[1])}/${this.words(last)}`)];
      case "ensuremath":
        return [formula(this.inside(last))];
      case "includegraphics":
        return [text(`(Picture: ${this.written(last)})`)];
      case "input":
        this.lacksFiles = true;
        return [
          element("p", [
            text(`(The file ${this.inside(last)} is included here. Its text is not in this copy.)`),
          ]),
        ];
      default:
        return [
          text(`\\${name}`),
          ...all.flatMap((part) => (part.length > 0 ? [text("{"), ...this.of(part), text("}")] : [])),
        ];
    }
  }

  /** All that is between an argument's braces. A macro's own place in the source stops short of its arguments. */
  private inside(nodes: Tex.Node[] = []): string {
    const from = nodes.find(({ position }) => position)?.position?.start.offset;
    return from === undefined ? "" : groupFrom(this.source, from).inside;
  }

  private quantity(name: string, all: Tex.Node[][]): string {
    const parts = all.map((part) => this.inside(part).replace(/\\pm\b|\+-/g, "±"));
    const unit = /^(?:num|ang)/.test(name) ? "" : (parts.pop() ?? "");
    const signs = unit.replace(/\\([a-zA-Z]+|%) ?/g, (macro, known) => UNITS.get(known) ?? macro);
    return `${parts.join(" to ")}${name === "ang" ? "°" : ""} ${signs.replaceAll("~", " ")}`.trim();
  }
}

const DISPLAY_MARKS =
  /^(?:\$\$|\\\[)|(?:\$\$|\\\])$|\\(?:begin|end)\{(?:equation|displaymath|math)\*?\}|\\label\{[^{}]*\}/g;

/** An empty paragraph stands for a blank line. */
function inParagraphs(nodes: ElementContent[]): ElementContent[] {
  const is = (node: ElementContent, tag: string): node is Element =>
    node.type === "element" && node.tagName === tag;
  const parts = splitAt(nodes, (node) => is(node, "p") && node.children.length === 0);
  if (parts.length === 1 || nodes.some((node) => is(node, "li"))) return parts.flat();
  return parts.map((part) => element("div", part));
}

function isKnown(name: string): boolean {
  return SYMBOLS.has(name) || SPACES.test(name) || isSilent(name);
}

function formula(tex: string): Element {
  return element("math", [element("annotation", [text(tex.trim())], { encoding: "application/x-tex" })]);
}
