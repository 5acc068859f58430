import { describe, expect, test } from "vitest";
import { pagesOf } from "../../../src/features/backup/pages.ts";
import { shareableIn } from "../../../src/features/backup/shareable.ts";
import { type Cli, fileOf } from "../../support/cli.ts";
import { opened } from "../../support/mapped-library.ts";
import { FACT, material, QUESTION, scribing, stageFor } from "../../support/stage.ts";
import { call, connected } from "../../surfaces/mcp/client.ts";

const stage = stageFor();
const SAID = "My supervisor threatened my visa sponsorship when I asked about the missing samples";
const LISTENING = { performer: () => ({ text: "That sounds hard." }) };
const ROLE = / {2}assistant:\n(.*\n){4}/;
const RELEASED_ROLE = `  assistant:
    for: Consults the library from another program, through \`carrel mcp\`.
    sees: [exchange, transcript, holdings, map]
    answers: prose
    may: [propose]
`;

const withheld = (cli: Cli): unknown[] =>
  cli
    .events("turn.withdrawn")
    .map(({ turn }) => turn)
    .sort();

async function copyOf(cli: Cli): Promise<string> {
  const pages = await opened(cli, async (library) => [...pagesOf(await shareableIn(library))]);
  return pages.map(({ text }) => text).join("\n");
}

describe("an assistant", () => {
  test.each([
    ["a new library", null],
    ["a library whose role is as it was released", RELEASED_ROLE],
  ])("of %s reads its own turns, and none of hers", async (_, role) => {
    const cli = stage.open(LISTENING);
    if (role) cli.amend("roles.yml", ROLE, role);
    await cli.say(SAID);
    await connected(
      cli,
      async (client) => void (await call(client, "record_turn", { text: "A note on visa rules." })),
    );
    await connected(cli, async (client) => {
      const { transcript } = await call(client, "search", { query: "visa" });
      expect(transcript).toMatchObject([{ text: "A note on visa rules." }]);
      expect(await call(client, "read_passage", { pointer: "turn:t1" })).toMatchObject({
        error: { code: "not-allowed" },
      });
      expect(await call(client, "search", { query: "supervisor", in: "transcript" })).toMatchObject({
        error: { code: "not-allowed" },
      });
    });
    expect(cli.events("transcript.read")).toEqual([]);
  });

  test("reads her conversations once she allows it, and what it read is recorded", async () => {
    const cli = stage.open(LISTENING);
    cli.amend("roles.yml", /( {2}assistant:\n.*\n.*)exchange,/, "$1exchange, transcript,");
    await cli.say(SAID);
    await connected(cli, async (client) => {
      expect((await call(client, "search", { query: "visa mulch" })).transcript).toMatchObject([
        { text: SAID },
      ]);
      await call(client, "search", { query: "mulch" });
    });
    expect(cli.events("transcript.read")).toMatchObject([
      { passages: [`turn:t1#0-${SAID.length}`], actor: { id: "mcp:assistant" } },
    ]);
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  });
});

describe("/withhold", () => {
  test("takes the reply, a later reply that repeats it, and a waiting edge of another conversation", async () => {
    const cli = stage.open(LISTENING);
    await cli.say(SAID);
    stage.players = {
      performer: () => ({ text: `You once said: ${SAID}.` }),
      scribe: scribing("supervisor|causes|visa trouble|threats"),
    };
    expect((await cli.say("I am worried. What did I say about my supervisor and the visa?")).proposal).toBe(
      2,
    );
    stage.players = LISTENING;
    await cli.say("Good morning to you");

    expect((await cli.say("/withhold t1 It accuses someone")).reply?.text).toMatch(
      /edges that rested on it are dropped.*t4 and t2|edges that rested on it are dropped.*t2 and t4/s,
    );
    expect(withheld(cli)).toEqual(["t1", "t2", "t4"]);
    expect(await cli.json("proposals")).toEqual({ proposals: [] });
  });

  test("spares a later reply that has the same words from a source", async () => {
    const cli = stage.open();
    await cli.say(`Is it true that ${FACT}?`);
    await cli.say(QUESTION);
    await cli.say("/withhold t1 A silly question");
    expect(withheld(cli)).toEqual(["t1", "t2"]);
  });
});

test("an imported reply goes with its question, when that is personal or withheld", async () => {
  const cli = stage.open();
  const turns = [
    ["Ann", "Is quillpox catching?"],
    ["assistant", "She should stay home."],
    ["Ann", "And the weather?"],
    ["assistant", "Stay in, it rains."],
  ];
  const lines = turns.map(([actor, text], id) =>
    JSON.stringify({ id: `m${id}`, conversation: "a", actor, at: "2025-01-01T10:00:00Z", text }),
  );
  await cli.json("import", fileOf("old.jsonl", lines.join("\n")));
  await cli.say('/personal quillpox "Ann"');
  expect(await cli.json("search", "stay")).toMatchObject({ hits: [{ name: "m3" }] });
  await cli.say("/withhold t3 Too dull");
  expect(withheld(cli)).toEqual(["t3", "t4"]);
});

