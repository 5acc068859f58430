import { describe, expect, test } from "vitest";
import { runAction } from "../../../src/surfaces/action/run.ts";
import { useScene } from "../../kernel/reconciler/scene.ts";
import { fileOf } from "../../support/cli.ts";

describe("the scheduled run crawls a library on a forge", () => {
  const scene = useScene();

  /** The next night's job, on a runner that has nothing cached. Returns its log. */
  async function night(): Promise<string> {
    const { github, repo, hosted } = scene;
    github.clock.advance(86_400);
    const env = {
      CARREL_HOME: await hosted.folder(),
      GITHUB_TOKEN: repo.actionsToken(),
      GITHUB_REPOSITORY: `${repo.address.owner}/${repo.address.repo}`,
      GITHUB_SERVER_URL: repo.address.web,
      GITHUB_API_URL: repo.address.api,
      GITHUB_EVENT_NAME: "schedule",
      GITHUB_EVENT_PATH: fileOf("event.json", "{}"),
    };
    const log: string[] = [];
    const machine = { env, now: () => new Date(github.clock.ms()) };
    const exit = await runAction(machine, (text) => log.push(text), new AbortController().signal);
    expect({ exit, log }).toMatchObject({ exit: 0 });
    return log.join("");
  }

  test("an untracked file gets a pull request that passes its checks", async () => {
    const { repo, ada } = scene;
    await scene.attend();
    await repo.push(ada, "main", { "store/masters/beans.md": "# Beans on poles\n\nRunner beans climb.\n" });
    expect(await night()).toContain("1 untracked");
    const pull = repo.pull(repo.issues.find(({ title }) => title.includes("Add 1 file"))?.number ?? 0);
    expect(scene.checksOn(pull)).toMatchObject({ governance: "success", scribe: "success" });
    await repo.merge(ada, pull.number);
    expect(await night()).toContain("nothing is amiss");
    await scene.expectSound();
  });

  test("files that a collaborator alters raise one alarm, which ends when they are put back", async () => {
    const { repo, ada, bob } = scene;
    const paths = (await scene.files("main", "store/masters")).slice(0, 2);
    const originals = Object.fromEntries(
      await Promise.all(paths.map(async (path) => [path, await repo.read("main", path)])),
    );
    await repo.push(bob, "main", Object.fromEntries(paths.map((path) => [path, "Something else."])));
    const commit = String(repo.tip("main")).slice(0, 12);
    const alarms = (): string[] =>
      scene.alarms.flatMap(({ title, body }) => (title.includes("altered") ? body : []));
    expect(await night()).toMatch(/::warning .*2 altered/);
    await night();
    expect(alarms()).toEqual([
      expect.stringMatching(`${commit} by bob.*No administrator has approved.*1 other file`),
    ]);
    await repo.push(ada, "main", originals);
    await night();
    expect(alarms()).toEqual([]);
  });
});
