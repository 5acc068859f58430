import { afterAll, beforeAll, expect, test } from "vitest";
import type { PictureData } from "../../../src/surfaces/web/map/browser/picture-data.ts";
import { Cli } from "../../support/cli.ts";
import { propose } from "../../support/mapped-library.ts";
import { type Bench, benchFor } from "../../support/workbench.ts";

let cli: Cli;
let bench: Bench;

const pictureOn = (page: string): PictureData =>
  JSON.parse(/data-picture="(.*?)"/.exec(page)?.[1]?.replaceAll("&quot;", '"') ?? "null");
const listedOn = (page: string): string[] =>
  [...page.matchAll(/href="\/map\/edges\/(\d+)"/g)].map(([, number]) => number ?? "");

beforeAll(async () => {
  cli = await Cli.holding();
  const signed = ["drought raises prices", "drought lowers prices", "drought no-effect tides"];
  const atDrought = Array.from({ length: 78 }, (_, place) => `drought related crop-${place}`);
  const others = Array.from({ length: 75 }, (_, place) => `soil-${place} related crop-${place}`);
  const rest = ["thrift contradicts plenty", "drought related vertigo"];
  await cli.json("merge", await propose(cli, ...signed, ...atDrought, ...others, ...rest));
  await cli.say("/personal vertigo @ada her own affair");
  bench = await benchFor(cli);
});
afterAll(() => bench.close());

test.each(["node", "q"])("all 81 edges are drawn round their concept, and listed, by %s", async (by) => {
  const first = await bench.page(`/map?${by}=drought`);
  const { edges, concepts, centre } = pictureOn(first);
  expect([edges.length, concepts[centre ?? -1]?.label]).toEqual([81, "drought"]);
  expect(first).toContain("50 of 81 edges (1 to 50)");
  expect(first).toContain(`href="/map?${by}=drought&amp;skip=50#edges"`);
  const second = await bench.page(`/map?${by}=drought&skip=50`);
  expect(new Set([...listedOn(first), ...listedOn(second)]).size).toBe(81);
  expect(first + second).not.toContain("vertigo");
});

test("a large map says how much of it is drawn, and leads to the rest", async () => {
  const first = await bench.page("/map");
  expect(first).toContain("150 of 157 edges drawn");
  expect(first).toContain('<a href="/map?draw=all">');
  const all = await bench.page("/map?draw=all");
  expect(pictureOn(all).edges).toHaveLength(157);
  expect(all).not.toContain("vertigo");
});

test("signs and contradictions are marked and worded, even when the other side was not asked for", async () => {
  const disputed = await bench.page("/map?only=contradictions");
  expect(pictureOn(disputed).edges.map(({ marks, facts }) => [marks, facts])).toEqual([
    ["≠", "a contradiction"],
    ["− ≠", "negative · contradicted by edge 1"],
    ["+ ≠", "positive · contradicted by edge 2"],
  ]);
  expect(disputed).toContain("negative · contradicted by edge 1 · edge 2");
  expect(pictureOn(await bench.page("/map?q=tides")).edges).toMatchObject([{ marks: "0" }]);
  expect(await bench.page("/map?blast=1")).toContain("contradicted by edge 2 · edge 1");
  expect(listedOn(await bench.page("/map/edges/1"))).toEqual(["2"]);
});

test("the map is saved as the command line exports it", async () => {
  for (const [format, ending] of Object.entries({
    graphml: "graphml",
    "json-ld": "jsonld",
    mermaid: "mmd",
  })) {
    const response = await bench.get(`/map/map.${ending}`);
    expect(response.headers.get("content-disposition")).toContain(`map.${ending}`);
    const text = await response.text();
    expect(text).toBe(await cli.text("map", "export", "--format", format));
    expect(text).not.toContain("vertigo");
  }
});

test("what is not there is said in words, with no command to type", async () => {
  expect(await bench.page("/map?q=zebra")).toContain("No edge in force has those words.");
  for (const path of ["/map/edges/999", "/map?blast=999"]) {
    const page = await bench.page(path);
    expect(page).toContain("no edge with that number");
    expect(page).not.toContain("carrel ");
  }
});
