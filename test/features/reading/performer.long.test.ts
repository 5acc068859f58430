import { expect, test } from "vitest";
import type { Call, Reply } from "../../support/model-server.ts";
import { material, stageFor } from "../../support/stage.ts";
import { LONG, PAPERS } from "./library.ts";

const stage = stageFor(PAPERS);

/** A performer that uses these tools in one round, and then cites the passage that has each of some words. */
function using(tools: [string, object][], ...words: string[]): (call: Call) => Reply {
  return ({ messages }) => {
    const results = messages
      .filter(({ role }) => role === "tool")
      .map(({ text }) => text)
      .join("");
    if (!results) return { tool: tools.map(([name, input]) => ({ name, input })) };
    const labelOf = (one: string): string =>
      results
        .slice(0, results.indexOf(one))
        .match(/\[S\d+\]/g)
        ?.at(-1) ?? "";
    return { text: words.map((one) => `${one} ${labelOf(one)}.`).join(" ") || "Done." };
  };
}
const told = (): string => material(stage.calls("performer").at(-1));

test.each(["anthropic", "openai"] as const)(
  "reads a work whole in one round, and cites it, through %s",
  async (provider) => {
    const cli = stage.open(
      { performer: using([["read", { work: "Moss 2015", page: null }]], "On day 899") },
      provider,
    );
    const { reply } = await cli.say("Summarise Moss 2015");

    expect(stage.calls("performer")).toHaveLength(2);
    expect(stage.calls("librarian")).toEqual([]);
    expect(LONG.filter((sentence) => !told().includes(sentence))).toEqual([]);
    expect(told()).not.toMatch(/[0-9a-f]{12}/);
    expect(await cli.text("show", reply?.citations[0] ?? "")).toContain("On day 899");
    expect((await cli.run("replay")).code).toBe(0);
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  },
);

test("is told the date and what is held", async () => {
  await stage.open({ performer: () => ({ text: "Hello." }) }).say("What day is it?");
  expect(told()).toMatch(/Today is Friday,? 2 January 2026/);
  expect(told()).toContain("The library holds 5 works.");
  expect(told()).toContain("Vale and Reed (2021), “Wool, frost and price”");
});

test("gets a work that does not fit in parts, and is told how to go on", async () => {
  const cli = stage.open({ performer: using([["read", { work: "flock.md" }]]) }, "compatible");
  await cli.json("--model", "compatible:local", "say", "Summarise the diary");
  const [, from = ""] = /ask the same with from (\d+)/.exec(told()) ?? [];
  const last = LONG.findLastIndex((sentence) => told().includes(sentence));
  expect(last).toBeLessThan(LONG.length - 1);

  stage.players.performer = using([["read", { work: "flock.md", from: Number(from) }]]);
  await cli.json("--model", "compatible:local", "say", "Go on");
  expect(LONG.findIndex((sentence) => told().includes(sentence))).toBe(last + 1);
});

test("hears of its own mistakes, and is shown nothing hidden", async () => {
  const cli = stage.open({
    performer: using([
      ["read", { work: "frost" }],
      ["read", { work: "wool.md" }],
      ["holdings", { since: 2021 }],
      ["search", { query: "frost", work: "salt.md" }],
      ["query_map", { ask: "search", about: "frost" }],
    ]),
  });
  await cli.say("Tell me about frost");
  const results = stage
    .calls("performer")[1]
    ?.messages.filter(({ role }) => role === "tool")
    .map(({ text }) => text);
  expect(results).toEqual([
    expect.stringContaining("could be"),
    expect.stringMatching(/\[S\d\] Fleeces weighed 3 kg/),
    expect.stringContaining("holds 2 works from 2021 or later"),
    expect.stringMatching(/^\[S\d\] Reed and Vale \(2021\), Salt and frost\n[^[]*salt carts[^[]*$/),
    "No edge in force has those words.",
  ]);
  expect(results?.join("")).not.toContain("hidden remark");
});

test("can cite a past conversation, which is no evidence", async () => {
  const cli = stage.open({ performer: () => ({ text: "Noted." }) });
  await cli.say("Frost is the subject of my third chapter");
  stage.players.performer = using(
    [["search", { query: "third chapter", in: "transcript" }]],
    "Frost is the subject",
  );
  const { reply, score } = await cli.say("What is it about?");
  expect(reply?.citations).toEqual([expect.stringMatching(/^turn:t1#/)]);
  expect(score).toBe(0);
});

test("keeps the last reply's citations, in the order in which she saw them", async () => {
  const cli = stage.open({
    performer: using(
      [
        ["read", { work: "wool.md" }],
        ["read", { work: "salt.md" }],
      ],
      "Fleeces weighed",
      "salt carts",
    ),
  });
  const first = await cli.say("Compare them");
  stage.players.performer = (call) => ({
    text: `They ran ${/^2\. .*(\[S\d+\])/m.exec(material(call))?.[1]}.`,
  });
  const second = await cli.say("Say more about that second source", "c1");

  expect(second.reply?.citations).toEqual([first.reply?.citations[1]]);
  expect(told()).toContain("Frost never stopped the salt carts.");
  expect(stage.calls("performer").at(-1)?.messages[1]?.text).toBe("Fleeces weighed [S1]. salt carts [S2].");
  expect((await cli.run("replay")).code).toBe(0);
});
