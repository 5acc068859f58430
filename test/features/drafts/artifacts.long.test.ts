import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Artifact } from "../../../src/features/drafts/record.ts";
import type { newestPull } from "../../kernel/proposals/pulls.ts";
import { cast, useScene } from "../../kernel/reconciler/scene.ts";
import { Cli } from "../../support/cli.ts";
import type { Call, Reply } from "../../support/model-server.ts";
import { LATENCY } from "../../support/sample-cast.ts";
import { FACT, NOTES, numbersOf, QUESTION } from "../../support/stage.ts";

const asks = (call: Call, field: string): boolean => field in (call.schema?.properties ?? {});

function reviewing(call: Call): Reply {
  const [own = 0, ...sources] = numbersOf(call, LATENCY.sentence);
  if (asks(call, "statements"))
    return { json: { statements: [{ sentence: own, supporting: [own, 9999], opposing: sources }] } };
  if (!asks(call, "objections")) return cast(call);
  const objection = { evidence: [own, ...sources], remedy: "Give the dose.", severity: "serious" };
  const objections = [
    { ...objection, sentences: [own], objection: "No dose is given." },
    { ...objection, sentences: [9999], objection: "Aimed at nothing." },
  ];
  return { json: { objections } };
}

describe("artifacts, through issue comments", () => {
  const scene = useScene();
  const pullFor = (words: string): ReturnType<typeof newestPull> => {
    const pull = scene.repo.openPulls().find(({ title }) => title.includes(words));
    if (!pull) throw new Error(`No open pull request files ${words}.`);
    return pull;
  };
  const onMain = async (file: string): Promise<string> =>
    (await scene.repo.read("main", `artifacts/${file}`)) ?? "";
  let thread: number;

  test("a waiting draft is attacked by numbers, and code copies the quotations", async () => {
    scene.models.script = reviewing;
    thread = await scene.open(LATENCY.question);
    expect(await scene.say(thread, "/draft as Coffee")).toContain("coffee v1 (private)");
    expect(scene.checksOn(pullFor("coffee v1 (private)"))).toMatchObject({ governance: "success" });

    const review = await scene.say(thread, "/hostile-review");
    expect(review).toContain("coffee v1 (private)");
    expect(review).toContain(`> ${LATENCY.sentence}.\n\nNo dose is given.\n\n> ${LATENCY.sentence}`);
    expect(review).not.toContain("Aimed at nothing");
    expect(JSON.stringify(scene.models.calls.at(-1))).not.toContain(LATENCY.question);
    expect(await scene.say(thread, "/statement coffee")).toMatch(
      /as hostile-reviewer.*1 hostile review.*kept word for word.*git archive/s,
    );
  });

  test("a packet inherits privacy and sources, versions never share a number, and all merge in any order", async () => {
    await scene.say(thread, "/review-packet coffee v1");
    await scene.say(
      thread,
      "/draft as coffee\nTea is milder than coffee.\n/draft as coffee\nCocoa is milder still.",
    );
    for (const words of ["coffee v3", "packet 1 for coffee (private)", "coffee v1"])
      await scene.repo.merge(scene.ada, pullFor(words).number);
    expect(await scene.say(thread, "/drafts")).toMatch(
      /v3\*\*: on main.*\n.*v2\*\*: waiting.*\n.*\n.*1 hostile review/,
    );

    const [draft, packet] = [await onMain("coffee/draft-1.md"), await onMain("coffee/packet-1.md")];
    expect(draft).toMatch(/^---\nprivate: true\n[\s\S]*receptors \(.+\)\.\n\n## Sources\n\n- /);
    expect(packet).toMatch(/\*\*Private\.\*\*[\s\S]*Cited in the draft[\s\S]*telling against it/);
    expect(packet).not.toMatch(/\[S\d|doc:|\]\(|Chosen in support/);
    const facts = async (file: string): Promise<Artifact> => Artifact.parse(JSON.parse(await onMain(file)));
    const { artifact, sources } = await facts("coffee/draft-1.json");
    expect(sources.pointers).toContainEqual(expect.stringMatching(/^doc:/));
    expect(await facts("coffee/packet-1.json")).toMatchObject({
      private: true,
      sources: { turns: sources.turns, artifacts: [artifact] },
    });
    expect(await facts("coffee/draft-3.json")).toMatchObject({ private: false });
  });

  test("a page that was edited on its branch fails the governance check", async () => {
    const { pull } = pullFor("coffee v2");
    await scene.repo.push(scene.ada, pull.branch, { "artifacts/coffee/draft-2.md": "Tea is stronger." });
    await scene.attend();
    expect(scene.checksOn(pullFor("coffee v2"))).toMatchObject({ governance: "failure" });
  });

  test("withholding a turn drops what waits on it, takes down its review, and bars it from drafts", async () => {
    await scene.say(thread, "/draft as again");
    const [reply] = Artifact.parse((await scene.events("artifact.proposed")).at(-1)).sources.turns;
    const answer = await scene.say(thread, `/withhold ${reply} said in confidence`);
    expect(answer).toMatch(/Dropped with it: again v1.*staying there: coffee v1/);
    expect(() => pullFor("again")).toThrow();
    expect(scene.replies(thread).join()).not.toContain("No dose is given");
    expect(await scene.say(thread, `/draft ${reply}`)).toContain("was withheld");
    expect(await scene.say(thread, "/review-packet coffee v1")).toContain("were withdrawn");
    await scene.expectSound();
  });
});

describe("artifacts, with no key", () => {
  test("a document is private only if it shares wording with a conversation, and a packet says how it was made", async () => {
    const cli = await Cli.holding(NOTES);
    const said = async (text: string): Promise<string | undefined> => (await cli.say(text)).reply?.text;
    const refusal = async (text: string): Promise<string | undefined> =>
      (await cli.failure("say", text)).message;
    const { reply } = await cli.say(QUESTION);
    expect(reply?.text).toContain(FACT);

    expect(await said("/draft work mulch")).toContain("**mulch-in-dry-summers v1**");
    expect(await said(`/draft as mine\nI once asked “${QUESTION.toUpperCase()}”`)).toContain(
      "mine v1 (private)",
    );
    // The reply has these words from a source, and so may anyone.
    expect(await said(`/draft as sourced\n${FACT}, I was told.`)).toContain("**sourced v1**");
    expect(await said(`/draft ${reply?.text}`)).toContain("(private)");
    const text = "Clover fixes nitrogen in the soil.\nBees prefer lavender to thyme.";
    expect(await said(`/draft as mine\n${text}`)).toContain("**mine v2**");
    expect(await refusal(`/draft as mine\n${text.replace("\n", "\r\n")}`)).toContain("same text as mine v2");
    expect(await refusal("/draft something good")).toContain("lines below");

    expect(await cli.failure("say", "/hostile-review mine")).toMatchObject({
      exit: 1,
      message: expect.stringContaining("needs a model"),
    });
    expect(await said("/review-packet mine")).toContain("**packet 1 for mine** sets out version 2");
    expect(cli.events("artifact.proposed").at(-1)?.page).toMatch(
      /Made offline[\s\S]*Found by search.*\n\n> .*bacteria in its roots[\s\S]*thyme\.\n\n\*No passage/,
    );
  });
});

test("the hostile reviewer's prompt shares no phrase with the verifier's", () => {
  const phrases = (name: string): string[] => {
    const words =
      readFileSync(`library-skeleton/prompts/${name}.md`, "utf8").toLowerCase().match(/\w+/g) ?? [];
    return words.slice(3).map((_, start) => words.slice(start, start + 4).join(" "));
  };
  const verifier = new Set(["verifier", "verifier.loose", "verifier-edges"].flatMap(phrases));
  expect(phrases("hostile-reviewer").filter((phrase) => verifier.has(phrase))).toEqual([]);
});
