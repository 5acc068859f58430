import { describe, expect, test } from "vitest";
import { mergeNewest, newestPull } from "../../kernel/proposals/pulls.ts";
import { ALL_PASS, cast, useScene } from "../../kernel/reconciler/scene.ts";
import { Cli } from "../../support/cli.ts";
import type { Call, Reply } from "../../support/model-server.ts";

const LABEL = /vertigo/i;

function candid(call: Call): Reply {
  const [, number, subject, operator, object] =
    /^\{(\d+)\} (\w+) (correlates|disjoint) (\w+)/m.exec(call.messages.at(-1)?.text ?? "") ?? [];
  if (!number || !("edges" in (call.schema?.properties ?? {}))) return cast(call);
  return { json: { edges: [{ subject, operator, object, mechanism: null, evidence: [+number] }] } };
}

describe("a personal matter", () => {
  const scene = useScene();
  let thread = 0;
  /** All that Carrel has written on the forge, and all of main. */
  const onShow = async (): Promise<string> => {
    const { repo } = scene;
    const own = repo.issues.filter(({ user }) => user.type === "Bot");
    const trees = ["main", ...repo.openPulls().map(({ pull }) => pull.head)];
    const files = await Promise.all(
      trees
        .flatMap((tree) => [
          ["grep", "-i", "vertigo", tree],
          ["ls-tree", "-r", tree],
        ])
        .map((args) => repo.git.attempt(args)),
    );
    return JSON.stringify([
      own.map(({ title, body }) => [title, body]),
      repo.issues.flatMap(({ number }) => scene.replies(number)),
      files.map(({ out }) => out.toString()),
    ]);
  };

  test("marking a node veils its files, on main and in a waiting proposal", async () => {
    scene.models.script = candid;
    thread = await scene.open("Vertigo correlates chocolate.");
    await mergeNewest(scene);
    await scene.say(thread, "Vertigo goes with weather. Tea goes with biscuits, even in a vertigo.");
    const waiting = newestPull(scene);
    expect(await onShow()).toMatch(LABEL);

    expect(await scene.say(thread, "/personal vertigo @bob", scene.bob)).toContain("Only an administrator");
    await scene.say(thread, "/personal vertigo @bob his vertigo is his own affair");
    expect(scene.checksOn(newestPull(scene))).toEqual(ALL_PASS);
    expect(waiting.body).toContain("**Edge 2:** a personal matter");
    // The other edge does not name the matter, but was drawn from a turn that does.
    expect(waiting.body).toContain("**Edge 3:** a personal matter");
    expect(waiting.body).not.toMatch(/even in a|biscuits/i);
    await mergeNewest(scene);
    expect(scene.checksOn(waiting)).toEqual(ALL_PASS);
    await mergeNewest(scene);
    expect(await onShow()).not.toMatch(LABEL);
    const [first = ""] = await scene.files("main", "map");
    expect(await scene.repo.read("main", first)).toContain(
      `\nx--${Buffer.from("vertigo ∝ chocolate").toString("hex")}\n`,
    );
  });

  test("no listing, snippet or later reply has it", async () => {
    await scene.say(thread, "/search chocolate\n/blast-radius 1\n/findings");
    await scene.open("What of chocolate?");
    expect(scene.performances.at(-1)?.text).not.toContain("</map>");
    const { github, ada } = scene;
    const cli = new Cli(await scene.hosted.clone(), { GITHUB_SERVER_URL: github.url, GH_TOKEN: ada.token });
    expect(await cli.map()).toEqual([]);
    expect(
      (await cli.text("search", "chocolate")) + (await cli.text("--json", "search", "chocolate")),
    ).not.toMatch(LABEL);
    expect(await cli.text("--json", "findings")).not.toMatch(LABEL);
    expect(await onShow()).not.toMatch(LABEL);
  });

  test("when the record is at odds about him he is notified, and only he settles it", async () => {
    await scene.say(thread, "Vertigo disjoint chocolate.");
    const note = scene.repo.issues.find(({ title }) => title.startsWith("A personal matter"));
    expect(note?.body).toMatch(/^@bob$[\s\S]*edges 1 and 4/m);
    const refusals = await scene.say(thread, "/drop 4\n/retract 1 wrong\n/amend 4 related\n/settle 1 stands");
    expect(refusals.match(/Only bob can settle/g)).toHaveLength(4);

    await scene.say(note?.number ?? 0, "/settle 1 wrong 1 I kept a diary", scene.bob);
    expect(newestPull(scene).title).toBe("Retract a personal edge");
    expect(note?.closedAt).toBeTruthy();
    expect(await onShow()).not.toMatch(LABEL);
    await scene.expectSound();
  });
});
