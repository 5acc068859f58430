import { describe, expect, test } from "vitest";
import { useScene } from "../reconciler/scene.ts";
import { amend } from "./pulls.ts";

describe("the two-person rule", () => {
  const scene = useScene();

  test("one administrator cannot switch it on alone, and another's ratification completes it", async () => {
    const cy = scene.github.account("cy");
    scene.repo.grant(cy, "admin");
    const commit = await amend(scene, "carrel.yml", (text) =>
      text.replace("two-person: false", "two-person: yes"),
    );
    await scene.attend();
    const [{ number = 0, body = "" } = {}] = scene.alarms;
    expect(body).toContain("ada changed the library's rules alone");
    expect(await scene.say(number, `/ratify ${commit} trust me`)).toContain(
      "An administrator other than ada",
    );
    await scene.say(number, `/ratify ${commit} agreed`, cy);
    expect(scene.alarms).toEqual([]);

    const { repo, ada, bob } = scene;
    await repo.push(ada, "words", { "prompts/scribe.md": "Be brief.\n" });
    const pull = repo.pull((await repo.openPull(ada, "words", "Shorter", "It rambles.")).number);
    const approve = (): string => `/approve ${pull.pull.head.slice(0, 12)} read it`;
    expect(await scene.say(pull.number, approve(), bob)).toMatch(
      /Only an administrator[\s\S]*needs two people|needs two people[\s\S]*Only an administrator/,
    );
    await scene.say(pull.number, approve(), cy);
    expect(scene.checksOn(pull).governance).toBe("success");

    await repo.push(ada, "words", { "prompts/scribe.md": "Be briefer.\n" });
    await scene.attend();
    expect(scene.checksOn(pull).governance).toBe("failure");
    repo.comment(cy, pull.number, approve());
    await scene.attend();
    await repo.merge(ada, pull.number, "squash");
    await scene.attend();
    expect((await scene.events("landing.judged")).at(-1)).toMatchObject({
      verdict: "approved",
      pull: pull.number,
    });
  });

  test("her own approval does not second her own merge, and edges need only her", async () => {
    const { repo, ada } = scene;
    await scene.open("Tea goes with biscuits.");
    await repo.merge(ada, repo.openPulls()[0]?.number ?? 0);
    await repo.push(ada, "off", {
      "carrel.yml": (await repo.read("main", "carrel.yml"))?.replace("two-person: yes", "") ?? "",
    });
    const pull = repo.pull((await repo.openPull(ada, "off", "Off", "A nuisance.")).number);
    await scene.say(pull.number, `/approve ${pull.pull.head}`);
    expect(scene.alarms).toEqual([]);

    await repo.merge(ada, pull.number);
    await scene.attend();
    expect((await scene.events("landing.judged")).at(-1)).toMatchObject({ verdict: "foreign", alone: true });
  });
});
