import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import type { Extracted } from "../../../../src/features/holdings/extract/extraction.ts";
import { readHtml } from "../../../../src/features/holdings/extract/markup/html.ts";
import { readDocx } from "../../../../src/features/holdings/extract/zipped/docx.ts";
import { PROSE, read } from "./reading.ts";

const page = (body: string, head = ""): Extracted =>
  readHtml(Buffer.from(`<!doctype html><head>${head}</head><body>${body}`)) as Extracted;

const word = (body: string, numbering = ""): Extracted => readDocx(wordFile(body, numbering)) as Extracted;

function wordFile(body: string, numbering = ""): Buffer {
  const part = (xml: string): Uint8Array => new Uint8Array(Buffer.from(xml));
  const parts = {
    "word/document.xml": part(`<w:document><w:body>${body}</w:body></w:document>`),
    "word/numbering.xml": part(`<w:numbering>${numbering}</w:numbering>`),
  };
  return Buffer.from(zipSync(parts));
}

const r = (text: string, look = ""): string => `<w:r><w:rPr>${look}</w:rPr><w:t>${text}</w:t></w:r>`;
const p = (runs: string, look = ""): string => `<w:p><w:pPr>${look}</w:pPr>${runs}</w:p>`;
const m = (tag: string, text: string): string => `<m:${tag}><m:r><m:t>${text}</m:t></m:r></m:${tag}>`;
const cell = (text: string, look = ""): string =>
  `<w:tc><w:tcPr>${look}</w:tcPr>${p(text && r(text))}</w:tc>`;

describe("a Word document", () => {
  test.each([
    ["letters in Symbol", p(r("50 ") + r("m", '<w:rFonts w:ascii="Symbol"/>') + r("g")), "50 μg"],
    ["Wingdings", p(`${r("Done ")}<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>`), "Done ✓"],
    [
      "a sign made by a field",
      p(`${r("5")}<w:fldSimple w:instr='SYMBOL 177 \\f "Symbol"'/>${r("2")}`),
      "5±2",
    ],
    ["lowered text", p(r("H") + r("2", '<w:position w:val="-4"/>') + r("O")), "H₂O"],
    ["a raised line", p(r("12 kg", '<w:position w:val="6"/>')), "12 kg"],
    ["a power with a point", p(r("10") + r("0.5", '<w:vertAlign w:val="superscript"/>')), "10^{0.5}"],
    ["a mixed number", p(`${r("2")}<m:oMath><m:f>${m("num", "1")}${m("den", "2")}</m:f></m:oMath>`), "2 1/2"],
    ["a root", p(`<m:oMath><m:rad><m:deg/>${m("e", "0.05")}</m:rad></m:oMath>`), "$\\sqrt{0.05}$"],
    [
      "bold that ends in a sign",
      p(r("Dose: ", "<w:b/>") + r("5") + r("±", "<w:b/>") + r("3")),
      "**Dose:** 5±3",
    ],
    ["a deleted break", p(r("It was 1"), "<w:rPr><w:del/></w:rPr>") + p(r("5 mg.")), "It was 15 mg."],
    [
      "merged cells and a deleted row",
      `<w:tbl><w:tr>${cell("Drug", '<w:vMerge w:val="restart"/>')}${cell("9")}</w:tr>
      <w:tr><w:trPr><w:del/></w:trPr>${cell("Old")}${cell("1")}</w:tr>
      <w:tr>${cell("", "<w:vMerge/>")}${cell("6")}</w:tr></w:tbl>`,
      "| Drug | 9 |\n| - | - |\n| Drug | 6 |",
    ],
  ])("is read rightly with %s", (_what, body, right) => {
    expect(word(body).markdown.trim()).toBe(right);
  });

  test.each([
    '<w:sym w:font="Odd Signs" w:char="F041"/>',
    '<w:object><o:OLEObject ProgID="Equation.DSMT4"/></w:object>',
  ])("marks what cannot be read: %s", async (part) => {
    expect(await read("a.docx", wordFile(p(`${r("5 ")}<w:r>${part}</w:r>`)))).toMatchObject({
      markdown: expect.stringContaining("\ufffd"),
      flags: ["unreadable-glyphs"],
    });
  });

  test("counts its lists as Word does", () => {
    const numbering = `<w:abstractNum w:abstractNumId="0">
      <w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>
      <w:lvl w:ilvl="1"><w:numFmt w:val="lowerRoman"/><w:lvlText w:val="%1(%2)"/></w:lvl></w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/>
      <w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>`;
    const item = (id: number, depth: number): string =>
      p(r("x"), `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${id}"/></w:numPr>`);
    expect(word(item(1, 0) + item(1, 1) + item(2, 0) + item(2, 0), numbering).markdown).toBe(
      "1. x\n   - 1(i) x\n\n<!-- -->\n\n7. x\n8. x\n",
    );
  });
});

