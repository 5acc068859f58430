import { expect, test } from "vitest";
import type { Cli } from "../../support/cli.ts";
import { FACT, material, QUESTION, scribing, stageFor } from "../../support/stage.ts";

const stage = stageFor();
const shown = (): string => stage.calls().map(material).join("\n");
const say = (cli: Cli, text: string, conversation?: string): Promise<string> =>
  cli.text("say", text, ...(conversation ? ["--conversation", conversation] : []));

test("an /only line above a question keeps other works, and replies about them, from every role", async () => {
  const cli = stage.open();
  await cli.say(QUESTION);
  expect(shown()).toContain(FACT);
  stage.open({ performer: () => ({ text: "Clover fixes nitrogen through bacteria in its roots." }) });
  const printed = await say(cli, `/only clover.md\n${QUESTION}`);
  expect(printed).toMatch(/Kept to .*Clover/);
  expect(printed).toMatch(/against only .*Clover/);
  expect(shown()).not.toContain("evaporation");
  expect(shown()).not.toContain("/only");
  for (const command of ["/search mulch", "/holdings", "/read mulch.md"]) {
    const { stdout, stderr } = await cli.run("say", command, "--conversation", "c2");
    expect(stdout + stderr).not.toMatch(/evaporation|dry summers/);
    expect(stdout + stderr).toMatch(/Kept to .*Clover|not among the works/);
  }
  await say(cli, `/verify ${FACT}.`, "c2");
  expect(shown()).not.toContain("Straw");
  await say(cli, "/only off", "c2");
  expect(await say(cli, "/search straw", "c2")).toContain("cheapest");
  expect(await cli.text("export", "c2")).toMatch(/Kept to .*Clover/);
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});

test("the map gives a model only the edges that rest on those works", async () => {
  const cli = stage.open({ scribe: scribing("mulch|causes|soil moisture|slow evaporation") });
  await cli.json("merge", String((await cli.say(QUESTION)).proposal), "--reason", "So it does");
  const questions = [
    { ask: "neighbours", about: "mulch" },
    { ask: "path", about: "mulch", to: "soil moisture" },
    { ask: "evidence", about: "1" },
  ];
  const answersWithin = async (work: string): Promise<boolean[] | undefined> => {
    const tool = questions.map((input) => ({ name: "query_map", input }));
    stage.open({
      performer: ({ messages }) => (messages.at(-1)?.role === "tool" ? { text: "Done." } : { tool }),
    });
    await cli.say(`/only ${work}\nHow are things joined?`);
    const results = stage.calls("performer")[1]?.messages.filter(({ role }) => role === "tool");
    return results?.map(({ text }) => text.includes("Edge 1"));
  };
  expect(await answersWithin("mulch.md")).toEqual([true, true, true]);
  expect(await answersWithin("clover.md")).toEqual([false, false, false]);
});

test("a tag is resolved at each turn, and an empty scope searches nothing", async () => {
  const cli = stage.open();
  await cli.json("tag", "soil", "clover.md", "--merge");
  await cli.say("/only soil");
  await cli.json("tag", "soil", "mulch.md", "--merge");
  expect(await say(cli, QUESTION, "c1")).toContain("Kept to the 2 works tagged “soil”");
  await cli.json("untag", "soil", "--merge");
  stage.open();
  for (const text of [QUESTION, "/only", "/search mulch", `/verify ${FACT}.`, "/council Is mulch good?"]) {
    const { stdout, stderr } = await cli.run("say", text, "--conversation", "c1");
    expect(stdout + stderr).toContain("which no work has now");
  }
  expect(stage.calls()).toEqual([]);
});

test("a scope that cannot be followed leaves the question unanswered, and says so", async () => {
  const { stdout, stderr } = await stage.open().run("say", `/only falconry\n${QUESTION}`);
  expect(stdout + stderr).toMatch(/no tag or work[\s\S]*not answered/);
  expect(stage.calls()).toEqual([]);
});
