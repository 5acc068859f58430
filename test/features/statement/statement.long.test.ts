import { execSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../../src/base/core/hash.ts";
import type { Statement } from "../../../src/features/statement/statement.ts";
import { folder } from "../../base/git/scratch.ts";
import { Cli, fileOf } from "../../support/cli.ts";
import { propose } from "../../support/mapped-library.ts";
import { startModelServer } from "../../support/model-server.ts";
import { scriptOf } from "../../support/sittings.ts";
import { consulting, FACT, NOTES, numbersOf, QUESTION, stageFor, USUAL } from "../../support/stage.ts";
import { councillors } from "../sittings/council-script.ts";

const stage = stageFor({
  "vale.md": `---\ntitle: Mulch and soil\nauthor: Nora Vale\nyear: 2021\n---\n\n${FACT}. Straw is the cheapest kind.\n`,
  "clover.md": "# Clover\n\nClover fixes nitrogen.\n",
});
const WRONG = "Gravel doubles the yield of beans in every climate.";
const WORMS = "Worms gather under wet straw in the early morning.";
const HERS = "My own plots lie on a slope above the river.";
const performer = consulting("mulch soil", `${FACT} [S1]. ${WRONG} ${WORMS}`);

const statement = (cli: Cli, name: string): Promise<Statement & { summary: string }> =>
  cli.json("statement", name);
const traced = ({ passages }: Statement): unknown[] =>
  passages.map(({ origin, checks }) => [origin, ...checks.map(({ supported }) => supported)]);

async function mergeLast(cli: Cli): Promise<void> {
  const { proposals } = await cli.json<{ proposals: { number: number }[] }>("proposals");
  await cli.json("merge", String(Math.max(...proposals.map(({ number }) => number))));
}

test("it follows a reply through her edits and a revision, and a reviewer can verify its hash", async () => {
  const cli = stage.open({ performer });
  const { conversation } = await cli.say(QUESTION);
  await cli.say("/draft as mulch", conversation);
  expect((await statement(cli, "mulch")).draft.onMain).toBe(false);
  await mergeLast(cli);
  cli.amend("artifacts/mulch/draft-1.md", WORMS, `Worms gather under damp straw in the morning. ${HERS}`);
  cli.time = "2026-02-03T00:00:00Z";
  await cli.say(`/draft as mulch\n${WRONG}\n\n${HERS}`);

  const calls = stage.calls().length;
  const first = await statement(cli, "mulch");
  expect(stage.calls()).toHaveLength(calls);
  expect(first.draft).toMatchObject({ version: 1, onMain: true, edited: true, later: [2] });
  expect(traced(first)).toEqual([["kept", true], ["kept", false], ["changed"], ["not-found"]]);
  expect(first.models.map(({ role }) => role)).toEqual(
    expect.arrayContaining(["performer", "librarian", "verifier"]),
  );
  expect(first.models.reduce((sum, use) => sum + use.calls, 0)).toBe(calls);
  expect(first.summary).toMatch(/on 2026-01-02.*\(1 supported, 1 not confirmed\), and 2 were not/);
  expect(traced(await statement(cli, "mulch v2"))).toEqual([["kept", false], ["not-found"]]);

  const file = join(folder(), "statement.md");
  await cli.text("statement", "mulch", "--output", file);
  expect((await cli.say("/statement mulch")).reply?.text).toContain("Never checked in this wording");
  expect((await cli.say("/statement mulch")).reply?.text).toContain(FACT);
  const ofWaiting = (await cli.say("/statement mulch v2")).reply?.text;
  expect(ofWaiting).toContain("Not quoted here");
  expect(ofWaiting).not.toContain(WRONG);
  const reviewer = new Cli();
  cli.git("clone", "--quiet", cli.dir, reviewer.dir);
  const [audit = ""] = /^python3 tests\/audit\.py \w+$/m.exec(readFileSync(file, "utf8")) ?? [];
  expect(audit).toContain(first.record.hash);
  expect(execSync(audit, { cwd: reviewer.dir, encoding: "utf8" })).toMatch(
    new RegExp(`entry ${first.record.entry}\\b`, "i"),
  );
  const [, commands = ""] =
    /```sh\n(copy=.*)\(cd "\$copy" && carrel check\)/s.exec(readFileSync(file, "utf8")) ?? [];
  const copy = folder();
  // Not every system has sha256sum.
  const script = commands.replace("$(mktemp -d)", copy).replace("sha256sum", "cat");
  expect(sha256(execSync(script, { cwd: reviewer.dir }))).toBe(first.record.hash);
  expect(await new Cli(copy).text("check")).toContain("The library is whole.");
  expect(readFileSync(file, "utf8")).toContain("Its file was edited after it was filed");

  const exported = await cli.run("export", "mulch-v1", "--format", "pandoc");
  expect(exported.stdout).toMatch(
    /evaporation \[@vale[\w-]+\]\..*damp straw in the morning\. My own plots[^#]*$/s,
  );
  expect(exported.stderr).toContain("was edited after it was filed");
  expect(await cli.failure("statement", "nothing")).toMatchObject({ code: "not-found" });
});

test("a check that failed is told, and so is a later check of the draft itself", async () => {
  const cli = stage.open({ performer, verifier: () => ({ status: 400 }) });
  const { conversation } = await cli.say(QUESTION);
  await cli.say(`/draft as mulch\n${FACT} (Vale 2021).`, conversation);
  expect((await statement(cli, "mulch")).summary).toMatch(/No passage, as now worded.*1 check failed to run/);
  stage.players = {};
  await cli.json("verify", "--draft", "mulch", "--yes");
  expect(traced(await statement(cli, "mulch"))).toEqual([["kept", true]]);
  await cli.say(`/draft as mulch\n${FACT} (Reed 1999).`, conversation);
  expect(traced(await statement(cli, "mulch"))).toEqual([["kept"]]);
});

test("words from a hostile review and from a granted file are a model's", async () => {
  const cli = stage.open({
    performer: ({ messages }) =>
      messages.at(-1)?.role === "tool"
        ? { text: "Written." }
        : { tool: { name: "write_draft", input: { name: "notes/worms", text: WORMS } } },
    verifier: (call) => {
      if (!call.schema?.properties?.objections) return USUAL.verifier(call);
      const objection = { evidence: [], objection: "No slope is given.", remedy: WRONG, severity: "serious" };
      return { json: { objections: [{ ...objection, sentences: numbersOf(call, "My own plots") }] } };
    },
  });
  const grant = { role: "performer", reason: "Notes", write: "notes", expires: "2026-02-01" };
  mkdirSync(join(cli.dir, "grants"), { recursive: true });
  writeFileSync(join(cli.dir, "grants/mine.yml"), JSON.stringify(grant));
  cli.git("add", "grants");
  cli.git("commit", "-m", "Let the performer write notes");
  await cli.say("Take a note.");
  await cli.say(`/draft as plots\n${HERS}`);
  await cli.say("/hostile-review plots");
  await cli.say(`/draft as plots\n${HERS} ${WRONG} ${WORMS}`);
  const { passages, models, hostileReviews } = await statement(cli, "plots");
  expect(passages.map(({ by }) => by?.role)).toEqual([undefined, "hostile-reviewer", "performer"]);
  expect(hostileReviews).toBe(1);
  expect(models.reduce((sum, use) => sum + use.calls, 0)).toBe(stage.calls().length);
});

test("offline rules are no model, and an imported chat is unproven", async () => {
  const cli = await Cli.holding(NOTES);
  await cli.say("/draft as mulch", (await cli.say(QUESTION)).conversation);
  const offline = await statement(cli, "mulch");
  expect(offline.summary).toMatch(/no call to an AI model.*fixed rules.*nothing judged the meaning/);
  expect(offline.passages.filter(({ by }) => by)).toEqual([]);

  await cli.say(`/draft as worms\n${WORMS}`);
  const message = { uuid: "m1", sender: "assistant", text: WORMS, created_at: "2025-01-01T00:00:00Z" };
  const chat = { uuid: "c", name: "Worms", created_at: message.created_at, chat_messages: [message] };
  await cli.json("import", fileOf("conversations.json", JSON.stringify([chat])));
  const imported = await statement(cli, "worms");
  expect(imported.passages).toMatchObject([{ origin: "kept", by: { model: "Claude", unproven: true } }]);
  expect(imported.summary).toContain("imported chats with Claude, whose authorship and dates are unproven");
});

test("a table's cells and a sitting's seats are counted", async () => {
  const server = await startModelServer(scriptOf(() => councillors));
  const cli = stage.open().fork(server.env("anthropic"));
  try {
    await cli.say("/draft as council", (await cli.say(`/council decision ${QUESTION}`)).conversation);
    const { models, passages } = await statement(cli, "council");
    expect(models.reduce((sum, { calls }) => sum + calls, 0)).toBe(server.calls.length);
    expect(Object.fromEntries(passages.map(({ text, by }) => [text, by?.role ?? null]))).toMatchObject({
      [QUESTION]: null,
      "The answer": null,
      "Lay straw on half the bed.": "officer/synthesiser",
      "Weighing two beds would settle it.": "officer/synthesiser",
    });

    server.script = ({ text }) => {
      const found = /^\{(\d+)\} Straw is/m.exec(text)?.[1];
      return {
        json: {
          cells: [{ question: 1, sentences: found ? [Number(found)] : [], value: found ? "Straw" : null }],
        },
      };
    };
    await cli.json("tabulate", "cheapest kind", "--works", "all", "--yes");
    const table = await statement(cli, "table-all");
    expect(table.models).toMatchObject([{ role: "librarian", calls: 2 }]);
    expect(table.passages.flatMap(({ by, text }) => (by ? text : []))).toEqual([
      "Straw",
      "cheapest kind: Straw.",
    ]);
    expect(table.cells).toEqual({ quoted: 1, "not-reported": 1 });
  } finally {
    await server.close();
  }
});

test.each(["/withhold t2 It accuses someone", '/personal quillpox "Reader"'])(
  "after %s, the model's part is still told, and its words are not",
  async (command) => {
    const secret = "The quillpox came from the zanzibarite under the garden mulch. Ombrelline helps.";
    const cli = stage.open({ performer: () => ({ text: secret }) });
    const { conversation } = await cli.say(QUESTION);
    await propose(cli, "quillpox causes trouble");
    await mergeLast(cli);
    await cli.say("/draft as filed", conversation);
    await mergeLast(cli);
    await cli.say("/draft as pasted\nIt came from the zanzibarite under the garden mulch, I think.");
    await mergeLast(cli);
    await cli.say(command, conversation);
    expect(traced(await statement(cli, "filed"))).toEqual([["kept"], ["kept"]]);
    expect((await statement(cli, "pasted")).passages).toMatchObject([
      { text: null, origin: expect.not.stringMatching("not-found") },
    ]);
    for (const name of ["filed", "pasted"]) {
      const file = join(folder(), "statement.md");
      await cli.text("statement", name, "--output", file);
      const shown = [
        readFileSync(file, "utf8"),
        await statement(cli, name),
        await cli.say(`/statement ${name}`),
      ];
      expect(JSON.stringify(shown)).not.toMatch(/zanzibarite|quillpox|ombrelline/i);
    }
  },
);
