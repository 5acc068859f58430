import { fromHtml } from "hast-util-from-html";
import { selectAll } from "hast-util-select";
import { toString as textOf } from "mdast-util-to-string";
import { afterEach, expect, test } from "vitest";
import { gpt, gptConversation } from "../../features/history/samples.ts";
import { type Cli, fileOf } from "../../support/cli.ts";
import { QUESTION, stageFor } from "../../support/stage.ts";
import { type Bench, benchFor } from "../../support/workbench.ts";

const stage = stageFor();
let bench: Bench;
afterEach(() => bench.close());

const find = async (path: string, selector: string) => selectAll(selector, fromHtml(await bench.page(path)));
const read = async (path: string, selector: string) => (await find(path, selector)).map((one) => textOf(one));
const links = async (path: string, selector: string) =>
  (await find(path, selector)).map(({ properties }) => properties.href);

/** 45 imported conversations of one turn, each a minute older than the one before. */
async function open(): Promise<Cli> {
  const cli = stage.open();
  const lines = Array.from({ length: 45 }, (_, n) => {
    const text = `The herons nested. ${["A zebra is secret.", "Ann has quillpox."][n] ?? ""}`;
    const at = `2025-01-01T10:${59 - n}:00Z`;
    return JSON.stringify({ id: "m", conversation: `Walk ${n + 1}`, actor: "Ines", at, text });
  });
  await cli.json("import", fileOf("old.jsonl", lines.join("\n")));
  bench = await benchFor(cli);
  return cli;
}

test("conversations are listed by last activity, and each hit names and links its turn", async () => {
  const cli = await open();
  await cli.say("/aside One more thing.", "c7");
  await cli.say("/help");
  expect((await links("/conversations", ".rows a")).slice(0, 3)).toEqual(["/c/c7", "/c/c1", "/c/c2"]);
  expect(await read("/c/c2", "#conversations .pager > *")).toEqual(["20 of 45 conversations", "See all"]);
  expect(await read("/conversations?skip=40", ".pager span")).toEqual(["5 of 45 conversations (41 to 45)"]);
  expect(await read("/conversations?q=heron+nest", ".pager span")).toEqual(["20 of 45 turns (1 to 20)"]);
  expect(await read("/conversations?q=WALK+45", ".rows a")).toEqual(["Walk 45"]);
  expect(await links("/conversations?q=zebras", ".hits a")).toEqual(["/c/c1#t1"]);
  expect(await read("/conversations?q=zebras", ".hits :is(a, p)")).toEqual(["Walk 1", "A zebra is secret."]);
  expect(await read('/conversations?q="<b>*', "main p:not(.onward)")).toEqual([
    expect.stringMatching(/^No /),
  ]);
  expect(await cli.text("search", "zebra")).toContain("in “Walk 1” (c1)");
  expect((await cli.say("/search zebra")).reply?.text).toMatch(/\(t1\).* in conversation c1$/);

  await cli.say("/withhold t1 private");
  await cli.say('/personal quillpox "Ines"');
  expect(await read("/conversations?q=heron", ".pager span")).toEqual(["20 of 43 turns (1 to 20)"]);
  expect((await bench.post("/c/c3/name", { name: "On quillpox" })).status).toBe(400);
});

test("a name is recorded once, and used everywhere", async () => {
  const cli = stage.open();
  bench = await benchFor(cli);
  await cli.say("/aside Herons nest early.");
  const rename = (name: string) => bench.post("/c/c1/name", { name });
  const answers = [
    ...(await Promise.all([rename("Birds <b>"), rename("Birds <b>")])),
    await rename(" Birds  <b>"),
  ];
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200]);
  for (const name of [" ", "a".repeat(81), `sk-ant-api03-${"aB3x".repeat(12)}`])
    expect(await (await rename(name)).text()).toContain('data-field="name"');
  expect(cli.events("conversation.changed")).toMatchObject([
    { title: "Birds <b>", actor: { kind: "person" } },
  ]);
  expect(await read("/c/c1", "h1, #conversations li a")).toEqual(["Birds <b>", "Birds <b>"]);
  expect(await read("/c/c1/export?format=html", "h1")).toEqual(["Birds <b>"]);
  expect(await read("/conversations?q=heron", ".hits a")).toEqual(["Birds <b>"]);
  expect((await bench.post("/c/c9/name", { name: "None" })).ok).toBe(false);
});

test("a later export renames an imported conversation, unless she has named it", async () => {
  const cli = stage.open();
  bench = await benchFor(cli);
  const bringIn = (title: string, ...said: string[]): Promise<unknown> => {
    const messages = said.map((words) => gpt("user", [words]));
    const both = ["a", "b"].map((id) => gptConversation(id, `${title} ${id}`, messages));
    return cli.json("import", fileOf("conversations.json", JSON.stringify(both)));
  };
  await bringIn("Peat", "One");
  await bench.post("/c/c1/name", { name: "My bog" });
  await bringIn("Bogs", "One", "Two");
  expect([await read("/c/c1", "h1"), await read("/c/c2", "h1")]).toEqual([["My bog"], ["Bogs b"]]);
});

test("a scope is set before the first message or later, and lifted, each once", async () => {
  const cli = stage.open();
  bench = await benchFor(cli);
  await cli.json("tag", "cover", "clover.md", "--merge");
  const keptTo = () => cli.events("turn.recorded").findLast(({ kind }) => kind === "reply")?.answer;
  expect(await read("/?only=cover", "#scope span")).toEqual(["Kept to the 1 work tagged “cover”."]);
  const { hits } = await cli.json<{ hits: { pointer: string }[] }>("search", "evaporation");
  expect(await read(`/?only=${hits[0]?.pointer.slice(0, 20)}`, "#scope span")).toEqual([
    "Kept to “Mulch in dry summers”.",
  ]);
  expect(await read("/?only=zebra", "#scope.amiss")).toHaveLength(1);
  expect((await bench.post("/say", { text: QUESTION, only: "zebra" })).status).toBe(404);
  await bench.post("/say", { text: QUESTION, only: "cover" });
  expect(keptTo()).toMatchObject({ keptTo: { tag: "cover" } });

  const [box] = await find("/scope?conversation=c1&q=mulc", "[type=checkbox]");
  const work = String(box?.properties.value);
  const choose = (fields: Record<string, string>) => bench.post("/scope", { conversation: "c1", ...fields });
  expect(await (await choose({ act: "works" })).text()).toContain("Tick at least one");
  for (const fields of [{ act: "works", "work[]": work }, { act: "lift" }] as Record<string, string>[]) {
    const answers = [...(await Promise.all([choose(fields), choose(fields)])), await choose(fields)];
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200]);
    await cli.say(QUESTION, "c1");
    if (fields.act === "works") expect(keptTo()).toMatchObject({ keptTo: { works: [work] } });
    else expect(keptTo()).not.toHaveProperty("keptTo");
  }
  expect(cli.events("conversation.changed")).toHaveLength(3);
  expect(await cli.json("check")).toMatchObject({ ok: true });
});
