import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { Cli, folderOf } from "../../support/cli.ts";
import { NOTES } from "../../support/stage.ts";
import { benchFor } from "../../support/workbench.ts";

const YAKS = "# Yaks\n\nYaks graze on high pastures.\n";
let library: Cli;
beforeAll(async () => {
  library = await Cli.holding(NOTES);
});

async function tags(cli: Cli): Promise<string[]> {
  const listed = await cli.json<{ tags: { tag: string; works: number }[] }>("tags");
  return listed.tags.map(({ tag, works }) => `${tag} ${works}`);
}

test.each([
  ["2", "3"],
  ["3", "2"],
])("two open proposals for one work lose no tag, merged as %s and %s", async (...order) => {
  const cli = library.fork();
  await cli.say('/tag "dry soil" mulch.md, clover.md');
  await cli.json("tag", "straw", "mulch.md");
  expect(await tags(cli)).toEqual([]);
  for (const number of order) await cli.json("merge", number);
  expect(await tags(cli)).toEqual(["dry soil 2", "straw 1"]);
  expect(await cli.json("tag", "Dry-Soil", "mulch.md")).toMatchObject({ proposal: null });
  await cli.json("untag", "dry soil", "clover.md", "--merge");
  await cli.json("untag", "straw", "--merge");
  expect(await tags(cli)).toEqual(["dry soil 1"]);
  expect(await cli.failure("tag", "off", "mulch.md")).toMatchObject({ exit: 2 });
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});

test("a folder's name is offered for new and held works, and one that she declines is not offered again", async () => {
  const cli = library.fork();
  const folder = folderOf({
    "Farming/Herds/yaks.md": YAKS,
    "Farming/Downloads/mulch.md": NOTES["mulch.md"] ?? "",
  });
  expect(await cli.json("add", folder)).toMatchObject({
    tags: [
      { tag: "Farming", works: 2 },
      { tag: "Herds", works: 1 },
    ],
  });
  expect(await cli.text("proposals", "2")).toContain("carrel untag Herds proposal 2");
  await cli.json("untag", "Herds", "proposal", "2");
  await cli.json("merge", "2");
  expect(await tags(cli)).toEqual(["Farming 2"]);
  expect(await cli.json("add", folder)).toMatchObject({ proposal: null });
  expect(await cli.add({ "Other herds/yaks.md": YAKS }, "--no-tags")).toMatchObject({ proposal: null });
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});

test("a subfolder of the inbox is offered", async () => {
  const cli = library.fork();
  mkdirSync(join(cli.dir, "store/inbox/Herds"), { recursive: true });
  writeFileSync(join(cli.dir, "store/inbox/Herds/yaks.md"), YAKS);
  cli.git("add", "store/inbox");
  cli.git("commit", "-m", "Upload");
  await cli.json("proposals");
  await cli.json("merge", "2");
  expect(await tags(cli)).toEqual(["Herds 1"]);
});

test("the workbench filters the holdings, and shows a conversation's scope", async () => {
  const cli = library.fork();
  await cli.json("tag", "<b>straw", "mulch.md", "--merge");
  const { conversation } = await cli.say("/only <b>straw");
  const bench = await benchFor(cli);
  try {
    const page = await bench.page("/holdings?tag=%3Cb%3Estraw&since=");
    expect(page).toContain("1 of 2 works");
    expect(page).not.toMatch(/Clover|<b>straw/);
    const work = await bench.page(/\/works\/\w+/.exec(page)?.[0] ?? "");
    expect(await bench.page(/\/read\/\w+/.exec(work)?.[0] ?? "")).toContain("slows evaporation");
    expect(await bench.page("/holdings?since=soon")).toContain("Give a year");
    expect(await bench.page(`/c/${conversation}`)).toContain("the 1 work tagged “&lt;b&gt;straw”");
  } finally {
    await bench.close();
  }
});
