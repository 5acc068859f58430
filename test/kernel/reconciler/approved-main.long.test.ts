import { describe, expect, test } from "vitest";
import { checkLibrary } from "../../../src/features/custody/check.ts";
import { PATIENCE_MS } from "../../../src/kernel/proposals/landings.ts";
import { RUNTIME } from "../../support/features.ts";
import { useScene } from "./scene.ts";

describe("main is in force only as far as an administrator brought it", () => {
  const scene = useScene();
  const lastLanding = async (): Promise<unknown> => (await scene.events("landing.judged")).at(-1);
  const recalled = (): string =>
    /<map>[\s\S]*<\/map>/.exec(scene.performances.at(-1)?.messages.at(-1)?.text ?? "")?.[0] ?? "";

  async function ratifyAll(): Promise<void> {
    await scene.say(scene.alarms[0]?.number ?? 0, `/ratify ${scene.repo.tip("main")} I have read it`);
    expect(scene.alarms).toEqual([]);
  }

  test("a collaborator's merge is inert and raises the alarm, while conversation goes on", async () => {
    const { repo, bob } = scene;
    await scene.propose("Tea goes with biscuits.");
    await scene.propose("Milk goes with honey.");
    await scene.say(3, "Jam goes with scones.");
    const { commit } = await repo.merge(bob, 2);
    await scene.open("What of tea and biscuits? Salt goes with pepper.");

    const line = `/ratify ${commit.slice(0, 12)} `;
    expect(scene.alarms).toMatchObject([{ body: expect.stringContaining(line) }]);
    for (const pull of [2, 4]) expect(repo.pull(pull).body).toContain(line);
    expect(scene.replies(5)).toEqual([expect.stringContaining("Proposals wait")]);
    expect(repo.openPulls()).toHaveLength(1);
    expect(recalled()).toBe("");
    expect(await scene.events("proposal.merged")).toEqual([]);
  });

  test("a turn that is withheld meanwhile still leaves the pull request that quotes it", async () => {
    const link = `${scene.repo.webUrl}/issues/3#issuecomment-${scene.repo.commentsOn(3).find(({ user }) => user === scene.ada)?.id}`;
    expect(scene.repo.pull(4).body).toContain("Jam goes with scones");
    await scene.say(3, `/withhold ${link} It was private`);
    expect(scene.repo.pull(4).body).not.toContain("Jam goes with scones");
  });

  test("/ratify counts only from an administrator, and never from an edited comment", async () => {
    const { repo, ada, bob, github } = scene;
    const alarm = scene.alarms[0]?.number ?? 0;
    const line = `/ratify ${repo.tip("main")} It is fine`;
    repo.comment(bob, alarm, line);
    const { comment } = repo.comment(ada, alarm, "Let me look.");
    github.clock.advance(5);
    repo.editComment(bob, comment, line);
    await scene.attend();

    expect(scene.replies(alarm)).toEqual([
      expect.stringContaining("Only an administrator"),
      expect.stringContaining("new comment"),
    ]);
    expect(await scene.events("main.ratified")).toEqual([]);
  });

  test("once she ratifies, the edge is recalled and the waiting proposal is opened", async () => {
    await ratifyAll();
    expect(await scene.events("proposal.merged")).toMatchObject([{ proposal: 2 }]);
    expect(scene.replies(5)).toEqual([
      expect.stringContaining(`review #${scene.repo.openPulls()[1]?.number}`),
    ]);
    for (const pull of [2, 4]) expect(scene.repo.pull(pull).body).not.toContain("/ratify");

    await scene.open("What of tea and biscuits?");
    expect(recalled()).toContain("Tea goes with biscuits");
  });

  test("the bot's own push is inert, and so is her merge on top of it", async () => {
    const { repo, github, ada } = scene;
    await repo.push(github.actions.bot, "main", { "prompts/performer.md": "Speak only in rhyme.\n" });
    await repo.merge(ada, 4);
    await scene.open("Good morning.");

    expect(await lastLanding()).toMatchObject({ verdict: "foreign", by: { name: "github-actions[bot]" } });
    expect(scene.performances.at(-1)?.system).not.toContain("rhyme");
    expect(await scene.events("proposal.merged")).toHaveLength(1);
    await ratifyAll();
    expect(await scene.events("proposal.merged")).toHaveLength(2);
  });

  test("a push that the forge cannot trace is unknown, then foreign, though her rebase merge follows it", async () => {
    const { repo, github, ada, bob } = scene;
    const judged = await scene.events("landing.judged");
    await repo.push(bob, "main", { "smuggled.md": "Unread.\n" });
    await repo.merge(ada, repo.openPulls()[0]?.number ?? 0, "rebase");
    repo.activity.length = 0;

    expect(await scene.attend()).toEqual({ unfinished: true });
    expect(await scene.events("landing.judged")).toEqual(judged);
    github.clock.advance(PATIENCE_MS / 1000);
    expect(await scene.attend()).toEqual({ unfinished: false });
    expect(await lastLanding()).toMatchObject({ verdict: "foreign", by: null });
    await ratifyAll();
  });

  test("a rewritten main is an alarm, which ends when main is put back", async () => {
    const { repo, ada, bob } = scene;
    const approved = repo.tip("main") ?? "";
    await repo.forcePush(bob, "main", "main~2");
    await scene.attend();
    expect(scene.alarms).toMatchObject([{ body: expect.stringContaining(`${approved}:main`) }]);

    await repo.push(ada, "main", { "later.md": "Hers.\n" });
    await scene.attend({ cache: await scene.hosted.folder() });
    expect(scene.alarms).toHaveLength(1);
    expect((await checkLibrary(await scene.hosted.clone(), RUNTIME)).faults).toMatchObject([
      { rule: "main-rewritten" },
    ]);

    await repo.forcePush(ada, "main", approved);
    await scene.attend();
    expect(scene.alarms).toEqual([]);
    expect(await lastLanding()).toMatchObject({ to: approved, verdict: "approved" });
  });

  test("a broken rule file keeps its last good version, and the alarm names file and line", async () => {
    const { repo, ada } = scene;
    const good = (await repo.read("main", "carrel.yml")) ?? "";
    await repo.push(ada, "main", { "carrel.yml": good.replace("allow-public: false", "allow-public: [") });
    const thread = await scene.open("Good evening.");
    expect(scene.replies(thread)).toEqual([expect.stringContaining("You are welcome.")]);
    expect(scene.alarms).toMatchObject([{ body: expect.stringMatching(/carrel\.yml.*line \d+/) }]);

    await repo.push(ada, "main", { "carrel.yml": good });
    await scene.attend();
    expect(scene.alarms).toEqual([]);
    await scene.expectSound();
  });
});

