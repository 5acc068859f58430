/** Small catalogues, in the manner of the programs that write them. */

export const ZOTERO_BIB = String.raw`
@article{quill_wool_2019,
	title = {Wool prices in an {Upland} parish},
	volume = {41},
	number = {2},
	doi = {10.5555/wool.2019.41},
	journal = {Rural Ledgers},
	author = {Quill, Mara and M{\"u}ller, J{\"o}rg and {Centers for Disease Control and Prevention}},
	month = mar,
	year = {2019},
	keywords = {wool, price history},
	pages = {417--419},
	copyright = {All rights reserved},
	annote = {I doubt the frost explains 50\% of it.},
	file = {Full Text\: PDF:files/11/Quill\; 2019.pdf:application/pdf;Snapshot:files/13/gone.html:text/html},
}

@book{brandt_salt_1987,
	title = {The salt road over the northern hills},
	publisher = {Upland Press},
	author = {Brandt, Ivo},
	year = {1987},
	abstract = {Packhorses carried zymurgical salt.},
}
`;

export const ENDNOTE_RIS = [
  "\ufeffTY  - JOUR",
  "AU  - Quill, Mara",
  "AU  - World Health Organization,",
  "PY  - 2019",
  "DA  - Mar",
  "TI  - Wool prices",
  "T2  - Rural Ledgers",
  "VL  - 41",
  "SP  - 417-419",
  "KW  - wool",
  "Prices, history of",
  "N1  - <p>Read this <b>twice</b>.</p>",
  "L1  - internal-pdf://0123/Quill%202019.pdf",
  "DO  - https://doi.org/10.5555/wool.2019.41",
  "ID  - 12",
  "ER  - ",
  "",
  "TY  - BOOK",
  "AU  - Nobody, A.",
  "ER  - ",
  "TY  - CHAP",
  "T1  - Salt",
  "A1  - Brandt, Ivo",
  "ED  - Vale, Nora",
  "T2  - Roads",
  "Y1  - 1987/05//",
  "SP  - 3",
  "EP  - 9",
].join("\r\n");

export const ZOTERO_JSON = `[
  {"id": "http://zotero.org/users/1/items/ABCD2345", "type": "article-journal", "title": "Wool prices",
   "volume": 41, "note": "Citation Key: quill2019\\nSeen in Leeds", "URL": "file:///home/mara/wool.pdf",
   "author": [{"family": "Quill", "given": "Mara"}], "issued": {"date-parts": [["2019", 3]]}},
  {"id": "broken", "type": "book" "title": "No comma"},
  {"id": "http://zotero.org/users/1/items/ABCD2346", "type": "book", "title": "Salt {and} roads"}
]`;

export const ZOTERO_RDF = `<rdf:RDF
 xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
 xmlns:z="http://www.zotero.org/namespaces/export#"
 xmlns:dcterms="http://purl.org/dc/terms/" xmlns:bib="http://purl.org/net/biblio#"
 xmlns:foaf="http://xmlns.com/foaf/0.1/" xmlns:link="http://purl.org/rss/1.0/modules/link/"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:prism="http://prismstandard.org/namespaces/1.2/basic/">
  <bib:Article rdf:about="https://example.org/peat">
    <z:itemType>journalArticle</z:itemType>
    <dcterms:isPartOf rdf:resource="urn:issn:1234-5679"/>
    <bib:authors><rdf:Seq><rdf:li><foaf:Person>
      <foaf:surname>Vale</foaf:surname><foaf:givenName>Nora</foaf:givenName>
    </foaf:Person></rdf:li></rdf:Seq></bib:authors>
    <dcterms:isReferencedBy rdf:resource="#item_3"/>
    <link:link rdf:resource="#item_2"/>
    <dc:subject><z:AutomaticTag><rdf:value>peat</rdf:value></z:AutomaticTag></dc:subject>
    <dc:title>Peat &amp; water</dc:title>
    <dc:date>March 4, 2021</dc:date>
    <dc:description>Citation Key: vale2021</dc:description>
    <bib:pages>5-9</bib:pages>
  </bib:Article>
  <bib:Journal rdf:about="urn:issn:1234-5679">
    <prism:volume>7</prism:volume><dc:title>Mires</dc:title><dc:identifier>DOI 10.5555/peat.7</dc:identifier>
  </bib:Journal>
  <bib:Memo rdf:about="#item_3"><rdf:value>&lt;div&gt;&lt;p&gt;Too few cores.&lt;/p&gt;&lt;/div&gt;</rdf:value></bib:Memo>
  <z:Attachment rdf:about="#item_2">
    <z:itemType>attachment</z:itemType><rdf:resource rdf:resource="files/2/Full Text.pdf"/>
  </z:Attachment>
  <z:Collection rdf:about="#collection_1"><dc:title>Thesis</dc:title><dcterms:hasPart rdf:resource="#collection_2"/></z:Collection>
  <z:Collection rdf:about="#collection_2"><dc:title>Bogs</dc:title><dcterms:hasPart rdf:resource="https://example.org/peat"/></z:Collection>
</rdf:RDF>`;
