import {
  attributeOf,
  childOf,
  childrenOf,
  descendantsOf,
  nameOf,
  parseXml,
  textIn,
  type Xml,
} from "../extract/zipped/xml.ts";
import { BadEntry, type Found, type Piece } from "./written.ts";

/** Zotero RDF, the only one of Zotero's own exports that holds collections. */

const TYPES: Record<string, string> = {
  journalArticle: "article-journal",
  magazineArticle: "article-magazine",
  newspaperArticle: "article-newspaper",
  preprint: "article",
  bookSection: "chapter",
  conferencePaper: "paper-conference",
  encyclopediaArticle: "entry-encyclopedia",
  dictionaryEntry: "entry-dictionary",
  blogPost: "post-weblog",
  forumPost: "post",
  presentation: "speech",
  letter: "personal_communication",
  email: "personal_communication",
  statute: "legislation",
  case: "legal_case",
  computerProgram: "software",
  film: "motion_picture",
  videoRecording: "motion_picture",
  audioRecording: "song",
  artwork: "graphic",
};
const SAME_IN_CSL =
  /^(?:book|thesis|report|webpage|manuscript|patent|dataset|standard|interview|map|bill|hearing)$/;
const ROLES = {
  authors: "author",
  editors: "editor",
  translators: "translator",
  seriesEditors: "collection-editor",
  bookAuthors: "container-author",
  contributors: "contributor",
  recipients: "recipient",
  interviewees: "author",
  interviewers: "interviewer",
  presenters: "author",
  inventors: "author",
  programmers: "author",
  artists: "author",
  cartographers: "author",
  sponsors: "author",
  directors: "director",
};
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

type Resolve = (property: Xml) => Xml | undefined;

export function piecesOf(text: string): Piece[] {
  const nodes = childrenOf(rootOf(text));
  const named = new Map(nodes.map((node) => [attributeOf(node, "about"), node]));
  const resolve: Resolve = (property) =>
    childrenOf(property)[0] ?? named.get(attributeOf(property, "resource") ?? "");
  const linked = (node: Xml, name: string): Xml[] =>
    childrenOf(node, name).flatMap((one) => resolve(one) ?? []);
  const parents = new Map<Xml, Xml[]>();
  for (const collection of nodes.filter((node) => nameOf(node) === "Collection"))
    for (const part of linked(collection, "hasPart"))
      parents.set(part, [...(parents.get(part) ?? []), collection]);
  const collectionsOf = (node: Xml): string[] => {
    // A set's loop also visits what is added to it, so the collections around these are reached.
    const around = new Set(parents.get(node));
    for (const one of around) for (const outer of parents.get(one) ?? []) around.add(outer);
    return [...around].flatMap((one) => textAt(one, "title") ?? []);
  };
  const children = new Set(
    nodes.flatMap((node) => [...linked(node, "link"), ...linked(node, "isReferencedBy")]),
  );
  const isItem = (node: Xml): boolean =>
    !children.has(node) && (nameOf(node) === "Memo" || childOf(node, "itemType") !== undefined);
  return nodes.filter(isItem).map((node) => ({
    line: node.position?.start.line ?? 1,
    read(): Found {
      const tags = [...childrenOf(node, "subject").flatMap(tagOf), ...collectionsOf(node)];
      if (nameOf(node) === "Memo")
        return { record: {}, isNote: true, tags, notes: [textAt(node, "value") ?? ""] };
      const attachments = nameOf(node) === "Attachment" ? [node] : linked(node, "link");
      return {
        record: recordOf(node, resolve),
        key: textAt(node, "citationKey"),
        tags,
        notes: linked(node, "isReferencedBy").flatMap((memo) => textAt(memo, "value") ?? []),
        paths: attachments.flatMap(
          (one) => attributeOf(childOf(one, "resource") ?? childOf(one, "path"), "resource") ?? [],
        ),
      };
    },
  }));
}

function rootOf(text: string): Xml {
  try {
    // Zotero lets through control characters from pasted text, which XML forbids.
    return parseXml(
      Buffer.from(
        text
          .replace(/^<\?xml[^>]*>/, "")
          .replace(/[^\P{Cc}\t\n]/gu, " ")
          .replace(/^/, '<?xml version="1.0" encoding="utf-8"?>'),
      ),
    );
  } catch (error) {
    const line = error instanceof Error && "line" in error ? ` at line ${String(error.line)}` : "";
    throw new BadEntry(`Its XML is damaged${line}. Export it from Zotero again.`);
  }
}

