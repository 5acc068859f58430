import { describe, expect, test } from "vitest";
import { LIMITS } from "../../../src/base/core/limits.ts";
import { Cli, type Run } from "../../support/cli.ts";
import { startModelServer } from "../../support/model-server.ts";
import { FACT, QUESTION, stageFor } from "../../support/stage.ts";

const stage = stageFor();

/** One line on stderr is one message, and leaves no room for a stack trace. */
function expectRefusal({ code, stdout, stderr }: Run, exit: number, words: RegExp): void {
  expect({ code, stdout, lines: stderr.trimEnd().split("\n") }).toEqual({
    code: exit,
    stdout: "",
    lines: [expect.stringMatching(words)],
  });
}

describe("bad input gets one message with its remedy", () => {
  test("an empty message, a binary one, an unknown conversation, template or command", async () => {
    const cli = stage.open();
    const before = cli.git("rev-parse", "record");
    expectRefusal(await cli.run("say", " \n"), 2, /empty.*Write a question/);
    expectRefusal(
      await cli.pipe(Buffer.from([0x89, 0, 1, 2, 0xff, 0, 0, 3]), "say", "-"),
      2,
      /not text.*carrel add/,
    );
    expectRefusal(await cli.run("say", "Hello", "--conversation", "c9"), 2, /no conversation.*Leave out/);
    expectRefusal(await cli.run("say", "Hello", "--template", "grand"), 2, /no template.*default/);
    expect(cli.git("rev-parse", "record")).toBe(before);
    expectRefusal(await cli.run("say", "/verfy this"), 2, /Did you mean `\/verify`/);
    expect(stage.calls()).toEqual([]);
  });

  test("a message over the limit is kept and not answered", async () => {
    const cli = stage.open();
    const words = "x".repeat(LIMITS.messageBytes + 1);
    expectRefusal(await cli.pipe(words, "say", "-"), 2, /limit of 1 MiB.*record as t1.*carrel add/);
    expect((await cli.text("show", "turn:t1")) === words).toBe(true);
    expect(stage.calls()).toEqual([]);
  });

  test.each([["say", "Hello"], ["search", "x"], ["check"], ["replay"], ["-C", "missing", "map", "list"]])(
    "a folder that is no library: %s",
    async (...args) => {
      expectRefusal(await new Cli().run(...args), 2, /carrel init/);
    },
  );

  test("broken YAML is named with its line, and its last good version stays in force", async () => {
    const cli = stage.open();
    cli.amend("carrel.yml", "template: default", "template: [default");
    const { code, stdout, stderr } = await cli.run("say", QUESTION);
    expect(stderr.trimEnd().split("\n")).toEqual([expect.stringMatching(/carrel\.yml.*line \d+.*mend it/)]);
    expect([code, stdout.includes(FACT)]).toEqual([0, true]);
  });

  test("a no-break space in YAML is named, since nobody can see it", async () => {
    const cli = stage.open();
    cli.amend("carrel.yml", "template: default", "template:\u00a0default");
    expect((await cli.run("map", "list")).stderr).toMatch(/carrel\.yml, line \d+: a no-break space/);
  });

  test("a template that names no known model", async () => {
    const cli = stage.open();
    cli.amend("templates/default.yml", "model: opus", "model: opsu");
    const { stderr } = await cli.run("say", QUESTION);
    expect(stderr).toMatch(/templates\/default\.yml.*opsu/);
    expect(await cli.text("show", "turn:t1")).toBe(QUESTION);
  });

  test("a missing key, then a wrong one, then /retry with the right one", async () => {
    const cli = stage.open();
    const { env } = cli;
    cli.env = { ...env, ANTHROPIC_API_KEY: "" };
    const missing = await cli.run("--model", "anthropic:claude-opus-5-6", "say", QUESTION);
    expectRefusal(missing, 1, /Models page, or set ANTHROPIC_API_KEY.*record as t1.*\/retry/);
    expect(await cli.text("show", "turn:t1")).toBe(QUESTION);

    cli.env = { ...env, ANTHROPIC_API_KEY: "mistyped-key-0123456789" };
    expectRefusal(await cli.run("say", "/retry", "--conversation", "c1"), 1, /ANTHROPIC_API_KEY/);
    expect(cli.git("log", "-p", "record")).not.toContain("mistyped-key");

    cli.env = env;
    const shown = await cli.text("say", "/retry");
    expect(shown).toContain(FACT);
    expect(shown).toContain("100%");
    expect(shown).toContain("--conversation c1 ");
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  });

  test("a provider that fails, breaks off, refuses or is gone", async () => {
    const cli = stage.open();
    for (const reply of [{ status: 503 }, { cut: "Mulch is" }, { refuse: true }, { text: " " }] as const) {
      stage.players.performer = () => reply;
      expectRefusal(await cli.run("say", QUESTION), 1, /no answer this time.*safe on the record.*\/retry/);
    }
    const gone = await startModelServer(() => ({ text: "" }));
    await gone.close();
    cli.env = { ...cli.env, ...gone.env("anthropic") };
    expectRefusal(await cli.run("say", QUESTION), 1, /Anthropic.*safe on the record as t9/);
    expect(cli.events("text.verified")).toEqual([]);
    expect(await cli.json("replay")).toMatchObject({ calls: 5, matched: 5 });
  });
});
