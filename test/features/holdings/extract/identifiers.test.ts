import { describe, expect, test } from "vitest";
import { type Identifiers, identifiersOf } from "../../../../src/features/holdings/extract/identifiers.ts";
import { column, pdfOf, pdfOfPlaced, typeset } from "../../../support/pdf.ts";
import { PROSE, read } from "./reading.ts";

const NONE = { doi: null, arxiv: null, isbn: null, ssrn: null };
const opening = (line: string): string =>
  `# Ninety Years of Northern Tides\n\n## Abstract\n\n${`${PROSE}\n\n`.repeat(5)}${line}`;

async function idsOf(content: Buffer | string, name = "file.pdf"): Promise<Identifiers> {
  return identifiersOf(name, await read(name, content));
}

describe("a paper's own DOI", () => {
  test.each([
    ["DOI: 10.5555/tide.12", "10.5555/tide.12"],
    ["[doi:10.5555/S01-23(19)4-5].", "10.5555/S01-23(19)4-5"],
    ["DOI: [10.5555/tide.12]", "10.5555/tide.12"],
    ["[10.5555/tide.12]", "10.5555/tide.12"],
    [`${PROSE} ${PROSE} [DOI: 10.5555/tide.12]`, "10.5555/tide.12"],
    [`${PROSE} ${PROSE} [http://dx.doi.org/10.5555/tide.12]`, "10.5555/tide.12"],
    ["Digital Object Identifier no. 10.5555/tide.12", "10.5555/tide.12"],
    ["0022-2836/$ - see front matter © 2005 Shores Ltd. doi:10.5555/tide.12", "10.5555/tide.12"],
    ["www.shores.org/cgi/doi/10.5555/tide.12", "10.5555/tide.12"],
    [`${PROSE} (J Shore Res 2005;7(2):e19) doi:10.5555/tide.12`, "10.5555/tide.12"],
    ["Keywords: tides, dunes. DOI: 10.5555/tide.12", "10.5555/tide.12"],
    ["© 2019 The Authors (doi:10.5555/tide.12)", "10.5555/tide.12"],
    ["Shore Notes (2019) 12:41–60 https://doi.org/10.5555/tide.12", "10.5555/tide.12"],
    ["Reed A (2019) Ninety Years of Northern Tides. Shores 12. doi:10.5555/tide.\n0012", "10.5555/tide.0012"],
    ["DOI 10.5555/978-0-306-40615-7\n\nDOI 10.5555/978-0-306-40615-7_5", "10.5555/978-0-306-40615-7_5"],
  ])("is found in %j", async (line, doi) => {
    expect(await idsOf(pdfOf([opening(line)]))).toEqual({ ...NONE, doi });
  });

  test.each([
    "## References\n\nhttps://doi.org/10.5555/other.1",
    "[1] B. Lund, Floods, Shores 3 (2001). doi:10.5555/other.1",
    "Lund, B. (2001). Floods. Published in Shores. doi:10.5555/other.1",
    `${PROSE} ${PROSE} It rose [doi:10.5555/other.1].`,
    `${PROSE} ${PROSE} So say Lund et al. [doi:10.5555/other.1]`,
    `${PROSE} (Lund 2009) doi:10.5555/other.1`,
    "The data are available at https://doi.org/10.5555/other.1",
    "Erratum to: Shores 3:1–9 DOI 10.5555/other.1",
    "https://doi.org/10.13039/501100000001",
    "doi:10.5555/other.1.g002",
    "https://doi.org/10.1145/nnnnnnn.nnnnnnn",
    "Stable URL: https://archive.example/stable/10.2307/1234567",
    "DOI: 10.5555/one.1\n\nDOI: 10.5555/two.2",
    "© 2019 The Society. ISBN 978-0-306-40615-7",
    "As arXiv:2101.00010 and ssrn.com/abstract=1234567 show, it rose.",
  ])("is not taken from %j, nor is any other identifier", async (line) => {
    expect(await idsOf(pdfOf([opening(line)]))).toEqual(NONE);
  });

  const DOI = "10.5555/tide.2019.0412";
  const printing = (lines: string, options = {}): Buffer =>
    pdfOfPlaced(
      [
        [
          ...typeset(opening("").replace("## ", "Ada Reed and Nora Vale\n\n## ")),
          ...column(lines.split("\n"), { x: 72, y: 640, size: 7 }),
        ],
      ],
      options,
    );

  test.each([
    `RESEARCH ARTICLE\n${DOI}\nKey Points:`,
    `BMJ 2019;364:l12 | doi: ${DOI}`,
    `(Circulation. 2019;139:12-20. DOI: ${DOI}.)`,
    `Mon. Not. R. Astron. Soc. 400, 1-12 (2019) doi:${DOI}`,
    `Reed et al. eLife 2019;8:e412. DOI: https://doi.org/${DOI} 1 of 20`,
    `Reed, A. is with the University of the Shore, Tromsø, Norway.\nDigital Object Identifier ${DOI}`,
    `E-mail address: reed@shore.example (A. Reed).\nhttps://doi.org/${DOI}`,
    `The online version of this article (doi:${DOI}) contains supplementary material.`,
    `This article contains supporting information online at www.pnas.org/lookup/suppl/doi:${DOI}/-/DCSupplemental.`,
    `DOI:${DOI}Received 3 May 2018`,
    "DOI: 10.\n5555/tide.2019.0412",
    "doi:10.5555/ti\nde.2019.0412",
    "Citation: Reed A, Vale N (2019) Ninety years. PLoS ONE 14(3): e0212.\nhttps://doi.org/10.5555/\ntide.2019.0412",
  ])("is found as a publisher prints it: %j", async (lines) => {
    expect((await idsOf(printing(lines, { info: { Author: "Ada Reed" } }))).doi).toBe(DOI);
  });

  test.each([
    `Linked article: Shores 2001;3:1-9. doi:${DOI}`,
    `This article has been corrected. Shores 2020;4:9. doi:${DOI}`,
    `A preprint was published 2018, doi:${DOI}`,
    `World Health Organization. Floods. Shores 2001;3:1-9. doi:${DOI}`,
    `${PROSE.slice(0, 110)}\nand so on, as it was shown before by others. Nature 2001;3:1-9. doi:${DOI}`,
    `Shore Res 2001;3:1-9. doi:${DOI} is the paper under discussion`,
    `Lund B, et al. Gut 2001;68:1-9. doi:${DOI}`,
    `Lund B, Vale N. Floods. Shores 2001;3:1-9. doi:${DOI}`,
  ])("is not another work's: %j", async (lines) => {
    expect((await idsOf(printing(lines, { info: { Author: "Ada Reed" } }))).doi).toBeNull();
  });

  test("is never taken cut short, and the page's link makes it whole", async () => {
    const broken = "https://doi.org/10.5555/tide.2019.04\n12";
    const annotations = [`/Subtype /Link /Rect [0 0 9 9] /A << /S /URI /URI (https://doi.org/${DOI}) >>`];
    expect((await idsOf(printing(broken))).doi).toBeNull();
    expect((await idsOf(printing(broken, { annotations }))).doi).toBe(DOI);
  });

  test("keeps last digits that stand alone at the foot of the page", async () => {
    const foot = column(["https://doi.org/10.5555/tide.2019.", "0412"], { x: 72, y: 740, size: 8 });
    const pdf = pdfOfPlaced([[...typeset(opening("")), ...foot]]);
    expect((await idsOf(pdf)).doi).toBe("10.5555/tide.2019.0412");
  });

  test("is found in a running foot, which the text drops", async () => {
    const foot = { text: "Shores | 10.5555/tide.12", x: 72, y: 760, size: 8 };
    const pdf = pdfOfPlaced([opening(""), PROSE].map((page) => [...typeset(page), foot]));
    expect((await read("a.pdf", pdf)).markdown).not.toContain("10.5555");
    expect((await idsOf(pdf)).doi).toBe("10.5555/tide.12");
  });

  test("comes from the metadata only when the page gives none", async () => {
    const info = { doi: "10.5555/meta.1" };
    expect((await idsOf(pdfOf([opening("")], { info }))).doi).toBe("10.5555/meta.1");
    expect((await idsOf(pdfOf([opening("DOI: 10.5555/tide.12")], { info }))).doi).toBe("10.5555/tide.12");
  });
});

