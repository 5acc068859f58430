import type { Command } from "commander";
import type { Context } from "./context.ts";

const EVERY_ROW = 2 ** 31;

export function findingCommands(program: Command, context: Context): void {
  const { terminal } = context;

  program
    .command("findings")
    .description("list what the watchers have found, and start the count again")
    .option("--all", "also list those that are fixed or expected")
    .option("--peek", "leave the count as it is")
    .action(({ all = false, peek = false }: { all?: boolean; peek?: boolean }) =>
      context.withSession(async (session) => {
        const { findingsText, listFindings, markFindingsSeen, raiseStandingFindings } = await import(
          "../../features/findings/list.ts"
        );
        await raiseStandingFindings(session);
        const listed = listFindings(session.library);
        const text = findingsText(session.library, { all, most: EVERY_ROW });
        if (listed.new > 0 && !peek && !(await markFindingsSeen(session)))
          terminal.warn("They stay new until an administrator writes /findings in an issue.");
        await terminal.result(listed, () => text);
      }),
    );

  program
    .command("usage")
    .description("show tokens and cost, by conversation, role, person and day")
    .option("--all", "list every row, and not only the first ten of each kind")
    .action(({ all }: { all?: boolean }) =>
      context.withLibrary(async (library) => {
        const { usageOf, usageText } = await import("../../features/usage/usage.ts");
        const usage = usageOf(library, library.machine.now());
        await terminal.result(usage, () => usageText(usage, all ? EVERY_ROW : undefined));
      }),
    );
}
