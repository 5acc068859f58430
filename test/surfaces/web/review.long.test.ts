import { afterEach, expect, test } from "vitest";
import type { Cli } from "../../support/cli.ts";
import { raiseFindings } from "../../support/findings.ts";
import { consulting, QUESTION, scribing, stageFor } from "../../support/stage.ts";
import { type Bench, benchFor } from "../../support/workbench.ts";

const stage = stageFor();
let cli: Cli;
let bench: Bench;
afterEach(() => bench.close());

async function open(...edges: string[]): Promise<void> {
  cli = stage.open({ scribe: scribing(...edges) });
  if (edges.length > 0) await cli.say(QUESTION);
  bench = await benchFor(cli);
}

/** Posts twice at once and then again. Each must succeed, and the last answer is returned. */
async function thrice(path: string, fields: Record<string, string>): Promise<string> {
  const answers = await Promise.all([bench.post(path, fields), bench.post(path, fields)]);
  const last = await bench.post(path, fields);
  expect([...answers, last].map(({ status }) => status)).toEqual([200, 200, 200]);
  return last.text();
}

const edge = (number: number) => ({ item: `edge:${cli.events("edge.proposed")[number - 1]?.edge}` });
const deciding = async (proposal: number, decision: string, reason = "") => {
  const seen = /name="seen" value="(\w+)"/.exec(await bench.page(`/proposals/${proposal}`))?.[1] ?? "";
  return { decision, reason, seen };
};
const TWO = ["mulch|correlates|moisture", "straw|correlates|slugs"];

test("an edge is dropped once, stays struck out, comes back to its proposal, and does not hold up her merge", async () => {
  await open(...TWO);
  const [merging, turns] = [await deciding(2, "merge"), cli.events("turn.recorded").length];
  const dropped = await thrice("/proposals/2/drop", { ...edge(2), reason: "too few" });
  expect(dropped).toMatch(/<s>straw [^<]*slugs<\/s>[\s\S]*Edge 2 is dropped: too few/);
  expect(await (await bench.post("/proposals/2/drop", edge(1))).text()).toContain("All dropped");
  expect(await thrice("/proposals/2/undo", edge(1))).toContain("1 edge to merge, 1 dropped.");
  await bench.post("/proposals/2/undo", edge(2));
  // A page that still shows it struck out must not merge it.
  expect((await bench.post("/proposals/2", { ...merging, "without[]": edge(2).item })).status).toBe(409);
  await bench.post("/proposals/2/drop", edge(2));
  expect(await thrice("/proposals/2", merging)).toContain("Merged.");

  expect((await cli.map()).map(({ object }) => object)).toEqual(["moisture"]);
  const types = ["items.dropped", "items.moved", "proposal.opened", "proposal.merged", "turn.recorded"];
  expect(types.map((type) => cli.events(type).length)).toEqual([3, 2, 2, 2, turns]);
  expect(await thrice("/proposals/2/undo", edge(2))).toContain("Proposal 3");
  expect((await bench.post("/proposals/2/drop", edge(1))).status).toBe(409);
  expect(await bench.page("/proposals?status=merged")).toContain("2 of 2 proposals");
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});

test("another person's drop stops her decision; a rejection needs its reason, counts once, and is told to a merge", async () => {
  await open(...TWO);
  const stale = await deciding(2, "merge");
  cli.git("config", "user.name", "Someone Else");
  await cli.say("/drop 2");
  cli.git("config", "user.name", "Her Again");
  expect((await bench.post("/proposals/2", stale)).status).toBe(409);
  const bare = await bench.post("/proposals/2", await deciding(2, "reject", " "));
  expect(await bare.text()).toMatch(/data-field="reason">.*Say why/);
  const page = await thrice("/proposals/2", await deciding(2, "reject", "not shown"));
  expect(page).toMatch(/Rejected\.[\s\S]*Reconsider edge 1/);
  expect(await cli.json("reject", "2", "--reason", "again")).toEqual({ number: 2, decided: true, url: null });
  expect(cli.events("proposal.rejected")).toHaveLength(1);
  expect(await (await bench.post("/proposals/2", stale)).text()).toContain("already rejected, on 2026-01-02");
  expect(await cli.failure("merge", "2")).toMatchObject({ exit: 2, code: "not-found" });
});

