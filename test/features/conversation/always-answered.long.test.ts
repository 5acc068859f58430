import { describe, expect, test } from "vitest";
import { useScene } from "../../kernel/reconciler/scene.ts";
import { beginReview, submitReview } from "../../support/github/reviews.ts";

const EYES = [{ content: "eyes" }];

describe("every post by a writer", () => {
  const scene = useScene();

  /** Ada comments, and gets a reaction and one comment, which later runs do not repeat. */
  async function answerTo(thread: number, text: string): Promise<string> {
    const before = scene.replies(thread).length;
    const { comment } = scene.repo.comment(scene.ada, thread, text);
    await scene.attend();
    await scene.attend({ sweep: true });
    expect(scene.repo.commentById(comment).reactions).toMatchObject(EYES);
    expect(scene.replies(thread)).toHaveLength(before + 1);
    return scene.replies(thread).at(-1) ?? "";
  }

  test("in a closed issue a question is answered, and other words are told why not", async () => {
    const thread = await scene.open("Good day.");
    scene.repo.close(scene.ada, thread);
    expect(await answerTo(thread, "Are you still there?")).toContain("You are welcome");
    const asked = scene.performances.length;
    const line = await answerTo(thread, "That will do for today.");
    expect(line).toContain("in a closed issue only questions are");
    expect(scene.performances).toHaveLength(asked);
    expect(await scene.say(thread, /`(\/retry t\d+)`/.exec(line)?.[1] ?? "")).toContain("You are welcome");

    scene.repo.reopen(scene.ada, thread);
    expect(await answerTo(thread, "Tell me still more.")).toContain("You are welcome");
  });

  test("an aside and a paused conversation get a line, and asides in a row share one", async () => {
    const thread = await scene.open("Good evening.");
    const calls = scene.models.calls.length;
    expect(await answerTo(thread, "/aside A note.")).toContain("Recorded as an aside");
    const { comment } = scene.repo.comment(scene.bob, thread, "@ada is it so?");
    expect(await answerTo(thread, "@bob it is.")).toContain("Recorded as an aside");
    expect(scene.repo.commentById(comment).reactions).toMatchObject(EYES);
    await scene.say(thread, "/pause");
    expect(await answerTo(thread, "What now?")).toContain("this conversation is paused");
    expect(scene.models.calls).toHaveLength(calls);
  });

  test("a collaborator's name makes an aside though she has never spoken, and an author's does not", async () => {
    const thread = await scene.open("Good afternoon.");
    scene.repo.grant(scene.github.account("Wren"), "read");
    scene.github.account("smith");
    for (const member of ["@Wren", "@ada/readers"])
      expect(await answerTo(thread, `${member} is it so?`)).toContain("Recorded as an aside");
    for (const author of ["@smith", "@vale2021"])
      expect(await answerTo(thread, `${author} says so. Is it?`)).toContain("You are welcome");
  });

  test("an edit to an older question is told how to have it answered", async () => {
    const { repo, ada } = scene;
    const thread = await scene.open("Good night.");
    const { comment } = repo.comment(ada, thread, "Is it late?");
    await scene.say(thread, "Thank you.");
    const [before, calls] = [scene.replies(thread).length, scene.models.calls.length];
    repo.editComment(ada, comment, "Is it early?");
    await scene.attend();
    await scene.attend({ sweep: true, cache: await scene.hosted.folder() });
    const lines = scene.replies(thread).slice(before);
    expect(lines).toEqual([expect.stringContaining("The edit is recorded")]);
    expect(scene.models.calls).toHaveLength(calls);

    await scene.say(thread, /`(\/retry t\d+)`/.exec(lines.join())?.[1] ?? "");
    expect(scene.performances.at(-1)?.messages.at(-1)?.text).toContain("Is it early?");
  });

  test("a question is answered in Carrel's own issue, on a person's pull request and in a reader's issue", async () => {
    const { repo, github, bob } = scene;
    const eve = github.account("eve");
    repo.grant(eve, "read");
    await repo.push(bob, "notes", { "notes.md": "A note.\n" });
    const pull = await repo.openPull(bob, "notes", "Notes", "Reason: to keep them");
    const own = repo.openIssue(github.account("github-actions[bot]"), "Dashboard", "Nothing waits.");
    const hers = repo.openIssue(eve, "Zebras", "Praise the zebra.");
    repo.comment(eve, hers.number, "And the zebra again?");
    await scene.attend();
    for (const { number } of [own, pull, hers]) {
      expect(await answerTo(number, "What is new?")).toMatch(
        /You are welcome[\s\S]*was not shown the text that opens/,
      );
      expect(await answerTo(number, "Fine.\n\n> Is it?")).toContain("only questions and commands");
    }
    expect(JSON.stringify(scene.models.calls)).not.toMatch(/zebra/i);
    await scene.expectSound();
  });
});

