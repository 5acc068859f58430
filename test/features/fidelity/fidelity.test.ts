import { beforeAll, describe, expect, test } from "vitest";
import { type Fidelity, fidelity } from "../../../src/features/fidelity/fidelity.ts";
import { readTrial } from "../../../src/features/fidelity/trial.ts";
import { runtimeOn } from "../../../src/features.ts";
import { CODECS, type Codec } from "../../../src/kernel/agents/codecs.ts";
import { openLibrary } from "../../../src/kernel/library/locate.ts";
import { Cli } from "../../support/cli.ts";

const CURRENT = CODECS["turn/v2"];
const SOURCELESS: Codec = {
  id: "sourceless/v1",
  does: "keeps the edges and drops their sources",
  recall: (agents, message) => CURRENT.recall(agents, message).map(({ edge }) => ({ edge, excerpts: [] })),
};
const FIRST_ONLY: Codec = {
  id: "first-only/v1",
  does: "keeps one edge",
  recall: (agents, message) => CURRENT.recall(agents, message).slice(0, 1),
};

describe("fidelity", () => {
  let cli: Cli;
  let scores: Record<string, Fidelity>;
  let before: string;
  beforeAll(async () => {
    cli = await Cli.holding();
    before = cli.git("for-each-ref");
    const library = await openLibrary(cli.dir, runtimeOn({ env: cli.env, now: () => new Date() }));
    const all = await fidelity(library, [...Object.values(CODECS), SOURCELESS, FIRST_ONLY]);
    await library.close();
    scores = Object.fromEntries(all.map((one) => [one.codec, one]));
  });

  test("the default codec keeps what every question needs", () => {
    expect(scores["turn/v2"]).toMatchObject({ score: 100, questions: 12, lost: [] });
  });

  test("a codec without neighbours is cheaper, and loses the questions that lie one edge on", () => {
    expect(scores["turn/v1"].score).toBe(50);
    expect(scores["turn/v1"].tokens).toBeLessThan(scores["turn/v2"].tokens);
    expect(scores["turn/v1"].lost[0]).toEqual({
      question: "Could meltwater harm any plant?",
      missing: [expect.stringMatching(/^the edge “silt load .* reed dieback/)],
    });
  });

  test("deliberately lossy codecs score visibly worse", () => {
    expect(scores["first-only/v1"].score).toBeLessThan(40);
    expect(scores["sourceless/v1"].score).toBe(0);
    expect(scores["sourceless/v1"].lost[0].missing[0]).toMatch(/^the source of “meltwater/);
  });

  test("the library is left as it was", () => {
    expect(cli.git("for-each-ref")).toBe(before);
  });

  test("an unknown codec is refused, with those that there are", async () => {
    expect(await cli.failure("fidelity", "turn/v9")).toMatchObject({
      exit: 2,
      message: 'There is no codec "turn/v9". There are turn/v1 and turn/v2.',
    });
  });

  test("a question that needs an unknown edge is named by its line", () => {
    const trial = "edges: {}\nquestions:\n  - { ask: Why?, needs: [z] }\n";
    expect(() => readTrial(Buffer.from(trial))).toThrow(/line 3: .*names z, which is not under edges/);
  });

  test("the codec that a conversation adopts is the one in its manifests", async () => {
    await cli.say("/template default codec=turn/v1\nWhat is loam?");
    expect(cli.lastManifest("performer").codec).toBe("turn/v1");
  });
});
