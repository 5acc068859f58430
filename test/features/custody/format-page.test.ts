import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { z } from "zod";
import { packagePath } from "../../../src/base/core/package-files.ts";
import { RULES } from "../../../src/features/custody/faults.ts";
import { MANIFEST_SCHEMAS } from "../../../src/kernel/library/manifest.ts";
import { CallManifest } from "../../../src/kernel/record/call-manifest.ts";
import { Entry } from "../../../src/kernel/record/entry.ts";
import { EVENT_SCHEMAS } from "../../support/features.ts";

const PAGE = readFileSync(packagePath("docs", "reference", "format.md"), "utf8");

/** The table rows under the headings that start with these words, as their cells. */
function rowsUnder(heading: string): string[][] {
  const sections = PAGE.split(/^#+ /m).filter((section) => section.startsWith(heading));
  const lines = sections.flatMap((section) => section.split("\n")).filter((line) => line.startsWith("| `"));
  return lines.map((line) => line.slice(2, -2).split(" | "));
}

function names(cell = ""): string[] {
  return [...cell.matchAll(/`(.+?)(?:\[\])?`/g)].map(([, name = ""]) => name);
}

function fieldsOf(schema: { shape: Record<string, z.ZodType> }): string[] {
  const fields = Object.entries(schema.shape).filter(([name]) => name !== "type");
  return fields.map(([name, field]) => (field.safeParse(undefined).success ? `${name}?` : name));
}

describe("docs/reference/format.md", () => {
  test("gives every event type with exactly its fields", () => {
    const rows = rowsUnder("Events of").filter(([type]) => type?.includes("."));
    expect(Object.fromEntries(rows.map(([type, fields]) => [names(type)[0], names(fields)]))).toEqual(
      Object.fromEntries([...EVENT_SCHEMAS].map(([type, event]) => [type, fieldsOf(event)])),
    );
  });

  test("gives every rule with its code", () => {
    expect(Object.fromEntries(rowsUnder("Rules").map(([code, rule]) => [names(code)[0], rule]))).toEqual(
      RULES,
    );
  });

  test("gives every kind of manifest entry with exactly its fields", () => {
    expect(rowsUnder("The manifest").map(([kind, fields]) => [...names(kind), names(fields)])).toEqual(
      Object.entries(MANIFEST_SCHEMAS).map(([kind, schema]) => [kind, fieldsOf(schema)]),
    );
  });

  test.each([
    ["Entries", Entry],
    ["Call manifests", CallManifest],
  ])("gives every field under %s", (heading, schema) => {
    expect(rowsUnder(heading).flatMap(([fields]) => names(fields))).toEqual(fieldsOf(schema));
  });
});
