import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packagePath } from "../../../src/base/core/package-files.ts";
import type { Instrument } from "../../../src/features/sittings/lenses/lens-file.ts";
import { adviceIn } from "../../../src/features/sittings/prism/advice.ts";
import { PrismCast } from "../../../src/features/sittings/prism/cast.ts";
import { readForeignLens } from "../../../src/features/sittings/prism/foreign-lens.ts";
import { INSTRUMENTS } from "../../../src/features/sittings/prism/instruments.ts";
import { FEATURES } from "../../../src/features.ts";
import { readGovernanceFile } from "../../../src/kernel/library/governance/files.ts";

const cast = PrismCast.parse(parse(readFileSync(packagePath("library-skeleton/casts/prism.yml"), "utf8")));
const rivals = (length: number): string[] => Array.from({ length }, (_, n) => `Cause ${n}.`);
const retold = (retelling: string, could_not_say = ["Evaporation."]): object => ({
  retelling,
  could_not_say,
});

test.each<[Instrument, object, string | null]>([
  ["toki-lili", retold("The plant’s water went down [S1]."), null],
  ["toki-lili", retold("Mulch keeps 30 beds good."), "not on your list: mulch, 30, beds."],
  ["toki-lili", retold("Water goes.", []), "what could not be said"],
  ["drosa", { claims: [] }, "at least one claim"],
  ["drosa", { claims: [{ claim: "It works.", tag: "guessed", overclaims: true, how: "" }] }, "Fill in"],
  ["vesi", { interpretations: rivals(7) }, null],
  ["vesi", { interpretations: rivals(6) }, "exactly 7"],
  ["vesi", { interpretations: rivals(8) }, "exactly 7"],
  ["vesi", { interpretations: [...rivals(6), "cause 0"] }, "no other does"],
  ["vesi", { interpretations: [...rivals(6), "The most likely explanation is luck."] }, "Favour none"],
  ["taso", { absences: ["No dry year is named. [S1]", "Nobody pays."] }, null],
  ["taso", { absences: ["Notes are plentiful."] }, "Line 1"],
  ["taso", { absences: ["Nobody pays.", "No cost is given. The design is good."] }, "Line 2"],
  ["hesi", { reading: " " }, "0 words"],
])("%s judges %j", (instrument, answer, fault) => {
  expect(INSTRUMENTS[instrument](cast).fault(answer)).toEqual(fault && expect.stringContaining(fault));
});

test("outright advice is found, and advice that is only noticed is not", () => {
  const advice = ["It is dry. She should water it.", "I'd recommend straw.", "- You need to dig."];
  const noticing = ["She asks whether she should water it.", "The page says “I recommend straw”."];
  expect([...advice, ...noticing].filter(adviceIn)).toEqual(advice);
});

const read = (text: string | Buffer, name = "Map Maker.md"): ReturnType<typeof readForeignLens> =>
  readForeignLens(name, Buffer.from(text), { voices: [{ id: "wren", name: "Wren" }], models: ["haiku"] });

test.each([
  "You find edges.",
  "Maps\n====\n\nYou find\nedges. And more.",
  "---\n---\nYou find edges.",
  "\n---\nDescription: You find edges.\nserves: Prism\ntags: [a]\nmemory: none\n---\nLook.",
  "# Memory\n\nYou find edges.<!-- unseen -->",
  Buffer.from("\ufeff---\r\nfor: You find edges.\r\n---\r\nLook.", "utf16le"),
])("a lens saved as %j is one that the library can read", (saved) => {
  const lens = read(saved);
  if ("problem" in lens) throw new Error(lens.problem);
  expect([lens.id, lens.text.includes("unseen")]).toEqual(["map-maker", false]);
  expect(readGovernanceFile(FEATURES, "lenses/map-maker.md", Buffer.from(lens.text))).toMatchObject({
    value: { for: "You find edges.", serves: ["prism"] },
  });
});

test.each([
  ["---\nmemoryFile: notes.md\n---\nLook.", "would give it a memory"],
  ["---\ntier: voice\n---\nLook.", "would give it a memory"],
  ["Look.\n\n## Memory\n\n- 2026-01-02: She likes straw.", "would give it a memory"],
  ["# Wren\n\nLook.", "Wren is a voice"],
  ["---\nname: WREN\n---\nLook.", "Wren is a voice"],
  ["---\nmodel: gpt\n---\nLook.", "must be haiku"],
  ["---\nmodel: offline\n---\nLook.", "must be haiku"],
  ["---\ninstrument: ruler\n---\nLook.", "instrument must be one of"],
  ["---\nfor: a: b\n---\nLook.", "Line 2"],
  ["---\nmemory: own\nLook.", "between two lines"],
  ["# Only a title\n", "no framework"],
])("%j is refused with the reason", (saved, why) => {
  expect(read(saved)).toEqual({ problem: expect.stringContaining(why) });
});
