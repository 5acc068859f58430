import { zipSync } from "fflate";
import { expect, test } from "vitest";
import type { Extracted } from "../../../../src/features/holdings/extract/extraction.ts";
import { readSource } from "../../../../src/features/holdings/extract/formats.ts";
import { sourceOf } from "../../../../src/features/holdings/extract/source.ts";
import { PROSE } from "./reading.ts";

const read = async (name: string, content: string | Uint8Array): Promise<Extracted> =>
  (await readSource(sourceOf(name, Buffer.from(content)))) as Extracted;

test.each([
  [
    "<p>It fell (<span><button>Okoro, 2020</button></span>).</p><button>Share</button>",
    /\(Okoro, 2020\)\.\n$/,
  ],
  ["<blockquote><p>It fell.</p><footer>Darwin</footer></blockquote>", /Darwin/],
  ["<figure><figcaption>Peaks</figcaption><footer>Source: Okoro</footer></figure>", /Source: Okoro/],
  ['<h2><span id="Advertisement">Advertisement</span></h2>', /## Advertisement/],
  [
    "<x-box><template shadowrootmode=open><p>Before <slot></slot></p></template>after</x-box>",
    /Before after/,
  ],
  ["<ul><li><span class=label>1.</span><cite>2020 report</cite></ul>", /1\\?\. 2020 report/],
  [`<div class=latex-rendered data-attrs='{"persistentExpression":"E=mc^2"}'></div>`, /\$E=mc\^2\$/],
  [
    '<p>In 2003<a href="file:///p.html#footnote-1">1</a></p><div><a id=footnote-1>1</a><p>Or so.</p></div>',
    /In 2003\[\^1\][\s\S]*\[\^1\]: [\s\S]*Or so\./,
  ],
])("an article keeps the text of %s", async (part, right) => {
  expect((await read("a.html", `<article><p>${PROSE}</p>${part}</article>`)).markdown).toMatch(right);
});

test("a page saved as one file is read with its style sheets", async () => {
  const saved = `From: <Saved by Blink>
MIME-Version: 1.0
Content-Type: multipart/related;
\tboundary="--B"

----B
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable

<link rel=3Dstylesheet href=3D"cid:a"><h1>Doses</h1><p>50 =C2=B5g in 1=
0<span class=3Dup>6</span> cells<span class=3Doff>unseen</span>
----B
Content-Type: text/css
Content-Location: cid:a

.up{vertical-align:super}.off{display:none}
----B--
`.replaceAll("\n", "\r\n");
  expect(await read("a.mhtml", saved)).toMatchObject({
    title: "Doses",
    markdown: "# Doses\n\n50 µg in 10⁶ cells\n",
  });
  expect(await read("a.mhtml", saved.slice(0, 200))).toMatchObject({ flag: "truncated" });
});

const book = (chapter: string): Uint8Array =>
  zipSync({
    mimetype: [Buffer.from("application/epub+zip"), { level: 0 }],
    "META-INF\\container.xml": Buffer.from('<container><rootfile full-path="a.opf"/></container>'),
    "a.opf": Buffer.from(`<package><metadata>
      <title id="s">Classics</title><meta refines="#s" property="title-type">collection</meta><title>Tides</title>
      <creator id="t">Tom Reed</creator><meta refines="#t" property="role">trl</meta><creator>Lena Okoro</creator>
      </metadata><item id="c" href="text/one.xhtml"/><itemref idref="c"/></package>`),
    "Text\\One.xhtml": Buffer.from(chapter),
  });

test("a book made on Windows has its own title, its author and all of its words", async () => {
  expect(await read("a.epub", book("<p><![CDATA[If 1 < 2 > 0]]> then</p>"))).toMatchObject({
    title: "Tides",
    authors: ["Lena Okoro"],
    markdown: "If 1 < 2 > 0 then\n",
  });
  expect(await read("a.epub", book(""))).toMatchObject({
    reason: expect.stringContaining("chapters are missing"),
  });
});

test("spaces at the end of a line do not bring Obsidian's block mark into the text", async () => {
  expect((await read("a.md", "It fell. ^abc123  \r\nIt rose.")).markdown).toBe("It fell.\nIt rose.\n");
});

test("LaTeX that pandoc wrote shows none of its anchors", async () => {
  const source = String.raw`\hypertarget{a}{\section{Ebb}\label{a}} \tightlist About \~{}5`;
  expect((await read("a.tex", source)).markdown).toMatch(/^## Ebb\n\nAbout \\?~5\n$/);
});

test("JATS is known in UTF-16 of either byte order", async () => {
  const xml = Buffer.from(
    "\ufeff<article><front><article-meta/></front><body><p>5 µg</p></body></article>",
    "utf16le",
  );
  for (const bytes of [xml, Buffer.from(xml).swap16()])
    expect((await read("a.xml", bytes)).markdown).toBe("5 µg\n");
});
