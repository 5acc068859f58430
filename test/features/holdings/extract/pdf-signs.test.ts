import { describe, expect, test } from "vitest";
import { THIS_MACHINE } from "../../../../src/base/core/machine.ts";
import { describePrintedPages, printedPage } from "../../../../src/base/core/printed-pages.ts";
import { extract } from "../../../../src/features/holdings/extract/extract.ts";
import { withPiSigns } from "../../../../src/features/holdings/extract/pdf/pi-fonts.ts";
import { CHARACTER_WIDTH, column, type Placed, pdfOf, pdfOfPlaced, typeset } from "../../../support/pdf.ts";
import { PROSE, paragraphsOf, read } from "./reading.ts";

type Piece = string | (Partial<Placed> & { text: string });

const LINES = [
  "The first harbour master kept his tables",
  "in a green ledger, and he wrote down the",
  "height of the water at dawn and again at",
  "dusk, for thirty years, without any gap.",
];
const up = (text: string, size = 7): Piece => ({ text, y: 196, size });
const down = (text: string): Piece => ({ text, y: 202, size: 7 });
const rule = (from: number, to: number, y: number): string => `${from} ${792 - y} m ${to} ${792 - y} l S`;

/** Each piece starts where the last ended, unless it says otherwise. */
function line(...pieces: Piece[]): Placed[] {
  let x = 72;
  return pieces.map((piece) => {
    const placed = { x, y: 200, size: 10, ...(typeof piece === "string" ? { text: piece } : piece) };
    x = placed.x + placed.text.length * placed.size * CHARACTER_WIDTH;
    return placed;
  });
}

async function textOf(placed: Placed[]): Promise<string> {
  return (await paragraphsOf(pdfOfPlaced([placed]))).slice(1).join("\n");
}

describe("the signs in a PDF", () => {
  test.each<[string, Piece[]]>([
    ["Give 50 μg.", ["Give 50 ", { text: "\uf06d", font: "SymbolMT" }, "g."]],
    ["Give ≥5 μg.", ["Give ", { text: "³5 m", font: "Symbol" }, "g."]],
    ["Consent ☑ given.", ["Consent ", { text: "\uf0fe", font: "Wingdings-Regular" }, " given."]],
    ["Kept at \ufffd20 degrees.", ["Kept at \ue01220 degrees."]],
    [
      "About 10⁻⁶ of H₂O.",
      ["About 10", up("−"), { text: "6", y: 196, size: 7, bold: true }, " of H", down("2"), "O."],
    ],
    ["About 10⁵ spores.", ["About 10", up("5", 10), " spores."]],
    ["About 10^{2.5} at T_{b}.", ["About 10", up("2.5"), " at T", down("b"), "."]],
    ["About 10⁷ mites.", ["About 10", { text: "7", y: 198, size: 10 }, " mites."]],
    [
      "About 10⁵ spores, all told.",
      [
        "About 10",
        { text: "spores, all told.", x: 120 },
        { text: "Later.", x: 72, y: 20, angle: 90 },
        { text: "5", x: 112, y: 196, size: 7 },
      ],
    ],
    ["At 7.00±3.51 km.", ["At 7.00", { text: "6", font: "AdvP3D3256" }, "3.51 km."]],
    ["So p<0.05.", ["So p", { text: ",", font: "Universal-GreekwithMathPi" }, "0.05."]],
    ["Give 50 μg now.", ["Give 50 ", { text: "m", font: "MathematicalPi-One" }, "g now."]],
    ["So x≠0.", ["So x", { text: "6", font: "CMSY10" }, "=0."]],
    [
      "At −20.",
      [
        { text: "At ", drawing: "/Span<</ActualText<FEFFF02D>>> BDC" },
        { text: "\uf06d", font: "Symbol", drawing: "EMC" },
        "20.",
      ],
    ],
    [
      "At \ufffd20.",
      [
        { text: "At ", drawing: "/Span<</ActualText(?)>> BDC" },
        { text: "\uf06d", font: "Symbol", drawing: "EMC" },
        "20.",
      ],
    ],
    ["The mean x̄ rose.", ["The mean ¯", { text: "x", x: 117, bold: true }, " rose."]],
    ["So β̂ rose.", ["So ", { text: "ˆ", y: 197.5, bold: true }, { text: "β", x: 87 }, " rose."]],
    ["A spare ¯ x stays.", ["A spare ¯ ", { text: "x", bold: true }, " stays."]],
    ["It is 0.3̄ in all.", [{ text: "It is 0.3 in all.", drawing: rule(112, 117, 192) }]],
    ["Join A̅B̅ to it.", [{ text: "Join AB to it.", drawing: rule(97, 107, 192) }]],
    ["A rule runs above.", [{ text: "A rule runs above.", drawing: rule(66, 97, 192) }]],
    ["So a ∉ B.", ["So a /", { text: "∈", x: 96, bold: true }, " B."]],
    ["Use +/= here.", ["Use +/", { text: "=", bold: true }, " here."]],
    ["On the 4th day.", ["On the 4", up("th"), " day."]],
    ["It took 2 3/4 hours.", ["It took 2", up("3"), "/", down("4"), " hours."]],
    [
      "It took 2 1/4 hours.",
      [
        "It took 2",
        up("1"),
        { text: "4", x: 117, y: 203.5, size: 7, drawing: rule(117, 120.5, 197.5) },
        " hours.",
      ],
    ],
    ["Give ~~30~~45 drops.", [{ text: "Give 3045 drops.", drawing: rule(97, 107, 197) }]],
    ["Underlined words stand.", [{ text: "Underlined words stand.", drawing: rule(72, 122, 201) }]],
    ["A grid runs behind.", [{ text: "A grid runs behind.", drawing: rule(20, 400, 197) }]],
  ])("are read as %s", async (text, pieces) => {
    expect(await textOf(line(...pieces))).toBe(text);
  });

  test("flag the file where one cannot be read, in any format", async () => {
    expect((await read("a.pdf", pdfOf(["Kept at \u000120 degrees."]))).flags).toEqual(["unreadable-glyphs"]);
    expect((await read("a.md", "Kept at \ufffd20 degrees.")).flags).toEqual(["unreadable-glyphs"]);
  });
});