function textAt(node: Xml | undefined, ...path: string[]): string | undefined {
  const found = childOf(node, ...path);
  return (found && textIn(found).trim()) || undefined;
}

/** A subject may also be a call number. */
function tagOf(subject: Xml): string[] {
  return childOf(subject, "LCC") ? [] : [textIn(subject).trim()];
}

function recordOf(item: Xml, resolve: Resolve): Record<string, unknown> {
  const around = (node: Xml | undefined): Xml[] =>
    childrenOf(node, "isPartOf").flatMap((one) => resolve(one) ?? []);
  const container = around(item).find((node) => nameOf(node) !== "Series");
  const series = [...around(item), ...around(container)].find((node) => nameOf(node) === "Series");
  const either = (name: string): string | undefined => textAt(item, name) ?? textAt(container, name);
  const identifiers = [item, container]
    .flatMap((node) => childrenOf(node, "identifier"))
    .map((one) => textIn(one).trim());
  const identifier = (kind: string): string | undefined =>
    identifiers.find((one) => one.startsWith(`${kind} `))?.slice(kind.length + 1);
  const type = textAt(item, "itemType") ?? "";
  const publisher = childOf(item, "publisher", "Organization");
  const names = Object.entries(ROLES).flatMap(([property, role]) => {
    const people = descendantsOf(childOf(item, property), "Person").map((person) => {
      const [family, given] = [
        textAt(person, "surname"),
        textAt(person, "givenName") ?? textAt(person, "givenname"),
      ];
      return given ? { family, given } : { literal: family };
    });
    return people.length > 0 ? [[role, people]] : [];
  });
  return {
    type: TYPES[type] ?? (SAME_IN_CSL.test(type) ? type : "document"),
    title: textAt(item, "title"),
    ...Object.fromEntries(names),
    issued: dateOf(textAt(item, "date")),
    accessed: dateOf(textAt(item, "dateSubmitted")),
    "container-title": textAt(container, "title"),
    "container-title-short": textAt(container, "alternative"),
    "collection-title": textAt(series, "title"),
    "collection-number": textAt(series, "identifier"),
    "event-title": textAt(item, "presentedAt", "Conference", "title"),
    "title-short": textAt(item, "shortTitle"),
    volume: either("volume"),
    issue: textAt(container, "number"),
    number: textAt(item, "number"),
    edition: either("edition"),
    page: textAt(item, "pages"),
    "number-of-pages": textAt(item, "numPages"),
    genre: textAt(item, "type"),
    publisher: textAt(publisher, "name"),
    "publisher-place": textAt(publisher, "adr", "Address", "locality"),
    language: textAt(item, "language"),
    abstract: textAt(item, "abstract"),
    note: textAt(item, "description"),
    archive: textAt(item, "archive"),
    archive_location: textAt(item, "coverage"),
    "call-number": childrenOf(item, "subject").flatMap((one) => textAt(one, "LCC") ?? [])[0],
    DOI: identifier("DOI"),
    ISBN: identifier("ISBN"),
    ISSN: identifier("ISSN"),
    URL: identifiers.find((one) => /^https?:/.test(one)),
  };
}

/** Zotero keeps a date as she typed it. Of one like 01/02/2024, only the year is sure. */
function dateOf(written: string | undefined): unknown {
  if (!written) return undefined;
  const iso = /^(\d{4})[-/](\d\d)(?:[-/](\d\d))?(?!\d)/.exec(written);
  if (iso && Number(iso[2]) <= 12) return { "date-parts": [iso.slice(1)] };
  const year = /(?<!\d)\d{4}(?!\d)/.exec(written)?.[0];
  const month = MONTHS.findIndex((name) => written.toLowerCase().includes(name)) + 1;
  const day = month > 0 ? /(?<!\d)\d\d?(?!\d)/.exec(written)?.[0] : undefined;
  return year ? { "date-parts": [[year, month, day]] } : { literal: written };
}
