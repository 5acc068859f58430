import { expect, test } from "vitest";
import { cast, contradicting } from "../../kernel/reconciler/cast.ts";
import { useScene } from "../../kernel/reconciler/scene.ts";
import { LATENCY } from "../../support/sample-cast.ts";

const scene = useScene();

/** The bot's writes for which GitHub e-mails a watcher: a new issue, pull request or comment, a closing or a reopening. */
async function mailsOf(work: () => Promise<unknown>): Promise<string[]> {
  const before = scene.github.requests.length;
  await work();
  return scene.github.requests.slice(before).flatMap(({ method, path, body }) => {
    if (method === "PATCH") return Object.hasOwn(body as object, "state") ? "state" : [];
    return (method === "POST" && /\/(issues|pulls|comments)$/.exec(path)?.[1]) || [];
  });
}

test("a new library starts with no finding, even after its upkeep", async () => {
  expect(await mailsOf(() => scene.attend({ sweep: true }))).toEqual([]);
  expect(await scene.events("finding.raised")).toEqual([]);
});

test("a turn posts its reply, and at most a new pull request", async () => {
  expect(await mailsOf(() => scene.open(LATENCY.question))).toEqual(["comments", "pulls"]);
  expect(await mailsOf(() => scene.say(1, "Tea goes with biscuits."))).toEqual(["comments"]);
});

test("a contradiction gets one comment, in the source's words, which goes when its reply is withheld", async () => {
  scene.models.script = contradicting;
  const thread = await scene.open(LATENCY.question);
  scene.models.script = cast;
  expect(scene.replies(thread)).toEqual([
    expect.stringContaining("1 contradicted"),
    expect.stringMatching(/holdings contradict 1 claim[\s\S]*\n> .*adenosine/),
  ]);
  expect(await mailsOf(async () => scene.attend({ cache: await scene.hosted.folder() }))).toEqual([]);

  const reply = /in reply (t\d+)/.exec(scene.replies(thread)[1] ?? "")?.[1];
  await scene.say(thread, `/withhold ${reply} It was wrong`);
  expect(scene.replies(thread).join()).not.toContain("adenosine");
});

test("a contradiction is told once, though the run stops before the score is shown", async () => {
  scene.models.script = contradicting;
  const { number } = scene.repo.openIssue(scene.ada, "Again", LATENCY.question);
  scene.github.fail({ on: /^PATCH .*\/comments\//, how: "before", times: Infinity });
  await expect(scene.attend()).rejects.toThrow();
  scene.github.clearFaults();
  scene.models.script = cast;
  await scene.attend();
  expect(scene.replies(number)).toEqual([
    expect.stringContaining("**0%**"),
    expect.stringContaining("holdings contradict"),
  ]);
});

test("an alarm is one issue, however many landings and pull requests it touches, and its end is an edit", async () => {
  const { repo, bob } = scene;
  for (const text of ["Milk goes with honey.", "Jam goes with scones."]) await scene.open(text);
  const lines: string[] = [];
  const raising = await mailsOf(async () => {
    for (const name of ["one.md", "two.md"]) {
      const { commit } = await repo.push(bob, "main", { [name]: "Unread.\n" });
      lines.push(`/ratify ${commit.slice(0, 12)}`);
      await scene.attend();
    }
  });
  expect(raising).toEqual(["issues"]);
  expect(repo.openPulls().length).toBeGreaterThan(1);

  // It names the first landing that she has not ratified.
  const alarm = scene.alarms[0]?.number ?? 0;
  for (const line of lines) {
    expect(scene.alarms).toMatchObject([{ number: alarm, body: expect.stringContaining(line) }]);
    for (const { body } of repo.openPulls()) expect(body).toContain(line);
    expect(await mailsOf(() => scene.say(alarm, `${line} I have read it`))).toEqual(["comments"]);
  }
  expect(repo.issue(alarm)).toMatchObject({ title: expect.stringMatching(/^Settled: /), labels: [] });
  expect(repo.openPulls().filter(({ body }) => body.includes("/ratify"))).toEqual([]);
  await scene.expectSound();
});
