import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { fromHtml } from "hast-util-from-html";
import { selectAll } from "hast-util-select";
import { remark } from "remark";
import { visit } from "unist-util-visit";
import { describe, expect, test } from "vitest";
import { fileOf, folderOf } from "../../support/cli.ts";
import { FACT, QUESTION, stageFor } from "../../support/stage.ts";
import { CHATGPT, CLAUDE, gpt, gptConversation } from "./samples.ts";

const stage = stageFor();

function exportOf(title: string, ...texts: string[]): string {
  const messages = texts.map((text) => gpt("user", [text]));
  return fileOf("conversations.json", JSON.stringify([gptConversation("g", title, messages)]));
}

describe("carrel import", () => {
  test("takes an export as a zip or a folder, once, and says what it left out", async () => {
    const cli = stage.open();
    const json = JSON.stringify(CHATGPT);
    const said = await cli.text(
      "import",
      fileOf("e.zip", Buffer.from(zipSync({ "conversations.json": strToU8(json) }))),
    );
    expect(said).toMatch(
      /Imported 3 turns, with 1 new conversation\.\s+Left out: 1 message on an abandoned branch, 1 image/,
    );
    expect(await cli.json("import", folderOf({ "conversations.json": json }))).toMatchObject({ turns: 0 });
    expect(cli.events("turn.recorded")[0]).toMatchObject({
      kind: "imported",
      said: "2024-03-01T10:00:00.123456Z",
    });
    expect(await cli.text("export", "c1")).toMatch(
      /^# Bees in Zürich\n[\s\S]*2024-03-01 10:00 UTC · imported/,
    );
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  });

  test("adds what a later export has gained, and undoes nothing for an earlier one", async () => {
    const cli = stage.open();
    const earlier = exportOf("New chat", "Half a", "Second");
    await cli.json("import", earlier);
    expect(await cli.json("import", exportOf("Hives", "Half a thought", "Second", "Third"))).toMatchObject({
      conversations: 0,
      turns: 2,
    });
    expect(await cli.json("import", earlier)).toMatchObject({ turns: 0 });
    expect(await cli.text("export", "c1")).toMatch(
      /^# Hives[\s\S]*in 3 turns[\s\S]*Half a thought[\s\S]*Second[\s\S]*Third/,
    );
  });

  test("imports nothing when a later part is malformed", async () => {
    const cli = stage.open();
    const before = cli.git("rev-parse", "record");
    const folder = folderOf({
      "conversations-000.json": JSON.stringify(CLAUDE),
      "conversations-001.json": "[\n{",
    });
    expect(await cli.failure("import", folder)).toMatchObject({
      exit: 2,
      message: expect.stringContaining("conversations-001.json, line 2"),
    });
    expect(cli.git("rev-parse", "record")).toBe(before);
  });
});

describe("carrel export", () => {
  test("gives a reply with its score and the passage that it cites", async () => {
    const cli = stage.open();
    await cli.say(QUESTION);
    const markdown = await cli.text("export", "c1");
    expect(markdown).toMatch(/; passage 1\).*\*\*100%.*Passage 1/s);
    expect(markdown.split("\n")[0]).toBe(`# ${QUESTION}`);
    expect(markdown.split("### Passages cited")[1]).toContain(FACT);

    await cli.text("export", "c1", "--output", "talk.html");
    const page = fromHtml(readFileSync(join(cli.dir, "talk.html"), "utf8"));
    expect(selectAll('a[href="#t2-passage-1"], figure#t2-passage-1, .score', page)).toHaveLength(3);
    expect(await cli.failure("export", "c1", "--output", "talk.html")).toMatchObject({ exit: 2 });
    expect(await cli.failure("export", "c9")).toMatchObject({ code: "not-found" });
    expect(await cli.json("export", "csl-json")).toHaveLength(2);
    expect(await cli.text("export", "bibtex")).toContain("Mulch in dry summers");
  });

  test("leaves out a withheld turn, which no later export brings back", async () => {
    const cli = stage.open();
    await cli.json("import", exportOf("Talk", "A secret", "The weather"));
    await cli.say("/withhold t1 private", "c1");
    await cli.json("import", exportOf("Talk", "A secret, reworded", "The weather"));
    for (const format of ["markdown", "html"]) {
      const text = await cli.text("export", "c1", "--format", format);
      expect(text).toMatch(/1 withheld or deleted turn is left out[\s\S]*The weather/);
      expect(text).not.toContain("secret");
    }
  });

  test("keeps anyone's text as text, and inside its own turn", async () => {
    const cli = stage.open();
    const words =
      "<script>a()</script>\n\n<\u0001script>\n\n![x](https://example.org/x.png) [y](javascript:a())\n\n```\nopen";
    await cli.json("import", exportOf("</title><script>a()</script>/..", words, "Next"));
    const { name, text } = await cli.json<{ name: string; text: string }>("export", "c1", "--format", "html");
    expect(name).toBe("c1-title-script-a-script.html");
    expect(selectAll("script, [src], link, [href^=javascript]", fromHtml(text))).toEqual([]);

    const markdown = await cli.text("export", "c1");
    const types: string[] = [];
    visit(remark().parse(markdown), ({ type }) => void types.push(type));
    expect(types.filter((type) => /html|image|heading/.test(type))).toEqual([
      "heading",
      "heading",
      "heading",
    ]);
    expect(markdown).not.toContain("javascript:");
  });
});
