import fc from "fast-check";
import { expect, test } from "vitest";
import { doisIn } from "../../../src/features/holdings/extract/doi.ts";
import type { Extracted } from "../../../src/features/holdings/extract/extraction.ts";
import { type Identifiers, identifiersOf } from "../../../src/features/holdings/extract/identifiers.ts";
import { mangled } from "../../support/mangled.ts";
import { seeded } from "../../support/seeded.ts";
import { PROSE, read } from "./extract/reading.ts";

const SEEDED = seeded(10, 200);
const NOTE: Extracted = {
  ...{ readable: true, mediaType: "text/markdown", extractor: "markdown/v1", markdown: "", fields: {} },
  ...{ pages: null, encoding: "utf-8", title: null, authors: [], year: null },
};
const stated = (fields: Record<string, string>): Identifiers => identifiersOf("note.md", { ...NOTE, fields });
const weighed = (digits: string, weight: (at: number) => number): number =>
  [...digits].reduce((sum, digit, at) => sum + Number(digit) * weight(at), 0);
const isIsbn = (isbn: string): boolean =>
  /^97[89]\d{10}$/.test(isbn) && weighed(isbn, (at) => (at % 2 ? 3 : 1)) % 10 === 0;

test("a DOI is found whole, without the punctuation or the link around it", () => {
  const doi = fc.stringMatching(/^10\.[2-9]\d{3,4}\/[a-d]{1,4}(\([1-9]{2}\))?([._-][a-d1-9]{2,5}){0,3}$/);
  const frames = [
    "doi:$.",
    "($)",
    "[$];",
    "https://doi.org/$?via=x",
    "[a](https://doi.org/$)",
    "“$”",
    "<$>",
    "$/full",
  ];
  const property = fc.property(doi, fc.constantFrom(...frames), (one, frame) => {
    expect(doisIn(`See ${frame.replace("$", one)} now`).map((found) => found.doi)).toEqual([one]);
  });
  fc.assert(property, SEEDED);
});

test("a DOI ends at a control character", () => {
  expect(doisIn("10.5555/tide.12\0rest").map(({ doi }) => doi)).toEqual(["10.5555/tide.12"]);
});

test("a note with any value in any field of its front matter is read, and can be identified", async () => {
  const key = fc.constantFrom(
    "title",
    "author",
    "authors",
    "date",
    "year",
    "doi",
    "arxiv",
    "isbn",
    "ssrn",
    "url",
  );
  const value = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom({ toString: 0 }, [{ toString: 0 }]));
  const property = fc.asyncProperty(key, value, async (name, odd) => {
    const note = await read("note.md", `---\n${name}: ${JSON.stringify(odd)}\n---\n${PROSE}`);
    expect(note.markdown).toContain(PROSE);
    expect(identifiersOf("note.md", note)).toHaveProperty("doi");
  });
  await fc.assert(property, SEEDED);
});

test("an ISBN of ten digits is the same book as its thirteen, and a wrong check digit is no ISBN", () => {
  const property = fc.property(fc.stringMatching(/^\d{9}$/), fc.constantFrom("", "-", " "), (nine, gap) => {
    const tens = [..."0123456789X"].map(
      (check) => stated({ isbn: [nine[0], nine.slice(1), check].join(gap) }).isbn,
    );
    const thirteens = [..."0123456789"].map((check) => `978${nine}${check}`);
    const right = thirteens.filter(isIsbn);
    expect(tens.flatMap((isbn, check) => (isbn ? [check, isbn] : []))).toEqual([
      weighed(nine, (at) => at + 1) % 11,
      ...right,
    ]);
    expect(
      thirteens.flatMap((isbn) => stated({ isbn: isbn.replace("978", `978${gap}`) }).isbn ?? []),
    ).toEqual(right);
  });
  fc.assert(property, seeded(10, 50));
});

test("an arXiv number loses its version and its address, and nothing else", () => {
  const number = fc.stringMatching(
    /^((0[89]|1[0-4])0[1-9]\.\d{4}|2\d1[0-2]\.\d{5}|(hep-th|math)\/9\d0[1-9]\d{3})$/,
  );
  const frames = ["$", "$v12", "arXiv:$v2", "https://arxiv.org/abs/$", "10.48550/arXiv.$"];
  const property = fc.property(number, fc.constantFrom(...frames), (one, frame) => {
    expect(stated({ arxiv: frame.replace("$", one) }).arxiv).toBe(one);
  });
  fc.assert(property, SEEDED);
});

test("whatever is found in a damaged name or page is well formed", () => {
  const names = [
    "10.5555_tide.12.pdf",
    "[2101.00010v2] Tides.pdf",
    "isbn 978-0-306-40615-7.pdf",
    "SSRN-id123456.pdf",
  ];
  const page =
    "# Tides\n\nDOI: 10.5555/tide(19).12\n\nISBN 978-0-306-40615-7\n\narXiv:2101.00010v1 [cs.CL] 1 Jan 2021";
  const property = fc.property(fc.oneof(...names.map(mangled)), mangled(page), (name, markdown) => {
    const { doi, arxiv, isbn, ssrn } = identifiersOf(name, { ...NOTE, markdown, pages: 1 });
    if (doi) expect(doi).toMatch(/^10\.\d{4,9}\/[^\s\p{Cc}]+$/u);
    if (arxiv) expect(stated({ arxiv }).arxiv).toBe(arxiv);
    if (isbn) expect(isIsbn(isbn)).toBe(true);
    if (ssrn) expect(ssrn).toMatch(/^\d+$/);
  });
  fc.assert(property, SEEDED);
});
