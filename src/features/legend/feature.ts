import { z } from "zod";
import type { Feature } from "../../kernel/feature.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { announcement, planLegendTest, runLegendTest, symbolReadingsText } from "./legend-test.ts";

const testLegend = operation({
  name: "legend test",
  does: "measures what each symbol costs in tokens, and whether each provider's model reads it back",
  returns: "`{models: [{model, symbols: [{symbol, name, tokens, correct, answer}], problem}]}`",
  needs: "session",
  input: z.object({
    symbol: z
      .array(z.string())
      .default([])
      .describe("try this symbol instead of the legend's; may be repeated"),
  }),
  async run({ session, library, model, warn }, { symbol }) {
    const plan = planLegendTest(library, symbol, model);
    warn(announcement(plan));
    return { models: await runLegendTest(session, plan) };
  },
  text: ({ models }) => models.map(symbolReadingsText).join("\n\n"),
  exit: ({ models }) => (models.some(({ problem }) => problem) ? 1 : 0),
  on: { cli: { usage: "--symbol <symbol>" } },
});

/** Trying the symbols of the legend on models. */
export default { operations: [testLegend] } satisfies Feature;
