import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLAIM_MS } from "../../../src/kernel/reconciler/claims.ts";
import { isPerformer, LATENCY } from "../../support/sample-cast.ts";
import { cast, useScene } from "./scene.ts";

describe("the forge changes under the reconciler", () => {
  const scene = useScene();
  const context = (): string => scene.performances.at(-1)?.text ?? "";

  test("lost hints are made up for in order, and a repeated one writes nothing", async () => {
    const { repo, github, ada, bob } = scene;
    repo.openIssue(ada, "Coffee", "Good morning.");
    repo.comment(bob, 1, "Good day.");
    await scene.say(1, LATENCY.question);
    expect(scene.replies(1).map((reply) => /in reply to (t\d+)/.exec(reply)?.[1])).toEqual([
      "t1",
      "t2",
      "t3",
    ]);

    const [requests, pushes] = [github.requests.length, github.pushes.length];
    await scene.attend();
    await scene.attend({ cache: await scene.hosted.folder() });
    expect(github.requests.slice(requests).filter(({ method }) => method !== "GET")).toEqual([]);
    expect(github.pushes).toHaveLength(pushes);
  });

  test("an ordinary turn costs at most 15 requests and 4 pushes, with an edge or without", async () => {
    const { github } = scene;
    for (const text of ["Thank you.", "Tea goes with biscuits."]) {
      const [requests, pushes] = [github.requests.length, github.pushes.length];
      await scene.say(1, text);
      expect(github.requests.length - requests).toBeLessThanOrEqual(15);
      expect(github.pushes.length - pushes).toBeLessThanOrEqual(4);
    }
  });

  test("no master has been downloaded", async () => {
    const [mirror = ""] = readdirSync(join(scene.cache, "mirrors")).filter((name) => name.endsWith(".git"));
    const list = ["cat-file", "--batch-all-objects", "--batch-check=%(objectname)"];
    const held = execFileSync("git", ["-C", join(scene.cache, "mirrors", mirror), ...list], {
      stdio: "pipe",
    }).toString();
    const masters = await scene.repo.git.lines(["ls-tree", "-r", "--object-only", "main", "store/masters"]);

    expect(masters).not.toEqual([]);
    expect(masters.filter((oid) => held.includes(oid))).toEqual([]);
  });

  test("a run with a cache fetches once, and reads nothing of the past again", async () => {
    const fetches = scene.github.fail({ on: /^FETCH /, how: () => {}, times: Infinity });
    await scene.attend();
    scene.github.clearFaults();

    expect(fetches.struck).toBe(1);
  });

  test("an edit is a new turn that replaces the old, and only the last message is asked again", async () => {
    const { repo, ada, bob } = scene;
    const [old, last] = [bob, ada].map(
      (who) => repo.commentsOn(1).findLast(({ user }) => user === who)?.id ?? 0,
    );
    const replies = scene.replies(1).length;
    repo.editComment(bob, old ?? 0, "Good day, Ouagadougou.");
    repo.editComment(ada, last ?? 0, "I meant coffee.");
    await scene.attend();

    expect((await scene.events("turn.recorded")).filter(({ replaces }) => replaces)).toHaveLength(2);
    expect(scene.replies(1).slice(replies)).toEqual([
      expect.stringContaining("in reply to"),
      expect.stringContaining("the earlier answer stands"),
    ]);
    expect(context()).toContain("Ouagadougou");
    expect(context()).not.toContain("Tea goes with biscuits");
  });

  test("a sweep gives a deleted comment a tombstone, and restores a reply that was deleted or altered", async () => {
    const { repo, bob, github } = scene;
    const shown = scene.replies(1);
    const [his, first, second, third] = [
      ...repo.commentsOn(1).filter(({ user }) => user === bob),
      ...repo.commentsOn(1).filter(({ user }) => user.type === "Bot"),
    ];
    github.clock.advance(3600);
    repo.deleteComment(bob, his?.id ?? 0);
    repo.deleteComment(bob, first?.id ?? 0);
    repo.editComment(bob, second?.id ?? 0, second?.body.replace("welcome", "wrong") ?? "");
    repo.editComment(bob, third?.id ?? 0, "Coffee is harmless.");
    await scene.attend({ sweep: true });

    expect(scene.replies(1).sort()).toEqual(shown.sort());
    expect(await scene.events("turn.withdrawn")).toMatchObject([{ cause: "deleted" }, { cause: "deleted" }]);
    await scene.say(1, "Good night.");
    expect(context()).not.toContain("Ouagadougou");
  });

  test("an issue that is deleted while its reply is being written holds nothing up", async () => {
    const { repo, ada, models } = scene;
    const { number } = repo.openIssue(ada, "A slip", "Wrong repository.");
    models.script = (call) => {
      models.script = cast;
      repo.deleteIssue(ada, number);
      return cast(call);
    };
    await scene.attend();
    const reply = (await scene.events("turn.recorded")).at(-1)?.turn;

    expect(await scene.say(1, `/withhold ${reply} It was a slip`)).toContain("is withheld");
    expect((await scene.events("turn.withdrawn")).filter(({ turn }) => turn === reply)).toMatchObject([
      { cause: "deleted" },
      { cause: "withheld" },
    ]);
    expect(await scene.attend()).toEqual({ unfinished: false });
  });

  test("a thread of 250 comments is taken in whole, and a reply over the limit is cut, with a link", async () => {
    const { repo, bob, models } = scene;
    const turns = (await scene.events("turn.recorded")).length;
    for (let note = 1; note < 250; note++) repo.comment(bob, 1, `/aside Note ${note}.`);
    models.script = (call) =>
      isPerformer(call)
        ? { text: `${"é".repeat(900)}\n\n`.repeat(80), usage: { input: 1, output: 1 } }
        : cast(call);
    const reply = await scene.say(1, "Tell me everything.");

    expect(await scene.events("turn.recorded")).toHaveLength(turns + 252);
    expect(scene.replies(1).filter((body) => body.includes("Recorded as an aside"))).toHaveLength(1);
    expect(reply).toMatch(/too long for a comment.*blob\/record\/transcript/);
    await scene.expectSound();
  });
});

