import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { pngOf } from "../../../src/base/core/picture.ts";
import { isPerformer, LATENCY } from "../../support/sample-cast.ts";
import { eventually } from "../../surfaces/programs.ts";
import { Library, type Pull, startWorld, type World } from "./library.ts";
import type { Person } from "./server.ts";

let world: World;
beforeAll(async () => {
  world = await startWorld();
});
afterAll(() => world?.stop());

/** `post` is an issue's number, or `comments/ID`. Returns the link that Gitea's editor would write. */
async function attach(
  library: Library,
  as: Person,
  post: number | string,
  name: string,
  content: string | Buffer,
): Promise<string> {
  const body = new FormData();
  body.set("attachment", new Blob([new Uint8Array(Buffer.from(content))]), name);
  const url = `${world.gitea.url}/api/v1${library.api}/issues/${post}/assets`;
  const response = await fetch(url, {
    method: "POST",
    body,
    headers: { authorization: `token ${as.token}` },
  });
  expect(response.status).toBe(201);
  return `[${name}](/attachments/${((await response.json()) as { uuid: string }).uuid})`;
}

function expectReplies(library: Library, thread: number, ...texts: string[]): Promise<void> {
  return eventually(async () =>
    expect(await library.replies(thread)).toEqual(texts.map((text) => expect.stringContaining(text))),
  );
}

describe("on Gitea", () => {
  test("every post gets an answer or a line, and a reader is told once", async () => {
    const { ada, eve, bot, models } = world;
    const library = await Library.hosted(world, "answered");
    const hers = await library.openIssue(eve, "Praise the zebra.");
    await library.comment(eve, hers, "And the zebra again?");
    const dashboard = await library.openIssue(bot, "Nothing waits.");
    const thread = await library.openIssue(ada, "Hello");
    await library.serve();
    const said = ["You are welcome"];
    await expectReplies(library, thread, ...said);
    async function say(text: string, expected: string): Promise<number> {
      const comment = await library.comment(ada, thread, text);
      said.push(expected);
      await expectReplies(library, thread, ...said);
      expect(await library.read(`/issues/comments/${comment}/reactions`)).toMatchObject([
        { content: "eyes" },
      ]);
      return comment;
    }

    await ada.ask("PATCH", `${library.api}/issues/${thread}`, { state: "closed" });
    const older = await say("Are you there?", "You are welcome");
    await say("Goodbye.", "in a closed issue");
    await ada.ask("PATCH", `${library.api}/issues/${thread}`, { state: "open" });
    await say("Hello again.", "You are welcome");
    await say("/aside A note.", "Recorded as an aside");
    await say("@eve you may read this.", "Recorded as an aside");
    await say("@vale2021 says so. Is it?", "You are welcome");
    await ada.ask("PATCH", `${library.api}/issues/comments/${older}`, { body: "Are you here?" });
    said.push("The edit is recorded");
    await expectReplies(library, thread, ...said);
    await say("/pause", "Paused");
    await say("What now?", "is paused");

    for (const number of [dashboard, hers]) await library.comment(ada, number, "What is new?");
    await expectReplies(library, dashboard, "You are welcome");
    await expectReplies(library, hers, "only people with write access", "You are welcome");
    await expectReplies(library, thread, ...said);
    expect(JSON.stringify(models.calls)).not.toContain("zebra");
  });

  test("a paper is proposed, a picture is shown, a manuscript is checked, and no one else's file is fetched", async () => {
    const { ada, eve, models } = world;
    const library = await Library.hosted(world, "attached");
    const note = "# On tea\n\nA cup of tea before bed did not change how long people slept.\n";
    const png = pngOf(new Uint8Array(40 * 20 * 4).fill(200), 40, 20, 256);
    const paper = await library.openIssue(ada, "Please add this paper.");
    await attach(library, ada, paper, "tea [1].md", note);
    const picture = await library.openIssue(ada, "/aside Pictures");
    await attach(
      library,
      ada,
      `comments/${await library.comment(ada, picture, "What is this?")}`,
      "a.png",
      png,
    );
    const manuscript = await library.openIssue(ada, "/verify");
    await attach(library, ada, manuscript, "chapter.md", `# Chapter\n\n${LATENCY.sentence} (Smith, 2019).\n`);

    await ada.ask("POST", "/user/repos", { name: "other", private: true });
    await ada.ask("PUT", "/repos/ada/other/collaborators/carrel", { permission: "write" });
    const other = await Library.found(world, "other");
    const elsewhere = await attach(other, ada, await other.openIssue(ada, "Private"), "secret.md", note);
    const foreign = await library.openIssue(ada, `Add ${elsewhere}`);
    // Gitea's API, unlike its page, lets no reader attach a file, so an administrator puts it under the reader's comment.
    const hers = await attach(
      library,
      ada,
      `comments/${await library.comment(eve, foreign, "Mine")}`,
      "hers.md",
      note,
    );
    await library.comment(ada, foreign, `Add ${hers}`);
    const before = models.calls.length;
    const server = await library.serve();

    const refused = "was not added. It is not attached to anything";
    await expectReplies(library, foreign, "only people with write access", refused, refused);
    await expectReplies(library, picture, "was given 1 attached picture", "Recorded as an aside");
    const performances = models.calls.slice(before).filter(isPerformer);
    expect(performances.map(({ messages }) => messages.at(-1)?.pictures)).toEqual([[png.toString("base64")]]);
    await expectReplies(library, manuscript, "1 citing sentence");
    await library.comment(ada, manuscript, "/verify --yes");
    await expectReplies(library, manuscript, "1 citing sentence", "`chapter.md` has **1 citing sentence**");

    const pull: Pull = await library.checkedPull();
    await expectReplies(library, paper, `“On tea”, is proposed for the holdings: [review #${pull.number}]`);
    expect(await library.events("holding.proposed")).toContainEqual(
      expect.objectContaining({ holding: expect.objectContaining({ name: "tea [1].md" }) }),
    );
    expect(JSON.stringify(await library.events("holding.proposed"))).not.toMatch(/chapter|secret|hers\.md/);
    await library.recorded("landing.judged", {
      to: await library.merge(ada, pull.number),
      verdict: "approved",
    });
    await library.comment(ada, paper, "/retry");
    await expectReplies(library, paper, "is proposed", "again", "You are welcome");
    expect(server.output()).not.toContain(world.bot.token);
    await library.expectSound();
  });

  test("of eleven attached files ten are proposed, and the last is named", async () => {
    const { ada } = world;
    const library = await Library.hosted(world, "eleven");
    const thread = await library.openIssue(ada, "Please add these.");
    for (let number = 1; number <= 11; number++)
      await attach(
        library,
        ada,
        thread,
        `${number}.md`,
        `# Note ${number}\n\nIt rained on ${number} days.\n`,
      );
    await library.serve();
    await expectReplies(library, thread, "`11.md` was not added. Only 10 files are taken from one message.");
    const proposed = JSON.stringify(await library.events("holding.proposed"));
    const numbers = [...proposed.matchAll(/"name":"(\d+)\.md"/g)].map(([, number]) => Number(number));
    expect(numbers.sort((a, b) => a - b)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  });
});