describe("other identifiers", () => {
  test.each([
    ["arXiv:2101.00010v2 [physics.ao-ph] 4 Jan 2021", { arxiv: "2101.00010" }],
    ["arXiv:hep-th/9901001v1 4 Jan 1999", { arxiv: "hep-th/9901001" }],
    ["Electronic copy available at: https://ssrn.com/abstract=1234567", { ssrn: "1234567" }],
  ])("are read from the stamp %j", async (text, expected) => {
    const pdf = pdfOfPlaced([[...typeset(opening("")), { text, x: 30, y: 600, angle: 90 }]]);
    expect(await idsOf(pdf)).toEqual({ ...NONE, ...expected });
  });

  test.each([
    ["2101.00010v3 (1).pdf", { arxiv: "2101.00010" }],
    ["hep-th9901001.pdf", { arxiv: "hep-th/9901001" }],
    ["10.5555_tide.12.pdf", { doi: "10.5555/tide.12" }],
    ["1234567.7654321.pdf", { doi: "10.1145/1234567.7654321" }],
    ["SSRN-id1234567.pdf", { ssrn: "1234567" }],
    ["978-0-306-40615-7.pdf", { isbn: "9780306406157" }],
    ["978-0-306-40615-8.pdf", {}],
    ["2019.0412.pdf", {}],
    ["reply to 2101.00010.pdf", {}],
  ])("are read from the name %j", async (name, expected) => {
    expect(await idsOf(pdfOf([opening("")]), name)).toEqual({ ...NONE, ...expected });
  });

  test("a book has the ISBN on its imprint page", async () => {
    const pdf = pdfOf(["# A Book of Tides", "© 1999\n\nISBN 0-306-40615-2", ...Array(40).fill(PROSE)]);
    expect((await idsOf(pdf)).isbn).toBe("9780306406157");
  });

  test("a note has those in its front matter or header, not those it mentions", async () => {
    expect(
      await idsOf("---\nDOI: https://doi.org/10.5555/tide.12\narxiv: 2101.00010\n---\nText.", "a.md"),
    ).toEqual({ ...NONE, doi: "10.5555/tide.12", arxiv: "2101.00010" });
    expect((await idsOf("# Tides\n\n**DOI:** 10.5555/tide.12\n\nText.", "a.md")).doi).toBe("10.5555/tide.12");
    expect(await idsOf("# To read\n\nhttps://doi.org/10.5555/other.1", "a.md")).toEqual(NONE);
  });
});
