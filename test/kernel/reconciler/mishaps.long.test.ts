import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "vitest";
import { CLAIM_MS } from "../../../src/kernel/reconciler/claims.ts";
import { answerFrom, replicaOf } from "../../simulation/replica.ts";
import { Cli } from "../../support/cli.ts";
import { beginReview, submitReview } from "../../support/github/reviews.ts";
import { isPerformer, LATENCY } from "../../support/sample-cast.ts";
import { CARREL } from "../../surfaces/programs.ts";
import { runJob } from "./job.ts";
import { cast, useScene } from "./scene.ts";

/** Zeroes all but the first page, so that the damage shows only when a table is read. */
function damageIndex(cache: string): void {
  for (const name of readdirSync(join(cache, "index")).filter((file) => file.endsWith(".sqlite"))) {
    const bytes = readFileSync(join(cache, "index", name)).fill(0, 16_384);
    // Its count of changes, by which SQLite knows to drop the pages that it has in memory.
    bytes.writeUInt32BE(bytes.readUInt32BE(24) + 1, 24);
    writeFileSync(join(cache, "index", name), bytes);
  }
}

describe("a run that meets a mishap", () => {
  const scene = useScene();
  afterEach(() => {
    scene.github.clearFaults();
    scene.models.script = cast;
  });

  /** Asks something, and has this happen while the performer is answering. */
  async function answeredOnceDespite(mishap: () => unknown): Promise<void> {
    const [paid, billed] = [scene.performances.length, await billedAnswers()];
    scene.models.script = (call) => {
      if (isPerformer(call) && scene.performances.length === paid + 1) mishap();
      return cast(call);
    };
    const thread = await scene.open(`Good morning, for the ${paid + 1}. time.`);

    expect(scene.replies(thread)).toEqual([expect.stringContaining("You are welcome")]);
    expect([scene.performances.length, await billedAnswers()]).toEqual([paid + 1, billed + 1]);
  }

  async function billedAnswers(): Promise<number> {
    return (await scene.events("call.made")).filter(({ role }) => role === "performer").length;
  }

  test.each(["before", "hang-up", "secondary-limit"] as const)(
    "records an answer once, and pays once, when its push fails: %s",
    (how) => answeredOnceDespite(() => scene.github.fail({ on: /^PUSH /, how })),
  );

  test("and when the push lands, is answered with an error, and the look that follows fails too", () =>
    answeredOnceDespite(() => {
      scene.github.fail({ on: /^PUSH /, how: "after" });
      scene.github.fail({ on: /^FETCH /, how: "before" });
    }));

  test("and when the push lands, is answered with an error, and the look that follows lags", () => {
    const before = replicaOf(scene.repo);
    return answeredOnceDespite(() => {
      scene.github.fail({ on: /^PUSH /, how: "after" });
      const instead = (serve, label) => answerFrom(before, scene.repo, serve, label);
      scene.github.fail({ on: /^REFS /, how: { instead } });
    });
  });

  test("and when the record cannot be reached until the next run", async () => {
    const [paid, billed] = [scene.performances.length, await billedAnswers()];
    scene.models.script = (call) => {
      if (isPerformer(call)) scene.github.fail({ on: /^PUSH /, how: "before", times: Infinity });
      return cast(call);
    };
    const { number } = scene.repo.openIssue(scene.ada, "A greeting", "Good evening.");
    await expect(scene.attend()).rejects.toMatchObject({ code: "home-unreachable" });
    scene.github.clearFaults();
    scene.models.script = cast;
    scene.github.clock.advance(CLAIM_MS / 1000);
    await scene.attend();

    expect(scene.replies(number)).toEqual([expect.stringContaining("You are welcome")]);
    expect([scene.performances.length, await billedAnswers()]).toEqual([paid + 1, billed + 1]);
  });

  test("and when the index is damaged meanwhile", () => answeredOnceDespite(() => damageIndex(scene.cache)));

  test("does not give a refused push as the answer to a command", async () => {
    const { number } = scene.repo.openIssue(scene.ada, "A table", "Good day.");
    await scene.attend();
    scene.repo.comment(scene.ada, number, "/tabulate Dose? --works all --yes");
    scene.github.fail({ on: /^PUSH /, how: "secondary-limit", skip: 1, times: 3 });

    await expect(scene.attend()).rejects.toMatchObject({ code: "not-allowed" });
    expect(scene.replies(number)).toHaveLength(1);
    scene.repo.deleteIssue(scene.ada, number);
    await scene.attend({ sweep: true });
  });

  test("says that a watcher had no time left, and does not blame the budget", async () => {
    const { repo, ada, github, models, cache } = scene;
    let deadline = new AbortController();
    const timeout = (): AbortSignal => {
      deadline = new AbortController();
      return deadline.signal;
    };
    models.script = (call) => {
      if (call.text.includes("Statement 1:")) deadline.abort(new DOMException("Too late.", "TimeoutError"));
      return cast(call);
    };
    repo.openIssue(ada, "A question", LATENCY.question);
    const env = { CARREL_HOME: cache, ...models.env("anthropic") };
    const clock = { ms: () => github.clock.ms(), advance() {}, timeout };
    await runJob({ address: repo.address, token: repo.actionsToken(), env, sweep: false }, clock);

    const findings = (await scene.events("finding.raised")).map(({ message }) => message);
    expect(findings).toContainEqual(expect.stringMatching(/^The scribe .*took all the time allowed/));
  });
});

