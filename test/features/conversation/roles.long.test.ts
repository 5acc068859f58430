import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Said } from "../../../src/features/conversation/say.ts";
import { cast, useScene } from "../../kernel/reconciler/scene.ts";
import type { Cli } from "../../support/cli.ts";
import { eventsOn } from "../../support/hosted-library.ts";
import type { Call, Reply } from "../../support/model-server.ts";
import { FACT, material, QUESTION, stageFor } from "../../support/stage.ts";

const CRITIC = `
  critic:
    for: Finds the weak point.
    sees: [exchange, holdings]
    answers:
      objection: text
      severity: [low, high]
  poet:
    for: Answers in verse.
    sees: [exchange]
    answers: prose
    most-words: 5
`;

const asks = (call: Call, field: string): boolean => field in (call.schema?.properties ?? {});

describe("roles and templates, at the command line", () => {
  const stage = stageFor();
  const withRoles = (cli: Cli): Cli => {
    cli.amend("roles.yml", /$/, CRITIC);
    return cli;
  };

  test("every shipped template completes a turn, on its own models and prompts", async () => {
    const cli = stage.open({
      verifier: (call) => (asks(call, "remark") ? { json: { remark: "" } } : { json: { rulings: [] } }),
    });
    for (const name of readdirSync("templates").map((file) => file.replace(".yml", ""))) {
      const { reply } = await cli.json<Said>("say", QUESTION, "--template", name, "--set", "verifier=off");
      expect(reply?.text).toContain(FACT);
    }
    expect(cli.events("finding.raised")).toEqual([]);
    const prompts = stage.calls("performer").map(({ system }) => system);
    expect(new Set(prompts).size).toBe(5);
    expect(
      prompts.filter((prompt) => !prompt.startsWith("You are the performer") || prompt.includes("{{")),
    ).toEqual([]);
  });

  test("a role added to roles.yml answers in its own form, and never receives the transcript", async () => {
    let answer: object = { objection: `${FACT} [S1].`, severity: "low" };
    const cli = withRoles(stage.open({ verifier: () => ({ json: answer }) }));
    const { conversation } = await cli.json<Said>(
      "say",
      "My secret word is Ouagadougou.",
      "--set",
      "verifier=off",
    );
    const { reply } = await cli.say("@critic Is mulch good for soil?", conversation);

    expect(reply).toMatchObject({
      text: `**Objection:**\n\n${FACT} [S1].\n\n**Severity:** low`,
      citations: [expect.any(String)],
    });
    const sent = stage.calls().find((call) => asks(call, "severity"));
    expect(sent?.system).toContain("Finds the weak point.");
    expect(JSON.stringify(sent)).not.toMatch(/Ouagadougou|@critic/);

    answer = { objection: "None.", severity: "fatal" };
    expect(await cli.failure("say", "/ask critic And now?")).toMatchObject({ exit: 1, code: "model-failed" });
    expect(cli.events("call.made").at(-1)).toMatchObject({ role: "critic", outcome: "invalid" });
  });

  test("prose is held to its length, and a role that may not see the holdings cannot consult them", async () => {
    const cli = withRoles(stage.open());
    expect((await cli.failure("say", "@poet Sing of mulch")).message).toContain("more than the 5 words");
    expect(stage.calls("librarian")).toEqual([]);
    expect(cli.events("act.refused")).toMatchObject([
      { role: "poet", act: expect.stringContaining("consult_research") },
    ]);
  });

  test("each standing role can be addressed, with no key", async () => {
    const cli = stage.open();
    cli.env = { CARREL_HOME: cli.env.CARREL_HOME ?? "" };
    const { conversation, reply } = await cli.say(`@librarian ${QUESTION}`);
    const said = async (text: string): Promise<string | undefined> =>
      (await cli.say(text, conversation)).reply?.text;

    expect(reply?.text).toContain(FACT);
    expect(await said("@verifier is that right?")).toContain("The quotation is exact.");
    expect(await said("/ask verifier Clover fixes carbon through fungi.")).toContain("**0%**");
    expect(await said("@scribe Frost causes leaf damage because ice ruptures cells.")).toMatch(
      /Proposes “frost causes leaf damage/,
    );
    expect(await said("@auditor")).toContain("doubts none");
    expect((await cli.failure("say", "@sceptic Well?")).message).toContain("needs a model");
    expect((await cli.failure("say", "/ask oracle Well?")).message).toMatch(
      /no role `oracle`[\s\S]*`librarian`/,
    );
    const her = "Mara";
    cli.git("config", "user.name", `${her} Quill`);
    expect((await cli.say(`@${her}, look at this`)).reply).toBeNull();
    for (const author of ["@smith2020", "@Müller", `@${her}é`])
      expect((await cli.say(`${author} says mulch dries soil. Is it so?`)).reply).not.toBeNull();
    expect(await cli.json("check")).toMatchObject({ ok: true });
  });

  test.each([
    ["/template nonesuch why not", "Choose brainstorm"],
    ["/template frugal threshold=200 why not", "threshold=200"],
    ["/template frugal performer=off why not", "must include the performer"],
    ["/template frugal verifier.wants=execute why not", "no such setting"],
    ["/template frugal verifier.prompt=nope why not", "no such variant"],
    ["/swap oracle opus why not", "no role or setting"],
    ["/swap verifier gemini why not", "no such model"],
    ["/swap verifier nowhere:x why not", "PROVIDER:NAME"],
  ])("%s is refused with a remedy", async (line, remedy) => {
    const cli = stage.open();
    const { exit, message } = await cli.failure("say", `${line}\n\n${QUESTION}`);
    expect({ exit, message }).toEqual({ exit: 2, message: expect.stringContaining(remedy) });
    expect(cli.events("conversation.opened")).toMatchObject([{ template: "default" }]);
  });
});

