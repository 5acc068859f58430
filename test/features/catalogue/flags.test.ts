import { expect, test } from "vitest";
import { flagsOf } from "../../../src/features/catalogue/flags.ts";
import { AccessCopy, HeldFile, Work } from "../../../src/kernel/library/manifest.ts";

test("a later reading decides the reader's flags afresh, and keeps the others", () => {
  const [id, hash] = ["a".repeat(16), "a".repeat(64)];
  const work = Work.parse({
    id,
    title: "T",
    authors: [],
    year: null,
    species: "paper",
    doi: null,
    arxiv: null,
    isbn: null,
    ssrn: null,
  });
  const flags = ["unread-pages:2-3", "retracted"];
  const file = HeldFile.parse({
    id: hash,
    expression: id,
    name: "a.pdf",
    path: null,
    bytes: 1,
    outcome: "shelved",
    flags,
    reason: null,
    fields: {},
  });
  const copy = AccessCopy.parse({ id: hash, master: hash, path: "", extractor: "", flags: ["ocr"] });
  expect(flagsOf(work, file, null, null)).toMatchObject([
    { name: "unread-pages", detail: "2-3" },
    { name: "reported-retracted" },
  ]);
  expect(flagsOf(work, file, null, copy).map(({ name }) => name)).toEqual(["reported-retracted", "ocr"]);
});
