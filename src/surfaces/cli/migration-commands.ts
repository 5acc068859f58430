import type { Command } from "commander";
import { CarrelError } from "../../base/core/errors.ts";
import { paragraphs } from "../../base/core/words.ts";
import type { Migrated } from "../../features/migration/migrate.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Context } from "./context.ts";
import { wholeNumber } from "./numbers.ts";

interface Options {
  comparisons?: number;
  abandon?: boolean;
  reason?: string;
}

export function migrationCommands(program: Command, context: Context): void {
  const present = async (library: Library, migrated: Migrated): Promise<void> => {
    const { comparisonText, standingText } = await import("../../features/migration/text.ts");
    const { stepTitle } = await import("../../features/migration/proposal-kind.ts");
    const { comparison, waiting, current } = migrated;
    if (comparison && comparison.differences.length > 0) context.exitCode = 1;
    await context.terminal.result(migrated, () =>
      paragraphs(
        comparison ? comparisonText(comparison) : standingText(migrated, "carrel migrate"),
        waiting &&
          `Proposal ${waiting.proposal} waits for you: “${stepTitle({ ...waiting, from: current })}”. Read it with \`carrel proposals ${waiting.proposal}\`, and ${library.forge ? "merge its pull request to approve it" : `approve it with \`carrel merge ${waiting.proposal}\``}.`,
      ),
    );
  };

  program
    .command("migrate")
    .description("move the map to another file format, or say where that stands")
    .argument("[format]", "such as json or v2; name it again to compare the two formats")
    .option(
      "--comparisons <n>",
      "how many must be clean in a row before sealing (default: 7)",
      wholeNumber(1),
    )
    .option("--abandon", "propose to stop the migration that is under way")
    .option("--reason <text>", "why")
    .action(async (format: string | undefined, options: Options) => {
      if (format !== undefined && options.abandon)
        throw new CarrelError("usage", "Name a format, or give --abandon, but not both.", "");
      if (format === undefined && !options.abandon) {
        if (Object.keys(options).length > 0)
          throw new CarrelError(
            "usage",
            "Name the format to move to.",
            "For example: carrel migrate json --reason TEXT",
          );
        const { migrationStanding } = await import("../../features/migration/standing.ts");
        return context.withLibrary((library) =>
          present(library, { ...migrationStanding(library), comparison: null }),
        );
      }
      const { migrate } = await import("../../features/migration/migrate.ts");
      const { targetNamed } = await import("../../features/migration/steps.ts");
      const to = format === undefined ? undefined : targetNamed(format);
      await context.withSession(async (session) =>
        present(session.library, await migrate(session, { ...options, to })),
      );
    });
}
