import type * as Tex from "@unified-latex/unified-latex-types";
import { getParser } from "@unified-latex/unified-latex-util-parse";
import { decodeText } from "../../../../base/core/decode.ts";
import { doisIn } from "../doi.ts";
import { type Extraction, flagged, unreadable } from "../extraction.ts";
import { markdownOf } from "../markup/markdown.ts";
import { element, text } from "../markup/tree.ts";
import { fitting } from "../note.ts";
import { EXTRACTORS } from "../versions.ts";
import { unpack } from "../zipped/archive.ts";
import { argumentsOf, Body, isMacro, splitAt } from "./body.ts";
import { COMPILE, expanded } from "./expand.ts";
import { Sources, texOf } from "./sources.ts";
import { stretchesOf } from "./stretches.ts";
import { SIGNATURES } from "./vocabulary.ts";

const ENVIRONMENTS = {
  tabularx: { signature: "m o m" },
  tabulary: { signature: "m o m" },
  "tabular*": { signature: "m o m" },
  longtable: { signature: "o m" },
  "table*": { signature: "o" },
  "figure*": { signature: "o" },
  subfigure: { signature: "o m" },
};

/** A LaTeX source as it would be printed, with formulas left in LaTeX. No file that it names is opened. */
export function readLatex(bytes: Buffer): Extraction {
  return readFiles(new Map([["", bytes]]));
}

export function readLatexBundle(bytes: Buffer): Extraction {
  const files = unpack(bytes, "LaTeX document");
  if ("reason" in files) return files;
  files.delete("mimetype");
  return flagged(readFiles(files), "joined-files");
}

/** The first is the main file. */
function readFiles(files: Map<string, Buffer>): Extraction {
  const [main, bytes] = [...files][0] ?? ["", Buffer.alloc(0)];
  const texts = new Map([...files].map(([path, content]) => [path, texOf(content)]));
  const whole = expanded(new Sources([...files.keys()]).joined(main, (path) => texts.get(path) ?? ""));
  const [source, ...rest] = stretchesOf(whole);
  const parser = getParser({ macros: SIGNATURES, environments: ENVIRONMENTS });
  const { content } = parser.parse(source);
  const document = content.find((node) => node.type === "environment" && node.env === "document");
  if (!document && source.includes("\\begin{document}"))
    return unreadable("truncated", "The LaTeX document begins but does not end.", COMPILE);
  const stated = (name: RegExp): Tex.Node[][] =>
    macrosIn(content, name).map((macro) => argumentsOf(macro).at(-1) ?? []);
  const front = new Body(source);
  const title = fitting(front.words(stated(/^title$/)[0]));
  const authors = stated(/^author$/).flatMap((names) => authorsIn(names, front));
  // In the text, \doi gives that of something cited.
  const isInPreamble = ([first]: Tex.Node[]): boolean =>
    (first?.position?.start.offset ?? 0) <
    Math.max(source.indexOf("\\begin{document}"), source.indexOf("\\maketitle"));
  const doi = doisIn(front.words(stated(/^(?:doi|acmDOI)$/).filter(isInPreamble)[0]))[0]?.doi;
  const body = new Body(source);
  // A file that the preamble lacks may have held the macros that print its numbers.
  const early = document
    ? content.filter((node) => isMacro(node, /^(?:abstract|listlabel|setlist|newcolumntype|input)$/))
    : [];
  const blocks = body.of(document ? [...early, document] : content);
  for (const stretch of rest) {
    body.source = stretch;
    blocks.push(element("div", body.of(parser.parse(stretch).content)));
  }
  const head = [element("h1", [text(title ?? "")]), element("p", [text(authors.join(", "))])];
  const markdown = markdownOf(element("body", [...head.slice(title ? 0 : 1), ...blocks, ...body.notes]));
  if (markdown.trim() === "")
    return unreadable(
      "empty",
      "The LaTeX file prints no words.",
      "Add the file that has the text, or the PDF.",
    );
  return {
    readable: true,
    mediaType: "application/x-tex",
    extractor: EXTRACTORS.latex,
    markdown,
    pages: null,
    encoding: decodeText(bytes)?.encoding ?? "utf-8",
    title,
    authors,
    year: Number(/\b(?:1\d{3}|20\d\d)\b/.exec(front.words(stated(/^date$/)[0]))?.[0]) || null,
    fields: doi ? { doi } : {},
    flags: body.lacksFiles ? ["includes-files"] : [],
  };
}

/** Those outside the bibliography, where \doi and \author are of other works. */
function macrosIn(nodes: Tex.Node[], name: RegExp): Tex.Macro[] {
  return nodes.flatMap((node) => {
    if (node.type === "environment")
      return node.env === "thebibliography" ? [] : macrosIn(node.content, name);
    return isMacro(node, name) ? [node] : [];
  });
}

/** What follows a line break is an address, and a formula is the mark of one. */
function authorsIn(nodes: Tex.Node[], body: Body): string[] {
  const isMark = (node: Tex.Node): boolean =>
    node.type === "inlinemath" || isMacro(node, /^(?:textsuperscript|footnote(?:mark)?|IEEEauthorblockA)$/);
  return splitAt(nodes, (node) => isMacro(node, /^(?:and|And|AND)$/))
    .map((author) => splitAt(author, (node) => isMacro(node, /^\\$/))[0] ?? [])
    .flatMap((names) => body.words(names.filter((node) => !isMark(node))).split(/,(?! ?[JS]r)| and /))
    .flatMap((name) => name.trim() || []);
}
