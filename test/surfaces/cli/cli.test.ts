import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import type { Said } from "../../../src/features/conversation/say.ts";
import { Cli, fileOf } from "../../support/cli.ts";

type Hits = { hits: { pointer: string; name: string; text: string; score: number }[] };

const CLAIM = "Caffeine causes longer sleep latency because it blocks adenosine receptors.";
const cli = new Cli();
let founded: unknown;
let said: Said;

beforeAll(async () => {
  founded = await cli.json("init", ".", "--sample");
  await cli.add(
    {
      "茶.md": "# 绿茶\n\n茶含有咖啡因，会影响睡眠。\n",
      "ref.txt": "The quokka census is at 10.1000/xyz_5(2) now.\n",
    },
    "--merge",
  );
  said = await cli.say("How does caffeine affect sleep latency?");
});

describe("the command line, with no key", () => {
  test("init, say, show and proposals give their fields", async () => {
    expect(founded).toEqual({ library: cli.dir });
    expect(said).toMatchObject({ conversation: "c1", reply: { id: "t2" }, score: null, proposal: 3 });
    const cited = await cli.text("show", said.reply?.citations[0] ?? "");
    expect(cited).toContain("sleep latency");
    expect(said.reply?.text).toContain(cited);
    expect(await cli.text("--json", "show", "turn:t1#4-8")).toBe("does");
    expect(await cli.json("proposals")).toEqual({
      proposals: [
        {
          number: 3,
          kind: "edges",
          title: expect.any(String),
          branch: expect.any(String),
          url: null,
          pull: null,
        },
      ],
    });
  });

  test("search gives hits whose pointers show their text, singly or in a batch", async () => {
    const { hits } = await new Cli().json<Hits>(
      "-C",
      cli.dir,
      "search",
      "adenosine",
      "--in",
      "store",
      "--limit",
      "2",
    );
    expect(hits.map((hit) => Object.keys(hit).join())).toEqual(Array(2).fill("pointer,name,text,score"));
    for (const { pointer, text } of hits) expect(await cli.text("show", pointer)).toBe(text);
    const batch = await cli.json<Hits[]>(
      "search",
      "--batch",
      fileOf("q.txt", "\uFEFFquokka\r\n\r\nzeolite\r\n"),
    );
    expect(batch.map((found) => found.hits.length)).toEqual([1, 0]);
  });

  test("search finds short Chinese words, and takes DOIs, quotes and operators as text", async () => {
    const chinese = ["茶", "睡眠", "咖啡因"];
    const marked = [
      "10.1000/xyz_5(2)",
      '"quokka',
      "quokka AND NOT",
      "NEAR(quokka*",
      "text:quokka",
      "-quokka ^",
    ];
    const file = fileOf("q.txt", [...chinese, ...marked, '"*()'].join("\n"));
    const found = await cli.json<Hits[]>("search", "--batch", file);
    expect(found.map(({ hits }) => hits[0]?.name)).toEqual([
      ...chinese.map(() => "茶.md"),
      ...marked.map(() => "ref.txt"),
      undefined,
    ]);
  });

  test("verify gives a score and verdicts, and a low score is no failure", async () => {
    const file = fileOf(
      "claims.txt",
      `${CLAIM}\nCaffeine turns the hair green.\nZeolites adsorb ammonium.\n`,
    );
    expect(await cli.json("verify", "--batch", file)).toMatchObject([
      {
        score: 100,
        claims: [{ text: CLAIM, verdict: "supported", evidence: [expect.stringMatching(/^doc:/)] }],
      },
      { score: 0, claims: [{ verdict: "unsupported", evidence: [] }] },
      { score: null },
    ]);
  });

  test("chat goes from a question to a merged edge, and outlives a slip", async () => {
    const own = cli.copy();
    const { code, stdout, stderr } = await own.pipe("/halp\nWhat is adenosine?\n/merge 3\n/quit\n", "chat");
    expect(code).toBe(0);
    expect(stderr).toContain("Did you mean `/help`?");
    expect(stdout).toMatch(/Sources[\s\S]*Merged proposal 3[\s\S]*--conversation c2/);
    expect(await own.map()).not.toEqual([]);
  });

  test.each([
    ["usage", []],
    ["usage", ["shelve"]],
    ["usage", ["say", "two", "words"]],
    ["usage", ["chat"]],
    ["usage", ["search", "x", "--limit", "0"]],
    ["usage", ["verify"]],
    ["usage", ["reject", "3"]],
    ["usage", ["--model", "gpt", "say", "Hello"]],
    ["not-found", ["merge", "99"]],
    ["not-found", ["proposals", "99"]],
    ["not-found", ["show", "turn:t99"]],
    ["bad-input", ["show", "turn:t1#0-9999"]],
    ["bad-input", ["import", "missing.jsonl"]],
    ["bad-input", ["init", "."]],
  ])("exits with 2 and the code %s for %j", async (code, args) => {
    expect(await cli.failure(...args)).toEqual({ exit: 2, code, message: expect.any(String) });
  });

  test("tells how to give text that begins with a dash", async () => {
    expect((await cli.failure("search", "-20 degrees")).message).toContain("put -- before it");
    expect(await cli.json("search", "--", "-quokka")).toMatchObject({ hits: [{ name: "ref.txt" }] });
  });

  test("a fresh clone replays every call, and one changed byte fails check at its place", async () => {
    const clone = new Cli();
    clone.git("clone", cli.dir, ".");
    const calls = cli.events("call.made").length;
    expect(calls).toBeGreaterThan(3);
    expect(await clone.json("replay")).toMatchObject({ calls, matched: calls });
    expect(await clone.json("check")).toEqual({ ok: true, faults: [] });

    const [own, path] = [cli.copy(), "transcript/00/00/000001.md"];
    own.git("switch", "record");
    writeFileSync(join(own.dir, path), readFileSync(join(own.dir, path), "utf8").replace("H", "h"));
    own.git("commit", "-am", "Tidy");
    own.git("switch", "main");
    const checked = await own.run("--json", "check");
    expect(checked.code).toBe(1);
    expect(JSON.parse(checked.stdout).faults).toContainEqual({
      rule: expect.any(String),
      where: expect.stringContaining(path),
      message: expect.any(String),
    });
    expect((await own.run("replay")).code).toBe(1);
  });
});
