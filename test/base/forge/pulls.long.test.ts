import { describe, expect, test } from "vitest";
import type { Check } from "../../../src/base/forge/forge.ts";
import { CLIENTS, calls, SECRET, useBench } from "./bench.ts";

const display = { marker: "proposal:1", text: "Closes #1. Refs #2." };

describe.each(CLIENTS)("pull requests, through %s", (client) => {
  const bench = useBench(client);
  const propose = async (branch = "proposal/1", text = "one"): Promise<string> =>
    (await bench.repo.push(bench.bot, branch, { [`map/${text}.txt`]: text })).commit;

  test("opening twice gives one, with a filtered body", async () => {
    const { forge, repo } = bench;
    const head = await propose();
    const first = await forge.createPull("proposal/1", "Edges", display);
    expect(first).toMatchObject({
      number: 1,
      open: true,
      merged: false,
      branch: "proposal/1",
      base: "main",
      head,
    });
    expect(await forge.createPull("proposal/1", "Edges", display)).toEqual(first);
    expect(repo.pulls().map(({ body }) => body)).toEqual([
      "<!-- carrel:proposal:1 -->\n\nCloses issue #1. Refs #2.",
    ]);
  });

  test("a branch with nothing new is refused in GitHub's words", async () => {
    await bench.repo.forcePush(bench.ada, "proposal/1", "main");
    await expect(bench.forge.createPull("proposal/1", "Edges", display)).rejects.toThrow(
      /No commits between/,
    );
  });

  test("the head follows pushes, and a branch's newest pull request is found in any state", async () => {
    const { forge, repo, ada } = bench;
    await propose();
    expect(await forge.pullFrom("proposal/1")).toBeNull();
    await forge.createPull("proposal/1", "First", display);
    await forge.editPull(1, { open: false });
    await forge.createPull("proposal/1", "Second", display);
    const head = await propose("proposal/1", "two");
    await forge.editPull(2, { title: "Renamed" });
    expect(await forge.openPulls()).toMatchObject([{ number: 2, head, title: "Renamed" }]);
    await repo.deleteBranch(ada, "proposal/1");
    expect(await forge.pullFrom("proposal/1")).toMatchObject({ number: 2, open: false, merged: false });
    expect(await forge.pull(3)).toBeNull();
  });

  test("a fork's branch is not taken for one of ours", async () => {
    const { forge, repo, github, bob } = bench;
    const fork = await github.createRepo(bob, "library");
    await fork.git.run(["fetch", "--quiet", repo.git.dir, "main:main"]);
    await fork.push(bob, "proposal/1", { "a.txt": "a" });
    await repo.openPull(bob, "proposal/1", "Mine", "", { fork });
    expect(await forge.openPulls()).toMatchObject([{ branch: null }]);
    expect(await forge.pullFrom("proposal/1")).toBeNull();
  });

  test.each(["merge", "squash", "rebase"] as const)("a %s is traced to who did it", async (method) => {
    const { forge, repo, ada, bob } = bench;
    await propose();
    const head = await propose("proposal/1", "two");
    const { commit: before } = await repo.push(ada, "main", { "notes.md": "moved on" });
    await forge.createPull("proposal/1", "Edges", display);
    expect(await forge.mergeOf(head)).toBeNull();
    const { commit } = await repo.merge(bob, 1, method);
    const by = { login: "bob", id: bob.id, bot: false };
    const landed = await repo.git.lines(["rev-list", "--first-parent", `${before}..main`]);
    expect(landed).toHaveLength(method === "rebase" ? 2 : 1);
    for (const one of landed) expect(await forge.mergeOf(one)).toEqual({ pull: 1, head, commit, by });
    expect(await repo.git.lines(["ls-tree", "-r", "--name-only", "main"])).toHaveLength(4);
    expect([await forge.mergeOf(before), await forge.mergeOf("1".repeat(40))]).toEqual([null, null]);
    expect(await forge.pull(1)).toMatchObject({ open: false, merged: true });
    expect(await forge.movements(before)).toMatchObject([
      { before, after: commit, type: "pr_merge", by },
      { after: before, type: "push", by: { login: "ada" } },
    ]);
  });

  test("movements are followed across pages, and no further than asked", async () => {
    const { forge, repo, ada, github } = bench;
    const sha = (count: number): string => String(count).padStart(40, "a");
    for (let count = 1; count <= 250; count += 1) {
      const change = { ref: "refs/heads/main", before: sha(count - 1), after: sha(count) };
      repo.activity.push({ ...change, id: count, type: "push", actor: ada, at: github.clock.now() });
    }
    expect(await forge.movements(sha(100))).toHaveLength(151);
    expect(calls(bench)).toHaveLength(2);
    expect((await forge.movements("unknown")).at(-1)).toMatchObject({
      before: null,
      type: "branch_creation",
    });
  });

  describe("checks", () => {
    const summary = `📚 Ask @bob about ${SECRET} ${"at length ".repeat(40)}`;
    const check = (name: string, passed: boolean): Check => {
      return { name, passed, summary, details: `${SECRET} ${"字".repeat(30_000)}`, url: bench.repo.webUrl };
    };
    const writes = (): string[] => calls(bench).filter((call) => !call.startsWith("GET"));

    test("only those that differ are written, within the limits and filtered", async () => {
      const { forge, repo, github } = bench;
      const head = await propose();
      await forge.ensureChecks(head, [check("scribe", true), check("governance", true)], { fresh: true });
      expect(calls(bench)).toHaveLength(2);
      await forge.ensureChecks(head, [check("scribe", true), check("governance", false)], { fresh: false });
      await forge.ensureChecks(head, [check("scribe", true), check("governance", false)], { fresh: false });
      expect(writes()).toHaveLength(3);
      const outcomes = [
        ...repo.statuses.map(({ state }) => state),
        ...repo.checkRuns.map((run) => run.conclusion),
      ];
      expect(outcomes).toEqual(
        client === "Probot" ? ["success", "failure"] : ["success", "success", "failure"],
      );
      const sent = JSON.stringify(github.requests.map(({ body }) => body));
      expect(sent).toContain("Ask `@bob` about [redacted]");
      expect(sent).not.toContain(SECRET);
    });

    test("a 502 after one was written does not write it twice", async () => {
      const head = await propose();
      bench.github.fail({ on: /POST \/repos/, how: "after" });
      await bench.forge.ensureChecks(head, [check("scribe", true)], { fresh: true });
      expect(writes()).toHaveLength(1);
    });
  });
});

describe("where Actions may not open pull requests", () => {
  const bench = useBench("the Actions token");

  test("it is forbidden, until a person has opened it", async () => {
    const { repo, forge, ada, bot } = bench;
    repo.actionsMayOpenPulls = false;
    await repo.push(bot, "proposal/1", { "a.txt": "a" });
    expect(await forge.createPull("proposal/1", "Edges", display)).toBe("forbidden");
    await repo.openPull(ada, "proposal/1", "By hand");
    expect(await forge.createPull("proposal/1", "Edges", display)).toMatchObject({ title: "By hand" });
  });
});
