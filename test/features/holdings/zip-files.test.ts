import { writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { extract } from "../../../src/features/holdings/extract/extract.ts";
import { readMaster } from "../../../src/features/holdings/intake/master.ts";
import { unzipped } from "../../../src/features/holdings/intake/zip.ts";
import { fileOf } from "../../support/cli.ts";
import { bytesOf } from "../../support/documents.ts";
import { corrupting, SIGNS } from "../../support/mangled.ts";
import { seeded } from "../../support/seeded.ts";

const folders = fc
  .array(fc.tuple(fc.constantFrom("", "a/", "a\\b\\", "../", "/"), fc.constantFrom(...SIGNS)), {
    minLength: 1,
    maxLength: 4,
  })
  .map((all) =>
    Object.fromEntries(
      all.map(([folder, sign], at) => [`${folder}${at}${sign}.md`, `It fell ${at}.5 ${sign}`]),
    ),
  );

/** Each file's text, or why it has none. */
async function opened(path: string, bytes: Buffer): Promise<{ texts: string[]; reasons: string[] }> {
  const found = { texts: [] as string[], reasons: [] as string[] };
  writeFileSync(path, bytes);
  for await (const [, arrival] of unzipped([{ path, name: "papers.zip" }], "/library")) {
    const read =
      arrival.refused ??
      (arrival.unpack ? await readMaster(arrival, 1000) : await extract(arrival.name, bytes));
    if ("reason" in read) found.reasons.push(read.reason);
    else found.texts.push("content" in read ? String(read.content) : read.markdown);
  }
  return found;
}

test("a ZIP gives each of its files", async () => {
  const path = fileOf("papers.zip", "");
  const property = fc.asyncProperty(folders, async (files) => {
    expect((await opened(path, bytesOf(files))).texts.sort()).toEqual(Object.values(files).sort());
  });
  await fc.assert(property, seeded(29, 20));
});

test("a ZIP that has lost count of its files is refused whole", async () => {
  const bytes = bytesOf({ "a.md": "Ebb", "b.md": "Flood" });
  bytes.writeUInt16LE(1, bytes.length - 12);
  expect(await opened(fileOf("papers.zip", ""), bytes)).toEqual({
    texts: [],
    reasons: [expect.stringContaining("Unpack it")],
  });
});

test("a damaged ZIP gives no other words, and loses no file without a reason", async () => {
  const path = fileOf("papers.zip", "");
  const property = fc.asyncProperty(
    folders,
    fc.constantFrom(0, 6),
    corrupting,
    async (files, level, damage) => {
      const { texts, reasons } = await opened(path, damage(bytesOf(files, level)));
      expect(Object.values(files)).toEqual(expect.arrayContaining(texts));
      if (reasons.length === 0) expect(texts).toHaveLength(Object.keys(files).length);
      for (const reason of reasons)
        expect(reason).toMatch(/^(?!The file could not be read)[A-Z].*\. [A-Z].*\.$/);
    },
  );
  await fc.assert(property, seeded(30, 40));
});