describe("the forge fails, and workers race", () => {
  const scene = useScene();
  const COMMENT = /^POST .*\/issues\/\d+\/comments/;

  test("a 502 after a successful create doubles neither a reply nor a pull request", async () => {
    const faults = [COMMENT, /^POST .*\/pulls$/].map((on) => scene.github.fail({ on, how: "after" }));
    await scene.open("Tea goes with biscuits.");

    expect(faults.map(({ struck }) => struck)).toEqual([1, 1]);
    expect(scene.replies(1)).toEqual([expect.stringContaining("review #2")]);
    expect(scene.repo.pulls()).toHaveLength(1);
  });

  test("a short rate limit of either kind is waited out", async () => {
    const faults = [
      scene.github.fail({ on: /^GET .*\/issues\/comments/, how: "primary-limit" }),
      scene.github.fail({ on: COMMENT, how: "secondary-limit" }),
    ];
    expect((await scene.say(1, "Good morning.")).match(/You are welcome/g)).toHaveLength(1);
    expect(faults.map(({ struck }) => struck)).toEqual([1, 1]);
  });

  test.each([
    ["a long rate limit", { how: "primary-limit", seconds: 3000, times: 99 }, 0],
    ["an expired token", { how: "expired-token" }, CLAIM_MS],
  ] as const)("after %s, a later run posts the reply that was paid for", async (_, fault, waitMs) => {
    const [replies, asked] = [scene.replies(1).length, scene.performances.length];
    scene.github.fail({ on: COMMENT, ...fault });
    await expect(scene.say(1, "Good day.")).rejects.toHaveProperty("code");
    scene.github.clearFaults();
    scene.github.clock.advance(waitMs / 1000);
    await scene.attend();

    expect(scene.replies(1)).toHaveLength(replies + 1);
    expect(scene.replies(1).at(-1)).not.toContain("Checking");
    expect(scene.performances).toHaveLength(asked + 1);
  });

  test("two workers at once make one model call, one reply and one pull request", async () => {
    const asked = scene.performances.length;
    const { number } = scene.repo.openIssue(scene.bob, "Both", "Milk goes with honey.");
    await Promise.all([scene.attend(), scene.attend({ cache: await scene.hosted.folder() })]);

    expect(scene.performances).toHaveLength(asked + 1);
    expect(scene.replies(number)).toEqual([expect.stringContaining(`review #${number + 1}`)]);
    expect(scene.repo.pulls()).toHaveLength(2);
  });

  test("a slow worker's old reading undoes neither an edit nor a closing that another has recorded", async () => {
    const { repo, ada, github, hosted } = scene;
    const { number } = repo.openIssue(ada, "A draft", "/aside First wording.");
    const overtake = async (): Promise<void> => {
      repo.editIssue(ada, number, { body: "/aside Second wording." });
      repo.close(ada, number);
      await scene.attend({ cache: await hosted.folder() });
    };
    const changes = (await scene.events("conversation.changed")).length;
    github.fail({ on: /^PUSH /, how: overtake });
    await scene.attend();

    const turns = await scene.events("turn.recorded");
    expect(turns.filter(({ alias }) => alias === `thread:${number}`)).toHaveLength(1);
    expect((await scene.events("conversation.changed")).slice(changes)).toMatchObject([{ closed: true }]);
  });

  test("a follow-up waits for the answer that another worker is writing, and is answered in its light", async () => {
    const { repo, ada, models } = scene;
    const { number } = repo.openIssue(ada, "Two in a row", "First of two.");
    models.script = async () => {
      models.script = cast;
      repo.comment(ada, number, "Second of two.");
      await scene.attend({ cache: await scene.hosted.folder() });
      expect(scene.replies(number)).toEqual([]);
      return { text: "The first answer." };
    };
    await scene.attend();

    expect(scene.replies(number)).toHaveLength(2);
    expect(JSON.stringify(scene.performances.at(-1)?.messages)).toContain("The first answer.");
  });

  test("a stalled worker's turn is taken over once its claim runs out, and its late answer is not posted", async () => {
    const { models, github } = scene;
    const [replies, cache] = [scene.replies(1).length, await scene.hosted.folder()];
    const meanwhile: unknown[] = [];
    models.script = async () => {
      models.script = cast;
      meanwhile.push(await scene.attend({ cache }), scene.replies(1).length);
      github.clock.advance(CLAIM_MS / 1000);
      await scene.attend({ cache });
      return { text: "Too late." };
    };
    const reply = await scene.say(1, "Good evening.");

    expect(meanwhile).toEqual([{ unfinished: true }, replies]);
    expect(scene.replies(1)).toHaveLength(replies + 1);
    expect(reply).toContain("You are welcome.");
    expect((await scene.events("turn.claimed")).findLast(({ takenFrom }) => takenFrom)).toMatchObject({
      turn: /in reply to (t\d+)/.exec(reply)?.[1],
    });
    await scene.expectSound();
  });
});