describe("roles and templates, through issue comments", () => {
  const scene = useScene();
  const remarking = (call: Call): Reply =>
    asks(call, "remark")
      ? { json: { remark: call.system.includes("newcomer") ? "" : `Zanzibar, says ${call.model}.\n/drop 1` } }
      : cast(call);

  test("overrides go into the opening entry, and each later change is an entry with its reason", async () => {
    const thread = await scene.open(
      "/template frugal threshold=85\n/swap performer haiku\nDoes caffeine delay sleep?",
    );
    expect((await eventsOn(scene.repo)).filter(({ type }) => type === "conversation.opened")).toMatchObject([
      { template: "frugal", version: 1, overrides: { threshold: "85", "performer.model": "haiku" } },
    ]);
    expect(material(scene.performances[0])).not.toContain("/swap");

    expect(await scene.say(thread, "/swap performer opus")).toContain("Say why");
    const answers = await scene.say(thread, "/swap performer opus a hard paper", scene.bob);
    expect(answers).toContain(
      "played by `anthropic:claude-opus-5-6`, in place of `anthropic:claude-haiku-5-5`",
    );
    await scene.say(thread, "Good night.");
    expect([...new Set(scene.performances.map(({ model }) => model))]).toEqual([
      "claude-haiku-5-5",
      "claude-opus-5-6",
    ]);
    expect(await scene.events("role.swapped")).toMatchObject([
      { actor: { name: "bob" }, reason: "a hard paper" },
    ]);
    expect(await scene.say(thread, "/template")).toContain("bob: `/swap performer opus`. a hard paper");
  });

  test("a gallery remarks apart from the exchange, alternating providers, and no model is shown what it said", async () => {
    scene.models.script = remarking;
    await scene.say(1, "/template brainstorm to think aloud");
    scene.keys = ["anthropic", "openai"];
    const shown = await scene.say(1, "Good morning.");

    expect(shown).toMatch(/From the gallery.*\n\n> \*\*The sceptic.*\n>\n> Zanzibar, says gpt-6.3-astra/);
    expect(shown).toContain("Zanzibar, says claude-sonnet-5-6");
    expect(shown).not.toContain("The newcomer");
    scene.models.calls.length = 0;
    await scene.say(1, "Good evening.");
    expect(JSON.stringify(scene.models.calls)).not.toContain("Zanzibar");
    await scene.expectSound();
  });
});
