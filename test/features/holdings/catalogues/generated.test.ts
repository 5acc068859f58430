import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readCatalogue } from "../../../../src/features/holdings/catalogues/formats.ts";
import type { Read } from "../../../../src/features/holdings/catalogues/written.ts";
import { CATALOGUE_WRITERS, type Listing } from "../../../support/catalogue-files.ts";
import { corrupting, rearranging, SIGNS } from "../../../support/mangled.ts";
import { seeded } from "../../../support/seeded.ts";

type Ending = keyof typeof CATALOGUE_WRITERS;

async function read(ending: Ending, content: string | Buffer): Promise<Read> {
  const found = await readCatalogue({
    path: "",
    name: `library.${ending}`,
    unpack: async () => Buffer.from(content),
  });
  // A file that no longer looks like a catalogue is added as any other file is.
  return found ?? { entries: [], faults: [{ line: null, problem: "It is none." }] };
}

const words = fc
  .array(fc.constantFrom("12.5", "0,05", "Ebb", ...SIGNS.map((sign) => `w${sign}z`)), {
    minLength: 1,
    maxLength: 4,
  })
  .map((all) => all.join(" ").normalize());
const listings: fc.Arbitrary<Listing[]> = fc
  .array(
    fc.record({
      title: words,
      families: fc.array(fc.constantFrom("Quill", "Béa", "O'Hara", "Vale-Reed", "李"), {
        minLength: 1,
        maxLength: 3,
      }),
      year: fc.integer({ min: 1500, max: 2030 }),
      abstract: words,
      note: words,
      tag: fc.constantFrom("wool", "price history", "été"),
    }),
    { minLength: 1, maxLength: 4 },
  )
  .map((all) => all.map((one, at) => ({ ...one, key: `quill_${at}` })));

describe.each(Object.keys(CATALOGUE_WRITERS) as Ending[])("a generated .%s catalogue", (ending) => {
  const write = CATALOGUE_WRITERS[ending];

  test("gives every entry, with every word and figure", async () => {
    const property = fc.asyncProperty(listings, async (listed) => {
      const { entries, faults } = await read(ending, write(listed));
      const found = entries.map(({ key, record, notes = [], tags = [] }) => ({
        key,
        title: record.title,
        families: record.author?.map(({ family }) => family),
        year: record.issued?.["date-parts"]?.[0]?.[0],
        abstract: record.abstract,
        note: notes.join(),
        tag: tags.join(),
      }));
      expect([found, faults]).toEqual([listed, []]);
    });
    await fc.assert(property, seeded(27, 15));
  });

  test("is read or has its faults named, whatever is done to it", async () => {
    const property = fc.asyncProperty(
      listings,
      rearranging,
      fc.option(corrupting, { freq: 2 }),
      async (listed, damage, corrupt) => {
        const bytes = Buffer.from(damage(write(listed)));
        const { entries, faults } = await read(ending, corrupt && bytes.length > 0 ? corrupt(bytes) : bytes);
        expect(entries.length + faults.length).toBeGreaterThan(0);
        for (const { problem } of faults)
          expect(problem).toMatch(/^(?:The entry|This entry|Its XML|No entry|It is none)/);
        expect(JSON.stringify(entries)).not.toMatch(/\[object |\[native code\]/);
      },
    );
    await fc.assert(property, seeded(28, 30));
  });
});

describe("a catalogue", () => {
  const entry = (key: string, title = "{Wool}"): string => `@book{${key}, title = ${title}}\n`;
  const keysOf = ({ entries }: Read): unknown[] => entries.map(({ key }) => key);

  test("whose abbreviations double each other loses only the entry that uses them", async () => {
    const strings = Array.from({ length: 60 }, (_, at) => `@string{s${at + 2} = s${at + 1} # s${at}}\n`).join(
      "",
    );
    const found = await read(
      "bib",
      `@string{s0 = {ha}}@string{s1 = {ha}}\n${strings}${entry("a", "s61")}${entry("b", "s3")}`,
    );
    expect(found.entries).toMatchObject([{ key: "b", record: { title: "hahaha" } }]);
    expect(found.faults).toMatchObject([{ problem: expect.stringContaining("limit of 2 MiB") }]);
  });

  test("loses no entry to a comment, and takes none from one", async () => {
    const text = `@comment(old)\n${entry("a", "{Wool (raw)}")}@comment{\n${entry("b")}}\n% {} ${entry("c")}@comment{ open\n${entry("d")}`;
    expect(keysOf(await read("bib", text))).toEqual(["a", "d"]);
  });

  test("in RIS keeps each paragraph of an abstract", async () => {
    const { entries } = await read(
      "ris",
      "TY  - JOUR\nTI  - Wool\nAB  - It rose.\nAB  - It fell 12%.\nER  - \n",
    );
    expect(entries[0]?.record.abstract).toBe("It rose. It fell 12%.");
  });

  test("in JSON says that a lost brace cost all that follows", async () => {
    const { faults } = await read("csl.json", '[{"title": "A",\n{"title": "B"}]');
    expect(faults).toEqual([{ line: 1, problem: expect.stringContaining("nothing from here on was read") }]);
  });

  test("keeps an entry whose field or note is nested without end, and says what it lacks", async () => {
    const annote = `<p>${"<span>".repeat(20_000)}</p>`;
    const text = `[{"title": "Wool", "annote": "${annote}", "custom": ${'{"a":'.repeat(20_000)}1${"}".repeat(20_000)}}]`;
    expect((await read("csl.json", text)).entries).toMatchObject([
      {
        record: { title: "Wool" },
        marks: [expect.stringContaining("custom"), expect.stringContaining("notes")],
      },
    ]);
  });
});
