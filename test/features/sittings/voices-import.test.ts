import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { modelsNamedBy } from "../../../src/features/custody/rules/models.ts";
import { readPersona } from "../../../src/features/sittings/voices/persona-reader.ts";
import { FEATURES } from "../../../src/features.ts";
import { Cli, folderOf } from "../../support/cli.ts";

const SOUL =
  "---\nname: Marlow\ndescription: Doubts round numbers.\n---\n# Marlow\n\nYou distrust a tidy figure.\n";
const MEMORY = "# Memory\n\n## 2025-03-04\n- She dislikes\n  bullet points.\n* The café survey was redone.\n";

let library: Cli;
beforeAll(async () => {
  library = await Cli.holding();
});

test("a folder of Markdown gives a line for each item or paragraph, dated only where that is certain", () => {
  const { memory, charter } = readPersona("old", [
    { name: "SOUL.md", text: SOUL },
    { name: "soul.txt", text: "More." },
    { name: "MEMORY.md", text: `${MEMORY}\n## People\n\n03/04/2025 Ana keeps bees.\n\n---\n` },
    { name: "memory/2025-05-06.md", text: "It rained.\n2025-05-07: It stopped." },
  ]);
  expect(charter.map(({ name }) => name)).toEqual(["SOUL.md", "soul-2.md"]);
  expect(memory.map(({ written, text }) => [written, text])).toEqual([
    ["2025-03-04", "She dislikes bullet points."],
    ["2025-03-04", "The café survey was redone."],
    [null, "People: 03/04/2025 Ana keeps bees."],
    ["2025-05-06", "It rained."],
    ["2025-05-07", "2025-05-07: It stopped."],
  ]);
});

test("a persona comes in by a proposal, and goes on to a third expression with its lines still attributed", async () => {
  const cli = library.fork();
  const saved = Buffer.from(`\ufeff${MEMORY.replaceAll("\n", "\r\n")}`, "utf16le");
  const folder = folderOf({ "SOUL.md": SOUL, "MEMORY.md": saved, "face.png": "x" });
  expect(await cli.json("voices", "import", folder, "--reason", "An old colleague")).toEqual({
    ...{ voice: "marlow", charter: ["SOUL.md"], memory: 2, proposal: 1, skipped: ["face.png"] },
  });
  expect(await cli.text("proposals", "1")).toMatch(/tidy figure[\s\S]*café survey/);
  expect((await cli.run("say", "/voices marlow")).stdout).not.toContain("café");
  await cli.text("merge", "1");
  expect(await cli.text("say", "/voices marlow")).toContain(
    "2025-03-04, inherited from Marlow of another system: The café survey was redone.",
  );

  const out = join(folderOf({}), "out");
  await cli.text("voices", "export", "Marlow", out);
  expect(await cli.failure("voices", "export", "marlow", out)).toMatchObject({ exit: 2 });
  expect((await cli.failure("voices", "import", out, "--reason", "Again")).message).toContain("--as NAME");
  await cli.text("voices", "import", out, "--as", "Marlow Two", "--reason", "Again");
  await cli.text("merge", "2");
  expect(readFileSync(join(cli.dir, "voices/marlow-two/voice.yml"), "utf8")).toMatch(
    /work: marlow\nexpression-of: Marlow of the library .*2026-01-02/,
  );
  expect(await cli.text("say", "/voices marlow-two")).toContain("inherited from Marlow of another system");
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});

test.each([
  [{ "MEMORY.md": MEMORY }, "has no charter"],
  [
    { "SOUL.md": SOUL, "persona.json": '{"format": 2}' },
    "persona.json is not as this Carrel exports it (format",
  ],
  [{ "SOUL.md": SOUL.replace("Marlow", "Theory") }, "already has a lens, voice or role named theory"],
])("a folder that cannot be a voice is refused, with the cause", async (files, cause) => {
  expect(await library.failure("voices", "import", folderOf(files), "--reason", "x")).toMatchObject({
    exit: 2,
    message: expect.stringContaining(cause),
  });
  expect(library.events("voice.proposed")).toEqual([]);
});

test("check reports a cast or a lens on a model that carrel.yml lacks", async () => {
  expect(modelsNamedBy(FEATURES, "voices/a/voice.yml", { name: "opus", model: "ops" })).toEqual(["ops"]);
  const cli = library.fork();
  cli.amend("casts/council.yml", /^convener: \w+/m, "convener: ops");
  cli.amend("lenses/theory.md", /^serves:/m, "model: hiku\nserves:");
  expect(JSON.parse((await cli.run("--json", "check")).stdout).faults).toMatchObject([
    { rule: "governance-reference", where: "casts/council.yml", message: expect.stringContaining("ops") },
    { rule: "governance-reference", where: "lenses/theory.md", message: expect.stringContaining("hiku") },
  ]);
});

test("a charter is read up to its limit, over all its files, and refused past it", () => {
  const files = (more: string) => [
    { name: "SOUL.md", text: "w".repeat(100_000) },
    { name: "STYLE.md", text: "w".repeat(100_000) + more },
  ];
  expect(readPersona("long", files("")).charter).toHaveLength(2);
  expect(() => readPersona("long", files("w"))).toThrow("limit of 200,000 bytes");
});
