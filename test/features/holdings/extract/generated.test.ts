import fc from "fast-check";
import type { Nodes } from "mdast";
import { remark } from "remark";
import remarkGfm from "remark-gfm";
import { describe, expect, test } from "vitest";
import type { Extraction } from "../../../../src/features/holdings/extract/extraction.ts";
import { readSource } from "../../../../src/features/holdings/extract/formats.ts";
import { stretchesOf } from "../../../../src/features/holdings/extract/latex/stretches.ts";
import { sourceOf } from "../../../../src/features/holdings/extract/source.ts";
import { type Block, bytesOf, type Inline, type Parts, WRITERS } from "../../../support/documents.ts";
import { corrupting, rearranging, SIGNS } from "../../../support/mangled.ts";
import { seeded } from "../../../support/seeded.ts";

type Ending = keyof typeof WRITERS;
const ENDINGS = Object.keys(WRITERS) as Ending[];

const some = <Value>(value: fc.Arbitrary<Value>, maxLength = 3) =>
  fc.array(value, { minLength: 1, maxLength });
const word = fc.constantFrom("0.5", ...SIGNS.map((sign) => `w0${sign}z`));
const looks = (inner: fc.Arbitrary<Inline>, ...names: ("em" | "strong" | "link" | "note")[]) =>
  fc.oneof(word, fc.record({ look: fc.constantFrom(...names), inside: some(inner, 2) }));
const inlines = some(looks(looks(word, "em", "strong"), "em", "strong", "link", "note"));
const line: fc.Arbitrary<Block> = fc.record({
  kind: fc.constantFrom("paragraph", "paragraph", "heading"),
  inside: inlines,
});
const span = fc.constantFrom(1, 1, 2, 3);
const around = (inner: fc.Arbitrary<Block>): fc.Arbitrary<Block> =>
  fc.oneof(
    { weight: 3, arbitrary: line },
    fc.record({ kind: fc.constantFrom("quote", "box", "bold"), inside: some(inner, 2) }),
    fc.record({ kind: fc.constantFrom("bullets", "numbers"), items: some(some(inner, 2), 2) }),
    fc.record({
      kind: fc.constant("table"),
      rows: some(some(fc.record({ inside: fc.array(inner, { maxLength: 2 }), columns: span, rows: span }))),
    }),
  );

/** Each word and figure is given a number of its own. */
const documents = some(around(around(line))).map((drawn) => {
  const planted: string[] = [];
  const numbered = (_key: string, value: unknown): unknown => {
    if (typeof value !== "string" || !value.includes("0")) return value;
    planted.push(value.replace("0", String(1001 + planted.length)));
    return planted.at(-1);
  };
  return { blocks: JSON.parse(JSON.stringify(drawn), numbered) as Block[], planted };
});

/** What the generated documents lack, to be damaged with them. Each goes before the end of the body. */
const WEB = `<style>.a { display: none } .b::before { content: "\\2212" }</style><p class="b" style="vertical-align: super">x<sub>2</sub><img alt="µ" height="9"><ruby>字<rt>zi</rt></ruby><u>+</u><font face="Symbol">m</font></p><ol reversed start="4"><li value="9">a</li></ol>
<math display="block"><mfrac linethickness="0"><mi mathvariant="bold">a</mi><msqrt><mn>2</mn></msqrt></mfrac><mfenced open="(" separators=";"><mo>-</mo></mfenced><menclose notation="top"><mi>x</mi></menclose><mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts><mtable><mtr><mtd columnspan="2"><mover accent="true"><mi>x</mi><mo>^</mo></mover></mtd></mtr></mtable></math>`;
const RARER: Record<Ending, string> = {
  html: `${WEB}<div role="table"><div role="row"><span role="cell" aria-colspan="2">b</span></div></div><meta name="citation_date" content="2019/03/02"><dialog open>c</dialog><pre>d</pre>`,
  mhtml: "",
  epub: WEB,
  xml: `<p>a<xref ref-type="bibr" rid="b">1</xref><inline-formula><alternatives><tex-math><![CDATA[$x^2$]]></tex-math><inline-graphic href="a"/></alternatives></inline-formula>${WEB.slice(WEB.indexOf("<math"))}</p><list id="l" continued-from="l" list-type="order"><list-item><label>b</label></list-item></list><ref-list><ref><element-citation><name><surname>Quill</surname></name><etal/><fpage>1</fpage><lpage>2</lpage></element-citation></ref></ref-list>`,
  docx: `<w:p><w:r><w:rPr><w:vertAlign w:val="superscript"/><w:position w:val="6"/><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>2</w:t><w:sym w:font="Wingdings" w:char="F0FC"/><w:fldChar w:fldCharType="begin"/><w:instrText>SYMBOL 177</w:instrText><w:fldChar w:fldCharType="end"/></w:r><w:fldSimple w:instr="EQ \\f(1,2)"/><m:oMath><m:acc><m:accPr><m:chr m:val="~"/></m:accPr><m:e><m:r><m:t>x</m:t></m:r></m:e></m:acc><m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr><m:sub><m:r><m:t>i</m:t></m:r></m:sub></m:nary><m:d><m:dPr><m:begChr m:val="["/></m:dPr><m:e><m:f><m:num/><m:den/></m:f></m:e></m:d></m:oMath></w:p><w:tbl><w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr><w:tc><w:tcPr><w:hMerge w:val="restart"/></w:tcPr></w:tc></w:tr></w:tbl>`,
  tex: String.raw`\newcolumntype{d}[1]{r@{.}l}\setlist[enumerate]{label=\alph*)}\renewcommand{\theenumi}{\roman{enumi}}\author{Quill\and Vale}\begin{enumerate}[start=4]\setcounter{enumi}{2}\item[b] $x^2$ \SI{3}{\milli\gram} \citep[p. 4]{a} \verb|%| \input{gone}\end{enumerate}\begin{tabular}{d{2}>{$}c}1&5\end{tabular}\[a\]\iffalse b\fi`,
};

