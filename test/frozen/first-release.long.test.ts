import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import type { RereadResult } from "../../src/features/reread/reread.ts";
import type { Table } from "../../src/features/tables/rows.ts";
import type { UpgradeResult } from "../../src/features/upgrade/upgrade.ts";
import { type Cli, fileOf } from "../support/cli.ts";
import { FACT, QUESTION } from "../support/stage.ts";
import { benchFor } from "../support/workbench.ts";
import { crawl } from "../surfaces/web/crawl.ts";
import { approve } from "./approving.ts";
import { eventsIn, LIBRARIES, thaw } from "./thaw.ts";

// Its sittings are tried in test/features/sittings/every-form.long.test.ts.
describe("a library of 0.1.0, upgraded and reread", () => {
  let cli: Cli;
  const shown = (pointers: string[]): Promise<string[]> =>
    Promise.all(pointers.map((one) => cli.text("show", one)));
  const before = {
    pointers: [] as string[],
    texts: [] as string[],
    map: [] as unknown[],
    keys: [] as string[],
  };
  const keys = async (): Promise<string[]> =>
    (await cli.text("export", "bibtex")).match(/(?<=^@\w+\{)[^,]+/gm) ?? [];

  beforeAll(async () => {
    cli = thaw(join(LIBRARIES, "0.1.0.bundle"));
    cli.time = JSON.parse(readFileSync(join(LIBRARIES, "0.1.0.json"), "utf8")).time;
    before.pointers = [...new Set(JSON.stringify(eventsIn(cli)).match(/doc:[0-9a-f]{64}#\d+-\d+/g))];
    before.texts = await shown(before.pointers);
    before.map = await cli.map();
    before.keys = await keys();

    // Its two-person rule is on.
    const { proposal } = await cli.json<UpgradeResult>("upgrade");
    cli.git("config", "user.name", "Colleague");
    await cli.say(`/approve ${cli.git("rev-parse", `proposal/${proposal}`)} I have read it`);
    cli.git("config", "user.name", "Researcher");
    await cli.json("upgrade", "--merge");
    const { files, merged } = await cli.json<RereadResult>("reread", "--merge");
    expect([files.map(({ name }) => name).sort(), merged]).toEqual([["clover.md", "mulch.md"], true]);
  });

  test("keeps its citations, edges and keys, and has nothing more due", async () => {
    expect(before.texts.join()).toContain(FACT);
    expect(await shown(before.pointers)).toEqual(before.texts);
    expect([await cli.map(), await keys()]).toEqual([before.map, before.keys]);
    expect((await cli.run("doctor")).stdout).not.toMatch(/carrel (upgrade|reread)/);
  });

  test("joins a catalogue to the works that it holds, and reads them by their new names", async () => {
    const key = before.keys.find((one) => one.startsWith("clover"));
    const bib = `@article{${key}, author = {Vale, Nora}, title = {Clover as a cover crop}, year = 2019, keywords = {cover}}`;
    expect(await cli.json("add", fileOf("works.bib", bib), "--merge")).toMatchObject({
      entries: [{ outcome: "joined", hasText: true }],
    });
    expect(await cli.text("read", "Vale 2019")).toContain("bacteria in its roots");
  });

  test("keeps a conversation to a tag, and cites the new copies", async () => {
    const { reply } = await cli.say("/only cover\nHow does clover fix nitrogen?");
    expect(await shown(reply?.citations ?? [])).toEqual([expect.stringContaining("bacteria in its roots")]);
    expect(before.pointers.join()).not.toContain(reply?.citations[0]?.split("#")[0]);
    expect((await cli.say(`/only cover\n${QUESTION}`)).reply?.citations).toEqual([]);
  });

  test("files a signed edge", async () => {
    await approve(cli, "Shade reduces evaporation.");
    expect(await cli.map()).toContainEqual(expect.objectContaining({ subject: "shade", operator: "lowers" }));
  });

  test("makes an evidence table", async () => {
    const { rows } = await cli.json<Table>("tabulate", "nitrogen", "--works", "cover", "--yes");
    expect(rows).toMatchObject([
      { cells: [{ quotations: [{ text: expect.stringContaining("fixes nitrogen") }] }] },
    ]);
  });

  test("checks a chapter, and finds what its holdings cite", async () => {
    const chapter = "Clover fixes nitrogen through bacteria in its roots (Vale, 2019).\n";
    expect(await cli.text("verify", "--file", fileOf("chapter.md", chapter), "--yes")).toContain(
      "supported: 1",
    );
    const list =
      "Vale, N. (2019). Clover as a cover crop.\n\nReed, T. (2001). Straw on sandy soil. Soil, 3, 1–9.\n";
    await cli.add({ "review.md": `# A review\n\n${chapter}\n## References\n\n${list}` }, "--merge");
    expect(await cli.json("frontier")).toMatchObject({
      lacking: [{ entry: expect.stringContaining("Reed") }],
    });
    expect(await cli.json("frontier", "Vale 2019")).toMatchObject({ citedBy: [{}] });
  });

  test("exports an old draft with its citation, and states the use of AI in it", async () => {
    expect(await cli.text("export", "mulching", "--format", "pandoc")).toMatch(
      /slows evaporation \(unsigned text: Mulch in dry summers \(an earlier reading\)\)/,
    );
    expect(await cli.text("statement", "mulching")).toMatch(/claude-opus\S* .*as performer/);
  });

  test("searches by meaning with a local model", async () => {
    const embed = async (texts: string[]): Promise<Float32Array[]> =>
      texts.map((text) => Float32Array.from(/clover|trefoil/i.test(text) ? [1, 0] : [0, 1]));
    cli.localModels = { embedding: { name: "scripted", sha256: "a".repeat(64), multilingual: false, embed } };
    await cli.run("maintain");
    expect(await cli.text("search", "trefoil", "--in", "store")).toContain("clover.md");
    cli.localModels = undefined;
  });

  test("shows every page of the workbench", async () => {
    const bench = await benchFor(cli);
    const pages = await crawl(bench, ["/", "/findings", "/conversations"]).finally(() => bench.close());
    expect([...pages.keys()]).toEqual(
      expect.arrayContaining([
        "/c/c3",
        "/drafts/mulching",
        "/holdings",
        "/map/edges/1",
        "/tables",
        "/upkeep/usage",
      ]),
    );
  });

  test("is still sound", async () => {
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
    const calls = cli.events("call.made").length;
    expect(await cli.json("replay")).toMatchObject({ calls, matched: calls });
  });
});
