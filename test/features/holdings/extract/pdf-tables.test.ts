import { describe, expect, it } from "vitest";
import { readPdf } from "../../../../src/features/holdings/extract/pdf/pdf.ts";
import { column, type Placed, pdfOfPlaced } from "../../../support/pdf.ts";

const LEFTS = [72, 220, 320, 420];
const TRIAL = [
  ["Outcome", "Drug", "Placebo", "P"],
  ["Deaths", "12 (4%)", "30 (10%)", "0.01"],
  ["Rash", "", "17", ""],
  ["Weight change", "−2.5", "+0.4", "<0.001"],
];
const TABLE = `| Outcome | Drug | Placebo | P |
| --- | --- | --- | --- |
| Deaths | 12 (4%) | 30 (10%) | 0.01 |
| Rash |  | 17 |  |
| Weight change | −2.5 | +0.4 | <0.001 |`;
const CAPTION = "Table 1. Outcomes at one year";
const OPENING = column(
  [
    "The tide tables of the estuary were kept by three harbour masters in turn, and each of",
    "them wrote down the height of the water at dawn and again at dusk.",
  ],
  { x: 72, y: 200 },
);

/** Drawn a cell at a time. A cell's lines are parted by "/". */
function grid(rows: string[][], top: number, lefts = LEFTS): Placed[] {
  let next = top;
  return rows.flatMap((row) => {
    const y = next;
    next += 12 * Math.max(...row.map((cell) => cell.split("/").length));
    return row.flatMap((cell, at) => (cell ? column(cell.split("/"), { x: lefts[at] ?? 0, y }) : []));
  });
}

function captioned(table: Placed[]): Placed[] {
  return [...OPENING, { text: CAPTION, x: 72, y: 280 }, ...table];
}

async function copyOf(...pages: Placed[][]): Promise<string> {
  const read = await readPdf(pdfOfPlaced(pages));
  return read.readable ? read.markdown : read.reason;
}

describe("a table in a PDF", () => {
  it("keeps each figure in its column, past empty cells, under its caption", async () => {
    expect(await copyOf(captioned(grid(TRIAL, 300)))).toContain(`dusk.\n\n${CAPTION}\n\n${TABLE}\n`);
  });

  it("gets the caption that is printed below it", async () => {
    const page = [...OPENING, ...grid(TRIAL, 300), { text: CAPTION, x: 72, y: 360 }];
    expect(await copyOf(page)).toContain(`${CAPTION}\n\n${TABLE}\n`);
  });

  it("is the same when drawn a column at a time", async () => {
    expect(await copyOf(captioned(grid(TRIAL, 300).sort((a, b) => a.x - b.x)))).toContain(TABLE);
  });

  it("keeps a row whole when its cells wrap, and a subheading on its own row", async () => {
    const rows = [
      TRIAL[0] ?? [],
      ["Harms"],
      ["Days in/hospital", "4/(2 to 6)", "5", "0.2"],
      ["A|B", "1", "2", "0.9"],
    ];
    const expected =
      "| Harms |  |  |  |\n| Days in hospital | 4 (2 to 6) | 5 | 0.2 |\n| A\\|B | 1 | 2 | 0.9 |";
    expect(await copyOf(captioned(grid(rows, 300)))).toContain(expected);
    const byLine = grid(rows, 300).sort((a, b) => a.y - b.y);
    expect(await copyOf(captioned(byLine))).toContain(expected);
  });

  it("mends a number that a narrow column broke", async () => {
    const rows = [TRIAL[0] ?? [], ["Deaths", "1", "2", "0.0/8"], ["Rash", "3", "4", "<0./01"]];
    expect(await copyOf(captioned(grid(rows, 300)))).toContain("| 2 | 0.08 |\n| Rash | 3 | 4 | <0.01 |");
  });

  it("has its headings on the next page too, whether or not they are printed there", async () => {
    const first = [...OPENING, { text: CAPTION, x: 72, y: 660 }, ...grid(TRIAL, 680)];
    const copy = await copyOf(first, grid(TRIAL, 72), grid(TRIAL, 72), grid(TRIAL.slice(1), 72));
    expect(copy.split(TABLE)).toHaveLength(5);
  });

  it("keeps a row whole when a page break cuts it", async () => {
    const first = [...OPENING, { text: CAPTION, x: 72, y: 660 }, ...grid(TRIAL, 680)];
    const rest = [["in kilograms", "(1.1)", "(0.9)"], ...TRIAL.slice(1)];
    expect(await copyOf(first, grid(rest, 72))).toContain(
      "| Weight change in kilograms | −2.5 (1.1) | +0.4 (0.9) | <0.001 |",
    );
  });

  it("keeps a widely spaced range in one cell", async () => {
    const rows = [
      ["Age", "Range", "", "", "P"],
      ["Young", "3.3", "-", "9.0", "0.1"],
      ["Old", "4.2", "-", "8.5", "0.2"],
    ];
    expect(await copyOf(captioned(grid(rows, 300, [72, 220, 243, 256, 320])))).toContain(
      "| Old | 4.2 - 8.5 | 0.2 |",
    );
  });

  it("says so where two figures are printed touching", async () => {
    expect(await copyOf(captioned(grid([...TRIAL, ["Age", "0.9935.4", "", "0.1"]], 300)))).toContain(
      "could not all be told apart",
    );
  });

  it("says so where its columns cannot be told apart", async () => {
    const lines = column(["Outcome Drug Placebo", "Deaths 12 30", "Rash 4 7", "Falls 1 2"], {
      x: 72,
      y: 300,
    });
    expect(await copyOf(captioned(lines))).toContain(`${CAPTION}\n\n[The columns of this table could not`);
  });
});

