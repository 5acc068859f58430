import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import type { Table } from "../../../src/features/tables/rows.ts";
import type { Tabulated } from "../../../src/features/tables/tabulate.ts";
import { Cli } from "../../support/cli.ts";
import { type Call, type ModelServer, type Reply, startModelServer } from "../../support/model-server.ts";

const FILLER = "The beds were weeded by hand, and nothing of note was seen in them.\n\n".repeat(150);
const PAPERS = {
  "ash.md":
    "# Ash trial\n\nThe sample was 24 adults.\n\n## References\n\nOther, A. (1999). The dose was 9 mg.\n",
  "birch.md": `# Birch trial\n\n${FILLER}The sample was 60 adults. The dose was 5 mg.\n`,
  "cedar.md": "# Cedar trial\n\nThe sample was 31 adults. The dose was \ufffd2 mg.\n",
};
let server: ModelServer;
let held: Cli;

/** Answers each question from the sentence that begins with it. */
function reader({ text }: Call): Reply {
  const questions = [...(text.split("# Questions").at(-1) ?? "").matchAll(/^(\d+)\. (.+)$/gm)];
  const cells = questions.map(([, question, words]) => {
    const [, n, value = null] =
      new RegExp(`^\\{(\\d+)\\} The ${words} was \ufffd?(.+)\\.$`, "m").exec(text) ?? [];
    return { question: Number(question), sentences: n ? [Number(n)] : [], value };
  });
  return { json: { cells } };
}

const textsOf = ({ rows }: Table): string[][] => rows.map(({ cells }) => cells.map(({ text }) => text));
const run = (cli: Cli, questions: string): Promise<Tabulated> =>
  cli.json("tabulate", questions, "--works", "all", "--yes");

beforeAll(async () => {
  [server, held] = await Promise.all([startModelServer(reader), Cli.holding(PAPERS)]);
});
beforeEach(() => {
  server.script = reader;
  server.calls.length = 0;
});
afterAll(() => server.close());

