import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import canonicalize from "canonicalize";
import { expect, test } from "vitest";
import { sha256 } from "../../../src/base/core/hash.ts";
import { pictureOf, pngOf } from "../../../src/base/core/picture.ts";
import { PROVIDER_NAMES } from "../../../src/base/providers/provider.ts";
import { drawPage } from "../../../src/features/holdings/extract/extract.ts";
import { estimateTokens } from "../../../src/kernel/agents/calling/caps.ts";
import { requestHash } from "../../../src/kernel/record/call-manifest.ts";
import { picturePath } from "../../../src/kernel/record/paths.ts";
import { folder, herGit } from "../../base/git/scratch.ts";
import type { Cli } from "../../support/cli.ts";
import type { Script } from "../../support/model-server.ts";
import { pdfOf } from "../../support/pdf.ts";
import { FACT, NOTES, stageFor } from "../../support/stage.ts";
import { benchFor } from "../../support/workbench.ts";

const PLACES = ["harbour", "estuary", "lagoon", "reef", "delta", "sound", "strait"];
const FRONT = "# Tides of the northern coast\n\nAda Vale\n\nhttps://doi.org/10.1234/tides.1\n\n";
const PDF = pdfOf(
  PLACES.map((place, at) =>
    at === 1
      ? "Figure 1. Height of the tide in each month of the year."
      : `${at === 0 ? FRONT : ""}The ${place} was surveyed by our crew during ${PLACES[6 - at]} season, and ${place} gauges were read daily at the ${place}.`,
  ),
  { info: { Title: "Tides of the northern coast", Author: "Ada Vale" } },
);
const stage = stageFor({ ...NOTES, "tides.pdf": PDF });
const SEEN = 'The axis is marked "height above the lowest astronomical tide" [S1].';
const FIGURE = { work: "tides.pdf", figure: "1" };

/** A performer that uses these tools at once, and then says this. */
function using(name: string, inputs: object[], text = SEEN): Script {
  return ({ messages }) =>
    messages.some(({ role }) => role === "tool")
      ? { text }
      : { tool: inputs.map((input) => ({ name, input })) };
}

const lastMessages = () => stage.calls("performer").at(-1)?.messages ?? [];
const results = (): string[] => lastMessages().flatMap(({ role, text }) => (role === "tool" ? text : []));
const sent = (): Buffer[] =>
  lastMessages().flatMap(({ pictures = [] }) => pictures.map((one) => Buffer.from(one, "base64")));
const stored = (cli: Cli): string[] =>
  cli
    .git("ls-tree", "-r", "--name-only", "record")
    .split("\n")
    .filter((path) => path.endsWith(".png"));

test.each(PROVIDER_NAMES)("%s is sent the figure's page, and the citation says so", async (provider) => {
  const cli = stage.open({ performer: using("look", [FIGURE, { work: "tides.pdf", page: 3 }]) }, provider);
  if (provider === "compatible") {
    cli.amend("carrel.yml", "pictures: false", "pictures: true");
    cli.amend("carrel.yml", "context-tokens: 16384", "context-tokens: 32768");
    cli.env.CARREL_MODEL = "compatible:llava";
  }
  const shown = await cli.text("say", "What does Figure 1 show?");
  expect(shown).toContain("p. 2, read from the picture");
  expect(shown).toMatch(/No score.* · 1 claim rests on a picture/);
  expect(shown).not.toMatch(/Not found|Not checked|quoted words/);
  const drawn = await Promise.all([2, 3].map((sheet) => drawPage({ bytes: PDF, sheet })));
  expect(sent().map(sha256)).toEqual(drawn.map((one) => "png" in one && sha256(one.png)));
  expect(stored(cli).sort()).toEqual(
    sent()
      .map((png) => picturePath(sha256(png)))
      .sort(),
  );
  expect((await cli.run("replay")).code).toBe(0);
});

test("a page is drawn large, in ink on white; a damaged file or a missing page gives a reason", async () => {
  const drawn = await drawPage({ bytes: PDF, sheet: 2 });
  const png = "png" in drawn ? drawn.png : Buffer.alloc(0);
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  const rows = inflateSync(png.subarray(41, -16));
  expect([height, rows.length]).toEqual([2000, height * (1 + 3 * width)]);
  const ink = (rows.filter((value) => value < 128).length - height) / rows.length;
  expect(ink).toBeGreaterThan(0.0005);
  expect(ink).toBeLessThan(0.05);
  expect(await drawPage({ bytes: PDF, sheet: 8 })).toEqual({ problem: "the file has no such page" });
  expect(await drawPage({ bytes: Buffer.from("%PDF-1.4 and no more"), sheet: 1 })).toHaveProperty("problem");
});

