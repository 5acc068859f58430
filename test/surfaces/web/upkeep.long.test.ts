import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { BUTTONS, wayFor } from "../../../src/surfaces/web/ways/ways.ts";
import { folder } from "../../base/git/scratch.ts";
import { stageFor } from "../../support/stage.ts";
import { type Bench, benchFor } from "../../support/workbench.ts";

const stage = stageFor();
const STREAM = { accept: "text/event-stream" };
let bench: Bench;
afterEach(() => bench.close());

test("each button does its work once, however often it is sent, and no outcome names a command", async () => {
  const cli = stage.open({});
  bench = await benchFor(cli);
  expect(await bench.page("/upkeep")).toMatch(/No backup has been made. <a href="\/upkeep#mirror">/);
  for (const backup of ["nearby", join(cli.dir, "inside"), ""])
    expect(await (await bench.post("/upkeep/mirror", { backup }, STREAM)).text()).toMatch(
      /^(?!.*carrel mirror).*event: refused\n.*\\"backup\\"\]/s,
    );

  const backup = join(folder(), "backup");
  const told: [string, RegExp][] = [
    ["mirror", /is up to date/],
    ["drill", /The drill passed/],
    ["maintain", /Not due until/],
    ["check", /The library is whole/],
    ["crawl", /\d+ files?/],
    ["replay", /0 of 0 calls matched/],
    ["doctor", /In order.*Git/s],
    ["reread", /Nothing needs a new copy/],
    ["upgrade", /No upgrade is due/],
    ["forget", /has forgotten where the backup is/],
  ];
  for (const [name, words] of told) {
    const press = () =>
      bench.post(`/upkeep/${name}`, { press: "1", backup }, STREAM).then((one) => one.text());
    for (const events of await Promise.all([press(), press()])) expect(events).toContain("event: done");
    const head = cli.git("rev-parse", "record");
    expect(await press()).toContain("event: done");
    expect(cli.git("rev-parse", "record")).toBe(head);
    const page = await bench.page("/upkeep");
    expect(page.split(`class="task" id="${name}"`)[1]?.split('class="task"')[0], name).toMatch(words);
    expect(page).not.toMatch(/carrel [a-z]/);
  }
  expect([cli.events("backup.sent").length, cli.events("backup.drilled").length]).toEqual([1, 1]);
  expect(existsSync(backup)).toBe(true);

  const pages = (await bench.page("/upkeep")) + (await bench.page("/models"));
  for (const id of [...Object.keys(BUTTONS), "outside", "local"]) expect(pages).toContain(`id="${id}"`);
  expect((await bench.get(wayFor("carrel usage")?.href ?? "")).status).toBe(200);
});