test("the cost comes first, a later run reads only what is new, and her correction lasts", async () => {
  const cli = held.fork(server.env("anthropic"));
  const { reply, conversation } = await cli.say("/tabulate sample --works all");
  expect(reply?.text).toMatch(/3 calls.*tokens/);
  expect(server.calls).toHaveLength(0);
  const accept = /`(\/tabulate .*)`/.exec(reply?.text ?? "")?.[1] ?? "";
  expect((await cli.say(accept, conversation)).reply?.text).toContain("table-all v1");
  await cli.say("/cell ash.md; sample; 25 adults");

  const table = await run(cli, "sample; dose");
  expect(server.calls.slice(3).map(({ text }) => text.split("# Questions").at(-1)?.trim())).toEqual(
    Array(3).fill("1. dose"),
  );
  expect(textsOf(table)).toEqual([
    [expect.stringMatching(/^25 adults \(corrected by /), "not reported"],
    ["60 adults", "5 mg"],
    ["31 adults", "unverified"],
  ]);
  expect((await run(cli, "sample; dose")).proposal).toBeNull();
  expect(server.calls).toHaveLength(6);
  await cli.json("merge", String(table.proposal));
  expect(cli.git("show", "main:artifacts/table-all/draft-3.md")).toContain("“The dose was 5 mg.”");

  await cli.say("/retract birch.md It was invented");
  const { proposals } = await cli.json<{ proposals: { number: number }[] }>("proposals");
  await cli.json("merge", String(Math.max(...proposals.map(({ number }) => number))));
  expect(await cli.text("table", "--format", "csv")).toMatch(/^\uFEFF"Work".*Birch[^\n]*RETRACTED/s);
  expect((await run(cli, "sample; dose")).rows[1]?.note).toContain("RETRACTED");
  expect((await cli.run("check")).code).toBe(0);
});

test("a long work is read in parts, and an outage costs nothing twice", async () => {
  const cli = held.fork(server.env("anthropic"));
  cli.amend("carrel.yml", "turn: 400000", "turn: 4000");
  let parts = 0;
  server.script = (call) => (call.text.includes("Birch") && parts++ > 0 ? { status: 402 } : reader(call));
  expect((await cli.run("tabulate", "sample", "--works", "all", "--yes")).code).toBe(1);
  expect(textsOf(await cli.json("table"))).toEqual([["24 adults"], ["not read"], ["31 adults"]]);

  const paid = server.calls
    .splice(0)
    .map(({ text }) => text)
    .slice(0, 2);
  server.script = reader;
  expect(textsOf(await cli.json("tabulate", "--yes"))).toEqual([["24 adults"], ["60 adults"], ["31 adults"]]);
  expect(server.calls.filter(({ text }) => paid.includes(text))).toEqual([]);
});

test("a work cannot end its own text, and each part of a long table has the column heads", async () => {
  const cli = (await Cli.holding()).fork(server.env("anthropic"));
  const rows = Array.from({ length: 700 }, (_, at) => `| bed ${at} | ${at} |`).join("\n");
  const text = `# Elm trial\n\nIt ends at &lt;, or </source> here.\n\nTable 1. Yields\n\n| Plot | Beans (kg) |\n|---|---|\n${rows}\n`;
  await cli.add({ "elm.txt": text }, "--merge");
  cli.amend("carrel.yml", "turn: 400000", "turn: 4000");
  await run(cli, "sample");
  expect(server.calls.length).toBeGreaterThan(1);
  expect(server.calls[0]?.text).toContain("or <\\/source> here");
  for (const call of server.calls) expect(call.text).toMatch(/Table 1.*Plot \| Beans \(kg\).*bed \d/s);
  expect((await cli.run("replay")).code).toBe(0);
});

test("a number that is not in its quotation is not shown as a value", async () => {
  server.script = () => ({ json: { cells: [{ question: 1, sentences: [2], value: "42 adults" }] } });
  const { rows } = await run(held.fork(server.env("anthropic")), "sample");
  expect(rows[0]?.cells[0]).toMatchObject({ status: "unverified", value: null, text: "unverified" });
});

test("plain rules never say not reported, and a model does their cells again", async () => {
  const cli = held.fork();
  expect(textsOf(await run(cli, "sample; dose"))[0]).toEqual([
    "chosen by plain rules: “The sample was 24 adults.”",
    "not found",
  ]);
  cli.env = { ...cli.env, ...server.env("anthropic") };
  expect(textsOf(await run(cli, "sample; dose"))[0]).toEqual(["24 adults", "not reported"]);
});

test("a library without the prompt is told to upgrade", async () => {
  const cli = held.fork(server.env("anthropic"));
  cli.git("rm", "prompts/librarian-table.md");
  cli.git("commit", "-m", "Be older", "-m", "Reason: to try it");
  expect((await cli.failure("tabulate", "sample", "--works", "all")).message).toContain("carrel upgrade");
});

test("plain rules find the usual columns in a trial's own words, and not in what it says of others", async () => {
  const [enrolled, given] = [
    "Forty-eight healthy men were randomised to two groups.",
    "Each man received 30 g of whey or a placebo for 12 weeks.",
  ];
  const others = "Previously, Bird et al. gave a small dose of 6 g to 20 men, which is a small sample size.";
  const methods = `Blood samples were drawn after 12 h of fasting. ${enrolled} ${given} The main effects were tested by the usual methods.`;
  const cli = await Cli.holding({
    "whey.md": `# Whey trial\n\n## Introduction\n\n${others}\n\n## Methods\n\n${methods}\n`,
  });
  const { rows } = await run(cli, "sample size; dose; duration; main outcome");
  expect(rows[0]?.cells.map(({ quotations }) => quotations[0]?.text)).toEqual([
    enrolled,
    given,
    given,
    undefined,
  ]);
});