test("a picture is stored once, and replay and check fail when it is changed", async () => {
  const cli = stage.open({ performer: using("look", [FIGURE, { work: "tides.pdf", page: "2" }]) });
  await cli.say("What does Figure 1 show?");
  expect(sent()).toHaveLength(1);
  await cli.say("And once more?");
  const [path = "", ...others] = stored(cli);
  expect(others).toEqual([]);
  expect([(await cli.run("check")).code, (await cli.run("replay")).code]).toEqual([0, 0]);

  const tree = join(folder(), "record");
  cli.git("worktree", "add", tree, "record");
  writeFileSync(join(tree, path), Buffer.concat([readFileSync(join(tree, path)), Buffer.from([0])]));
  herGit(tree, "commit", "-am", "Change a picture");
  rmSync(tree, { recursive: true });
  cli.git("worktree", "prune");
  for (const [command = "", rule] of [
    ["check", "file-hash"],
    ["replay", "call-part"],
  ]) {
    const { code, stdout } = await cli.run("--json", command);
    expect(code).toBe(1);
    expect(JSON.parse(stdout).faults).toContainEqual(expect.objectContaining({ rule }));
  }
});

test("a claim from a picture is left out of the score, and stays marked in an export and in the next turn", async () => {
  const cli = stage.open({ performer: using("look", [FIGURE], `${SEEN} ${FACT}.`) });
  const shown = await cli.text("say", "What does Figure 1 show?");
  expect(shown).toMatch(/100%.* · 1 of 1 claim supported.* · 1 claim rests on a picture/s);
  expect(await cli.text("export", "c1")).toMatch(/p\. 2, read from the picture.*rests on a picture/s);
  const bench = await benchFor(cli);
  try {
    const address = /<img[^>]* src="(\/seen[^"]+)"/.exec(await bench.page("/seen/t2"))?.[1] ?? "";
    const png = Buffer.from(await (await bench.get(address)).arrayBuffer());
    expect([sha256(png)]).toEqual(sent().map(sha256));
  } finally {
    await bench.close();
  }
  stage.players = { performer: () => ({ text: "The tide peaks in March [S1]." }) };
  expect(await cli.text("say", "When does it peak?", "--conversation", "c1")).toContain(
    "p. 2, read from the picture",
  );
});

test("only a model that takes pictures is offered them, or told to look after a caption", async () => {
  await stage.open({ performer: using("read", [FIGURE]) }).say("Figure 1?");
  expect(results()[0]).toContain("use `look`");
  for (const tool of ["read", "look"]) {
    const cli = stage.open({ performer: using(tool, [FIGURE]) }, "compatible");
    cli.env.CARREL_MODEL = "compatible:qwen3";
    await cli.say("Figure 1?");
    expect(stage.calls("performer")[0]?.tools).not.toContain("look");
    expect(results()[0]).toMatch(tool === "read" ? /That is all of it\.$/ : /cannot be shown pictures/);
    expect(sent()).toEqual([]);
  }
});

test("what cannot be shown is explained", async () => {
  const inputs = [
    { work: "mulch.md", page: 1 },
    { work: "tides.pdf" },
    { work: "tides.pdf", page: 9 },
    { work: "tides.pdf", page: "1-2" },
  ];
  const cli = stage.open({ performer: using("look", inputs, "Sorry.") });
  await cli.say("Show me.");
  const reasons = [
    "did not come as a PDF",
    'either "page" or "figure"',
    "run from 1 to 7",
    "one page at a time",
  ];
  expect(results()).toEqual(reasons.map((reason) => expect.stringContaining(reason)));
  const { reply } = await cli.say("/retract tides.pdf The gauges were faulty");
  await cli.text("merge", /carrel merge (\d+)/.exec(reply?.text ?? "")?.[1] ?? "");
  stage.players = { performer: using("look", [FIGURE], "Sorry.") };
  await cli.say("Show me.");
  expect(results()[0]).toContain("shown to no model");
  expect(stored(cli)).toEqual([]);
});

test("a turn has six pictures at most", async () => {
  const performer: Script = ({ messages }) => {
    const page = messages.filter(({ role }) => role === "tool").length + 1;
    return page > 7 ? { text: SEEN } : { tool: { name: "look", input: { work: "tides.pdf", page } } };
  };
  await stage.open({ performer }).say("Show me every page.");
  expect(sent()).toHaveLength(6);
  expect(results()[6]).toContain("limit of 6 pictures");
});

test("a picture costs tokens by its area, and enters the request's hash by its own", () => {
  const picture = pictureOf(pngOf(new Uint8Array(4 * 300 * 250), 300, 250, 16));
  expect(estimateTokens([{ text: "", pictures: [picture] }])).toBe(100);
  const section = { kind: "tool-result", id: "a", text: "A page" } as const;
  expect(requestHash([section])).toBe(sha256('[{"id":"a","kind":"tool-result","text":"A page"}]'));
  expect(requestHash([{ ...section, pictures: [picture] }])).toBe(
    sha256(canonicalize([{ ...section, pictures: [picture.id] }]) ?? ""),
  );
});

test("under /only, no page of another work is shown", async () => {
  const cli = stage.open({ performer: using("look", [FIGURE], "Sorry.") });
  await cli.say("/only mulch.md\nShow me.");
  expect(results()).toEqual([expect.stringContaining("not among the works")]);
  expect([sent(), stored(cli)]).toEqual([[], []]);
});