describe("a read that lags or fails", () => {
  const scene = useScene();
  afterEach(() => scene.github.clearFaults());

  /** Answers the next such read from what the forge held, which is by default what it holds now. */
  function lagBehind(on: RegExp, replica = replicaOf(scene.repo)): { readonly struck: number } {
    return scene.github.fail({
      on,
      how: { instead: (serve, label) => answerFrom(replica, scene.repo, serve, label) },
    });
  }

  test("does not strip her drop of its authority, nor give hers to a collaborator's edit", async () => {
    const { pull } = await scene.propose("Tea goes with biscuits. Jam goes with toast.");
    lagBehind(/^QUERY/);
    expect(await scene.say(pull.number, "/drop 1 Too vague")).toContain("Dropped");

    const { comment } = scene.repo.comment(scene.ada, pull.number, "Good.");
    lagBehind(/^QUERY/);
    scene.repo.editComment(scene.bob, comment, "/drop 2");
    await scene.attend();
    expect(await scene.events("items.dropped")).toHaveLength(1);
  });

  test("does not withdraw a review that stands", async () => {
    const before = replicaOf(scene.repo);
    submitReview(scene.repo, beginReview(scene.repo, scene.ada, 2), "COMMENTED", "I have read it.");
    await scene.attend();
    const lagging = lagBehind(/^GET .*\/reviews$/, before);
    await scene.attend({ sweep: true });

    expect(lagging.struck).toBe(1);
    expect(await scene.events("turn.withdrawn")).toEqual([]);
  });

  test("does not undo her closing", async () => {
    lagBehind(/^GET .*\/events$/);
    scene.repo.close(scene.ada, 2);
    await scene.attend();

    expect(scene.repo.openPulls()).toEqual([]);
    expect(await scene.events("proposal.rejected")).toHaveLength(1);
  });

  test("nor her reopening", async () => {
    lagBehind(/^GET .*\/events$/);
    scene.repo.reopen(scene.ada, 2);
    await scene.attend();

    expect(scene.repo.openPulls().map(({ number }) => number)).toEqual([2]);
    scene.repo.close(scene.ada, 2);
    await scene.attend();
  });

  test("does not pass for a pull request with no commit to read", async () => {
    const { repo, bob, github } = scene;
    await repo.push(bob, "notes", { "store/inbox/tea.md": "# Tea\n\nTea is mild.\n" });
    const { number } = await repo.openPull(bob, "notes", "Add a note");
    github.fail({ on: /^PACK /, how: "before", times: Infinity });
    await expect(scene.attend()).rejects.toMatchObject({ code: "home-unreachable" });
    repo.close(bob, number);
  });

  test("an upload is shown by the next machine, when the one that read it could not push", async () => {
    const { repo, ada, github, hosted } = scene;
    await repo.push(ada, "main", { "store/inbox/cocoa.md": "# Cocoa\n\nCocoa is bitter.\n" });
    github.fail({ on: /^PUSH .*proposal/, how: "before", times: Infinity });
    await expect(scene.attend()).rejects.toMatchObject({ code: "home-unreachable" });
    github.clearFaults();
    await scene.attend({ cache: await hosted.folder() });

    expect(repo.openPulls().map(({ title }) => title)).toEqual([expect.stringContaining("Cocoa")]);
  });
});

describe("at the keyboard", () => {
  const NOTE = { "mulch.md": "# Mulch\n\nMulch keeps soil moist.\n" };

  test("a search that finds the index damaged makes it again, and does not report that nothing is held", async () => {
    const cli = await Cli.holding(NOTE);
    const folder = join(cli.env.CARREL_HOME ?? "", "index");
    const file = join(folder, readdirSync(folder).find((name) => name.endsWith(".sqlite")) ?? "");
    const bytes = readFileSync(file);
    for (let at = bytes.indexOf("keeps soil"); at >= 0; at = bytes.indexOf("keeps soil"))
      bytes.fill(0, at - (at % 4096), at - (at % 4096) + 4096);
    writeFileSync(file, bytes);

    expect(await cli.text("search", "soil")).toContain("moist");
  });

  test.each([0, 8])("a disk with room for %i blocks is called full, and no lock is left", async (blocks) => {
    const cli = (await Cli.holding(NOTE)).copy();
    const args = ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath, CARREL, "--json", "status"];
    const env = { PATH: process.env.PATH, ...cli.env };
    const said = await new Promise<string>((resolve) => {
      execFile("sh", args, { cwd: cli.dir, env }, (_error, stdout) => resolve(stdout));
    });

    expect(JSON.parse(said).error).toMatchObject({
      code: "disk-full",
      message: expect.stringContaining("Make room"),
    });
    const folder = join(cli.env.CARREL_HOME ?? "", "index");
    expect(readdirSync(folder).filter((name) => name.endsWith(".pid"))).toEqual([]);
    expect(await cli.text("search", "soil")).toContain("moist");
  });
});
