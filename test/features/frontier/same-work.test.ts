import { expect, test } from "vitest";
import { partsOf } from "../../../src/features/frontier/entry-parts.ts";
import { referencesIn } from "../../../src/features/frontier/reference-lists.ts";
import { partsOfWork, sameWorks } from "../../../src/features/frontier/same-work.ts";
import { readJats } from "../../../src/features/holdings/extract/jats/jats.ts";

const TITLE = "Straw mulch slows evaporation from sandy soil";
const worksAmong = (...entries: string[]): number =>
  new Set(sameWorks(entries.map((entry) => ({ parts: partsOf(entry), isHeld: false })))).size;
const APA = `Vale, N. J., & Reed, T. (2021). ${TITLE}. Soil Research, 12(3), 101–109.`;

test.each([
  `Vale NJ, Reed T. ${TITLE}. Soil Res. 2021;12(3):101-9.`,
  `Vale NJ, Reed T: ${TITLE}. Soil Res 2021, 12:101-9.`,
  `Vale NJ Reed T ${TITLE} Soil Res 2021`,
  `Vale NJ, Reed T. 2021. ${TITLE}. Soil Research.`,
  `Vale, N. J. and Reed, T.: ${TITLE}, Soil Res., 2021.`,
  `N. J. Vale and T. Reed, “${TITLE},” Soil Res., 2021.`,
  `Nora J. Vale and Tom Reed. 2021. ${TITLE}. In Proc. Soil.`,
  `Nora Vale and Tom Reed. ${TITLE}. Soil Res., 2021.`,
  `Vale, Nora, and Tom Reed. “Straw Mulch Slows Evaporation from Sandy Soil.” Soil Research, 2021.`,
  "N. J. Vale and T. Reed, Soil Res. 12, 101 (2021).",
])("it is one work in any style: %s", (entry) => {
  expect(worksAmong(APA, entry)).toBe(1);
});

test.each([
  [APA, "Vale, N. J. (2021). Clover fixes nitrogen in sandy soil. Soil Research, 12(3), 140–149."],
  [APA, `Vale, N. J. (2021). ${TITLE} under glass. Soil Research, 13, 7–9.`],
  [APA, `Moss, K. (2021). ${TITLE}. Garden Letters, 2, 1–9.`],
  ["Vale, N. (2021). Editorial. Soil Research.", "Vale, P. (2021). Editorial. Garden Letters."],
  ["N. Vale, Phys. Rev. 12, 101 (2021).", "N. Vale, Phys. Rev. 13, 508 (2021)."],
  ["Vale N Straw mulch in India Soil Res 2021", "Vale N Straw mulch in Nepal Soil Res 2021"],
  [`${APA} doi:10.1234/a1`, `${APA} doi:10.1234/b2`],
])("namesakes stay apart: %s / %s", (one, other) => {
  expect(worksAmong(one, other)).toBe(2);
});

test("a second author's initial is not taken for a middle one", () => {
  expect(partsOf("Vale NJ, Reed T. Straw and Clover. Leeds: Shore Press; 2021.").title).toBe(
    "Straw and Clover",
  );
});

test.each([
  [true, { title: `${TITLE}: a field trial` }],
  [true, { authors: ["Vale, Nora J."], year: 2019 }],
  [true, { authors: [], year: null }],
  [true, { title: "Paillis", csl: { volume: "12", page: "101-109" } }],
  [false, { authors: ["Kim Moss"] }],
  [false, { title: "Straw mulch slows evaporation from clay soil" }],
])("a catalogued work is known by its record alone: %s %j", (isSame, differences) => {
  const blank = { id: "", species: "", doi: null, arxiv: null, isbn: null, ssrn: null };
  const work = { ...blank, title: TITLE, authors: ["Nora Vale"], year: 2021, ...differences };
  const [held, cited] = sameWorks([
    { parts: partsOfWork(work), isHeld: true },
    { parts: partsOf(APA), isHeld: false },
  ]);
  expect(held === cited).toBe(isSame);
});

test("a DOI that a line's end has cut is not offered", () => {
  expect(partsOf(`${APA} doi:10.1234/j.soil.2021. 03.013`).doi).toBeNull();
  expect(partsOf(`${APA} 10.1234/j.soil.2021.03.013 20723755`).doi).toBe("10.1234/j.soil.2021.03.013");
});

test("a printed list is mended, and takes in neither the paper's own DOI nor her notes", () => {
  const { listed } = referencesIn(
    [
      "Straw helps [1]. Clover does too [2, 3].",
      "###### Reader's note\n\nI doubt it [1].\n\n<!-- page 2 -->\n\n## References",
      "[1] Vale N. Straw mulch slows",
      "evaporation. Soil Res. 2021. [2] Reed T. Clover. Soil Res. 2019.",
      "[3] Moss K. Vetch. Soil Res. 2018.",
      "doi:10.1234/own1",
    ].join("\n\n"),
    false,
  );
  expect(listed.map(({ parts, sentences }) => [parts.title, parts.doi, sentences.length])).toEqual([
    ["Straw mulch slows evaporation", null, 1],
    ["Clover", null, 1],
    ["Vetch", null, 1],
  ]);
});

test("XML that leaves numbers and stops to a style sheet is read, with its DOIs", () => {
  const name = (family: string, given: string): string =>
    `<name><surname>${family}</surname><given-names>${given}</given-names></name>`;
  const fields = (tagged: Record<string, string>): string[] =>
    Object.entries(tagged).map(([tag, value]) => `<${tag}>${value}</${tag}>`);
  const details = fields({ source: "Soil Res", year: "2021", volume: "12", fpage: "101", lpage: "109" });
  const ids = "<pub-id>10.1234/a1</pub-id><pub-id>20303878</pub-id><pub-id>PMC77</pub-id>";
  const references = [
    `<mixed-citation>${name("Vale", "NJ")}${name("Reed", "T")}<article-title>Straw mulch</article-title>${details.join("")}${ids}</mixed-citation>`,
    `<mixed-citation>${name("Birk", "B")} (<year>2019</year>) <italic>Birch</italic><sup>2</sup>.</mixed-citation>`,
    `<element-citation>\n<person-group>${name("Moss", "K")}<etal/></person-group>\n<article-title>Why vetch?</article-title>\n${details.join("\n")}</element-citation>`,
  ];
  const read = readJats(
    Buffer.from(
      `<article><front><article-meta/></front><body><p>Straw helps [1,2]. Vetch does too [3].</p></body><back><ref-list><ref>${references.join("</ref><ref>")}</ref></ref-list></back></article>`,
    ),
  );
  const { listed } = referencesIn(read.readable ? read.markdown : "", true);
  expect(listed.map(({ entry, parts, sentences }) => [entry, parts.doi, sentences.length])).toEqual([
    ["Vale NJ, Reed T. Straw mulch. Soil Res. 2021 12 101–109. 10.1234/a1; 20303878; PMC77", "10.1234/a1", 1],
    [expect.stringMatching(/^Birk B \(2019\) Birch\S+$/), null, 1],
    ["Moss K, et al. Why vetch? Soil Res. 2021 12 101–109", null, 1],
  ]);
});

test("the bullet of a list is no part of its entry", () => {
  const { listed } = referencesIn(`# Straw\n\n## Sources\n\n- ${APA}\n`, false);
  expect(listed.map(({ entry }) => entry)).toEqual([APA]);
});
