import { describe, expect, test } from "vitest";
import type { Files } from "../../support/github/bare-git.ts";
import type { PullIssue } from "../../support/github/model.ts";
import { ALL_PASS, useScene } from "../reconciler/scene.ts";

/** Issue 2 is the dashboard, which the finding that pull requests are forbidden opens. */
const PULL = 3;

describe("what people do to branches and pull requests", () => {
  const scene = useScene();

  async function submit(branch: string, files: Files, description: string): Promise<PullIssue> {
    const { repo, bob } = scene;
    await repo.push(bob, branch, files);
    return repo.pull((await repo.openPull(bob, branch, "A change", description)).number);
  }

  test("where Actions may not open pull requests, the reply links to the branch and names the setting", async () => {
    scene.repo.actionsMayOpenPulls = false;
    const thread = await scene.open("Tea goes with biscuits.");
    expect(scene.replies(thread)).toEqual([
      expect.stringMatching(/compare\/.*proposal.*Allow GitHub Actions/),
    ]);

    await scene.attend({ sweep: true });
    scene.repo.actionsMayOpenPulls = true;
    await scene.attend();
    expect(scene.checksOn(scene.repo.pull(PULL))).toEqual(ALL_PASS);
    expect(scene.replies(thread)).toEqual([expect.stringContaining(`review #${PULL}`)]);
  });

  test("a proposal that would conflict is rebuilt on main", async () => {
    const { repo, ada } = scene;
    const node =
      (await scene.files("proposal/2", "registry")).find((path) => path.includes("biscuits")) ?? "";
    const hers = `${await repo.read("proposal/2", node)}# Her own remark.\n`;
    const { commit } = await repo.push(ada, "main", { [node]: hers });
    await scene.attend();

    expect(await repo.git.resolve("proposal/2^")).toBe(commit);
    expect(await repo.read("proposal/2", node)).toBe(hers);
    expect(scene.checksOn(repo.pull(PULL))).toEqual(ALL_PASS);
  });

  test("after a person's commit it is only added to, even when it conflicts", async () => {
    const { repo, ada } = scene;
    const { commit } = await repo.push(ada, "proposal/2", { "notes.md": "On the branch.\n" });
    await repo.push(ada, "main", { "notes.md": "On main.\n" });
    await scene.say(1, "Milk goes with honey.");

    expect(await repo.git.resolve("proposal/2^")).toBe(commit);
    expect(await scene.files("proposal/2", "map")).toHaveLength(2);
  });

  test("a hand-altered or hand-made edge fails scribe, and a comment says what to mend", async () => {
    const { repo, bob } = scene;
    const [path = ""] = await scene.files("proposal/2", "map");
    const body = (await repo.read("proposal/2", path)) ?? "";
    await repo.push(bob, "proposal/2", { [path]: body.replace(" RT ", " ≠ ") });
    const made = await submit("by-hand", { [path.replace("000001", "000099")]: body }, "One more edge");
    await scene.attend();

    for (const pull of [repo.pull(PULL), made]) {
      expect(scene.checksOn(pull)).toMatchObject({
        scribe: "failure",
        verifier: "success",
        auditor: "success",
      });
      expect(scene.replies(pull.number)).toEqual([expect.stringContaining("The scribe check fails")]);
    }

    const { commit } = await repo.push(bob, "proposal/2", { [path]: body });
    await scene.attend({ cache: await scene.hosted.folder() });
    // The branch still holds her note, and he has pushed since.
    expect(scene.checksOn(repo.pull(PULL))).toEqual({ ...ALL_PASS, governance: "failure" });
    await scene.say(PULL, `/approve ${commit}`);
    expect(scene.checksOn(repo.pull(PULL))).toEqual(ALL_PASS);
    expect(scene.replies(PULL)[0]).toContain("The required checks now pass");
  });

  test("governance wants a reason, keeps the past, and judges by the rules on main", async () => {
    const { repo, bob } = scene;
    const legend = (await repo.read("main", "legend.yml")) ?? "";
    const [master = ""] = await scene.files("main", "store/masters");
    const rules = await submit(
      "rules",
      { "legend.yml": legend.replace("symmetric: true", "symmetric: false") },
      "Why not",
    );
    const past = await submit("past", { [master]: null }, "Tidying up");
    const silent = await submit("silent", { "plans.md": "Plans.\n" }, "");
    const inbox = await submit("inbox", { "store/inbox/paper.txt": "A paper.\n" }, "");
    await scene.attend();

    expect([rules, past, silent, inbox].map((pull) => scene.checksOn(pull).governance)).toEqual([
      "failure",
      "failure",
      "failure",
      "success",
    ]);
    expect(scene.replies(rules.number).join()).toContain("never change");
    expect(scene.replies(past.number).join()).toContain("that folder only grows");
    expect(scene.replies(silent.number).join()).toContain("No reason is given");

    await scene.say(silent.number, "/reason To keep our plans in one place", bob);
    expect(scene.checksOn(silent)).toEqual(ALL_PASS);
  });
});
