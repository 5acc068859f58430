import type { Command } from "commander";
import type { Context } from "./context.ts";

export function legendCommands(program: Command, context: Context): void {
  program
    .command("legend")
    .description("the operators that join nodes")
    .command("test")
    .description("measure what each symbol costs in tokens, and whether each provider's model reads it back")
    .option(
      "--symbol <symbol>",
      "try this symbol instead of the legend's; may be repeated",
      (symbol: string, earlier: string[] = []) => [...earlier, symbol],
    )
    .action(({ symbol: candidates = [] }: { symbol?: string[] }) =>
      context.withSession(async (session) => {
        const { announcement, planLegendTest, runLegendTest } = await import(
          "../../features/legend/legend-test.ts"
        );
        const { symbolReadingsText } = await import("../../features/legend/text.ts");
        const plan = planLegendTest(session.library, candidates, context.model);
        context.terminal.warn(announcement(plan));
        const models = await runLegendTest(session, plan);
        await context.terminal.result({ models }, () => models.map(symbolReadingsText).join("\n\n"));
        if (models.some(({ problem }) => problem)) context.exitCode = 1;
      }),
    );
}