describe("the sentences of a PDF", () => {
  test.each([40, 300])("have no line numbers from the margin at %i", async (x) => {
    const lines = column(LINES, { x: 72, y: 200 });
    expect(await textOf(lines.flatMap((one, at) => [one, { ...one, text: `${at + 98}`, x }]))).toBe(
      LINES.join(" "),
    );
  });

  test.each([
    ["The water fell, with a mean change of -", "of -0.78"],
    ["The water fell by a very small height -", "height - 0.78"],
  ])("keep a minus with its number, and a dash apart: %s", async (first, read) => {
    expect(await textOf(column([first, "0.78 feet in all."], { x: 72, y: 200 }))).toContain(read);
  });

  test("keep the numbers of a list", async () => {
    const items = column(
      LINES.map((text) => `Read ${text}`),
      { x: 72, y: 200 },
    );
    expect(await textOf(items.flatMap((one, at) => [{ ...one, text: `${at + 1}`, x: 50 }, one]))).toContain(
      "3 Read height",
    );
  });

  test("begin with their drop capital", async () => {
    const lines = column(LINES, { x: 72, y: 200 }).map((one, at) =>
      at < 2 ? { ...one, x: 88, text: one.text.replace(/^T/, "") } : one,
    );
    expect(await textOf([{ text: "T", x: 72, y: 212, size: 28 }, ...lines])).toBe(LINES.join(" "));
  });

  test("end with their number, if it is alone on a right-to-left line", async () => {
    const words = "המחקר הראשון על עצי הזית בכפר פורסם בשנת";
    const above = { text: [...words].reverse().join(""), x: 300 - 5 * words.length, y: 200 };
    expect(await textOf([above, { text: ".1995", x: 275, y: 212 }])).toBe(`${words} 1995.`);
    expect(await textOf([above, { text: ".05", x: 150, y: 212 }])).toContain(".05");
  });

  test("run from right to left, around numbers and Latin words", async () => {
    const seen = (text: string): string => [...text].reverse().join("");
    const bold = (text: string): Piece => ({ text, bold: true });
    const placed = line(
      bold(".1998"),
      seen(" עצים בשנת "),
      bold("Olea europaea"),
      seen(" מיני "),
      bold("45"),
      seen("בכפר נמדדו "),
    );
    expect(await textOf(placed)).toBe("בכפר נמדדו 45 מיני Olea europaea עצים בשנת 1998.");
  });
});