function withRarer(ending: Ending, blocks: Block[]): Parts {
  const parts = Object.entries(WRITERS[ending](blocks));
  const end = /<\/(?:w:)?body>|\\end\{document\}/;
  return Object.fromEntries(
    parts.map(([name, text]) => [name, text.replace(end, (tag) => RARER[ending] + tag)]),
  );
}

function read(ending: Ending, bytes: Buffer): Promise<Extraction> {
  return readSource(sourceOf(`tides.${ending}`, bytes));
}

/** The words that a person is shown. A cell beyond its table's head, or a note with no mark, would be hidden from her. */
function shown(node: Nodes): string {
  if (node.type === "table")
    for (const row of node.children) row.children.splice(node.children[0]?.children.length ?? 0);
  if ("children" in node)
    return node.children.map(shown).join(/emphasis|strong|link/.test(node.type) ? "" : " ");
  return "value" in node && node.type !== "html" ? node.value : " ";
}

function expectReadOrRefused(extraction: Extraction): void {
  if (extraction.readable) expect(extraction.markdown).not.toMatch(/\[object |\[native code\]|\bundefined\b/);
  // The first is what is said of a fault that no reader foresaw. A refusal says what happened, and then what to do.
  else expect(extraction.reason).toMatch(/^(?!The file could not be read)[A-Z].*\. [A-Z].*\.$/);
}

describe.each(ENDINGS)("a generated .%s file", (ending) => {
  test("keeps every word and figure", async () => {
    const property = fc.asyncProperty(documents, async ({ blocks, planted }) => {
      const extraction = await read(ending, bytesOf(WRITERS[ending](blocks)));
      if (!extraction.readable) throw new Error(extraction.reason);
      const words = shown(remark().use(remarkGfm).parse(extraction.markdown)).normalize().split(/\s+/);
      expect(
        planted.filter((one) => !words.includes(one.normalize())),
        extraction.markdown,
      ).toEqual([]);
    });
    await fc.assert(property, seeded(24, 12));
  });

  test("is read or refused in words, whatever is done to its markup", async () => {
    const property = fc.asyncProperty(around(line), fc.nat(), rearranging, async (block, place, damage) => {
      const parts = withRarer(ending, [block]);
      // The longest part, which has the text, has more chances than the others.
      const names = Object.keys(parts).flatMap((name) =>
        (parts[name]?.length ?? 0) > 600 ? [name, name, name] : name,
      );
      const name = names[place % names.length] ?? "";
      expectReadOrRefused(await read(ending, bytesOf({ ...parts, [name]: damage(parts[name] ?? "") })));
    });
    await fc.assert(property, seeded(25, 20));
  });

  test("is read or refused in words when a byte is damaged, and a zip file never gives other words", async () => {
    const parts = withRarer(ending, [
      { kind: "paragraph", inside: ["It fell 12.5 feet", { look: "note", inside: ["at Leith"] }] },
    ]);
    const sound = await read(ending, bytesOf(parts));
    const property = fc.asyncProperty(fc.constantFrom(0, 6), corrupting, async (level, damage) => {
      const extraction = await read(ending, damage(bytesOf(parts, level)));
      expectReadOrRefused(extraction);
      if (extraction.readable && !("" in parts))
        expect(sound).toMatchObject({ markdown: extraction.markdown });
    });
    await fc.assert(property, seeded(26, 10));
  });
});

describe("a file that is odd or too much", () => {
  const within = (ending: Ending, from: string | RegExp, to: string): Buffer => {
    const parts = Object.entries(WRITERS[ending]([{ kind: "paragraph", inside: ["ebb"] }]));
    return bytesOf(Object.fromEntries(parts.map(([name, text]) => [name, text.replace(from, () => to)])));
  };
  const deep = (open: string, close: string): string => `${open.repeat(20_000)}ebb${close.repeat(20_000)}`;
  const laughs = Array.from({ length: 30 }, (_, at) => `<!ENTITY e${at + 1} "&e${at};&e${at};">`).join("");

  test.each<[Ending, string | RegExp, string, string]>([
    ["html", "ebb", deep("<span>", "</span>"), "too deeply"],
    ["epub", /(?<=<p>)ebb/, deep("<span>", "</span>"), "too deeply"],
    ["xml", "ebb", deep("<bold>", "</bold>"), "too deeply"],
    ["docx", "Tides", deep("<w:ins>", "</w:ins>"), "too deeply"],
    ["tex", "ebb", deep("{", "}"), "too deeply"],
    [
      "html",
      "ebb",
      `<table>${'<tr><td colspan="9999" rowspan="0">1'.repeat(500)}</table>`,
      "1,000,000 cells",
    ],
    [
      "html",
      "ebb",
      `<table><tr>${"<td>1".repeat(1001)}${"<tr><td>1".repeat(1000)}</table>`,
      "1,000,000 cells",
    ],
    ["tex", "ebb", `\\def\\a{${"\\a".repeat(2000)}}\\a`, "never stop expanding"],
    ["tex", "ebb", `\\def\\a#1{\\a{${"#1".repeat(40_000)}}}\\a{ab}`, "never stop expanding"],
    [
      "docx",
      "<w:document><w:body>",
      `<!DOCTYPE a [${laughs}]><w:document><w:body>&e30;`,
      "XML in it is damaged",
    ],
  ])("is refused: %s, case %#", async (ending, from, to, words) => {
    expect(await read(ending, within(ending, from, to))).toMatchObject({
      reason: expect.stringContaining(words),
    });
  });

  test.each<[string, Ending, string, string, string]>([
    [
      "text that Word has not converted",
      "docx",
      "</w:body>",
      '<w:altChunk r:id="a"/></w:body>',
      "Text in another format",
    ],
    [
      "a note that is missing",
      "docx",
      "<w:t>Tides",
      '<w:footnoteReference w:id="7"/><w:t>Tides',
      "[^1]: (Note: \ufffd)",
    ],
    [
      "a fraction with one part",
      "html",
      "ebb",
      "<math><mfrac><mi>a</mi></mfrac></math> ebb",
      "(Formula: \ufffd) ebb",
    ],
    [
      "a note inside a sentence",
      "xml",
      "ebb",
      "in 2003<fn><p>4 feet</p></fn>",
      "in 2003[^1]\n\n[^1]: 4 feet",
    ],
  ])("is read, with a mark for %s", async (_what, ending, from, to, words) => {
    expect(await read(ending, within(ending, from, to))).toMatchObject({
      markdown: expect.stringContaining(words),
    });
  });

  test("in LaTeX reads the same when it is long enough to be parsed in stretches", async () => {
    const part =
      "\\section{Ebb}\n\nIt fell\\footnote{At\n\nLeith} by $x^2$.\n\n\\begin{enumerate}\\item a\n\n\\item b\\end{enumerate}\n\n";
    const source = (gap: string): string =>
      `\\title{Tides}\\begin{document}${[part, part, part].join(`\\label{${gap}}`)}\\end{document} unsaid`;
    const [short, long] = [source("a"), source("a".repeat(30_000))];
    expect(stretchesOf(long)).toHaveLength(3);
    expect(await read("tex", Buffer.from(long))).toEqual({
      ...(await read("tex", Buffer.from(short))),
      readable: true,
    });
  });

  test("keeps apart the paragraphs inside emphasis", async () => {
    const page = "<html><body><b><p>1.5</p><p>2.5</p></b>";
    expect(await read("html", Buffer.from(page))).toMatchObject({ markdown: "1.5\n\n2.5\n" });
  });

  test.each(["Tides", "word/footnotes.xml"])(
    "is refused when a letter of %s changes in its zip file",
    async (words) => {
      const bytes = bytesOf(WRITERS.docx([]), 0);
      bytes.write("x", bytes.lastIndexOf(words));
      expect(await read("docx", bytes)).toMatchObject({ reason: expect.stringContaining("is damaged") });
    },
  );
});
