import { describe, expect, test } from "vitest";
import { blocksOf } from "../../../../src/base/core/blocks.ts";
import { isAmong, withPages } from "../../../../src/features/verification/manuscript/roles/cited-pages.ts";
import {
  layoutOf,
  sentencesBeside,
} from "../../../../src/features/verification/manuscript/roles/citing-sentences.ts";
import {
  keyedEntries,
  referenceList,
} from "../../../../src/features/verification/manuscript/roles/entries.ts";
import { marksIn } from "../../../../src/features/verification/manuscript/roles/marks.ts";
import { Resolver } from "../../../../src/features/verification/manuscript/roles/resolver.ts";
import { WrittenCitations } from "../../../../src/features/verification/roles/written-citations.ts";

test.each([
  ["Vale 2020, pp. 4, 9 and 12", [4, 9, 12]],
  ["Vale 2020, 9f.", [9, 10]],
  ["Vale 2020, p. 9 ff.", [9, 10, 11, 12]],
  ["Vale 2020, p. 9 for details", [9]],
  ["Vale J. Tea. BMJ. 2020;368(2):4.", null],
])("the pages of “%s” are %j", (words, expected) => {
  const { pages } = withPages(new Resolver([], []).key("vale"), words);
  expect(pages ? [4, 5, 9, 10, 11, 12].filter((page) => isAmong(`${page}`, pages)) : null).toEqual(expected);
});

test.each([
  ["Sleep fell by 20% [1, 2].", true],
  ["Sleep fell by 20% [1], [2].", true],
  ["Sleep fell by 20% (Vale 2020, p. 4; see also Reed 2019).", true],
  ["Vale (2020) and Reed (2019) found a fall of 20%.", true],
  ["Sleep fell by 20% [1], and mood did not change [2].", false],
  ["Vale (2020) found a fall of 20%, and Reed (2019) none.", false],
  ["Sleep fell by 20%,[^a] and mood did not change.[^b]\n\n[^a]: Vale (2020).\n[^b]: Reed (2019).", false],
])("whether “%s” gives each work for all that it says: %s", (text, together) => {
  const [sentence] = sentencesBeside(
    { text, entries: [], keys: [] },
    layoutOf(text),
    [],
    new WrittenCitations([]),
  );
  expect([sentence?.cited.length, sentence?.citesTogether]).toEqual([2, together]);
});

describe("marks", () => {
  test.each<[string, (number | string)[]]>([
    ["It fell [3].", [3]],
    ["It fell \\[1,3–5] and [7]–[9], as in [10, p. 4].", [1, 3, 4, 5, 7, 8, 9, 10]],
    ["It fell.³⁻⁵ It rose.^{1,2} So did COVID-19.⁷", [3, 4, 5, 1, 2, 7]],
    ["It was 25 kg/m², or 10⁶ cells, with R² high and ¹⁸F low.⁴", [4]],
    ["The median was 14 [12–15], 95% CI [3, 9], in [0, 1].", []],
    ["It fell by 20% [1, 2], and by day 7 [3–5].", [1, 2, 3, 4, 5]],
    ["It fell (1). It rose (2,3) in 12 (40) of them.", [1, 2, 3]],
    ["It fell [see @vale_a, p. 4; -@reed:2019]. @ash says so.", ["vale_a", "reed:2019", "ash"]],
    ["Write to a@b.org about @fig:one.", []],
    ["It fell \\[known, p. 4], as in \\[tab:one] [sic].", ["known"]],
  ])("%s", (text, cited) => {
    const marks = marksIn(text, true, (word) => word === "known");
    expect(marks.flatMap(({ numbers, keys }) => [...numbers, ...keys])).toEqual(cited);
  });

  test("with no numbered list, a raised number is no citation", () => {
    expect(marksIn("It fell.³", false, () => false)).toEqual([]);
  });
});

describe("entries", () => {
  const entriesIn = (text: string) => referenceList(text, blocksOf(text)).entries;

  test("a list is read whether its entries are lines or paragraphs, and ends at the next heading", () => {
    const text =
      "**References**\n\n[1] Vale J. Tea\nand sleep. 2020.\n[2] Reed A. Jam. 2019.\n\n# Appendix\n\nMore.";
    expect(entriesIn(text)).toEqual([
      { number: 1, text: "Vale J. Tea and sleep. 2020." },
      { number: 2, text: "Reed A. Jam. 2019." },
    ]);
  });

  test("a list needs no heading, and prose is never one", () => {
    expect(entriesIn("It fell.\n\nVale, J. 2020. Tea.\n\nReed, A. 2019. Jam.")).toHaveLength(2);
    expect(entriesIn("However, Vale (2020) found it.\n\nStill, Reed et al. (2019) did not.")).toEqual([]);
    expect(entriesIn("# Sources\n\nWe drew on three trials of tea (Vale 2020).")).toEqual([]);
  });

  test("BibTeX keeps its nested braces and loses its accents", () => {
    const bib =
      '@article{m, booktitle = {No}, title = {{Tea} and {Sleep}}, author = "M{\\"u}ller, J.", year = 2020}';
    expect(keyedEntries(bib)).toEqual([{ key: "m", text: "Muller, J.. 2020. Tea and Sleep" }]);
  });
});

describe("an entry leads to a held work", () => {
  const work = (id: string, title: string, doi: string | null = null) => ({
    ...{ id, key: id, title, doi, authors: ["Jo Vale"], year: 2020, species: "paper" },
    ...{ arxiv: null, isbn: null, ssrn: null },
  });
  const resolver = new Resolver(
    [work("tea", "Green tea shortens sleep", "10.1000/t"), work("jam", "Plum jam and memory")],
    [],
  );

  test.each([
    ["Anon. Untitled. https://doi.org/10.1000/T.", "tea"],
    ["Vale J. Plum jam and memory. Foods. 2020;3:1-9.", "jam"],
    ["Vale, “Plum jam,” 4.", "jam"],
    ["Vale J. Lancet 2020;3:1.", "ambiguous"],
    ["Vale J. Running slows the ageing heart. Lancet 2020;3:1.", "not-held"],
    ["Reed A. A reply to green tea shortens sleep. 2021.", "not-held"],
  ])("%s", (entry, expected) => {
    const { work, standing } = resolver.entry(entry);
    expect(work?.id ?? standing).toBe(expected);
  });
});

test("the authors' raised numbers cite nothing in a text that cites in brackets", () => {
  const text = "Vale¹, Reed², Moss³, Stone⁴ and Ito⁵\n\nMulch helps [1]. So do worms [2, 3].";
  expect(marksIn(text, true, () => false).map(({ numbers }) => numbers)).toEqual([[1], [2, 3]]);
});
