import {
  attributeOf,
  childOf,
  childrenOf,
  DamagedXml,
  descendantsOf,
  nameOf,
  textIn,
  type Xml,
  xmlOf,
} from "../extract/zipped/xml.ts";
import { BadEntry, type Found, lineCounter, type Piece } from "./written.ts";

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

/** One child of the root. A library's whole tree would not fit in memory, so each is parsed when it is wanted. */
interface Part {
  line: number;
  source: string;
}

const MARKUP = /<!--[\s\S]*?(?:-->|$)|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<[^<>"]*(?:"[^"<]*"[^<>"]*)*>/g;

export function* piecesOf(text: string): Generator<Piece> {
  const named = new Map<string | undefined, Part>();
  const parents = new Map<string | undefined, { about: string | undefined; title: string | undefined }[]>();
  const children = new Set<string | undefined>();
  const items: (Part & { about: string | undefined })[] = [];
  const targets = (node: Xml, name: string): string[] =>
    childrenOf(node, name).flatMap((one) => attributeOf(one, "resource") ?? []);
  for (const part of partsOf(text)) {
    const node = parsed(part);
    const about = attributeOf(node, "about");
    named.set(about, part);
    const collection = { about, title: textAt(node, "title") };
    for (const member of nameOf(node) === "Collection" ? targets(node, "hasPart") : [])
      parents.get(member)?.push(collection) ?? parents.set(member, [collection]);
    for (const child of [...targets(node, "link"), ...targets(node, "isReferencedBy")]) children.add(child);
    if (nameOf(node) === "Memo" || childOf(node, "itemType")) items.push({ ...part, about });
  }
  const resolve: Resolve = (property) => {
    const part = named.get(attributeOf(property, "resource") ?? "");
    return childrenOf(property)[0] ?? (part && parsed(part));
  };
  const linked = (node: Xml, name: string): Xml[] =>
    childrenOf(node, name).flatMap((one) => resolve(one) ?? []);
  const collectionsOf = (about: string | undefined): string[] => {
    // A set's loop also visits what is added to it, so the collections around these are reached.
    const around = new Set(parents.get(about));
    for (const one of around) for (const outer of parents.get(one.about) ?? []) around.add(outer);
    return [...around].flatMap(({ title }) => title ?? []);
  };
  for (const item of items.filter(({ about }) => !children.has(about)))
    yield {
      line: item.line,
      read(): Found {
        const node = parsed(item);
        const tags = [...childrenOf(node, "subject").flatMap(tagOf), ...collectionsOf(item.about)];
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
    };
}

function* partsOf(text: string): Generator<Part> {
  const lineAt = lineCounter(text);
  let [depth, start, roots] = [0, 0, 0];
  for (const { 0: tag, index } of text.matchAll(MARKUP)) {
    if (/^<[!?]/.test(tag)) continue;
    const closes = tag.startsWith("</");
    if (depth === 0 && (closes || ++roots > 1)) throw damagedAt(lineAt(index));
    if (!closes && depth++ === 1) start = index;
    if ((closes || tag.endsWith("/>")) && --depth === 1)
      yield { line: lineAt(start), source: text.slice(start, index + tag.length) };
  }
  if (depth > 0) throw damagedAt(lineAt(depth > 1 ? start : text.length));
}

function parsed({ line, source }: Part): Xml {
  try {
    // Zotero lets through control characters from pasted text, which XML forbids.
    return xmlOf(source.replace(/[^\P{Cc}\t\n]/gu, " "));
  } catch (error) {
    throw damagedAt(error instanceof DamagedXml ? line + error.line - 1 : line);
  }
}

function damagedAt(line: number): BadEntry {
  return new BadEntry(`Its XML is damaged at line ${line}. Export it from Zotero again.`);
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
    return people.map((person) => ({ role, person }));
  });
  const roles = Array.from(new Set(names.map(({ role }) => role)), (wanted) => [
    wanted,
    names.flatMap(({ role, person }) => (role === wanted ? person : [])),
  ]);
  return {
    type: Object.hasOwn(TYPES, type) ? TYPES[type] : SAME_IN_CSL.test(type) ? type : "document",
    title: textAt(item, "title"),
    ...Object.fromEntries(roles),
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
