import { expect, test } from "vitest";
import { raiseFindings } from "../../support/findings.ts";
import { propose, proposeQuoting } from "../../support/mapped-library.ts";
import { FACT, QUESTION, scribing, stageFor } from "../../support/stage.ts";
import { type Bench, benchFor } from "../../support/workbench.ts";

const stage = stageFor();

/** Two addresses of one shape lead to the same kind of page. */
function shapeOf({ pathname, searchParams }: URL): string {
  return `${pathname}?${[...searchParams.keys()].sort()}`;
}

/** The pages that links lead to, by address, with a few of each shape. */
async function crawl(bench: Bench, starts: string[]): Promise<Map<string, string>> {
  const [pages, shapes] = [new Map<string, string>(), new Map<string, number>()];
  const waiting = new Map(starts.map((path) => [path, "the start"]));
  const anchors = new Map<string, string>();
  for (const [path, from] of waiting) {
    const response = await bench.get(path);
    const text = await response.text();
    expect.soft(response.status, `${path}, from ${from}`).toBe(200);
    if (!response.headers.get("content-type")?.includes("html")) continue;
    pages.set(path, text);
    for (const [, href = ""] of text.matchAll(/<a [^>]*?href="([^"]*)"/g)) {
      const url = new URL(
        href.replace(/&(amp|#x26);/g, "&").replace(/&#(39|x27);/g, "'"),
        bench.origin + path,
      );
      const [next, alike] = [url.pathname + url.search, shapes.get(shapeOf(url)) ?? 0];
      if (url.origin !== bench.origin) continue;
      if (url.hash) anchors.set(next + url.hash, path);
      if (waiting.has(next) || alike >= 3) continue;
      shapes.set(shapeOf(url), alike + 1);
      waiting.set(next, path);
    }
  }
  for (const [address, from] of anchors) {
    const [path = "", id] = address.split("#");
    expect.soft(pages.get(path)?.includes(`id="${id}"`) ?? true, `${address}, from ${from}`).toBe(true);
  }
  return pages;
}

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