describe("a reader who writes only in a review", () => {
  const scene = useScene();

  test("is told, whether in its summary or on a line, and not for an approval without words", async () => {
    const { repo, github, bob } = scene;
    await repo.push(bob, "notes", { "notes.md": "A note.\n" });
    const { number } = await repo.openPull(bob, "notes", "Notes", "Reason: to keep them");
    const told = async (login: string, summary: string, lines = {}): Promise<number> => {
      const reader = github.account(login);
      repo.grant(reader, "read");
      github.clock.advance(5);
      const event = submitReview(repo, beginReview(repo, reader, number, lines), "APPROVED", summary);
      await scene.attend({ event });
      return repo.comments.filter(({ body }) => body.includes("only people with write access")).length;
    };
    expect(await told("eve", "")).toBe(0);
    expect(await told("fay", "Why these notes?")).toBe(1);
    expect(await told("gil", "", { "notes.md": "Whose note?" })).toBe(2);
    expect(await scene.events("turn.recorded")).toEqual([]);
  });
});

describe("a reader", () => {
  const scene = useScene();
  const told = (): number[] =>
    scene.repo.comments
      .filter(({ body }) => body.includes("only people with write access"))
      .map(({ thread }) => thread);

  test("is told once, wherever and however often she writes, by any number of workers", async () => {
    const { repo, github } = scene;
    const eve = github.account("eve");
    repo.grant(eve, "read");
    for (const title of ["One", "Two"])
      repo.comment(eve, repo.openIssue(eve, title, "Why?").number, "Hello?");
    await Promise.all([scene.attend(), scene.attend({ cache: await scene.hosted.folder() })]);
    const record = repo.tip("record");
    repo.openIssue(eve, "Three", "Why?");
    await scene.attend({ cache: await scene.hosted.folder() });

    expect(told()).toEqual([1]);
    expect(repo.issue(1).reactions).toMatchObject(EYES);
    expect(repo.tip("record")).toBe(record);
    expect(scene.models.calls).toEqual([]);
    expect(await scene.events("turn.recorded")).toEqual([]);
  });

  test("is told after an outage", async () => {
    const { repo, github } = scene;
    const fay = github.account("fay");
    repo.grant(fay, "read");
    repo.comment(fay, 2, "Anyone?");
    github.fail({ on: /^POST .*\/comments$/, how: "before", times: Number.POSITIVE_INFINITY });
    await scene.attend();
    github.clearFaults();
    github.clock.advance(3600);
    await scene.attend();
    await scene.attend();
    expect(told()).toEqual([1, 2]);
  });

  test("cannot make a flood with many accounts", async () => {
    const { repo, github } = scene;
    for (let number = 0; number < 8; number++) {
      const account = github.account(`puppet-${number}`);
      repo.grant(account, "read");
      repo.comment(account, 3, "And me?");
    }
    await scene.attend();
    await scene.attend({ sweep: true });
    expect(told()).toHaveLength(5);
  });

  test("who came after the day's last is told by a later sweep", async () => {
    scene.github.clock.advance(3600);
    await scene.open("Good day.");
    scene.github.clock.advance(24 * 3600);
    await scene.attend({ sweep: true });
    expect(told()).toHaveLength(10);
    await scene.expectSound();
  });
});
