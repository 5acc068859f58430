import { describe, expect, test } from "vitest";
import { bodyOf } from "../../../src/base/forge/outbound.ts";
import { tokenOctokit } from "../../../src/base/forge/token.ts";
import { CLIENTS, calls, SECRET, useBench } from "./bench.ts";

const reply = { marker: "reply:1", text: "An answer." };

describe.each(CLIENTS)("threads, through %s", (client) => {
  const bench = useBench(client);

  function fill(count: number, secondsApart: number): number[] {
    const { repo, ada, github } = bench;
    const { number } = repo.openIssue(ada, "Long");
    return Array.from({ length: count }, (_, index) => {
      github.clock.advance(secondsApart);
      return repo.comment(ada, number, `comment ${index}`).comment;
    });
  }

  test("an issue and its comments arrive as written, one request each, with the API version", async () => {
    const { repo, ada, bob, forge, github } = bench;
    repo.openIssue(ada, "Sleep", "", ["seminar"]);
    const { comment } = repo.comment(bob, 1, "Why?  \r\nReally e\u0301");
    expect(await forge.threadsSince(null)).toMatchObject([
      { number: 1, title: "Sleep", body: "", labels: ["seminar"], open: true, isPull: false, marker: null },
    ]);
    const at = github.clock.now();
    const author = { login: "bob", id: bob.id, bot: false };
    expect(await forge.commentsSince(null)).toEqual([
      {
        id: comment,
        thread: 1,
        author,
        body: "Why?  \r\nReally e\u0301",
        marker: null,
        createdAt: at,
        updatedAt: at,
        node: expect.any(String),
      },
    ]);
    expect(calls(bench)).toEqual(["GET /issues", "GET /issues/comments"]);
    expect(github.requests.at(-1)?.apiVersion).toBe("2022-11-28");
  });

  test("since includes its own second, closed threads and edits of old comments", async () => {
    const { repo, ada, forge, github } = bench;
    const [old, , recent] = fill(3, 1);
    repo.openIssue(ada, "Closed");
    repo.close(ada, 2);
    repo.editComment(ada, old ?? 0, "changed");
    expect((await forge.commentsSince(github.clock.now())).map(({ id }) => id)).toEqual([old, recent]);
    expect((await forge.threadsSince(github.clock.now())).map(({ open }) => open)).toEqual([true, false]);
  });

  test("a thread of 250 comments is read whole in three requests", async () => {
    const ids = fill(250, 1);
    expect((await bench.forge.commentsSince(null)).map(({ id }) => id)).toEqual(ids);
    expect(calls(bench)).toHaveLength(3);
  });

  test.each([
    [1, 1],
    [0, 1],
    [0, 2],
    [0, 4],
  ])("comments %i s apart are all read, though some change after request %i", async (apart, skip) => {
    const { repo, ada, github, forge } = bench;
    const ids = fill(250, apart);
    const [edited = 0, deleted = 0] = ids;
    function meddle(): void {
      github.clock.advance(1);
      repo.editComment(ada, edited, "changed");
      repo.deleteComment(ada, deleted);
    }
    const race = github.fail({ on: /GET .*comments/, skip, how: meddle });
    const read = (await forge.commentsSince(null)).filter(({ id }) => id !== deleted);
    expect(race.struck).toBe(1);
    expect(read.map(({ id }) => id)).toEqual(ids.filter((id) => id !== deleted));
    expect(read[0]?.body).toBe("changed");
  });

  test("a marker counts only on Carrel's own post", async () => {
    const { repo, ada, forge, github } = bench;
    repo.openIssue(ada, "Sleep");
    repo.comment(ada, 1, bodyOf(reply, []));
    repo.comment(github.account("other[bot]"), 1, bodyOf(reply, []));
    await forge.createComment(1, reply);
    expect((await forge.commentsSince(null)).map(({ marker, author }) => [marker, author.bot])).toEqual([
      [null, false],
      [null, true],
      ["reply:1", true],
    ]);
  });

  test("a comment is filtered, recognised again, and edited", async () => {
    const { repo, ada, forge } = bench;
    repo.openIssue(ada, "Sleep");
    const display = { marker: "reply:1", text: `Ask @bob about ${SECRET}.\nSoon.` };
    const posted = await forge.createComment(1, display);
    expect(posted.body).toBe("<!-- carrel:reply:1 -->\n\nAsk `@bob` about [redacted].\nSoon.");
    expect(forge.shows(`${posted.body.replaceAll("\n", "\r\n")}\r\n`, display)).toBe(true);
    expect(forge.shows(posted.body, reply)).toBe(false);
    expect((await forge.editComment(posted.id, reply))?.body).toBe(bodyOf(reply, []));
  });

  test("a reply over the size limit is posted with a notice", async () => {
    bench.repo.openIssue(bench.ada, "Sleep");
    const posted = await bench.forge.createComment(1, { marker: "reply:1", text: "睡眠 ".repeat(40_000) });
    expect(posted.body).toMatch(/too long to show/);
  });

  test("an issue is opened with a filtered title, changed and closed", async () => {
    const { repo, forge, bot } = bench;
    const made = await forge.createIssue(`Fixes #9 for @bob ${"long ".repeat(90)}`, reply, ["alarm"]);
    expect(made).toMatchObject({ marker: "reply:1", labels: ["alarm"] });
    expect(made.title).toMatch(/^Fixes issue #9 for `@bob` long .* long…$/);
    await forge.editIssue(1, { title: "Over", open: false });
    expect(repo.issue(1)).toMatchObject({ title: "Over", body: made.body });
    expect(await forge.lastActor(1, "closed")).toEqual({ login: bot.login, id: bot.id, bot: true });
    expect(await forge.lastActor(1, "reopened")).toBeNull();
  });

  test("the last to close is found behind a long history", async () => {
    const { repo, ada, bob, forge } = bench;
    repo.openIssue(ada, "Sleep");
    for (let round = 0; round < 60; round += 1) {
      repo.close(ada, 1);
      repo.reopen(ada, 1);
    }
    repo.close(bob, 1);
    expect((await forge.lastActor(1, "closed"))?.login).toBe("bob");
  });

  test("what was deleted or moved away is null", async () => {
    const { repo, ada, forge, github } = bench;
    for (const title of ["Deleted", "Moved", "Kept"]) repo.openIssue(ada, title);
    const { comment } = repo.comment(ada, 3, "Oops");
    repo.deleteComment(ada, comment);
    repo.deleteIssue(ada, 1);
    repo.transferIssue(ada, 2, await github.createRepo(ada, "elsewhere", { private: false }));
    const gone = [
      forge.thread(1),
      forge.thread(2),
      forge.comment(comment),
      forge.editComment(comment, reply),
    ];
    expect(await Promise.all(gone)).toEqual([null, null, null, null]);
    expect((await forge.thread(3))?.title).toBe("Kept");
  });

  test("a deleted account's comment is a ghost's", async () => {
    const { repo, ada, bob, forge } = bench;
    repo.openIssue(ada, "Sleep");
    const { comment } = repo.comment(bob, 1, "Bye");
    repo.close(bob, 1);
    bob.deleted = true;
    expect((await forge.comment(comment))?.author).toEqual({ login: "ghost", id: 10137, bot: false });
    expect(await forge.lastActor(1, "closed")).toBeNull();
  });

  test("acknowledging adds eyes, and neither waits nor fails", async () => {
    const { repo, ada, forge, github, waits } = bench;
    repo.openIssue(ada, "Sleep");
    const { comment } = repo.comment(ada, 1, "Why?");
    await forge.acknowledge({ thread: 1, comment });
    github.fail({ on: /reactions/, how: "secondary-limit" });
    await forge.acknowledge({ thread: 1, comment: null });
    expect(repo.commentById(comment).reactions).toMatchObject([{ content: "eyes" }]);
    expect([repo.issue(1).reactions, waits]).toEqual([[], []]);
  });

  test("permission and visibility come from the API each time", async () => {
    const { forge, github, repo, bot } = bench;
    github.account("eve");
    const logins = ["ada", "bob", "eve", "nobody", bot.login];
    const standings = await Promise.all(logins.map((login) => forge.permission(login)));
    expect(standings).toEqual(["admin", "write", "none", "none", "none"]);
    expect(await forge.isPublic()).toBe(false);
    repo.private = false;
    expect([await forge.isPublic(), await forge.permission("eve")]).toEqual([true, "read"]);
  });
});

describe("Carrel's own login, when it is not given", () => {
  const bench = useBench("Probot");

  test("a personal token asks once, and its account counts as the bot", async () => {
    const { repo, ada, bob, github } = bench;
    repo.openIssue(ada, "Sleep");
    const forge = bench.connect({ self: null, octokit: tokenOctokit(repo.address, bob.token) });
    await Promise.all([forge.createComment(1, reply), forge.threadsSince(null)]);
    expect(await forge.commentsSince(null)).toMatchObject([
      { marker: "reply:1", author: { login: "bob", bot: true } },
    ]);
    expect(github.requests.filter(({ path }) => path === "/user")).toHaveLength(1);
  });

  test("an App asks for its own name", async () => {
    bench.repo.openIssue(bench.ada, "Sleep");
    expect((await bench.connect({ self: null }).createComment(1, reply)).marker).toBe("reply:1");
  });
});
