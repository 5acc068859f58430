import { expect, test } from "vitest";
import { Cli } from "../../support/cli.ts";

const NOTE = "# Mulch\n\nA layer of straw keeps the soil damp for the whole of the summer.\n";

test("the footer says what chose the quotations, and a reranker that fails loses no turn", async () => {
  const cli = await Cli.holding({ "mulch.md": NOTE });
  const shown = async (score?: (texts: string[]) => number[]): Promise<string> => {
    const model = { name: "scripted", sha256: "f".repeat(64), multilingual: false };
    cli.localModels = { reranker: score && { ...model, score: async (_, texts) => score(texts) } };
    return JSON.stringify(await cli.run("say", "Does straw keep the soil damp?"));
  };
  expect(await shown()).toContain("chosen by plain rules, with no model");
  expect(await shown((texts) => texts.map(() => 5))).toMatch(
    /layer of straw.*chosen by the local model scripted/,
  );
  expect(await shown((texts) => texts.map(() => -10))).toContain("No answer was found in the holdings");
  const failed = await shown(() => {
    throw new Error("It is damaged");
  });
  expect(failed).toMatch(
    /layer of straw.*Plain rules chose the quotations.*It is damaged.*chosen by plain rules ·/,
  );
});
