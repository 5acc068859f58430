import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { Cli } from "../../support/cli.ts";
import { propose } from "../../support/mapped-library.ts";
import { material, NOTES, QUESTION, stageFor, statementsIn } from "../../support/stage.ts";
import { benchFor } from "../../support/workbench.ts";

const stage = stageFor();
const EDGES = ["mulch causes moisture", "clover causes nitrogen", "straw causes shade"];
const offersOf = (text = ""): string[] =>
  [...text.matchAll(/^```\n(.*)\n```$/gm)].map(([, line = ""]) => line);

test("with no key, a request gets its command and a question does not", async () => {
  const cli = await Cli.holding(NOTES);
  const say = (words: string): Promise<string> => cli.text("say", "--conversation", "c1", words);
  const offered = async (words: string): Promise<string[]> =>
    offersOf((await cli.json<{ reply: { text: string } }>("say", "--conversation", "c1", words)).reply.text);
  await propose(cli, ...EDGES);
  expect(await offered("Please drop the second one, 3 beds are too few.")).toEqual([
    "/drop 2 because 3 beds are too few",
  ]);
  expect(await offered("keep the first and the last")).toEqual(["/keep 1 3"]);
  expect(await say("drop the ninth one")).toContain("has only 3 edges waiting");
  for (const question of [
    "Did the dose drop in the second week?",
    "Keep in mind the dose",
    "Make a table of contents",
    "The authors are wrong",
    QUESTION,
  ])
    expect(await offered(question)).toEqual([]);
  expect(await offered("ask the council")).toEqual([`/council ${QUESTION}`]);
  const [unfilled = ""] = await offered("that title is wrong");
  expect(unfilled).toBe(
    '/correct "mulch.md" title "<fill in: the right title>" The record had the wrong title',
  );
  await expect(say(unfilled)).rejects.toThrow();

  const [line = ""] = offersOf(await say("That title is wrong, it should be Ada's $HOME **beds**"));
  const words = execFileSync("sh", ["-c", `carrel() { printf '%s\\n' "$@"; }; ${line}`]).toString();
  expect(await cli.text(...words.trim().split("\n"))).toContain("Ada's $HOME **beds**");
});

test("a model learns the edges, is refused a false offer, and runs nothing", async () => {
  const steps = [
    { tool: { name: "list_commands", input: {} } },
    { tool: { name: "offer_command", input: { command: "/drop 99" } } },
    { tool: { name: "offer_command", input: { command: "/drop 2" } } },
    { text: "This command drops the edge about clover.\n\n/drop 2" },
  ];
  const sorted = { statement: 1, kind: "general", evidence: [], grounds: "", verdict: null };
  const cli = stage.open({
    performer: () => steps.shift() ?? { text: "?" },
    verifier: () => ({ json: { rulings: [sorted, { ...sorted, statement: 2, kind: "none" }] } }),
  });
  await propose(cli, ...EDGES);
  const { reply, score } = await cli.say("drop the second one");
  const [, listed, refused] = stage.calls("performer").map(material);
  expect(listed).toMatch(/\/keep NUMBERS[\s\S]*place 2: edge 2, clover/);
  expect(refused).toContain("There is no edge 99");
  expect(offersOf(reply?.text)).toEqual(["/drop 2"]);
  expect(reply?.text).toContain("Only an offer");
  expect(score).toBeNull();
  expect(statementsIn(stage.calls("verifier")[0])).toEqual([
    "This command drops the edge about clover.",
    "/drop 2",
  ]);
  expect(JSON.stringify(cli.events("finding.raised"))).not.toContain("overreach");
  expect((await cli.say("/drop 2")).reply?.text).toContain("Dropped edge 2");
  const bench = await benchFor(cli);
  try {
    expect(await bench.page("/c/c2")).toContain('data-offer="/drop 2"');
  } finally {
    await bench.close();
  }
});

test("/help shows ten commands, all of them, or one", async () => {
  const cli = stage.open();
  const listed = async (words: string): Promise<string[]> =>
    (await cli.say(words)).reply?.text.match(/^- `\/[\w-]+/gm) ?? [];
  expect(await listed("/help")).toHaveLength(10);
  expect(await listed("/help all")).toContain("- `/adjourn");
  expect(await listed("/help /keep")).toEqual(["- `/keep"]);
});

test("with no key, what is offered for a tag, a scope and a table runs as it stands", async () => {
  const cli = await Cli.holding(NOTES);
  const { conversation } = await cli.say("/read mulch.md");
  const send = async (words: string): Promise<string> => {
    const [line = ""] = offersOf((await cli.say(words, conversation)).reply?.text);
    expect(line).toMatch(/^\//);
    return (await cli.say(line, conversation)).reply?.text ?? "";
  };
  for (const words of ["tag it as dry beds", "tag mulch.md and clover.md as soil"])
    await cli.json("merge", /carrel merge (\d+)/.exec(await send(words))?.[1] ?? "");
  expect(await cli.json("tags")).toEqual({
    tags: expect.arrayContaining([
      { tag: "dry beds", works: 1 },
      { tag: "soil", works: 2 },
    ]),
  });
  expect(offersOf((await cli.say("Tag mulch", conversation)).reply?.text)).toEqual([]);
  expect(await send("only use the dry beds papers")).toContain("1 work tagged “dry beds”");
  expect(await send("make a table of evaporation")).toMatch(/^(?!.*Clover).*\| Work \| evaporation/s);
});
