import { describe, expect, test } from "vitest";
import { column, type Placed, pdfOf, pdfOfPlaced, typeset } from "../../../support/pdf.ts";
import { PROSE, paragraphsOf } from "./reading.ts";

const LEFT = [
  "The first harbour master kept his tables",
  "in a green ledger, and he wrote down the",
  "height of the water at dawn and again at",
];
const RIGHT = [
  "dusk, for thirty years, without a single",
  "gap, until the flood carried the harbour",
  "office and all of its shelves out to sea.",
];
const SENTENCE = [...LEFT, ...RIGHT].join(" ");
const left = column(LEFT, { x: 72, y: 200 });
const right = column(RIGHT, { x: 300, y: 200 });

async function onePage(placed: Placed[]): Promise<string[]> {
  return (await paragraphsOf(pdfOfPlaced([placed]))).slice(1);
}

describe("the text of a PDF", () => {
  test("has page marks, headings and whole paragraphs", async () => {
    const pdf = pdfOf([
      `# Tides of the Estuary\n\n${PROSE}\n\n## The ledgers\n\n${PROSE}`,
      "",
      "## References\n\n[1] A. Reed. Ledgers. 1990.\n[2] B. Lund. Floods. 1991.",
    ]);
    expect(await paragraphsOf(pdf)).toEqual([
      "<!-- page 1 -->",
      "# Tides of the Estuary",
      PROSE,
      "## The ledgers",
      PROSE,
      "<!-- page 2 -->",
      "<!-- page 3 -->",
      "## References",
      "[1] A. Reed. Ledgers. 1990.",
      "[2] B. Lund. Floods. 1991.",
    ]);
  });

  test.each([
    ["in order", [...left, ...right]],
    ["right column first", [...right, ...left]],
    ["row by row", left.flatMap((line, at) => [line, ...right.slice(at, at + 1)])],
  ])("reads two columns drawn %s", async (_order, placed) => {
    expect(await onePage(placed)).toEqual([SENTENCE]);
  });

  test("keeps footnotes and captions out of the paragraph that they interrupt", async () => {
    const footnote = { text: "* The ledger is now lost.", x: 72, y: 260, size: 8 };
    const caption = { text: "Figure 1: The harbour office.", x: 300, y: 170 };
    expect(await onePage([...left, footnote, caption, ...right])).toEqual([
      SENTENCE,
      footnote.text,
      caption.text,
    ]);
  });

  test("does not run a column on from the address at its foot", async () => {
    const address = ["Correspondence to: the harbour master of", "the northern estuary (office@example.org)"];
    const placed = [...left, ...column(address, { x: 72, y: 270 }), ...right];
    expect(await onePage(placed)).toEqual([SENTENCE, address.join(" ")]);
  });

  test("starts a paragraph at an indent", async () => {
    const second = [
      { text: "His successor began again in a red", x: 90, y: 236 },
      { text: "ledger.", x: 72, y: 248 },
    ];
    expect(await onePage([...column(RIGHT, { x: 72, y: 200 }), ...second])).toEqual([
      RIGHT.join(" "),
      "His successor began again in a red ledger.",
    ]);
  });

  test.each([
    ["the obser-", "vations", "the observations"],
    ["a low-water mark and a low-", "water line", "a low-water mark and a low-water line"],
    ["a self-", "recording gauge", "a self-recording gauge"],
    ["the Anglo-", "Dutch survey", "the Anglo-Dutch survey"],
    ["both spring-", "and neap tides", "both spring- and neap tides"],
    ["at https://example.org/tide-", "tables now", "at https://example.org/tide-tables now"],
    ["the ﬁrst ﬂood", "was diﬀerent", "the first flood was different"],
    ["潮汐的观测记录每天", "进行两次。", "潮汐的观测记录每天进行两次。"],
  ])("joins %j and %j", async (first, second, joined) => {
    expect((await onePage(column([first, second], { x: 72, y: 200 }))).join("\n")).toBe(joined);
  });

  test("gives a word divided between pages whole, on the first", async () => {
    const first = column([...LEFT.slice(0, 2), "height of the water with his own instru-"], {
      x: 72,
      y: 500,
    });
    const paragraphs = await paragraphsOf(
      pdfOfPlaced([first, column(["ments, every day."], { x: 72, y: 200 })]),
    );
    expect(paragraphs.slice(1)).toEqual([
      expect.stringMatching(/own instruments,$/),
      "<!-- page 2 -->",
      "every day.",
    ]);
  });

  test.each([
    ["height of the water, which changed by −", "12 cm in every tide.", "by −12 cm", "in every tide."],
    ["height of the water on each day for 10–", "14 weeks of the year.", "10–14 weeks", "of the year."],
    ["height of the water, which rose by 120", "mm in every tide.", "120 mm", "in every tide."],
    ["height of the water on no fewer than 12", "500 days in all.", "12 500 days", "in all."],
    ["height of the water, and found that p <", "0.05 in every tide.", "p < 0.05 in", "every tide."],
    ["height of the water in the year 1834", "when it was new.", "year 1834", "when it was new."],
  ])("gives a number divided between pages whole: %j, %j", async (last, first, whole, rest) => {
    const pages = [
      column([...LEFT.slice(0, 2), last], { x: 72, y: 500 }),
      column([first], { x: 72, y: 200 }),
    ];
    const [before = "", ...after] = (await paragraphsOf(pdfOfPlaced(pages))).slice(1);
    expect([before.slice(-whole.length), ...after]).toEqual([whole, "<!-- page 2 -->", rest]);
  });

  test("reads a Japanese font that names one of Adobe's character tables", async () => {
    const words = "潮の高さは毎日二回、港の入口で測られた。".repeat(2);
    const drawn = pdfOfPlaced([column([words, words, words], { x: 72, y: 200 })]).toString("latin1");
    // Each change keeps the length, so the file's index stays true.
    const named = drawn
      .replaceAll("/Ordering (Identity)", "/Ordering (Japan1)  ")
      .replace(/\/Identity-H( \/DescendantFonts .*?) \/ToUnicode \d+ 0 R/g, (all, fonts) =>
        `/UniJIS-UCS2-H${fonts}`.padEnd(all.length),
      );
    expect((await paragraphsOf(Buffer.from(named, "latin1"))).join("")).toContain(words);
  });

  test("sets accents on their letters and keeps exponents raised", async () => {
    const placed = [
      { text: "Caf´", x: 72, y: 200 },
      { text: "e Ko", x: 87, y: 200 },
      { text: "¨ln holds 10", x: 102, y: 200 },
      { text: "4", x: 162, y: 196, size: 7 },
      { text: "litres.", x: 170, y: 200 },
    ];
    expect(await onePage(placed)).toEqual(["Café Köln holds 10⁴ litres."]);
  });

  test("drops running heads, page numbers, stamps and watermarks", async () => {
    const pages = [0, 1, 2].map((at) => [
      { text: `Estuary Studies ${41 + at}`, x: 72, y: 40, size: 8 },
      ...typeset(`${"Again. ".repeat(at)}${PROSE}`),
      { text: `${at + 1}`, x: 300, y: 700 },
      { text: "Downloaded on Monday", x: 20, y: 500, angle: 90 },
      { text: "DRAFT", x: 200, y: 500, size: 60, angle: 45 },
    ]);
    const paragraphs = await paragraphsOf(pdfOfPlaced(pages));
    expect(paragraphs.filter((text) => !text.startsWith("<!--"))).toEqual(
      [0, 1, 2].map((at) => "Again. ".repeat(at) + PROSE),
    );
  });

  test("keeps pages that merely begin alike", async () => {
    expect(await paragraphsOf(pdfOf(["Reading 1 was high.", "Reading 2 was high."]))).toContain(
      "Reading 2 was high.",
    );
  });

  test("drops a manuscript's line numbers", async () => {
    const lines = column([...LEFT, ...LEFT, ...LEFT, ...RIGHT], { x: 72, y: 200 });
    const numbered = lines.flatMap((line, at) => [{ ...line, text: `${at + 31}`, x: 40 }, line]);
    expect(await onePage(numbered)).toEqual([lines.map(({ text }) => text).join(" ")]);
  });

  test("reads a page that is set sideways", async () => {
    expect(await onePage(RIGHT.map((text, at) => ({ text, x: 200 + 12 * at, y: 600, angle: 90 })))).toEqual([
      RIGHT.join(" "),
    ]);
  });

  test("cannot pass for markup or a page mark", async () => {
    const printed = [
      PROSE,
      "<!-- page 9 -->",
      "Write <b>so</b> if p < 0.05.",
      "``` opens code.",
      "![a](b.png) shows.",
      "        Set in.",
      "Ring\u0007 it.",
    ];
    expect((await paragraphsOf(pdfOf([printed.join("\n\n")]))).slice(2)).toEqual([
      "&lt;!-- page 9 -->",
      "Write &lt;b>so&lt;/b> if p < 0.05.",
      "\\``` opens code.",
      "![a]\\(b.png) shows.",
      "Set in.",
      "Ring\ufffd it.",
    ]);
  });
});
