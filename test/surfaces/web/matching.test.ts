import { expect, test } from "vitest";
import { pagesIn } from "../../../src/features/reading/outline.ts";
import { partsOf } from "../../../src/features/reading/parts.ts";
import { quotedPages } from "../../../src/features/reading/quoted-pages.ts";
import { isFound, matchOn } from "../../../src/surfaces/web/reading/browser/matching.ts";

/** The text layers with the highlight in «», or null. The quotation is in «» in the access copy. */
function lit(copy: string, ...layers: string[]): string | null {
  const [before = "", words = ""] = `<!-- page 1 -->\n${copy}`.split(/[«»]/);
  const text = `<!-- page 1 -->\n${copy.replace(/[«»]/g, "")}`;
  const span = { start: Buffer.byteLength(before), end: Buffer.byteLength(before + words) };
  const matches = quotedPages(Buffer.from(text), pagesIn(text), span).map((page) =>
    matchOn(layers[page.sheet - 1] ?? "", page),
  );
  const marked = matches.map(({ stretches }, at) =>
    stretches.reduceRight(
      (layer, { start, end }) => `${layer.slice(0, start)}«${layer.slice(start, end)}»${layer.slice(end)}`,
      layers[at] ?? "",
    ),
  );
  return isFound(matches) ? marked.join("\f") : null;
}

test.each([
  [
    "ligatures, broken words and accents",
    "It rained. «The first fields of Bélanger were significant.» Then it froze.",
    "It rained. «The ﬁrst ﬁelds of B´elanger were signiﬁ-cant.» Then it froze.",
  ],
  [
    "Markdown and raised letters",
    "## Yield\n\n«It was **4 kg m⁻²** at V_{max} &amp; [more](https://example.org/x) in June.»",
    "Yield«It was 4 kg m−2 at Vmax & more in June.»",
  ],
  [
    "words that the page has twice",
    "Peas were sown in March. The yield was doubled. Beans were sown in May. «The yield was doubled.» Frost came.",
    "Peas were sown in March. The yield was doubled. Beans were sown in May. «The yield was doubled.» Frost came.",
  ],
  [
    "a running head that repeats the title",
    "# «Growing peas in cold springs»\n\nPeas like cool weather, and are sown early.",
    "Growing peas in cold springs 12 «Growing peas in cold springs»Peas like cool weather, and are sown early.",
  ],
  [
    "columns that are drawn in another order",
    "Rain was scarce. «The wells of the valley ran low before the harvest was brought in.» Frost came late.",
    "«before the harvest was brought in.» Frost came late. Rain was scarce. «The wells of the valley ran low»",
  ],
  [
    "the cells of a table",
    "| Bed | Yield | Loss |\n| --- | --- | --- |\n| Bare | 1.0 | 0.5 |\n«| Straw | 1.0 [spans this column and the next] | |»\n| Bark | 1.0 | 0.5 |",
    "Bed Yield LossBare 1.0 0.5«Straw 1.0»Bark 1.0 0.5",
  ],
  [
    "a caption whose first word also follows its neighbour",
    "The market opened in the spring.\n\n«FIGURE 2 Women weave cloth in the hills.»",
    "The market opened in the spring.FIGURE 1 A goat.«FIGURE 2 Women weave cloth in the hills.»",
  ],
  [
    "a page's end, with its foot and the next head",
    "Rain was scarce. «The wells of the valley\n\n<!-- page 2 -->\n\nran low before harvest.» Frost came.",
    "Rain was scarce. «The wells of the valley» 417\fJournal of Gardens «ran low before harvest.» Frost came.",
  ],
])("a quotation is found across %s", (_, copy, expected) => {
  expect(lit(copy, ...expected.replace(/[«»]/g, "").split("\f"))).toBe(expected);
});

test.each([
  ["a scan", "«The wells of the valley ran low.»", ""],
  [
    "a page that has half of it",
    "«The wells of the valley ran low before harvest.»",
    "The wells of the valley were dug",
  ],
  [
    "another page with the same short words",
    "It is thought that «mulch helps» on slopes.",
    "Nobody says mulch helps.",
  ],
  [
    "two places that fit equally",
    "«The yield was doubled in June.»",
    "The yield was doubled in June. ".repeat(2),
  ],
  [
    "the page of a reader's note",
    "The wells of the valley ran low.\n\n###### Reader's note\n\n«The wells of the valley ran low.»",
    "The wells of the valley ran low.",
  ],
])("nothing is highlighted on %s", (_, copy, layer) => {
  expect(lit(copy, layer)).toBeNull();
});

test("the parts of a long text leave nothing out, and cut no character", () => {
  for (const text of ["", "Ærø is small.\n\n".repeat(9000), `a${"雨".repeat(40_000)}`]) {
    const bytes = Buffer.from(text);
    const parts = partsOf(bytes, { start: 0, end: bytes.length }, []);
    expect(parts.map(({ start, end }) => bytes.toString("utf8", start, end)).join("")).toBe(text);
    expect(parts.length > 1).toBe(text !== "");
  }
});
