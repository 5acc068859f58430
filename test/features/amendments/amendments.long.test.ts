import { describe, expect, test } from "vitest";
import { mergeNewest, newestPull } from "../../kernel/proposals/pulls.ts";
import { ALL_PASS, cast, useScene } from "../../kernel/reconciler/scene.ts";
import { Cli } from "../../support/cli.ts";
import type { Call, Reply } from "../../support/model-server.ts";
import { isPerformer, latestWords } from "../../support/sample-cast.ts";

const INVERSE_OF = `/propose operator inverse-of
symbol: ⇄
reads: is the inverse of
symmetric: yes
definition: Each undoes the other.
test: Ask: does doing one, then the other, leave things as they were?
nearest: contradicts
because: Inverses can both hold.`;

const CATALYSES = {
  ...{ kind: "operator", name: "catalyses", reads: "catalyses", symmetric: false, edges: [] },
  ...{
    definition: "Speeds it up.",
    test: "Is it left unchanged?",
    nearest: "causes",
    because: "It would happen anyway.",
  },
};

/** The scribe asks for `inverse-of` wherever "undoes" is said, and the performer makes a case when told to. */
function amending(call: Call): Reply {
  const last = call.messages.at(-1);
  if (isPerformer(call) && latestWords(call).includes("Make a case"))
    return last?.role === "tool"
      ? { text: last.text }
      : { tool: { name: "propose_amendment", input: CATALYSES } };
  const [, number, subject, object] = /^\{(\d+)\} (\w+) undoes (\w+)/m.exec(last?.text ?? "") ?? [];
  if (!number || !("edges" in (call.schema?.properties ?? {}))) return cast(call);
  return {
    json: { edges: [{ subject, object, operator: "inverse-of", mechanism: null, evidence: [+number] }] },
  };
}

describe("amendments, through issue comments", () => {
  const scene = useScene();
  let thread = 0;

  test("an edge waits on an operator as RT, and approval brings a proposal that supersedes it", async () => {
    scene.models.script = amending;
    thread = await scene.open("Thawing undoes freezing.");
    expect(newestPull(scene).body).toContain("Thawing is related to freezing");
    await mergeNewest(scene);

    await scene.say(thread, INVERSE_OF, scene.bob);
    const pull = newestPull(scene);
    expect(scene.checksOn(pull)).toEqual(ALL_PASS);
    const [file = ""] = await scene.files(pull.pull.head, "proposals/cases");
    const argued = await scene.repo.read(pull.pull.head, file);
    for (const words of [
      "Each undoes the other",
      "Ask: does doing one",
      "Edge 1: Thawing is related",
      "Why `contradicts` will not do",
    ])
      expect([pull.body, argued]).toEqual([expect.stringContaining(words), expect.stringContaining(words)]);
    expect(await scene.repo.read(pull.pull.head, "legend.yml")).toContain(
      await scene.repo.read("main", "legend.yml"),
    );

    scene.repo.comment(scene.ada, pull.number, "/reason We need it for phase changes");
    await mergeNewest(scene);
    expect((await scene.events("proposal.merged")).at(-1)).toMatchObject({
      reason: "We need it for phase changes",
    });
    const successor = newestPull(scene);
    expect(successor.body).toMatch(
      /Edge 2:\*\* Thawing is the inverse of freezing[\s\S]*Edge 3:\*\* edge 2 supersedes edge 1/,
    );
    expect(scene.checksOn(successor)).toEqual(ALL_PASS);
    await mergeNewest(scene);
    expect(scene.repo.openPulls().map(({ title }) => title)).toEqual([]);
    expect(await scene.say(thread, "/search thawing")).not.toContain("is related to");
  });

  test("an agent's amendment that she closes is listed with her reason, and does not come back", async () => {
    expect(await scene.say(thread, "Make a case.")).toContain("asks you for the operator “catalyses”");
    const { number, body } = newestPull(scene);
    expect(body).toContain("The performer, a model, proposed");
    scene.repo.comment(scene.ada, number, "Use causes, with a mechanism.");
    scene.repo.close(scene.ada, number);

    expect(await scene.say(thread, "Make a case again.")).toContain("was refused on");
    const answer = await scene.say(thread, "/rejected\n/propose operator Catalyse", scene.bob);
    expect(answer).toMatch(
      /operator catalyses\*\*: refused by ada .* Use causes, with a mechanism\.[\s\S]*was refused on/,
    );
    expect(scene.repo.openPulls().map(({ title }) => title)).toEqual([]);
    await scene.say(thread, "/reconsider operator catalyses on second thoughts");
    expect(newestPull(scene).title).toBe("Add the operator catalyses");
    await scene.expectSound();
  });
});

describe("amendments, at the command line", () => {
  test("several wait at once and merge in any order, and a merged role can be addressed", async () => {
    const cli = await Cli.holding();
    const made = "definition: d; test: t; because: b";
    await cli.say(INVERSE_OF);
    await cli.say(`/propose operator precedes ${made}; nearest: →`);
    await cli.say(`/propose node Sleep debt ${made}; aliases: sleep deficit`);
    await cli.say(`/propose role historian ${made}; nearest: librarian; sees: exchange`);
    for (const number of ["2", "4", "1", "3"]) await cli.json("merge", number);

    expect(cli.git("show", "main:legend.yml")).toMatch(/name: precedes[\s\S]*name: inverse-of/);
    expect((await cli.failure("say", "@historian When?")).message).toContain("The historian needs a model");
    for (const [line, fault] of [
      ["/propose operator", "needs a short name"],
      ["/propose operator follows", "lacks its `definition`, `test`, `nearest` and `because`"],
      [`/propose node sleep deficit ${made}`, "already has that node, as `sleep-debt`"],
      [`/propose operator follows ${made}; nearest: causes; symbol: ⇄`, "already has that operator"],
      [`/propose operator follows ${made}; nearest: nonesuch`, "no operator `nonesuch`"],
      [`/propose role boss ${made}; nearest: scribe; may: approve`, "`may`"],
    ] as const)
      expect(await cli.failure("say", line)).toMatchObject({
        exit: 2,
        message: expect.stringContaining(fault),
      });
  });
});