test("findings are counted and paged, only those shown become seen, and each is disposed of once", async () => {
  await open();
  await raiseFindings(cli, 65);
  const first = await (await bench.post("/findings", {})).text();
  expect(first).toMatch(/25 of 65 open findings[\s\S]*href="\/findings\?open=25"[\s\S]*40 new findings are/);
  const last = await bench.page("/findings?open=50");
  expect(last).toContain("15 of 65 open findings (51 to 65)");
  await thrice("/findings/seen", { findings: /name="findings" value="(.*?)"/.exec(last)?.[1] ?? "" });
  expect(cli.events("findings.seen")).toHaveLength(2);
  expect(await cli.json("findings", "--peek")).toMatchObject({ new: 25 });

  const disposals = ["later", "fixed", "expected"].map((disposition) => ({
    disposition,
    reason: "2 more weeks",
  }));
  const disposeOf = (place: number) => thrice(`/findings/${place + 1}`, disposals[place] ?? {});
  for (const place of [0, 1, 2]) await disposeOf(place);
  expect(await disposeOf(0)).toContain("Finding 1 is put off");
  expect(cli.events("turn.recorded")).toHaveLength(6);
  await cli.say("/finding 1 4 later 2 more weeks");
  expect(cli.events("finding.disposed").map(({ about }) => about)).toEqual(["x1", "x2", "x3", "x4"]);
  expect(await bench.page("/findings?settled")).toMatch(/1 of 1 fixed[\s\S]*1 of 1 expected/);
  const bare = await bench.post("/findings/5", { disposition: "later", reason: " " });
  expect(await bare.text()).toMatch(/data-field="reason">.*Say why/);
});

test("a finding that advises asking again has a button for it, here and in the conversation", async () => {
  cli = stage.open({ performer: consulting("mulch soil", "Mulch doubles the yield of every crop [S1].") });
  await cli.say(QUESTION);
  bench = await benchFor(cli);
  await cli.say("/finding 1 fixed I looked again", "c1");
  for (const path of ["/c/c1", "/findings"]) {
    const page = await bench.page(path);
    expect(page).toMatch(/<strong>Retry<\/strong> asks for another reply.*action="\/turns\/t1\/retry"/s);
    expect(page).not.toContain("/retry t1");
  }
  const seen = /name="seen" value="([^"]+)"/.exec(await bench.page("/findings"))?.[1] ?? "";
  await bench.post("/turns/t1/retry", { seen });
  expect(cli.events("turn.retried")).toMatchObject([{ turn: "t1" }]);
});

test("a long proposal is paged, its files can be read first, and an offered tag can be left out", async () => {
  await open();
  const entries = Array.from(
    { length: 60 },
    (_, n) => `@book{k${n}, title={Soil volume ${n}}, year={${1900 + n}}}`,
  );
  await cli.add(
    { "all.bib": entries.join("\n"), "beans/peas.md": "# Peas\n\nPeas climb a trellis.\n" },
    "--tags",
  );
  const [page, merging] = [await bench.page("/proposals/2"), await deciding(2, "merge")];
  expect(page).toMatch(/New entries without text: 60[\s\S]*50 of 62 items/);
  expect(await bench.page("/proposals/2?skip=50")).toContain("12 of 62 items (51 to 62)");
  const text = /href="(\/proposed\/file:\w+)">Peas/.exec(page)?.[1] ?? "";
  for (const path of [text, `${text}/original`])
    expect(await bench.page(path)).toContain("Peas climb a trellis.");
  expect(await thrice("/proposals/2/untag", { tag: "beans" })).toContain("Left out: 1 item.");
  expect(await (await bench.post("/proposals/2", merging)).text()).toMatch(/href="\/works\/\w+">Peas/);
  expect((await bench.get(text)).status).toBe(404);
});

test("a rewritten history is accepted with a button, once", async () => {
  await open(...TWO);
  cli.git("commit", "--amend", "-m", "Reworded");
  await cli.run("findings");
  const refusal = await (await bench.post("/proposals/2", await deciding(2, "merge"))).text();
  const pages = [
    await bench.page("/proposals"),
    await bench.page("/proposals/2"),
    await bench.page("/findings"),
  ];
  for (const page of pages) expect(page).toContain("Accept it as it is");
  for (const page of [refusal, ...pages]) expect(page).not.toMatch(/carrel say|\/ratify \w/);
  const commit = cli.git("rev-parse", "main").trim();
  expect(await thrice("/ratify", { commit, reason: "I meant it" })).toContain("is accepted as it is");
  expect(cli.events("main.ratified")).toHaveLength(1);
  expect(await (await bench.post("/proposals/2", await deciding(2, "merge"))).text()).toContain("Merged.");
});
