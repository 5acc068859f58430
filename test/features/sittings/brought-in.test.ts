import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeText } from "../../../src/base/core/decode.ts";
import { readForeignLens } from "../../../src/features/sittings/prism/foreign-lens.ts";
import { PersonaRecords } from "../../../src/features/sittings/voices/persona.ts";
import { readPersona } from "../../../src/features/sittings/voices/persona-reader.ts";
import { FEATURES } from "../../../src/features.ts";
import { readGovernanceFile } from "../../../src/kernel/library/governance/files.ts";
import { mangled, unlessRefused } from "../../support/mangled.ts";
import { seeded } from "../../support/seeded.ts";

const SEEDED = seeded(10, 200);

describe("a lens from elsewhere", () => {
  const lens = (front: string): string => `---\n${front}\n---\n# Map maker\n\nYou look for edges.\n`;

  function expectRefusedOrValid(text: string): void {
    const read = readForeignLens("maps.md", Buffer.from(text), { voices: [], models: ["opus"] });
    if ("problem" in read) expect(read.problem).not.toMatch(/\bundefined\b|\[object /);
    else
      expect(readGovernanceFile(FEATURES, "lenses/maps.md", Buffer.from(read.text))).toHaveProperty("value");
  }

  test("is refused, or becomes a file that lenses/ takes", () => {
    const sound = lens("name: Maps\nfor: Edges\nserves: prism, council\nmodel: opus\nmemory: none");
    fc.assert(fc.property(mangled(sound), expectRefusedOrValid), SEEDED);
  });

  test("may have any value in any setting", () => {
    const key = fc.constantFrom("name", "title", "for", "serves", "model", "tier", "memory", "instrument");
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 1 }),
      fc.dictionary(fc.constantFrom("toString", "a"), fc.nat()),
    );
    const text = fc.tuple(key, value).map(([name, odd]) => lens(`${name}: ${JSON.stringify(odd)}`));
    fc.assert(fc.property(text, expectRefusedOrValid), SEEDED);
  });

  test.each(["name", "tier", "memory"])("may have a %s that JavaScript cannot make a string of", (key) => {
    expectRefusedOrValid(lens(`${key}: { toString: 0 }`));
  });
});

describe("a persona from elsewhere", () => {
  const CHARTER = "---\nname: Heron\ndescription: Waits\n---\nYou wait.\n";
  const MEMORY = "# 2025-03-04\n\n- The tide was low.\n- 2025-03-05 It turned.\n\n## Eels\n\nFew.\n";
  const read = (charter: string, memory = MEMORY): ReturnType<typeof readPersona> =>
    readPersona("heron", [
      { name: "CHARTER.md", text: charter },
      { name: "memory.md", text: memory },
    ]);

  test("keeps its charter as written, and has records that can be exported again", () => {
    const property = fc.property(mangled(CHARTER), mangled(MEMORY), (charter, memory) => {
      const persona = read(charter, memory);
      expect(persona.charter).toEqual([{ name: "CHARTER.md", text: charter }]);
      expect(PersonaRecords.safeParse(persona).error).toBeUndefined();
    });
    fc.assert(property, SEEDED);
  });

  test("whose front matter has a stray asterisk is named after its folder", () => {
    expect(read(CHARTER.replace("Waits", "*Waits*")).name).toBe("heron");
  });

  test("with damaged records is refused, or read", () => {
    const { charter, ...records } = read(CHARTER);
    const property = fc.property(mangled(JSON.stringify(records)), (text) => {
      const persona = unlessRefused(() => readPersona("heron", [...charter, { name: "persona.json", text }]));
      if (persona) expect(persona.format).toBe(1);
    });
    fc.assert(property, SEEDED);
  });
});

test("text with a byte order mark reads the same in UTF-8 and in either UTF-16", () => {
  const property = fc.property(fc.string({ unit: "grapheme", minLength: 1 }), (text) => {
    const little = Buffer.from(`\ufeff${text}`, "utf16le");
    for (const bytes of [Buffer.from(`\ufeff${text}`), little, Buffer.from(little).swap16()])
      expect(decodeText(bytes)?.text).toBe(text);
  });
  fc.assert(property, SEEDED);
});
