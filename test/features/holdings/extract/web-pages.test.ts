import { describe, expect, test } from "vitest";
import { extract } from "../../../../src/features/holdings/extract/extract.ts";
import { identifiersOf } from "../../../../src/features/holdings/extract/identifiers.ts";
import { pdfOf } from "../../../support/pdf.ts";
import { PROSE, read } from "./reading.ts";

const page = (body: string, head = ""): string => `<!doctype html><html><head>${head}</head><body>${body}`;
const paragraphs = (count: number): string => `<p>${PROSE} ${PROSE}</p>`.repeat(count);
const OFFERS = "<p>Buy this article</p><p>Access through your institution</p>";

describe("a web page", () => {
  test("is its article, without the site around it", async () => {
    const { markdown, title } = await read(
      "tides.html",
      page(`<header>The Gazette</header><nav><a href="/">Home</a></nav><div class="cookie-banner">We use cookies</div>
        <article><h1>Tides</h1><p>${PROSE}<sup><a href="#fn1" id="r1">1</a></sup></p><div class="share">Tweet</div>
        <section id="related-work"><h2>Related work</h2><ul><li>10<sup>3</sup> gauges</ul></section>
        <table><caption>Heights</caption><tr><td>Port<td>Feet<tr><td><p>Old</p><p>Quay</p><td>12</table>
        <ol class="footnotes"><li id="fn1">At Leith. <a href="#r1">↩</a></ol></article><footer>Contact</footer>`),
    );
    expect(title).toBe("Tides");
    expect(markdown.trimEnd().split("\n\n")).toEqual([
      "# Tides",
      `${PROSE}[^1]`,
      "## Related work",
      "- 10³ gauges",
      "Heights",
      "| Port | Feet |\n| - | - |\n| Old Quay | 12 |",
      "[^1]: At Leith.",
    ]);
  });

  test("keeps a header that holds its own title", async () => {
    const body = `<header><h1>On Tides</h1></header><h1>Introduction</h1>${paragraphs(1)}`;
    expect((await read("a.html", page(body, "<title>On Tides</title>"))).title).toBe("On Tides");
  });

  test("is described by its tags, and never by those of its references", async () => {
    const tags = [
      ["citation_reference", "citation_doi=10.1000/cited"],
      ["citation_title", "On Tides"],
      ["DC.Creator", "Somerville, Mary"],
      ["dcterms.issued", "1834-05-01"],
      ["citation_doi", "10.1000/own"],
      ["citation_inbook_title", "Essays"],
      ["citation_isbn", "9780306406157"],
    ].map(([name, content]) => `<meta name="${name}" content="${content}">`);
    const extracted = await read("a.html", page(paragraphs(1), tags.join("")));
    expect(extracted).toMatchObject({ title: "On Tides", authors: ["Somerville, Mary"], year: 1834 });
    expect(identifiersOf("a.html", extracted)).toMatchObject({ doi: "10.1000/own", isbn: null });
  });

  test("keeps hidden what it hides, and can run, fetch and forge nothing", async () => {
    const { markdown } = await read(
      "a.html",
      page(
        `<p>Seen<span hidden>1</span><span style="font-size:0px">2</span><span class="x">3</span><!-- 4 -->
        <span class="x on">too</span><script>5</script><img src="https://example.org/i.png">
        <a href="javascript:go()">here</a></p><pre>&lt;!-- page 9 --></pre>`,
        "<style>.x.on{display:inline} .x{display:none} @media print{p{display:none}}</style>",
      ),
    );
    expect(markdown).toBe("Seen too here\n\n```\n&lt;!-- page 9 -->\n```\n");
  });

  test("is read in the character set that it declares", async () => {
    const bytes = Buffer.from(page("<p>\xcc\xee\xf0\xe5", '<meta charset="windows-1251">'), "latin1");
    expect((await read("a.html", bytes)).markdown).toBe("Море\n");
  });

  test("under a PDF's name is read, and called misnamed", async () => {
    expect(await read("a.pdf", page(paragraphs(4)))).toMatchObject({
      mediaType: "text/html",
      flags: ["misnamed"],
    });
  });
});

describe("a paywall", () => {
  test.each([
    ["an abstract with offers", page(`<h1>Tides</h1>${paragraphs(2)}${OFFERS}`)],
    ["a preview", page(`${paragraphs(8)}<aside>This is a preview of subscription content.</aside>`)],
    ["a log-in form", page('<h1>Sign in</h1><form><input name="u"><input type="password"></form>')],
    ["a printed page", pdfOf([`Tides\n\n${PROSE}\n\nPurchase PDF\n\nInstitutional login`])],
    ["a bare refusal", "Access denied"],
  ])("is known by %s", async (_what, content) => {
    expect(await extract("a.pdf", Buffer.from(content))).toMatchObject({ readable: false, flag: "paywall" });
  });

  test.each([
    ["a whole article with offers", page(paragraphs(12) + OFFERS)],
    ["a short one with offers in the menu", page(`<nav>${OFFERS}</nav>${paragraphs(3)}`)],
    ["a letter with a purchase link", page(`${paragraphs(1)}<a href="/buy">Purchase this article</a>`)],
    ["an essay that quotes one", page(`<p>${PROSE} "You do not have access to this article." ${PROSE}</p>`)],
  ])("is not seen in %s", async (_what, content) => {
    expect((await read("a.html", content)).markdown).toContain(PROSE);
  });
});
