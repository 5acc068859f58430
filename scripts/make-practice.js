// Writes practice/: three papers as Zotero would export them, and a chapter that cites them. It needs chromium.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Document, HeadingLevel, Packer, Paragraph } from "docx";
import { launch } from "./chromium.js";
import { ROOT } from "./fingerprint.js";
import { CHAPTER, JOURNAL, NOTICE, PAPERS } from "./practice-texts.js";

const FOLDER = join(ROOT, "practice");
const STYLE = `@page { size: 148mm 210mm; margin: 0 }
  body { margin: 0; font: 10.5pt/1.4 "Liberation Serif", serif }
  section { box-sizing: border-box; height: 209mm; padding: 22mm 17mm; position: relative; break-after: page }
  header, footer { position: absolute; left: 0; right: 0; text-align: center; font-size: 8pt }
  header { top: 9mm } footer { bottom: 9mm }
  h1 { font-size: 17pt; line-height: 1.2; margin: 0 } h2 { font-size: 12pt; margin: 1.1em 0 0.3em } p { margin: 0.5em 0 }
  table { width: 100%; border-block: 1px solid; text-align: left } .caption { margin-top: 1.4em }`;

function write(path, content) {
  mkdirSync(dirname(join(FOLDER, path)), { recursive: true });
  writeFileSync(join(FOLDER, path), content);
}

function typeset({ title, author, year, firstPage, pages }) {
  const head = `<h1>${title}</h1><p>${author}, ${year}</p>`;
  const sheets = pages.map(
    (page, at) =>
      `<section><header>${NOTICE}</header>${at === 0 ? head : ""}${page}<footer>${firstPage + at}</footer></section>`,
  );
  return `<!doctype html><html lang="en"><title>${title}</title><style>${STYLE}</style>${sheets.join("")}`;
}

const fileOf = ({ author, year, volume }) => `files/${volume}/${author} ${year}.pdf`;

function entryOf(paper) {
  const { key, author, year, volume, firstPage, title, note, pages } = paper;
  const memo = `<bib:Memo rdf:about="#note_${key}"><rdf:value>&lt;p&gt;${note}&lt;/p&gt;</rdf:value></bib:Memo>`;
  return `  <bib:Article rdf:about="#${key}">
    <z:itemType>journalArticle</z:itemType>
    <dcterms:isPartOf><bib:Journal><dc:title>${JOURNAL}</dc:title><prism:volume>${volume}</prism:volume></bib:Journal></dcterms:isPartOf>
    <bib:authors><rdf:Seq><rdf:li><foaf:Person><foaf:surname>${author}</foaf:surname></foaf:Person></rdf:li></rdf:Seq></bib:authors>
    <link:link rdf:resource="#file_${key}"/>${note ? `<dcterms:isReferencedBy rdf:resource="#note_${key}"/>` : ""}
    <dc:title>${title}</dc:title>
    <dc:date>${year}</dc:date>
    <bib:pages>${firstPage}-${firstPage + pages.length - 1}</bib:pages>
    <z:citationKey>${key}</z:citationKey>
  </bib:Article>
  <z:Attachment rdf:about="#file_${key}">
    <z:itemType>attachment</z:itemType>
    <rdf:resource rdf:resource="${fileOf(paper)}"/>
    <link:type>application/pdf</link:type>
  </z:Attachment>${note ? `\n  ${memo}` : ""}`;
}

const CATALOGUE = `<rdf:RDF
 xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
 xmlns:z="http://www.zotero.org/namespaces/export#"
 xmlns:dcterms="http://purl.org/dc/terms/"
 xmlns:bib="http://purl.org/net/biblio#"
 xmlns:foaf="http://xmlns.com/foaf/0.1/"
 xmlns:link="http://purl.org/rss/1.0/modules/link/"
 xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:prism="http://prismstandard.org/namespaces/1.2/basic/">
${PAPERS.map(entryOf).join("\n")}
  <z:Collection rdf:about="#collection_1">
    <dc:title>naps</dc:title>
${PAPERS.map(({ key }) => `    <dcterms:hasPart rdf:resource="#${key}"/>`).join("\n")}
  </z:Collection>
</rdf:RDF>
`;

const browser = await launch();
try {
  rmSync(FOLDER, { recursive: true, force: true });
  const page = await browser.newPage();
  for (const paper of PAPERS) {
    await page.setContent(typeset(paper));
    write(`My Library/${fileOf(paper)}`, await page.pdf({ preferCSSPageSize: true }));
  }
} finally {
  await browser.close();
}
write("My Library/My Library.rdf", CATALOGUE);
const children = [
  new Paragraph({ text: CHAPTER.title, heading: HeadingLevel.HEADING_1 }),
  ...CHAPTER.paragraphs.map((text) => new Paragraph({ text, spacing: { before: 200 } })),
];
write("chapter.docx", await Packer.toBuffer(new Document({ creator: "Carrel", sections: [{ children }] })));
