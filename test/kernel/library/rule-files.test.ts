import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { FEATURES } from "../../../src/features.ts";
import { isGovernanceFile, readGovernanceFile } from "../../../src/kernel/library/governance/files.ts";
import { mangled } from "../../support/mangled.ts";
import { seeded } from "../../support/seeded.ts";

const SEEDED = seeded(10, 15);
const SKELETON = "library-skeleton";
const read = (...path: string[]): string => readFileSync(join(...path), "utf8");
const casts = readdirSync(join(SKELETON, "casts")).map((name) => `casts/${name}`);
const shipped = [
  "carrel.yml",
  "legend.yml",
  "roles.yml",
  "voices/wren/voice.yml",
  "lenses/theory.md",
  ...casts,
];
const FILES = [
  ...shipped.filter((path) => isGovernanceFile(FEATURES, path)).map((path) => [path, read(SKELETON, path)]),
  ["templates/default.yml", read("templates/default.yml")],
  [
    "grants/g1.yml",
    "role: performer\nreason: Notes\nexpires: 2027-01-31\nexecute:\n  date: { run: [date] }\n",
  ],
  ["registry/te/tea.yml", "code: tea\nlabel: tea\naliases: [chai]\n"],
];

function sizeOf(value: unknown): number {
  const inside = typeof value === "object" ? Object.values(value ?? {}) : [];
  return inside.reduce((sum: number, one) => sum + sizeOf(one), 1);
}

function expectReadOrLocated(path: string, text: string): void {
  const result = readGovernanceFile(FEATURES, path, Buffer.from(text));
  if ("value" in result) return;
  expect(result.line).toBeGreaterThanOrEqual(1);
  expect(result.line).toBeLessThanOrEqual(text.split(/\r\n?|\n/).length);
  // Neither a crash in a schema nor a hole in the wording may pass for an explanation.
  expect(result.problem).not.toMatch(/\bundefined\b|\[object |Cannot read|is not (a function|iterable)/);
}

test.each(FILES)("%s, mistyped, is read or has its line named", (path, sound) => {
  expect(readGovernanceFile(FEATURES, path, Buffer.from(sound))).toHaveProperty("value");
  const bare = sound.replace(/^\s*#.*\n/gm, "");
  fc.assert(
    fc.property(mangled(bare), (text) => expectReadOrLocated(path, text)),
    SEEDED,
  );
});

test.each(FILES.filter(([path]) => path.endsWith(".yml")))(
  "%s, with any value in any field, is read or has its line named",
  (path, sound) => {
    const json = JSON.stringify(parse(sound));
    const fields = sizeOf(parse(sound));
    const property = fc.property(
      fc.noBias(fc.nat(fields - 1)),
      fc.jsonValue({ maxDepth: 1 }),
      (place, odd) => {
        let seen = 0;
        expectReadOrLocated(
          path,
          stringify(JSON.parse(json, (_, value) => (seen++ === place ? odd : value))),
        );
      },
    );
    fc.assert(property, SEEDED);
  },
);
