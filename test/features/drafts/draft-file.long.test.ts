import { expect, test } from "vitest";
import { Cli, fileOf } from "../../support/cli.ts";

test("a document becomes a draft, whole, and no line of it is run as a command", async () => {
  const cli = await Cli.holding();
  const file = fileOf(
    "Chapter One.md",
    "Été first.\n\n/pause is only a word here.\n\n```\n/help\n```\n\nLast.\n",
  );
  expect(await cli.text("draft", file)).toContain("chapter-one v1");
  expect(await cli.text("export", "chapter-one", "--format", "pandoc")).toMatch(
    /Été first\.\s+\\?\/pause is only a word here\.\s+```\n\/help\n```\s+Last/,
  );
  expect(await cli.text("holdings")).not.toContain("Chapter");
  expect(await cli.text("draft", fileOf("x.md", "Again."), "--name", "chapter-one")).toContain("v2");

  expect(await cli.failure("draft", fileOf("empty.docx", ""))).toMatchObject({ exit: 2 });
  expect(cli.events("artifact.proposed")).toHaveLength(2);
});

test("away from a forge, nothing is taken for the foot of an e-mail", async () => {
  const cli = await Cli.holding();
  const text = "It ended:\n\nSent from my iPhone\n\nAnd more follows.";
  await cli.text("draft", fileOf("filed.md", text));
  await cli.say(`/draft as pasted\n${text}\n\n/pause`);
  const whole = { page: expect.stringContaining(text) };
  expect(cli.events("artifact.proposed")).toMatchObject([whole, whole]);
  expect(cli.events("conversation.changed")).toMatchObject([{ paused: true }]);
});
