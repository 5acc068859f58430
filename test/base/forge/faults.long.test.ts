import { Octokit } from "@octokit/rest";
import { describe, expect, test } from "vitest";
import { bodyOf } from "../../../src/base/forge/outbound.ts";
import { tokenOctokit } from "../../../src/base/forge/token.ts";
import { ANY_WRITE } from "../../support/github/index.ts";
import { CLIENTS, calls, useBench } from "./bench.ts";

const reply = { marker: "reply:1", text: "An answer." };

describe.each(CLIENTS)("a failing GitHub, through %s", (client) => {
  const bench = useBench(client);

  test.each(["before", "after", "hang-up"] as const)("each create happens once, failing %s", async (how) => {
    const { github, repo, forge, ada, bot } = bench;
    await repo.push(bot, "proposal/1", { "a.txt": "a" });
    const faults = ["issues", "comments", "pulls"].map((end) =>
      github.fail({ on: new RegExp(`POST .*${end}$`), how }),
    );
    expect((await forge.createIssue("Alarm", reply, [])).number).toBe(1);
    repo.comment(ada, 1, bodyOf(reply, []));
    expect((await forge.createComment(1, reply)).author.login).toBe(bot.login);
    expect(await forge.createPull("proposal/1", "Edges", reply)).toMatchObject({ number: 2 });
    expect([repo.issues.length, repo.comments.length]).toEqual([2, 2]);
    expect(faults.map(({ struck }) => struck)).toEqual([1, 1, 1]);
  });

  test("a create is not repeated while its outcome cannot be learned", async () => {
    const { github, repo, forge, ada } = bench;
    repo.openIssue(ada, "Sleep");
    github.fail({ on: ANY_WRITE, how: "after" });
    github.fail({ on: /GET .*comments/, how: "before", times: Infinity });
    await expect(forge.createComment(1, reply)).rejects.toMatchObject({ code: "forge-failed" });
    expect(repo.comments).toHaveLength(1);
  });

  test("a lasting outage ends after three tries, and judges nobody", async () => {
    bench.github.fail({ on: /permission/, how: "before", times: Infinity });
    await expect(bench.forge.permission("ada")).rejects.toThrow(/no usable answer.*try again/);
    expect(calls(bench)).toHaveLength(3);
  });

  test.each([
    ["primary-limit", 21_000],
    ["secondary-limit", 20_000],
  ] as const)("a short %s is waited out, by GitHub's clock", async (how, ms) => {
    const { github, repo, forge, ada, waits } = bench;
    github.clock.advance(1800);
    repo.openIssue(ada, "Sleep");
    github.fail({ on: ANY_WRITE, how, seconds: 20 });
    await forge.createComment(1, reply);
    expect([waits, repo.comments.length]).toEqual([[ms], 1]);
  });

  test.each(["primary-limit", "secondary-limit"] as const)("a long %s is reported at once", async (how) => {
    bench.github.fail({ on: /GET \/repos/, how, seconds: 1800 });
    const message = expect.stringContaining("30 minutes");
    await expect(bench.forge.isPublic()).rejects.toMatchObject({ code: "rate-limited", message });
    expect(bench.waits).toEqual([]);
  });

  test("a short limit that keeps returning is reported", async () => {
    bench.github.fail({ on: /GET \/repos/, how: "secondary-limit", times: Infinity });
    await expect(bench.forge.isPublic()).rejects.toMatchObject({ code: "rate-limited" });
  });

  test("lost access is an error, and does not pass for a deletion or a stranger", async () => {
    const { repo, ada, bob } = bench;
    repo.openIssue(ada, "Sleep");
    const { comment } = repo.comment(ada, 1, "Why?");
    const forge = bench.connect({ octokit: tokenOctokit(repo.address, bob.token) });
    repo.grant(bob, "none");
    for (const ask of [() => forge.comment(comment), () => forge.thread(1), () => forge.permission("ada")]) {
      await expect(ask()).rejects.toThrow(/that Carrel has access/);
    }
  });
});

describe("an expired token", () => {
  const expired = /does not accept Carrel's token.*new token/;

  describe("of a workflow", () => {
    const bench = useBench("the Actions token");

    test("is reported with its remedy", async () => {
      bench.github.clock.advance(7 * 3600);
      await expect(bench.forge.isPublic()).rejects.toThrow(expired);
      expect(bench.github.requests).toHaveLength(1);
    });
  });

  describe("of an installation", () => {
    const bench = useBench("Probot");

    test("is replaced, and the new one is kept", async () => {
      const { github, forge, repo, ada } = bench;
      repo.openIssue(ada, "Sleep");
      await forge.isPublic();
      github.clock.advance(3601);
      await forge.createComment(1, reply);
      await forge.isPublic();
      expect(repo.comments).toHaveLength(1);
      expect(github.requests.filter(({ status }) => status === 401)).toHaveLength(1);
    });

    test("is replaced only once", async () => {
      const fault = bench.github.fail({ on: /GET .*library$/, how: "expired-token", times: Infinity });
      await expect(bench.forge.isPublic()).rejects.toThrow(expired);
      expect(fault.struck).toBe(2);
    });
  });
});

describe("an answer of the wrong shape", () => {
  const bench = useBench("the Actions token");

  test("is an error, not a guess", async () => {
    const octokit = new Octokit({
      request: { fetch: async () => Response.json({ permission: "sovereign" }) },
    });
    await expect(bench.connect({ octokit }).permission("ada")).rejects.toThrow(/did not understand/);
  });
});
