import { expect, test } from "vitest";
import { raiseFindings } from "../../support/findings.ts";
import { propose, proposeQuoting } from "../../support/mapped-library.ts";
import { FACT, QUESTION, scribing, stageFor } from "../../support/stage.ts";
import { benchFor } from "../../support/workbench.ts";
import { crawl } from "./crawl.ts";

const stage = stageFor();

test("every link leads somewhere, and no page sends her to a terminal", async () => {
  const cli = stage.open({ scribe: scribing("mulch|correlates|moisture", "straw|correlates|slugs") });
  await cli.say(QUESTION);
  await cli.json("merge", "2");
  await cli.say(`/draft as chapter\n${FACT}.`, "c1");
  await cli.json("reject", await propose(cli, "frost lowers yield"), "--reason", "Not shown");
  await proposeQuoting(cli, ["0-2", "3-5", "6-11"], ["mulch raises yield", "mulch lowers yield"]);
  await cli.add({ "beds/peat.md": "# Peat\n\nPeat is sour.", "beds/torn.pdf": "%PDF-1.4 torn" }, "--merge");
  await cli.add({ "soils/loam.md": "# Loam\n\nLoam drains well.", "soils/empty.txt": "" });
  await raiseFindings(cli, 2);
  for (const words of ["/status", "/find mulch", "/retract mulch.md Invented"])
    await cli.run("say", words, "--conversation", "c1");
  const open = await cli.json<{ proposals: { number: number }[] }>("proposals");
  await cli.json("merge", String(open.proposals.at(-1)?.number));
  const bench = await benchFor(cli);
  const pages = await crawl(bench, ["/", "/findings", "/conversations"]).finally(() => bench.close());
  for (const [path, page] of pages) {
    const words = page
      .replace(/^.*<main/s, "<")
      .replace(/<[^>]*>/g, " ")
      .replace(/\s+/g, " ");
    expect.soft(words.match(/.{0,60}(\bcarrel [a-z]|look-ups: true).{0,60}/g), path).toBeNull();
  }
  for (const path of ["/c/c1", "/drafts/chapter", "/map/edges/1", "/proposals/8", "/upkeep/usage"])
    expect([...pages.keys()]).toContain(path);
  expect(pages.get("/proposals/5")).toMatch(/2 of 3 passages.*?<blockquote>seems</);
  expect(pages.get("/c/c1")).toContain('href="/holdings/add#look-ups"');
});
