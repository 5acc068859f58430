import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { packagePath } from "../../../src/base/core/package-files.ts";
import { isLater } from "../../../src/features/upgrade/editions.ts";
import { mergeFile, written } from "../../../src/features/upgrade/merge-file.ts";
import { joined, mergeLines } from "../../../src/features/upgrade/merge-lines.ts";
import type { UpgradedFile } from "../../../src/features/upgrade/record.ts";
import { conflictsText } from "../../../src/features/upgrade/text.ts";
import { inForce } from "../../../src/kernel/operations/assistant.ts";

type Side = string | null;

function merged(
  path: string,
  given: Side,
  yours: Side,
  ours: Side,
  take = false,
): UpgradedFile & { now: string } {
  const file = mergeFile(path, { given, yours, ours }, { take, isSound: () => true });
  return { ...file, now: written(file) ?? yours ?? "" };
}

describe("a prompt", () => {
  const given = "One.\n\nTwo.\n\nThree.\n";
  const ours = given.replace("Three", "Third");

  test("gains our change and keeps hers", () => {
    const file = merged("p.md", given, given.replace("One", "Mine"), ours);
    expect(file).toMatchObject({ outcome: "merged", now: "Mine.\n\nTwo.\n\nThird.\n", conflicts: [] });
  });

  test("keeps her words where both changed, unless she takes ours", () => {
    const yours = "Mine.\n\nTwo.\n\nDrei.\n";
    const conflicts = [{ place: "line 5", yours: "Drei.\n", ours: "Third.\n" }];
    expect(merged("p.md", given, yours, ours)).toMatchObject({ outcome: "kept", now: yours, conflicts });
    expect(merged("p.md", given, yours, ours, true).now).toBe("Mine.\n\nTwo.\n\nThird.\n");
  });

  test.each([
    [`${given}\nMine.\n`, `${ours}\nMine.\n`],
    [given.replace("Three", "Mine.\n\nThree"), ours.replace("Third", "Mine.\n\nThird")],
  ])("gains our change beside a paragraph that she added: %j", (yours, now) => {
    expect(merged("p.md", given, yours, ours)).toMatchObject({ now, conflicts: [] });
  });

  test("is not stitched together in the middle of a sentence", () => {
    expect(merged("p.md", "a\nb\n", "A\nb\n", "a\nB\n").now).toBe("A\nb\n");
    expect(merged("t.yml", "a: 1\nb: 1\n", "a: 2\nb: 1\n", "a: 1\nb: 2\n").now).toBe("a: 2\nb: 2\n");
  });

  test("saved by Windows is not edited", () => {
    const file = merged("p.md", given, given.trimEnd().replaceAll("\n", "\r\n"), ours);
    expect(file).toMatchObject({ outcome: "replaced", now: ours.replaceAll("\n", "\r\n"), conflicts: [] });
  });

  test.each([
    [given, null, ours, "deleted"],
    [null, null, ours, "added"],
    [null, "Her own.\n", ours, "kept"],
    [given, given, null, "removed"],
    [given, "Edited.\n", null, "kept"],
    [given, ours, ours, "same"],
  ])("given %j, hers %j and ours %j is %s", (was, yours, now, outcome) => {
    expect(merged("p.md", was, yours, now).outcome).toBe(outcome);
  });

  test("that only one side changed becomes that side, and no line of hers is ever lost", () => {
    const text = fc.array(fc.constantFrom("a: 1", "b: 2", "c", "d", "")).map(joined);
    const property = fc.property(text, text, text, fc.boolean(), (was, one, other, isYaml) => {
      const merge = (yours: string, ours: string): string =>
        mergeLines({ given: was, yours, ours }, { isYaml, take: false }).text;
      expect([merge(one, was), merge(was, one), merge(one, one)]).toEqual([one, one, one]);
      expect(merge(`${one}hers\n`, other)).toContain("hers\n");
    });
    fc.assert(property, { seed: 17, numRuns: 60 });
  });

  test("that holds a fence is still shown as text", () => {
    expect(conflictsText([merged("p.md", "a\n", "```\n# b\n", "c\n")])).toContain("````text\n```\n# b\n````");
  });
});

describe("the legend", () => {
  const given = readFileSync(packagePath("library-skeleton", "legend.yml"), "utf8");
  const operator = (name: string, symbol: string, says = "So."): string =>
    `\n  - name: ${name}\n    symbol: ${symbol}\n    says: ${says}\n    reads: is\n    verify-by: Look.\n`;
  const ours = given + operator("waxes", "W") + operator("wanes", "V");
  const names = ({ now }: { now: string }): string[] =>
    parse(now)
      .operators.slice(parse(given).operators.length)
      .map(({ name }: { name: string }) => name);

  test("takes additions from both sides, however she indents", () => {
    const yours = given + operator("precedes", "P");
    for (const text of [yours, yours.replace(/^ {2}/gm, ""), JSON.stringify(parse(yours))]) {
      const file = merged("legend.yml", given, text, ours);
      expect([names(file), file.conflicts]).toEqual([["waxes", "wanes", "precedes"], []]);
    }
    expect(merged("legend.yml", given, given, ours)).toMatchObject({ outcome: "replaced", now: ours });
  });

  test.each([
    ["name", operator("waxes", "X"), ["waxes", "wanes"]],
    ["symbol", operator("grows", "W"), ["wanes", "grows"]],
  ])("keeps her operator of the same %s, even if she asks for ours", (_, hers, expected) => {
    const file = merged("legend.yml", given, given + hers, ours, true);
    expect(names(file)).toEqual(expected);
    expect(file.now).toContain(hers);
    expect(file.conflicts).toMatchObject([{ place: "the operator waxes", fixed: expect.any(String) }]);
  });

  test("loses no operator that is no longer shipped", () => {
    expect(merged("legend.yml", ours, ours, given).now).toBe(ours);
  });
});

describe("the assistant", () => {
  const ours = readFileSync(packagePath("library-skeleton", "roles.yml"), "utf8");
  const given = ours
    .replace(", such as a desktop assistant", "")
    .replace(/( {2}assistant:\n.*\n.*)exchange,/, "$1exchange, transcript,");
  const sees = (yours: string, now = ours, was = given): string[] =>
    inForce(parse(merged("roles.yml", was, yours, now).now).roles.assistant).sees;
  const line = /( {2}assistant:\n.*\n)(.*)/;

  test.each([
    ["untouched", given],
    ["with a comment", given.replace(line, "$1$2 # hm")],
    [
      "laid out anew",
      given.replace(
        line,
        "$1    sees: # hm\n      - exchange\n      - transcript\n      - holdings\n      - map",
      ),
    ],
  ])("of the first release, %s, does not gain the transcript", (_, yours) => {
    const reworded = given.replace("Consults the library", "Asks the library");
    for (const now of [ours, reworded]) expect(sees(yours, now)).toEqual(["exchange", "holdings", "map"]);
  });

  test("keeps the transcript if she chose that", () => {
    expect(sees(given.replace("Consults the library", "Reads all"))).toContain("transcript");
  });

  test("is not given more by a later version", () => {
    expect(sees(ours, ours.replace(line, "$1    sees: [transcript]"), ours)).not.toContain("transcript");
  });
});

test("versions are put in order", () => {
  const versions = ["0", "0.1.0", "0.2.0-alpha.2", "0.2.0-alpha.10", "0.2.0", "0.10.0"];
  for (const [place, one] of versions.entries())
    expect(versions.filter((other) => isLater(one, other))).toEqual(versions.slice(0, place));
});
