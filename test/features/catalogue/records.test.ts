import { expect, test } from "vitest";
import { writeBibtex } from "../../../src/base/citations/bibtex.ts";
import { cslOf, describedAs } from "../../../src/kernel/library/catalogue.ts";
import { describeWork } from "../../../src/kernel/library/citation.ts";
import { safeKey } from "../../../src/kernel/library/citation-keys.ts";
import { recordOf, withCorrection } from "../../../src/kernel/library/description.ts";
import type { ManifestRows, Work } from "../../../src/kernel/library/manifest.ts";
import { AWKWARD, OTHER_SCRIPTS } from "./awkward.ts";

const WORK: Work = {
  id: "0".repeat(16),
  ...describedAs({ title: "Loam", volume: "1", issued: { "date-parts": [[2019, 3]] }, custom: { a: "1" } }),
  describedBy: "crossref",
};

function corrected(...changes: Partial<ManifestRows["corrections"]>[]): Work {
  const base = { id: WORK.id, work: WORK.id, time: "", reason: "", fields: {} };
  return changes.map((change) => ({ ...base, ...change })).reduce(withCorrection, WORK);
}

test("her values outrank a look-up's, field by field, whichever came later", () => {
  const hers = { fields: { title: "Clay", describedBy: "person" }, csl: { page: "7" }, cleared: ["issue"] };
  const found = { csl: { title: "Sand", page: "8", issue: "2", volume: "3" }, source: "crossref" };
  for (const work of [corrected(hers, found), corrected(found, hers)]) {
    expect(recordOf(work)).toMatchObject({ title: "Clay", page: "7", volume: "3" });
    expect(recordOf(work)).not.toHaveProperty("issue");
  }
});

test("the record and the short fields say the same after any correction", () => {
  const author = [{ literal: "Open Knowledge" }];
  expect(corrected({ csl: { author, DOI: "10.5555/A", type: "book" }, cleared: ["issued"] })).toMatchObject({
    authors: ["Open Knowledge"],
    doi: "10.5555/a",
    species: "book",
    year: null,
  });
  expect(
    recordOf(corrected({ csl: { author } }, { fields: { authors: ["Tom Reed"], year: 2020 } })),
  ).toMatchObject({
    author: [{ family: "Reed" }],
    issued: { "date-parts": [[2020]] },
  });
  const custom = corrected(
    { csl: { custom: { b: "2" } } },
    { csl: { custom: { c: "3" } } },
    { cleared: ["custom.b"] },
  );
  expect(custom.csl?.custom).toEqual({ a: "1", c: "3" });
});

test("a byline names an institution whole, though an older release cut it", () => {
  expect(describeWork({ ...WORK, authors: ["Centers for Disease Control", "Prevention"] })).toBe(
    "Centers for Disease Control and Prevention (2019), “Loam”",
  );
});

test("a record comes out as it went in", () => {
  const works = AWKWARD.map((item) => ({ ...describedAs(item), id: WORK.id, key: item.id, note: undefined }));
  expect(cslOf(works)).toEqual(AWKWARD.map((item) => ({ ...item, "citation-key": item.id })));
});

test("a key keeps all that LaTeX and pandoc can read", () => {
  expect(["Müller_salt:2019", "a b%c,{d}", "-x--y."].map(safeKey)).toEqual([
    "Müller_salt:2019",
    "a-b-c-d",
    "x-y",
  ]);
});

test("BibTeX has every field, and every letter", async () => {
  expect(await writeBibtex([...AWKWARD, OTHER_SCRIPTS])).toMatchInlineSnapshot(`
    "@article{signs:2019,
      author = {van Loam, Ann and Müller, Jr., Łukasz and {Food \\& Drug, Salt and Pepper Agency}},
      title = {{{}\\textit{Ovis} 50\\% \\& a\\_b \\#1 \\$5 \\{pair\\} \\textbackslash{} \\textasciitilde{} \\textasciicircum{} \\textless{}x\\textgreater{}}},
      journal = {Wool \\& Salt\\textbraceright{}},
      year = {2019},
      month = mar,
      volume = {12},
      number = {S1},
      pages = {419--430},
      doi = {10.5555/a_b},
      abstract = {50\\% \\& a\\_b \\#1 \\$5 \\{pair\\} \\textbackslash{} \\textasciitilde{} \\textasciicircum{} \\textless{}x\\textgreater{}},
      urldate = {2020-01-02},
      library = {QA 7},
      date = {2019-03-05},
      keywords = {wool, salt},
      language = {en},
      url = {https://example.org/a_b%20c},
      owner = {me \\& mine},
    }

    @incollection{part,
      author = {{Plato}},
      editor = {Reed, Tom},
      title = {{A part}},
      booktitle = {The whole},
      year = {in press},
      address = {Leeds},
      publisher = {Salt and Sons},
    }

    @phdthesis{wang,
      author = {王, 小明},
      title = {{睡眠 и соль β}},
      school = {Московский университет},
    }
    "
  `);
});