describe("the pages of a PDF", () => {
  const pageWith = (head: string, at: number): Placed[] => [
    { text: head, x: 72, y: 40, size: 8 },
    ...typeset(`${"Again. ".repeat(at)}${PROSE}`),
  ];

  test.each([
    [
      ["", "418 Estuary Studies 12", "419 Estuary Studies 12", "420 Estuary Studies 12"],
      undefined,
      "417 418 419 420",
    ],
    [["ii", "iii", "1", "2"], undefined, "ii iii 1 2"],
    [["", "", ""], "0 << /S /r >> 1 << /S /D /St 9 >>", "i 9 10"],
    [["88", "89", "90"], "0 << /S /D >>", "88 89 90"],
    [["Studies 2021", "Studies 2021", "Studies 2021"], undefined, "1 2 3"],
  ])("headed %j and labelled %s are cited as %s", async (heads, labels, cited) => {
    const { printedPages = [] } = await read(
      "a.pdf",
      pdfOfPlaced(heads.map(pageWith), labels ? { labels } : {}),
    );
    const copy = Buffer.from(
      `---\nocr: false\nprinted-pages: "${describePrintedPages(printedPages)}"\n---\n`,
    );
    expect(heads.map((_, at) => printedPage(copy, at + 1)).join(" ")).toBe(cited);
  });

  const drawing = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q";
  const scan = [{ text: "Received by the county record office", x: 72, y: 300, drawing }];
  const withoutOcr = { machine: { ...THIS_MACHINE, env: {} } };

  test("are named where they are scanned and there is no OCR", async () => {
    const figure = [{ text: "Figure 1: The harbour.", x: 72, y: 300, drawing }];
    expect(
      await extract("a.pdf", pdfOfPlaced([typeset(PROSE), scan, scan, figure, []]), withoutOcr),
    ).toMatchObject({
      flags: ["unread-pages:2-3"],
      markdown: expect.stringContaining("<!-- page 2 -->\n\n[This page is a picture"),
    });
  });

  test("are named where they outnumber the printed ones", async () => {
    expect(await extract("a.pdf", pdfOfPlaced([typeset(PROSE), scan, scan, scan]), withoutOcr)).toMatchObject(
      {
        flags: ["unread-pages:2-4"],
      },
    );
  });

  test.each([
    ["large", [{ text: "CONFIDENTIAL: DO NOT CIRCULATE", x: 72, y: 300, size: 18, drawing }]],
    [
      "long",
      [0, 1, 2, 3, 4].map((at) => ({
        text: PROSE.slice(at, at + 110),
        x: 40,
        y: 700 + 9 * at,
        size: 7,
        drawing,
      })),
    ],
  ])("are no text for having a %s stamp", async (_, page) => {
    expect(await extract("a.pdf", pdfOfPlaced([page]), withoutOcr)).toMatchObject({ flag: "no-text" });
  });

  test("are no text for having a stamp", async () => {
    expect(await extract("a.pdf", pdfOfPlaced([scan]), withoutOcr)).toMatchObject({ flag: "no-text" });
  });
});

describe("a formula in a PDF", () => {
  const under = (text: string, x: number): Piece => ({ text, x, y: 203, size: 7 });

  test.each<[string, Piece[]]>([
    [
      "We find 1.21^{+0.30}_{−0.24}, and so stop here.",
      ["We find 1.21", up("+0.30"), under("−0.24", 132), { text: ", and", bold: true }, " so stop here."],
    ],
    ["We find 1.21^{+0.30}_{−0.24}", ["We find 1.21", up("+0.30"), under("−0.24", 132)]],
    ["x=1.2^{+0.305}_{−0.245}", ["x=1.2", up("+0.305"), under("−0.245", 97)]],
  ])("keeps both limits with their figure: %s", async (expected, pieces) => {
    expect(await textOf(line(...pieces))).toBe(expected);
  });

  const root = (covered: number, sign: Partial<Placed> = {}): Piece => ({
    text: "√",
    y: 191,
    drawing: covered > 0 ? rule(117, 117 + 5 * covered, 191) : "",
    ...sign,
  });

  test.each<[string, Piece[]]>([
    ["r = 3 − √49", [root(2), "49"]],
    ["r = 3 − √49", [root(0), "49"]],
    ["r = 3 − √(16 + 9) + 2", [root(6), "16 + 9 + 2"]],
    ["r = 3 − √(2)x", [root(1), "2x"]],
    ["r = 3 − √(x² + 9)", [root(5.7, { text: "p", font: "CMEX10" }), "x", up("2"), " + 9"]],
  ])("keeps a root on its line, and shows how far it reaches: %s", async (expected, pieces) => {
    expect(await textOf(line("r = 3 − ", ...pieces))).toBe(expected);
  });
});

test("a figure as wide as a sign of arithmetic, in a font that is not known, is marked", () => {
  const font = (width: number) => ({
    name: "AdvP123",
    widths: new Map([["6", width]]),
    drawn: "6",
    glyphs: [],
  });
  expect([withPiSigns("6", font(0.833)), withPiSigns("6", font(0.5))]).toEqual(["\ufffd", "6"]);
});
