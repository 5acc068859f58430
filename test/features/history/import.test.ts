import { describe, expect, test } from "vitest";
import { fileOf } from "../../support/cli.ts";
import { stageFor } from "../../support/stage.ts";

const stage = stageFor({});

function line(id: string | number, text: string, conversation = "lab"): string {
  return JSON.stringify({ id, conversation, actor: "Zoë", at: "2024-03-01T10:00:00Z", text });
}

describe("carrel import", () => {
  test("records each turn once and exactly, calls no model and obeys no command", async () => {
    const cli = stage.open({ performer: () => ({ text: "Hello!" }) });
    const words = "The assay ran twice. \r\n\u2028Cafe\u0301";
    const lines = [line("a1", words), "", line(2, "/pause", " lab "), line("a1", "/pause", "field")];
    const file = fileOf("turns.jsonl", `\uFEFF${lines.join("\r\n")}\r\n`);
    expect(await cli.json("import", file)).toEqual({ conversations: 2, turns: 3 });
    expect(await cli.json("import", file)).toEqual({ conversations: 0, turns: 0 });
    expect(stage.calls()).toEqual([]);
    expect(await cli.text("show", "turn:t1")).toBe(words);
    expect(await cli.json("search", "assay", "--in", "transcript")).toMatchObject({ hits: [{ name: "a1" }] });

    await cli.say("Where were we?", "lab");
    expect(stage.calls("performer")[0]?.text).toContain("The assay ran twice.");
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  });

  test("keeps the library whole with an empty turn, an odd name and a changed turn", async () => {
    const cli = stage.open();
    const odd = JSON.stringify({
      id: "a2",
      conversation: "x\ny",
      actor: "A\n<b>",
      at: 17,
      text: "half \ud83d",
    });
    await cli.json(
      "import",
      fileOf("a.jsonl", [line("a1", "First wording"), odd, line("a3", "")].join("\n")),
    );
    await cli.json("import", fileOf("b.jsonl", line("a1", "Second wording")));
    expect(await cli.json("search", "wording")).toMatchObject({ hits: [{ text: "Second wording" }] });
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  });

  test("says so when it is given a JSON array", async () => {
    const failure = await stage.open().failure("import", fileOf("turns.json", `[${line("a1", "Words")}]`));
    expect(failure).toMatchObject({ exit: 2, message: expect.stringContaining("one JSON array") });
  });

  test.each([
    ["{broken", /line 2: this is not JSON/],
    ['{"id":"a2","conversation":"lab","at":"2024","text":"x"}', /line 2: actor is missing/],
    [line("a1", "Other words"), /line 2: .*same id/],
  ])("imports nothing from a file with the line %s", async (bad, words) => {
    const cli = stage.open();
    const before = cli.git("rev-parse", "record");
    const failure = await cli.failure("import", fileOf("turns.jsonl", `${line("a1", "Words")}\n${bad}\n`));
    expect(failure).toMatchObject({ exit: 2, message: expect.stringMatching(words) });
    expect(cli.git("rev-parse", "record")).toBe(before);
  });
});
