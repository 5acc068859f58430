import { expect, test } from "vitest";
import type { Extracted } from "../../../../src/features/holdings/extract/extraction.ts";
import { withFetched } from "../../../../src/features/holdings/fetch/request.ts";
import { objectionTo } from "../../../../src/features/holdings/fetch/right-copy.ts";
import {
  doiInAddress,
  wantedBy,
  withLabelsJoined,
  written,
} from "../../../../src/features/holdings/fetch/wanted.ts";
import { FEATURES } from "../../../../src/features.ts";
import type { Library } from "../../../../src/kernel/library/library.ts";
import { operationsOn } from "../../../../src/kernel/operations/operation.ts";

const TYPED: Record<string, string[]> = {
  "10.1234/abc": [
    "10.1234/ABC.",
    "doi:10.1234/abc",
    "DOI: 10.1234/abc,",
    "https://doi.org/10.1234/abc?via=x",
    "<http://dx.doi.org/10.1234%2Fabc>",
    "(doi.org/10.1234/abc).",
    "[the paper](https://doi.org/10.1234/abc)",
    "`10.1234/abc`",
  ],
  "10.1016/s0140-6736(97)11096-0": ["(10.1016/S0140‑6736(97)11096-0)"],
  "10.1002/(sici)1(1)2:3<4::aid>5.0.co;2-#": ["10.1002/(SICI)1(1)2:3<4::AID>5.0.CO;2-#"],
  "arXiv:2101.00010": ["2101.00010", "arXiv 2101.00010.", "https://doi.org/10.48550/arXiv.2101.00010"],
  "arXiv:2101.00010v2": ["arxiv.org/abs/2101.00010v2", "https://arxiv.org/pdf/2101.00010v2.pdf#page=2"],
  "arXiv:math/0309136v1": ["math.GT/0309136v1", "https://arxiv.org/abs/math/0309136v1"],
  "arXiv:hep-th/9901001": ["hep-th/9901001"],
  "PMID:123": ["pmid:123", "PMID 123", "https://pubmed.ncbi.nlm.nih.gov/123/"],
  PMC77: ["pmc77", "PMCID: PMC77", "https://pmc.ncbi.nlm.nih.gov/articles/PMC77/pdf/a.pdf"],
  "openalex:W42": ["https://openalex.org/W42"],
  "https://www.shore.test/a_(b)": ["www.shore.test/a_(b)."],
  "https://doi.org.shore.test/10.1234/abc": ["https://doi.org.shore.test/10.1234/abc"],
};

test("identifiers are read as people type them, and as they are written back", () => {
  for (const [name, forms] of Object.entries(TYPED))
    for (const typed of [name, ...forms]) {
      const wanted = wantedBy(typed);
      expect(wanted && written(wanted), typed).toBe(name);
    }
  for (const other of [
    "paper.pdf",
    "123",
    "2101.00010.pdf",
    "notes/2401001",
    "C:\\a.pdf",
    "10.1234/../x",
    "10.1234/",
    "",
  ])
    expect(wantedBy(other), other).toBeNull();
  expect(withLabelsJoined(["PMID:", "12", "doi", "a.pdf"])).toEqual(["PMID: 12", "doi", "a.pdf"]);
  expect(doiInAddress("https://shore.test/doi/10.1234/abc/full?x=1")?.id).toBe("10.1234/abc");
});

test("no model, assistant or other agent can start a download or a search", async () => {
  const offered = [...operationsOn(FEATURES, "tool"), ...operationsOn(FEATURES, "mcp")].map(
    ({ name }) => name,
  );
  expect(offered).toContain("status");
  expect(offered.filter((name) => name === "add" || name === "find")).toEqual([]);
  const actor = { kind: "agent", name: "librarian", id: "librarian" } as const;
  const request = withFetched({} as Library, { actor, wanted: [], progress() {} }, async () => {});
  await expect(request).rejects.toThrow("Only a person's request");
});

test("a copy must be the work that was asked for", () => {
  const title = "Ninety Years of Northern Tides";
  const record = { title, author: [{ family: "Reed" }], DOI: "10.5555/tide.1", page: "1-12" };
  const verdict = (markdown: string, more: Partial<Extracted> = {}): string | null => {
    const file = { mediaType: "application/pdf", extractor: "pdf/v1", pages: 12, encoding: null };
    const about = { title: null, authors: [], year: null, fields: {} };
    return objectionTo({ readable: true, ...file, ...about, markdown, ...more }, record, null);
  };
  expect(verdict("NINETY YEARS OF NORTH-\nERN TIDES\n\nA. Reed")).toBeNull();
  expect(verdict("Neunzig Jahre", { fields: { doi: "10.5555/TIDE.1" } })).toBeNull();
  expect(verdict("Tides of ninety northern ports, over years\n\nA. Reed")).toMatch(/not seem/);
  expect(verdict(`${title}\n\nB. Lund`)).toMatch(/not seem/);
  expect(verdict(`${title}\n\nA. Reed`, { fields: { doi: "10.5555/tide.2" } })).toMatch(/not seem/);
  expect(verdict(`Winds\n\n${"The wind blew. ".repeat(500)}\n\nReed, A. ${title}`)).toMatch(/not seem/);
  expect(verdict(`Supplementary Information\n\n${title}\n\nA. Reed`)).toMatch(/supplement/);
  expect(verdict(`${title}\n\nA. Reed`, { pages: 1 })).toMatch(/first pages/);
});