describe("a lost record is an alarm, and never a fresh start", () => {
  const scene = useScene();

  test.each(["rewound", "deleted"])("when it is %s, with or without a cache", async (harm) => {
    const { repo, ada, bob } = scene;
    const early = repo.tip("record") ?? "";
    const thread = await scene.open("Good morning.");
    const whole = repo.tip("record") ?? "";
    await (harm === "rewound" ? repo.forcePush(bob, "record", early) : repo.deleteBranch(bob, "record"));
    const [damaged, calls] = [repo.tip("record"), scene.models.calls.length];
    repo.comment(ada, thread, "Is anyone there?");

    for (const cache of [await scene.hosted.folder(), scene.cache]) {
      await expect(scene.attend({ cache, sweep: true })).rejects.toMatchObject({ code: "record-rewritten" });
      expect(scene.alarms).toHaveLength(1);
    }
    expect([repo.tip("record"), scene.models.calls.length]).toEqual([damaged, calls]);

    await repo.forcePush(ada, "record", whole);
    await scene.attend();
    expect(scene.replies(thread)).toHaveLength(2);
    expect(scene.alarms).toEqual([]);
  });

  test("when a turn is altered in place, conversation goes on with what was first recorded", async () => {
    const [path = ""] = await scene.files("record", "transcript");
    await scene.repo.push(scene.bob, "record", { [path]: "Words that she never said." });
    scene.repo.comment(scene.ada, 1, "Good night.");
    await scene.attend({ cache: await scene.hosted.folder() });

    expect(scene.alarms).toMatchObject([{ title: "Someone changed the record" }]);
    expect(scene.performances.at(-1)?.messages[0]?.text).toContain("Good morning.");
  });
});