describe("a web page", () => {
  const POWER = "<math><msup><mn>10</mn><mrow><mo>−</mo><mn>7</mn></mrow></msup></math>";

  test.each([
    [
      '10<span class="up">5</span> and <span style="text-decoration:line-through">3</span>4',
      "10⁵ and ~~3~~ 4",
    ],
    ['5 <font face="Symbol">m</font>g, C<sub>AUC</sub>', "5 μg, C_{AUC}"],
    [
      '2<span class="sfrac"><span class="num">1</span><span class="sr-only">/</span><span class="den">3</span></span>',
      "2 1/3",
    ],
    [`<span class="katex">${POWER}<span aria-hidden="true">10−7</span></span> M`, "10⁻⁷ M"],
    [`<span hidden>${POWER}</span><img src="f.svg" aria-hidden="true"> M`, "10⁻⁷ M"],
    [
      '<span class="MathJax_Preview"></span><span class="MathJax">x2</span><script type="math/tex">x^2</script>',
      "$x^2$",
    ],
    ['At <img class="latex" alt="a_1<b" src="f.png"> or \\(c_2\\)', "At $a_1< b$ or $c_2$"],
    ['At <img src="mu.gif">g', "At \ufffdg"],
    ["<math><mfrac><mrow><mn>0</mn><mo>.</mo><mn>5</mn></mrow><mi>n</mi></mfrac></math>", "$\\frac{0.5}{n}$"],
    [
      "<math><mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr></mtable></math>",
      "$\\begin{matrix}1 & 2\\end{matrix}$",
    ],
    ['<span aria-hidden="true">−</span><span class="sr-only">minus</span>20', "−20"],
    ['<ol type="a" start="2"><li>x<li value="5">y</ol>', "- b. x\n- e. y"],
    ['<div style="float:left">F</div><p>loods</p>', "Floods"],
    ["<p><ruby>温<rt>おん</rt></ruby><ruby>泉<rt>せん</rt></ruby>だ。", "温泉だ。 (温泉: おんせん)"],
    [
      "<table><tr><th rowspan=2><th colspan=2>Drug<tr><th>n<th>%<tr><td>Died<td colspan=2>9</table>",
      "| | Drug | Drug |\n| - | - | - |\n| | n | % |\n| Died | 9 | |",
    ],
  ])("is read rightly with %s", (body, right) => {
    expect(page(body, "<style>.up{vertical-align:super}</style>").markdown.trim()).toBe(right);
  });

  test.each(['aria-hidden="true"', 'style="display:none"'])(
    "keeps an article under a dialog: %s",
    (hidden) => {
      const { markdown } = page(`<div ${hidden}><article><p>${PROSE}<span hidden>Unseen</span></p>
      <aside><p>Nine of the gauges were lost in the storm.</p></aside>
      <div class="consent"><p>All gave their consent in writing.</p></div></article></div>
      <div class="cookie-wall">We use cookies. ${PROSE} ${PROSE} ${PROSE}</div>`);
      expect(markdown).toBe(
        `${PROSE}\n\nNine of the gauges were lost in the storm.\n\nAll gave their consent in writing.\n`,
      );
    },
  );

  test.each([
    ["<title>Tides | The Gazette</title>", "<h1>The Gazette</h1><h2>Tides</h2>"],
    ["<title>The Gazette</title>", '<h1><a href="/">The Gazette</a></h1><h2>Tides</h2>'],
    ["<title>The Gazette</title>", "<header><h1>The Gazette</h1></header><article><h1>Tides</h1>"],
    ['<title>Tides - The Gazette</title><meta property="og:site_name" content="The Gazette">', ""],
  ])("has its own title under %s%s", (head, body) => {
    expect(page(`${body}<p>${PROSE}</p>`, head).title).toBe("Tides");
  });
});
