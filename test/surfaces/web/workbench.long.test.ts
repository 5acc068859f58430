import { request } from "node:http";
import { afterEach, expect, test } from "vitest";
import type { Cli } from "../../support/cli.ts";
import { consulting, FACT, QUESTION, scribing, stageFor } from "../../support/stage.ts";
import { type Bench, benchFor } from "../../support/workbench.ts";

const stage = stageFor();
let bench: Bench;
afterEach(() => bench.close());

async function open(players = {}): Promise<Cli> {
  const cli = stage.open(players);
  bench = await benchFor(cli);
  return cli;
}

function statusUnder(host: string): Promise<number | undefined> {
  return new Promise((resolve) => {
    request(bench.origin, { headers: { host, cookie: bench.cookie } }, (response) =>
      resolve(response.resume().statusCode),
    ).end();
  });
}

test("every request needs the cookie, our own host name, and for a change our own origin", async () => {
  const cli = await open();
  for (const path of ["/", "/assets/workbench.css", "/?token=guess", "/nowhere"])
    expect((await fetch(`${bench.origin}${path}`)).status).toBe(401);
  const { port } = new URL(bench.origin);
  expect([await statusUnder(`localhost:${port}`), await statusUnder(`library.example:${port}`)]).toEqual([
    200, 403,
  ]);
  for (const origin of ["http://library.example", "http://127.0.0.1:1", "null"])
    expect((await bench.post("/say", { text: "Hello" }, { origin })).status).toBe(403);
  const bare = await fetch(`${bench.origin}/say`, {
    method: "POST",
    body: "text=Hello",
    headers: { cookie: bench.cookie },
  });
  expect(bare.status).toBe(403);
  expect(cli.events("turn.recorded")).toEqual([]);
  for (const path of ["/", "/nowhere"])
    expect((await bench.get(path)).headers.get("content-security-policy")).toMatch(
      /^default-src 'none'; script-src 'self';/,
    );
  expect((await bench.get("/nowhere")).status).toBe(404);
});

test("a turn is told as it happens: recorded, then the reply, then its score", async () => {
  await open();
  const events = await (await bench.post("/say", { text: QUESTION }, { accept: "text/event-stream" })).text();
  expect(events).toMatch(
    /event: recorded[\s\S]*Consulted the store: “mulch soil”, 1 source[\s\S]*Checking…[\s\S]*100%[\s\S]*event: done/,
  );
});

test("a model cannot write a link that passes for a citation", async () => {
  await open({ performer: consulting("mulch", `${FACT} [S1]. [Smith 2020](/passage?at=turn%3At1)`) });
  const page = await (await bench.post("/say", { text: QUESTION })).text();
  expect(page).toContain("<span>Smith 2020</span>");
  expect(page).toMatch(/<a href="\/passage\?at=doc[^"]+">“Mulch in dry summers”<\/a>/);
});

test("a withheld turn is on no page, not even in what a later call saw", async () => {
  const cli = await open();
  await cli.say("My zebra is secret.");
  await cli.say(QUESTION, "c1");
  expect(await bench.page("/seen/t4")).toContain("zebra");
  await cli.say("/withhold t1 private", "c1");
  for (const path of ["/", "/c/c1", "/seen/t2", "/seen/t4", "/passage?at=turn:t1", "/c/c1/export"])
    expect(await bench.page(path)).not.toContain("zebra");
  expect(await bench.page("/seen/t4")).toContain("(withheld)");
});

test("a proposal that grew while she read it is not merged, and an edge can be dropped", async () => {
  const cli = await open({ scribe: scribing("mulch|correlates|moisture") });
  await cli.say(QUESTION);
  const seenNow = async () => /name="seen" value="(\w+)"/.exec(await bench.page("/proposals/2"))?.[1] ?? "";
  const seen = await seenNow();
  stage.players.scribe = scribing("straw|correlates|slugs");
  await cli.say(QUESTION, "c1");
  expect((await bench.post("/proposals/2", { decision: "merge", reason: "", seen })).status).toBe(409);
  await bench.post("/proposals/2/drop", {
    item: `edge:${cli.events("edge.proposed")[1]?.edge}`,
    reason: "1 summer is too few\n/drop 1",
  });
  expect(
    await (await bench.post("/proposals/2", { decision: "merge", reason: "", seen: await seenNow() })).text(),
  ).toContain("Merged.");
  expect((await cli.map()).map(({ object }) => object)).toEqual(["moisture"]);
  expect(await bench.page("/map?blast=1")).toContain("1 of 1 edges drawn");
});

test("personal edges stay closed until she asks, which is recorded", async () => {
  const cli = await open({ scribe: scribing("mulch|correlates|vertigo") });
  await cli.say(QUESTION);
  await cli.json("merge", "2");
  await cli.say("/personal vertigo @ada her own affair");
  for (const path of [
    "/map",
    "/map?q=mulch",
    "/map?node=vertigo",
    "/map?blast=1",
    "/map/edges/1",
    "/proposals/2",
  ])
    expect(await bench.page(path)).not.toContain("vertigo");
  expect(await (await bench.post("/map/personal", { reason: "to check" })).text()).toContain("vertigo");
  expect(cli.events("personal.decoded")).toMatchObject([{ reason: "to check" }]);
});

test("a swap needs its reason, and a held web page is saved and never shown", async () => {
  const cli = await open();
  await cli.say(QUESTION);
  expect((await bench.post("/c/c1/swap", { role: "verifier", model: "opus", reason: " " })).status).toBe(400);
  await bench.post("/c/c1/swap", { role: "verifier", model: "opus", reason: "a hard paper" });
  expect(cli.events("role.swapped")).toMatchObject([{ role: "verifier", reason: "a hard paper" }]);

  const { files } = await cli.add(
    { "page.html": "<title>Peas</title><p>Peas like cool weather.</p>" },
    "--merge",
  );
  const { headers } = await bench.get(`/masters/${files[0].sha256}`);
  expect([headers.get("content-type"), headers.get("content-disposition")]).toEqual([
    "application/octet-stream",
    "attachment; filename*=UTF-8''page.html",
  ]);
});