describe("what is no table", () => {
  const lines = ["the water rose by 12 feet in the night and", "then fell again before the masters woke up"];
  const prose = (x: number): Placed[] => column([...lines, ...lines, ...lines], { x, y: 300 });

  it("is prose in two columns, even under a table's caption and drawn across the page", async () => {
    const page = [...prose(72), ...prose(320)];
    expect(await copyOf(captioned(page))).not.toContain("|");
    expect(await copyOf(captioned(page.sort((a, b) => a.y - b.y)))).not.toContain("|");
  });

  it("is a numbered list, or a list of contents", async () => {
    const list = grid(
      [
        ["1.", "Measure at dawn"],
        ["2.", "Write it down"],
        ["3.", "12 hours later, again"],
      ],
      300,
      [72, 100],
    );
    const contents = grid(
      [
        ["Tides", "3"],
        ["Rods", "17"],
        ["Masters", "40"],
      ],
      400,
    );
    const copy = await copyOf([...OPENING, ...list, ...contents]);
    expect(copy).toContain("1. Measure at dawn\n\n2. Write it down\n\n3. 12 hours later, again");
    expect(copy).not.toContain("|");
  });
});

it.each(["Figure 1. Heights of the water at dawn, by", "¹ The heights of the water are given by"])(
  "does not let %j take up the sentence that it interrupts",
  async (aside) => {
    const rest = "month and by port, for all the years kept";
    const copy = await copyOf([
      { text: "Tides of the estuary", x: 72, y: 100, size: 18 },
      ...column(
        ["The tables of the estuary were kept by the", "three harbour masters in turn, and each of"],
        { x: 72, y: 300 },
      ),
      ...column([aside, rest], { x: 72, y: 400 }),
      ...column(["them wrote down the height of the water at", "dawn and again at dusk."], {
        x: 320,
        y: 300,
      }),
    ]);
    expect(copy).toContain("and each of them wrote down");
    expect(copy).toContain(`\n\n${aside} ${rest}\n`);
  },
);

describe("a figure that is printed across columns", () => {
  it("says so, and one that is only wide or beside an empty cell does not", async () => {
    const rows = [
      ["Source", "Drug group", "Sham group", "P"],
      ["Scale", "0.14 (0.1)", "0.10 (0.1)", "0.01"],
      ["Shape", "0.09 (0.2)", "0.06 (0.3)", "0.02"],
      ["Noise", "0.031 (0.25)", "", "0.03"],
    ];
    const total = grid([["Total", "0.24 (0.2)", "0.04"]], 348, [72, 255, 420]);
    const copy = await copyOf(captioned([...grid(rows, 300, [72, 220, 290, 420]), ...total]));
    expect(copy).toContain("| Noise | 0.031 (0.25) |  | 0.03 |");
    expect(copy).toContain("| Total | 0.24 (0.2) [spans this column and the next] |  | 0.04 |");
  });
});

describe("the figures of a tight table", () => {
  it.each([0.5, 0.2, -0.6])("are told apart where they touch, %d points from each other", async (gap) => {
    const rows = [
      ["Outcome", "Drug", "P", "Sham"],
      ["Age", "5.5", "0.993", "5.4"],
      ["Male", "6", "0.247", "24 (49.0)"],
    ];
    const copy = await copyOf(captioned(grid(rows, 300, [72, 220, 300, 325 + gap])));
    for (const row of rows) expect(copy).toContain(`| ${row.join(" | ")} |`);
  });

  it("are not looked for in a kerned number that begins a line of text", async () => {
    const copy = await copyOf([
      ...OPENING,
      { text: "187", x: 72, y: 224 },
      { text: "0, when the last of them died.", x: 86.7, y: 224 },
      { text: "A", x: 72, y: 260 },
      { text: "Appendix", x: 86.7, y: 300 },
    ]);
    expect(copy).toContain("1870, when");
  });

  it("are put together where a p-value is broken, but not where two are stacked", async () => {
    const copyUnder = (heading: string): Promise<string> =>
      copyOf(
        captioned(
          grid(
            [
              ["Outcome", "Drug", heading],
              ["Age", "5.5", "0.9/93"],
              ["Male", "6", "0.2/47"],
            ],
            300,
          ),
        ),
      );
    expect(await copyUnder("P")).toContain("| Age | 5.5 | 0.993 |");
    expect(await copyUnder("r")).toContain("| Age | 5.5 | 0.9 93 |");
  });

  it("say that one in the middle of three columns may span them", async () => {
    const rows = [
      ["Source", "Slow", "Mean", "Fast"],
      ["Scale", "0.14", "0.15", "0.17"],
      ["Total", "", "0.55", ""],
      ["Shape", "0.24", "0.25", "0.27"],
    ];
    expect(await copyOf(captioned(grid(rows, 300)))).toContain(
      "| Total |  | 0.55 [may span the empty columns beside it] |  |",
    );
  });
});
