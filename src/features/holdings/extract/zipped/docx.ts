import type { Element } from "hast";
import { type Extraction, unreadable } from "../extraction.ts";
import { describedBy, type Tag } from "../markup/catalogue.ts";
import { UNREADABLE } from "../markup/glyphs.ts";
import { markdownOf } from "../markup/markdown.ts";
import { attribute, element, elementsIn, text, wordsOf } from "../markup/tree.ts";
import { fitting, titleOf } from "../note.ts";
import { EXTRACTORS } from "../versions.ts";
import { type Parts, unpack } from "./archive.ts";
import { blocksOf } from "./docx-body.ts";
import { Styles } from "./docx-styles.ts";
import { attributeOf, childOf, childrenOf, nameOf, parseXml, textIn, type Xml } from "./xml.ts";

const MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const PLACEHOLDER =
  /^(?:(?:microsoft office |windows )?user|admin(?:istrator)?|owner|author|unknown|un-?named|untitled|python-docx|word document)$/i;

export function readDocx(bytes: Buffer): Extraction {
  const parts = unpack(bytes, "Word document");
  if ("reason" in parts) return parts;
  const main = [...parts.keys()].find((name) => /^word\/document\d*\.xml$/.test(name));
  if (!main)
    return unreadable(
      "unsupported",
      "The file is an archive, not a Word document.",
      "Unpack it and add the files inside.",
    );
  const styles = new Styles(parts);
  const body = childOf(parseXml(parts.get(main)), "body");
  const blocks = blocksOf(body, styles);
  const markdown = markdownOf(element("div", [...blocks, ...notesOf(blocks, parts, styles)]));
  if (markdown.trim() === "") {
    return unreadable(
      "empty",
      "The Word document has no words in it.",
      "If it holds scans, save it as PDF and add that.",
    );
  }
  const styled = childrenOf(body, "p").filter((paragraph) => styles.nameOf(paragraph) === "title");
  const [printed] = blocksOf(body && { ...body, children: styled }, styles).map(wordsOf);
  const description = describedBy(tagsOf(parts));
  return {
    readable: true,
    mediaType: MEDIA_TYPE,
    extractor: EXTRACTORS.docx,
    markdown,
    pages: null,
    encoding: null,
    ...description,
    title: fitting(printed ?? "") ?? description.title ?? titleOf(markdown),
  };
}

/** Only those whose marks show: a note to hidden or deleted text goes with it. */
function notesOf(blocks: Element[], parts: Parts, styles: Styles): Element[] {
  const marked = new Set(elementsIn(element("div", blocks)).map((one) => attribute(one, "href").slice(1)));
  const notes = new Map<string, Xml>(
    ["footnote", "endnote"].flatMap((kind) =>
      childrenOf(parseXml(parts.get(`word/${kind}s.xml`)), kind).map(
        (note) => [`${kind}-${attributeOf(note, "id")}`, note] as const,
      ),
    ),
  );
  return [...marked].filter(Boolean).map((id) => {
    const note = notes.get(id);
    return element("div", note ? blocksOf(note, styles) : [text(`(Note: ${UNREADABLE})`)], { id });
  });
}

/** The day on which the file was made is not the year of the work, and is left out. */
function tagsOf(parts: Parts): Tag[] {
  return childrenOf(parseXml(parts.get("docProps/core.xml")))
    .map((property): Tag => [`dc.${nameOf(property)}`, textIn(property)])
    .filter(([, value]) => !PLACEHOLDER.test(value.trim()));
}
