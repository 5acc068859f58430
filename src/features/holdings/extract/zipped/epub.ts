import { posix } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import type { Element } from "hast";
import { fromHtml } from "hast-util-from-html";
import { type Extraction, unreadable } from "../extraction.ts";
import { describedBy, type Tag } from "../markup/catalogue.ts";
import { asSeen } from "../markup/hidden.ts";
import { decodeMarkup } from "../markup/html.ts";
import { markdownOf } from "../markup/markdown.ts";
import { attribute, element, elementsIn, prune, roleOf } from "../markup/tree.ts";
import { EXTRACTORS } from "../versions.ts";
import { type Parts, unpack } from "./archive.ts";
import { attributeOf, childOf, descendantsOf, parseXml, textIn, type Xml } from "./xml.ts";

const DUBLIN_CORE = ["title", "creator", "date", "identifier", "publisher", "language"];
const SELF_CLOSED = /<(?!br\b)([a-z][\w:-]*)(\s[^<>]*)?\/>/gi;

export function readEpub(bytes: Buffer): Extraction {
  const parts = unpack(bytes, "EPUB book");
  if ("reason" in parts) return parts;
  const [rootfile] = descendantsOf(parseXml(parts.get("META-INF/container.xml")), "rootfile");
  const path = attributeOf(rootfile, "full-path") ?? "";
  const book = parseXml(parts.get(path));
  // A book made on Windows or a Mac may name a chapter with other capitals than its file has.
  const folded = (name: string): string => name.normalize().toLowerCase();
  const files = new Map([...parts].map(([name, content]) => [folded(name), content]));
  const chapters = readingOrder(book).map((href) => resolved(path, href));
  for (const chapter of chapters) {
    const content = parts.get(chapter) ?? files.get(folded(chapter));
    if (content) parts.set(chapter, content);
  }
  const locked = descendantsOf(parseXml(parts.get("META-INF/encryption.xml")), "CipherReference");
  if (locked.some((entry) => chapters.includes(resolved("", attributeOf(entry, "URI") ?? "")))) {
    return unreadable(
      "encrypted",
      "The EPUB book is locked by its seller (DRM).",
      "Add a copy without the lock.",
    );
  }
  if (chapters.length === 0 || !chapters.every((chapter) => parts.get(chapter)?.length)) {
    return unreadable("unreadable", "The EPUB book is damaged: chapters are missing.", "Download it again.");
  }
  const bodies = chapters.map((chapter) => chapterAt(chapter, parts));
  const markdown = markdownOf(element("div", bodies));
  if (markdown.trim() === "") {
    return unreadable("no-text", "The EPUB book has no text: its pages are pictures.", "Add it as a PDF.");
  }
  const format = {
    mediaType: "application/epub+zip",
    extractor: EXTRACTORS.epub,
    pages: null,
    encoding: null,
  };
  return {
    readable: true,
    ...format,
    markdown,
    ...describedBy(tagsOf(childOf(book, "metadata"))),
  };
}

function readingOrder(book: Xml): string[] {
  const items = new Map(descendantsOf(book, "item").map((item) => [attributeOf(item, "id"), item]));
  const spine = new Set(
    descendantsOf(book, "itemref").map((entry) => items.get(attributeOf(entry, "idref"))),
  );
  return [...spine]
    .filter((item) => !attributeOf(item, "media-type")?.startsWith("image/"))
    .flatMap((item) => attributeOf(item, "href") ?? []);
}

function resolved(from: string, href: string): string {
  return href.startsWith("#") ? from + href : posix.join(posix.dirname(from), decodePercents(href));
}

/** Its ids and links are made to hold across the whole book, so that a note in another file is found. */
function chapterAt(path: string, parts: Parts): Element {
  const textAt = (name: string): string => decodeMarkup(parts.get(name) ?? Buffer.alloc(0)).text;
  // An HTML parser forgives what an XML one would not, but takes `<title/>` for an opening tag.
  const page = fromHtml(withoutCdata(textAt(path)).replace(SELF_CLOSED, "<$1$2></$1>"));
  const elements = elementsIn(page);
  const sheets = elements.filter((one) => one.tagName === "link" && attribute(one, "rel") === "stylesheet");
  asSeen(
    page,
    sheets.map((sheet) => textAt(resolved(path, attribute(sheet, "href")))),
  );
  prune(page, (one) => one.tagName === "nav" || /\b(?:landmarks|page-list)\b/.test(roleOf(one)));
  for (const one of elements) {
    const [id, href] = [attribute(one, "id"), attribute(one, "href")];
    if (id) one.properties.id = `${path}#${id}`;
    if (href && !/^[a-z]+:/i.test(href)) one.properties.href = `#${resolved(path, href)}`;
  }
  return element("div", elements.find(({ tagName }) => tagName === "body")?.children ?? []);
}

/** To an HTML parser, such text would be a comment. In a style sheet or a script it is text already. */
function withoutCdata(xhtml: string): string {
  return xhtml.replace(
    /<(style|script)\b[^>]*(?<!\/)>[\s\S]*?<\/\1>|<!\[CDATA\[([\s\S]*?)\]\]>/g,
    (all, _tag, words?: string) =>
      words === undefined ? all : words.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
  );
}

function tagsOf(metadata: Xml | undefined): Tag[] {
  // EPUB 3 says in an entry of its own that a name is the translator's, or a title that of the series.
  const refined = (entry: Xml, property: string): string[] =>
    descendantsOf(metadata, "meta")
      .filter(
        (meta) =>
          attributeOf(meta, "refines") === `#${attributeOf(entry, "id")}` &&
          attributeOf(meta, "property") === property,
      )
      .map((meta) => textIn(meta).trim());
  const hasMainTitle = descendantsOf(metadata, "title").some((title) =>
    refined(title, "title-type").every((type) => type === "main"),
  );
  const isAuthor = (entry: Xml): boolean => {
    const roles = [attributeOf(entry, "role") ?? [], refined(entry, "role")].flat();
    return roles.length === 0 || roles.includes("aut");
  };
  const isAboutWork = (entry: Xml): boolean =>
    isAuthor(entry) &&
    (!hasMainTitle || refined(entry, "title-type").every((type) => type === "main")) &&
    !/modif|conver/.test(attributeOf(entry, "event") ?? "");
  return DUBLIN_CORE.flatMap((name) =>
    descendantsOf(metadata, name)
      .filter(isAboutWork)
      .map((entry): Tag => [`dc.${name}`, textIn(entry)]),
  );
}
