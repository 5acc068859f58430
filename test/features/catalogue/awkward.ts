import type { CslItem } from "../../../src/base/citations/csl.ts";

export const SIGNS = "50% & a_b #1 $5 {pair} \\ ~ ^ <x>";

/** Records that a careless writer of BibTeX would break or cut. */
export const AWKWARD: CslItem[] = [
  {
    id: "signs:2019",
    type: "article-journal",
    title: `<i>Ovis</i> ${SIGNS}`,
    author: [
      { family: "Loam", "non-dropping-particle": "van", given: "Ann" },
      { family: "Müller", given: "Łukasz", suffix: "Jr." },
      { literal: "Food & Drug, Salt and Pepper Agency" },
    ],
    issued: { "date-parts": [[2019, 3, 5]] },
    "container-title": "Wool & Salt}",
    volume: "12",
    issue: "S1",
    page: "419-430",
    abstract: SIGNS,
    keyword: "wool, salt",
    language: "en",
    DOI: "10.5555/a_b",
    URL: "https://example.org/a_b%20c",
    accessed: { "date-parts": [[2020, 1, 2]] },
    "call-number": "QA 7",
    custom: { owner: "me & mine" },
  },
  {
    id: "part",
    type: "chapter",
    title: "A part",
    author: [{ literal: "Plato" }],
    editor: [{ family: "Reed", given: "Tom" }],
    "container-title": "The whole",
    publisher: "Salt and Sons",
    "publisher-place": "Leeds",
    issued: { literal: "in press" },
  },
];

export const OTHER_SCRIPTS: CslItem = {
  id: "wang",
  type: "thesis",
  title: "睡眠 и соль β",
  author: [{ family: "王", given: "小明" }],
  publisher: "Московский университет",
};
