import { describe, expect, test } from "vitest";
import { column, type Placed, pdfOf, pdfOfPlaced } from "../../../support/pdf.ts";
import { PROSE, read } from "./reading.ts";

const TITLE = "Ninety Years of Tides in a Northern Estuary";
const title = column(["Ninety Years of Tides", "in a Northern Estuary"], {
  x: 72,
  y: 170,
  size: 16,
  bold: true,
});
const text = column(["Abstract", ...Array(8).fill(PROSE.slice(0, 85))], { x: 72, y: 320 });
const large = (words: string): Placed => ({ text: words, x: 72, y: 110, size: 24 });

describe("what a PDF says of itself", () => {
  test.each(["Microsoft Word - tides.doc", "untitled", "est.0042 1..12", "Some Other Paper Entirely"])(
    "the page outranks the metadata title %j",
    async (Title) => {
      expect((await read("a.pdf", pdfOfPlaced([[...title, ...text]], { info: { Title } }))).title).toBe(
        TITLE,
      );
    },
  );

  test.each([
    [[large("Journal of Coastal Records")]],
    [[large("Original Research")]],
    [[large("Northern Shores"), { text: "Northern Shores 12 (2019) 41–60", x: 72, y: 50, size: 8 }]],
  ])("a banner is not the title (%#)", async (banner) => {
    expect((await read("a.pdf", pdfOfPlaced([[...banner, ...title, ...text]]))).title).toBe(TITLE);
  });

  test("a cover sheet is seen through", async () => {
    const cover = column(["This is a repository copy.", "Please respect its licence."], { x: 72, y: 200 });
    expect((await read("a.pdf", pdfOfPlaced([cover, [...title, ...text]]))).title).toBe(TITLE);
  });

  test("metadata gives the spelling of a title set in capitals", async () => {
    const pdf = pdfOf([`# ${TITLE.toUpperCase()}*\n\n${PROSE}`], { info: { Title: TITLE } });
    expect((await read("a.pdf", pdf)).title).toBe(TITLE);
  });

  test("authors and year are read where they are plain", async () => {
    const byline = [
      { text: "Ada Reed", x: 72, y: 230, size: 12 },
      { text: "a", x: 120, y: 226, size: 8 },
      { text: ", Bo van Lund and C. D. Ito", x: 124, y: 230, size: 12 },
      { text: "University of the North", x: 72, y: 250, size: 9 },
      { text: "© 2019 The Authors", x: 72, y: 600, size: 8 },
    ];
    expect(await read("a.pdf", pdfOfPlaced([[...title, ...byline, ...text]]))).toMatchObject({
      authors: ["Ada Reed", "Bo van Lund", "C. D. Ito"],
      year: 2019,
    });
  });

  test("nothing is claimed for plain prose, whoever typed it", async () => {
    const pdf = pdfOf([`${PROSE} That was in 1987.`], {
      info: { Title: "scan_0042_b", Author: "Office Clerk" },
    });
    expect(await read("a.pdf", pdf)).toMatchObject({ title: null, authors: [], year: null });
  });
});
