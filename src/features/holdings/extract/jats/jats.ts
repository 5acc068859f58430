import { fromHtml } from "hast-util-from-html";
import type { CslName } from "../../../../base/citations/csl.ts";
import { nameOf as readName } from "../../../../base/citations/names.ts";
import { flattened } from "../../../../base/core/words.ts";
import { type Extraction, unreadable } from "../extraction.ts";
import { decodeMarkup } from "../markup/html.ts";
import { markdownOf } from "../markup/markdown.ts";
import { element, linesOf, text, wordsOf } from "../markup/tree.ts";
import { fitting } from "../note.ts";
import { EXTRACTORS } from "../versions.ts";
import {
  attributeOf,
  childOf,
  childrenOf,
  descendantsOf,
  nameOf,
  textIn,
  type Xml,
  xmlOf,
} from "../zipped/xml.ts";
import { continueLists, htmlOf } from "./body.ts";

/** An article in JATS, the XML of PubMed Central and of many publishers. */
export function readJats(bytes: Buffer): Extraction {
  const { text: source, encoding } = decodeMarkup(bytes);
  const root = xmlOf(withoutNamedEntities(source));
  const [article, second] = nameOf(root) === "article" ? [root] : descendantsOf(root, "article");
  const meta = childOf(article, "front", "article-meta");
  if (!article || !meta || second) {
    const happened = `The XML holds ${second ? "several articles" : "no article"}.`;
    return unreadable("unsupported", happened, "Download each article as a file of its own, and add those.");
  }
  continueLists(article);
  const heading = ["article-title", "subtitle"]
    .flatMap((name) => childrenOf(childOf(meta, "title-group"), name))
    .flatMap((part, at) => [text(at > 0 ? ": " : ""), ...htmlOf(withoutMarks(part))]);
  const people = childrenOf(meta, "contrib-group")
    .flatMap((group) => childrenOf(group, "contrib"))
    .filter((person) => (attributeOf(person, "contrib-type") ?? "author") === "author")
    .filter(nameIn);
  const authors = people.map(nameIn);
  const keywords = descendantsOf(meta, "kwd").map(wordsIn);
  const parts = [
    ...["abstract", "trans-abstract"].flatMap((name) => childrenOf(meta, name)),
    ...childrenOf(article).filter((part) => /^(?:body|floats-(?:group|wrap))$/.test(nameOf(part))),
    ...descendantsOf(childOf(meta, "author-notes"), "fn"),
    ...childrenOf(article).filter((part) => /^(?:back|sub-article|response)$/.test(nameOf(part))),
  ];
  const title = element("h1", heading);
  const front = [authors.join(", "), keywords.length > 0 ? `Keywords: ${keywords.join("; ")}` : ""];
  const body = [
    title,
    ...front.map((line) => element("p", [text(line)])),
    ...parts.flatMap((part) => htmlOf(part)),
  ];
  const years = childrenOf(meta, "pub-date")
    .filter((date) => !/pmc|nihms/.test(attributeOf(date, "pub-type") ?? ""))
    .flatMap((date) => Number(wordsIn(childOf(date, "year"))) || []);
  const fields = {
    doi: wordsIn(childrenOf(meta, "article-id").find((id) => attributeOf(id, "pub-id-type") === "doi")),
    journal: wordsIn(descendantsOf(childOf(article, "front"), "journal-title")[0]),
    volume: wordsIn(childOf(meta, "volume")),
    issue: wordsIn(childOf(meta, "issue")),
    pages:
      ["fpage", "lpage"].flatMap((name) => wordsIn(childOf(meta, name)) || []).join("-") ||
      wordsIn(childOf(meta, "elocation-id")),
    publisher: wordsIn(descendantsOf(childOf(article, "front"), "publisher-name")[0]),
  };
  const markdown = markdownOf(element("body", body));
  return {
    readable: true,
    mediaType: "application/jats+xml",
    extractor: EXTRACTORS.jats,
    markdown,
    pages: null,
    encoding,
    title: fitting(wordsOf(title)),
    authors,
    names: people.map(partsOfName),
    year: years[0] ?? null,
    fields: Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== "")),
    flags: childOf(article, "body") ? [] : ["abstract-only"],
  };
}

/** The DTD is never fetched, and its entities are those of HTML. */
function withoutNamedEntities(source: string): string {
  return source.replace(/&(?!(?:amp|lt|gt|quot|apos);)[a-zA-Z][a-zA-Z\d]*;/g, (entity) => {
    const signs = linesOf(fromHtml(entity, { fragment: true }));
    return [...signs].map((sign) => `&#${sign.codePointAt(0)};`).join("");
  });
}

function withoutMarks(node: Xml): Xml {
  const isMark = (child: Xml["children"][number]): boolean =>
    child.type === "element" && /^(?:xref|fn|contrib-group)$/.test(nameOf(child));
  return { ...node, children: node.children.filter((child) => !isMark(child)) };
}

function wordsIn(node: Xml | undefined): string {
  return node ? flattened(textIn(withoutMarks(node))) : "";
}

function partsOfName(person: Xml): CslName {
  const name = childOf(person, "name") ?? childOf(person, "name-alternatives", "name");
  const [family, given, suffix] = ["surname", "given-names", "suffix"].map((part) =>
    wordsIn(childOf(name, part)),
  );
  if (family && given) return { family, given, ...(suffix && { suffix }) };
  return name || childOf(person, "collab") ? { literal: nameIn(person) } : readName(nameIn(person));
}

function nameIn(person: Xml): string {
  const name = childOf(person, "name") ?? childOf(person, "name-alternatives", "name");
  if (!name) return wordsIn(childOf(person, "collab") ?? childOf(person, "string-name"));
  return flattened(`${wordsIn(childOf(name, "given-names"))} ${wordsIn(childOf(name, "surname"))}`);
}
