import { inTex, inXml } from "./documents.ts";

/** One catalogue, written in each of the formats that Carrel imports. */

export interface Listing {
  key: string;
  title: string;
  families: string[];
  year: number;
  abstract: string;
  /** Empty for none. */
  note: string;
  tag: string;
}

function bibtex({ key, title, families, year, abstract, note, tag }: Listing): string {
  const author = families.map((family) => `${inTex(family)}, Mara`).join(" and ");
  return `@article{${key},
  title = {${inTex(title)}},
  author = {${author}},
  journal = rl # { Quarterly},
  year = ${year},
  month = mar,
  abstract = "${inTex(abstract)}",
  annote = {${inTex(note)}},
  keywords = {${tag}},
}`;
}

function ris({ key, title, families, year, abstract, note, tag }: Listing): string {
  const fields = {
    TY: "JOUR",
    ID: key,
    TI: title,
    AU: families.map((family) => `${family}, Mara`),
    PY: year,
  };
  return Object.entries({ ...fields, T2: "Rural Ledgers", AB: abstract, N1: note, KW: tag, ER: "" })
    .flatMap(([name, values]) => [values].flat().map((value) => `${name}  - ${value}\r\n`))
    .join("");
}

function csl({ key, title, families, year, abstract, note, tag }: Listing): object {
  const author = families.map((family) => ({ family, given: "Mara" }));
  const issued = { "date-parts": [[year, 3]] };
  return { id: key, type: "article-journal", title, author, issued, abstract, annote: note, keyword: tag };
}

function rdf({ key, title, families, year, abstract, note, tag }: Listing): string {
  const people = families.map(
    (family) =>
      `<rdf:li><foaf:Person><foaf:surname>${inXml(family)}</foaf:surname><foaf:givenName>Mara</foaf:givenName></foaf:Person></rdf:li>`,
  );
  return `<bib:Article rdf:about="#${key}">
  <z:itemType>journalArticle</z:itemType>
  <z:citationKey>${key}</z:citationKey>
  <dcterms:isPartOf rdf:resource="urn:issn:1234-5679"/>
  <bib:authors><rdf:Seq>${people.join("\n")}</rdf:Seq></bib:authors>
  <dcterms:isReferencedBy rdf:resource="#note-${key}"/>
  <dc:title>${inXml(title)}</dc:title>
  <dcterms:abstract>${inXml(abstract)}</dcterms:abstract>
  <dc:date>${year}-03</dc:date>
</bib:Article>
<bib:Memo rdf:about="#note-${key}"><rdf:value>${inXml(note)}</rdf:value></bib:Memo>
<z:Collection rdf:about="#in-${key}"><dc:title>${tag}</dc:title><dcterms:hasPart rdf:resource="#${key}"/></z:Collection>`;
}

/** By the ending of the file's name. */
export const CATALOGUE_WRITERS = {
  bib: (all: Listing[]): string => `@string{rl = {Rural Ledgers}}\n${all.map(bibtex).join("\n")}\n`,
  ris: (all: Listing[]): string => all.map(ris).join("\r\n"),
  "csl.json": (all: Listing[]): string => JSON.stringify(all.map(csl), null, 1),
  rdf: (all: Listing[]): string =>
    `<rdf:RDF xmlns:z="http://www.zotero.org/namespaces/export#">\n${all.map(rdf).join("\n")}
<bib:Journal rdf:about="urn:issn:1234-5679"><dc:title>Rural Ledgers</dc:title></bib:Journal>\n</rdf:RDF>\n`,
};
