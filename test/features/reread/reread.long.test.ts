import { expect, test } from "vitest";
import { pagesOf } from "../../../src/features/backup/pages.ts";
import { shareableIn } from "../../../src/features/backup/shareable.ts";
import type { RereadResult } from "../../../src/features/reread/reread.ts";
import type { Hit } from "../../../src/kernel/search/search.ts";
import { Cli } from "../../support/cli.ts";
import { opened } from "../../support/mapped-library.ts";
import { FACT, NOTES, numbersOf, QUESTION, stageFor } from "../../support/stage.ts";
import { shelveMisread } from "./misread.ts";

const [WRONG, RIGHT] = [`${FACT} by 50 g a day.`, `${FACT} by 50 μg a day.`];
const stage = stageFor({});
let source: Cli | undefined;

/** Puts the notes on `main` as an earlier reader would have, which dropped every μ. */
async function withBadCopies(cli: Cli): Promise<Cli> {
  source ??= await Cli.holding({ ...NOTES, "mulch.md": `# Mulch\n\n${RIGHT} Straw is the cheapest kind.\n` });
  shelveMisread(cli, source, "μ");
  return cli;
}

async function approve(cli: Cli, message: string): Promise<void> {
  await cli.say(message);
  const { proposals } = await cli.json<{ proposals: { number: number }[] }>("proposals");
  for (const { number } of proposals) await cli.json("merge", String(number));
}

const hits = async (cli: Cli): Promise<Hit[]> =>
  (await cli.json<{ hits: Hit[] }>("search", "evaporation", "--in", "store")).hits;
const doctor = async (cli: Cli): Promise<string> => (await cli.run("doctor")).stdout;

test("a reread shows what changed and what quoted it, and then only the new copy is quoted", async () => {
  const edge = { subject: "mulch", operator: "related", object: "moisture", mechanism: null };
  const cli = await withBadCopies(
    stage.open({ scribe: (call) => ({ json: { edges: [{ ...edge, evidence: numbersOf(call, FACT) }] } }) }),
  );
  await approve(cli, QUESTION);
  stage.players = {};
  await cli.say(`/draft as dose\nThey found that “it slows evaporation by 50 g a day”.`);
  await cli.say(`/draft as price\nThey say that “Straw is the cheapest kind”.`);
  await approve(cli, '/correct mulch.md title "On mulching" It is so');
  const [old] = await hits(cli);
  expect(await doctor(cli)).toContain("A reread is due");
  expect(await cli.text("maintain", "--dry-run")).toContain("A reread is due");

  const text = await cli.text("reread");
  expect(text).toMatch(
    /Numbers that changed.*50 g.*50 μg.*Edge 1: .*dose.*On mulching.*no sentence changed/s,
  );
  expect(text).not.toContain("price");
  const { proposal, waiting } = await cli.json<RereadResult>("reread");
  expect([proposal, waiting.length]).toEqual([null, 1]);
  expect(await hits(cli)).toEqual([old]);
  await cli.json("merge", String(waiting[0]));

  for (const one of [cli, cli.copy()])
    expect((await hits(one)).map((hit) => hit.text)).toEqual([expect.stringContaining(RIGHT)]);
  expect(await cli.text("show", old?.pointer ?? "")).toContain(WRONG);
  expect(await cli.text("export", "bibtex")).toContain("On mulching");
  expect(await cli.text("map", "list")).not.toContain("evidence");
  expect(await doctor(cli)).not.toContain("reread");
  expect(await cli.json("reread")).toMatchObject({ proposal: null, kept: [], waiting: [] });
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  expect(await cli.json("crawl")).toMatchObject({ ok: true, damage: [] });

  const before = stage.calls().length;
  await cli.say(QUESTION);
  const sent = stage
    .calls()
    .slice(before)
    .map((call) => call.text)
    .join("\n");
  expect(sent).toContain(RIGHT);
  expect(sent).not.toContain(WRONG);

  const pages = await opened(cli, async (library) => [...pagesOf(await shareableIn(library))]);
  const mulch = pages.filter(({ path }) => path.startsWith("holdings/on-mulching"));
  expect(mulch.map((page) => page.text)).toEqual([expect.stringContaining(RIGHT)]);
  expect(pages.find(({ path }) => path === "map.md")?.text).toContain(mulch[0]?.path);
});

test("a refused reread changes nothing and is not due, and a retracted work is not read", async () => {
  const cli = await withBadCopies(stage.open());
  await approve(cli, "/retract clover.md It was invented");
  expect(await cli.failure("reread", "clover.md")).toMatchObject({
    message: expect.stringContaining("retracted"),
  });
  expect(await cli.failure("reread", "comfrey")).toMatchObject({ code: "not-found" });
  const { proposal, files } = await cli.json<RereadResult>("reread");
  expect(files).toMatchObject([{ name: "mulch.md", numbers: 1 }]);
  await cli.json("reject", String(proposal), "--reason", "Not now");
  expect((await hits(cli))[0]?.text).toContain(WRONG);
  expect(await doctor(cli)).toContain("You refused the reread of 1 file");
  expect(await cli.text("maintain", "--dry-run")).not.toContain("reread");
  expect(await cli.json("reread", "mulch.md", "--merge")).toMatchObject({ merged: true });
  expect((await hits(cli))[0]?.text).toContain(RIGHT);
});
