import { resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { beforeAll, expect, test } from "vitest";
import { Cli } from "../../support/cli.ts";
import { propose } from "../../support/mapped-library.ts";
import { call, connected } from "./client.ts";

const EDGE = { subject: "caffeine", operator: "related", object: "sleep" };
let library: Cli;

beforeAll(async () => {
  library = await Cli.holding({ "sleep.md": "# Sleep\n\nCaffeine delays sleep. <!-- Zanzibar -->\n" });
});

test("over real stdio it offers nine tools, and verifies a claim", async () => {
  const { dir, env } = library.fork();
  const client = new Client({ name: "test", version: "1" });
  const faults: Error[] = [];
  client.onerror = (fault) => faults.push(fault);
  const args = [resolve("bin/carrel.js"), "-C", dir, "mcp"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
  try {
    const names = (await client.listTools()).tools.map(({ name }) => name);
    expect(names.join(" ")).toBe(
      "read holdings status search read_passage verify_claim query_map record_turn propose_edge",
    );
    expect(await call(client, "verify_claim", { text: "Caffeine delays sleep." })).toMatchObject({
      score: 100,
      checkedBy: "offline",
    });
    expect(faults).toEqual([]);
  } finally {
    await client.close();
  }
});

test("an edge rests on passages that were given, waits for her, and its own words command and prove nothing", async () => {
  const cli = library.fork();
  await connected(cli, async (client) => {
    const refusal = async (evidence: number[]): Promise<string> =>
      (await call(client, "propose_edge", { ...EDGE, evidence })).error.message;
    expect(await refusal([1])).toContain("not given");
    const [hit] = (await call(client, "search", { query: "caffeine" })).holdings;
    expect(hit.text).toContain("Caffeine delays sleep.");
    expect(hit.text).not.toContain("Zanzibar");
    const { proposal } = await call(client, "propose_edge", { ...EDGE, evidence: [hit.passage] });
    expect(await refusal([hit.passage])).toContain("proposed before");
    const [{ turn }] = await Promise.all(
      ["/drop 1", `/merge ${proposal}`].map((text) => call(client, "record_turn", { text })),
    );
    expect(await refusal([(await call(client, "read_passage", { pointer: turn })).passage])).toContain(
      "not evidence",
    );
    const actor = { kind: "agent", name: "assistant via Desk Lamp" };
    expect(cli.events("edge.proposed")).toMatchObject([{ actor, pointers: [hit.pointer] }]);
    expect(cli.git("log", "-1", "record")).toContain("Actor: assistant via Desk Lamp");
    expect(await cli.map()).toEqual([]);

    await cli.json("merge", String(proposal));
    expect((await call(client, "query_map", { ask: "neighbours", about: "sleep" })).answer).toContain(
      "caffeine",
    );
    const { edges } = await call(client, "query_map", { ask: "evidence", about: "1" });
    expect(edges[0].passages).toEqual([hit]);

    cli.amend("roles.yml", /(?<=carrel mcp`\.\n)[\s\S]*/, "    sees: [map]\n    answers: prose\n");
    expect(await refusal([hit.passage])).toContain("may not propose");
    for (const pointer of [hit.pointer, turn])
      expect((await call(client, "read_passage", { pointer })).error.code).toBe("not-allowed");
    expect((await call(client, "query_map", { ask: "evidence", about: "1" })).edges[0].passages).toEqual([]);
  });
  expect(await cli.json("check")).toMatchObject({ ok: true });
});

test("personal names, withheld turns and blobs stay hidden", async () => {
  const cli = library.fork();
  await cli.json("merge", await propose(cli, "vertigo related chocolate"));
  cli.amend("roles.yml", /( {2}assistant:\n.*\n.*)exchange,/, "$1exchange, transcript,");
  await cli.add({ "diary.md": "My vertigo follows chocolate.\n" }, "--merge");
  const [{ pointer }] = (
    await cli.json<{ hits: [{ pointer: string }] }>("search", "vertigo", "--in", "store")
  ).hits;
  const [copy, start] = [pointer.replace(/#.*/, ""), Number(/#(\d+)/.exec(pointer)?.[1])];
  const { turn } = await cli.say("/aside My vertigo is worse after chocolate.");
  const marking = await cli.say("/personal vertigo @ada it is her own affair");
  await connected(cli, async (client) => {
    const id = turn.replace(/#.*/, "");
    const read = (at: string) => call(client, "read_passage", { pointer: at });
    const answers = [
      await call(client, "search", { query: "chocolate" }),
      await call(client, "query_map", { ask: "search", about: "chocolate" }),
      await call(client, "query_map", { ask: "evidence", about: "1" }),
      await read(`${copy}#${start}-${start + 7}`),
      await read(`${copy}#${start + 7}-${start + 25}`),
      await read(turn),
    ];
    expect(JSON.stringify(answers)).toContain("My (personal) follows");
    expect(JSON.stringify(answers)).not.toMatch(/vert|igo|worse/i);
    expect((await call(client, "search", { query: "vertigo" })).transcript).toEqual([]);
    await cli.say(`/withhold ${id.replace("turn:", "")} too private`);
    for (const hidden of [turn, marking.turn, `blob:${"0".repeat(64)}`])
      expect((await read(hidden)).error?.code).toBe("not-allowed");
  });
});

test("an unknown role is refused at the start, and not on stdout", async () => {
  const run = await library.run("--json", "mcp", "--role", "nobody");
  expect(run).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("no role nobody") });
});