test("a later reply that repeats a personal turn without the name is veiled too", async () => {
  const cli = stage.open(LISTENING);
  await cli.say(`My quillpox is back. ${SAID}`);
  stage.players = { performer: () => ({ text: `You told me: ${SAID}.` }) };
  await cli.say("What did I tell you?", "c1");
  await cli.say('/personal quillpox "Reader"');
  expect(await cli.json("search", "visa sponsorship")).toEqual({ hits: [] });
  expect(await cli.text("export", "c1")).toMatch(/^(?!.*visa).*What did I tell you/s);
});

test.each(["before", "after"])(
  "an edge from a personal turn is personal, though it does not name the matter (marked %s)",
  async (when) => {
    const cli = stage.open({ ...LISTENING, scribe: scribing("supervisor|causes|visa trouble|threats") });
    const mark = async () => {
      const { proposal } = await cli.say('/personal quillpox "Reader"');
      for (const { number } of (await cli.json("proposals")).proposals)
        if (number !== proposal) await cli.json("merge", `${number}`);
      if (proposal) await cli.json("merge", `${proposal}`);
    };
    if (when === "before") await mark();
    const { proposal } = await cli.say(`My quillpox is back. ${SAID}`);
    if (when === "before") expect(await cli.text("proposals", `${proposal}`)).not.toMatch(/visa|threats/);
    await cli.json("merge", `${proposal}`);
    if (when === "after") {
      expect(await cli.text("map", "export")).toContain("visa");
      await mark();
    }
    for (const args of [
      ["map", "export"],
      ["map", "read"],
      ["search", "supervisor"],
    ])
      expect(await cli.text(...args)).not.toMatch(/visa|threats/);
    expect(cli.git("grep", "-h", "", "main", "--", "map")).toMatch(/^(?!.*threats).*\nx--/s);
    expect(await cli.text("map", "read", "--personal", "1", "--reason", "To see")).toContain("visa trouble");
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  },
);

test("a conversation that she exported and added is no holding to an assistant, and /withhold names it", async () => {
  const cli = stage.open(LISTENING);
  await cli.say(SAID);
  await cli.add({ "talk.md": await cli.text("export", "c1") }, "--merge");
  await connected(cli, async (client) =>
    expect(await call(client, "search", { query: "visa" })).toEqual({ holdings: [] }),
  );
  expect((await cli.say("/withhold t1 It accuses someone")).reply?.text).toMatch(
    /also in your holdings.*talk\.md/,
  );
});

test("an export says that it left personal turns out, and has them when she asks", async () => {
  const cli = stage.open(LISTENING);
  await cli.say("My sister has quillpox again");
  await cli.say("What about the weather?", "c1");
  await cli.say('/personal quillpox "Reader"');

  const { stdout, stderr } = await cli.run("export", "c1");
  expect(stdout).toContain("in 2 turns. 2 turns about a personal matter are left out.");
  expect(stdout).not.toContain("sister");
  expect(stderr).toContain("--personal");
  expect(await cli.text("export", "c1", "--personal")).toMatch(
    /personal matter are included.*My sister has quillpox again/s,
  );
  expect(await cli.failure("show", "turn:t2")).toMatchObject({ code: "not-allowed" });
  expect(await cli.text("show", "turn:t2", "--personal")).toBe("That sounds hard.");
  await cli.say("And tomorrow?", "c1");
  expect(stage.calls("performer").at(-1)?.text).toContain("My sister has quillpox again");
  await cli.say("How is my sister again?");
  expect(material(stage.calls("performer").at(-1))).not.toContain("quillpox");
});

test("what comes from the transcript stays out of the reading copy until she lets it go", async () => {
  const cli = stage.open({
    ...LISTENING,
    scribe: scribing("supervisor|causes|fear|he threatened my visa sponsorship"),
  });
  await cli.json("merge", String((await cli.say(SAID)).proposal));
  await cli.add(
    { "talk.md": await cli.text("export", "c1"), "diary.md": `# Diary\n\nMonday. ${SAID}.\n` },
    "--merge",
  );
  stage.players = LISTENING;
  await cli.say(`Is it so that ${FACT}?`);

  expect(await copyOf(cli)).toContain(FACT);
  expect(await copyOf(cli)).not.toContain("visa");
  expect((await cli.say("/share")).reply?.text).toMatch(/^(?=.*talk\.md)(?=.*diary\.md)(?=.*Edge 1)/s);

  await cli.say("/share 1 It is in my complaint already");
  await cli.say("/share diary.md So is this");
  expect(await copyOf(cli)).toMatch(/Edge 1: .*visa.*Monday/s);
  expect(await copyOf(cli)).not.toContain("That sounds hard");
  await cli.say("/share 1 off I withdrew the complaint");
  expect(await copyOf(cli)).not.toContain("Edge 1");
  await cli.say("/withhold t1 It accuses someone");
  expect(await copyOf(cli)).not.toContain("visa");
});
