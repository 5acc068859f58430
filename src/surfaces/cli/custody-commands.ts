import type { Command } from "commander";
import { plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import type { Fault } from "../../features/custody/faults.ts";
import type { Context } from "./context.ts";

export function custodyCommands(program: Command, context: Context): void {
  const { terminal } = context;

  program
    .command("check")
    .description("verify the record, the map and the holdings")
    .action(async () => {
      const checked = await (await import("../../features/custody/check.ts")).checkLibrary(
        context.folder,
        context.machine,
      );
      if (!checked.ok) context.exitCode = 1;
      await terminal.result(checked, () =>
        checked.ok
          ? "The library is whole."
          : paragraphs(faultsText(checked.faults), `${count(checked.faults.length, "fault")}.`),
      );
    });

  program
    .command("replay")
    .description("rebuild what every model was shown, and compare the hashes")
    .action(async () => {
      const replayed = await (await import("../../features/custody/replay.ts")).replayLibrary(
        context.folder,
        context.machine,
      );
      const { calls, matched, givenUp = 0, faults } = replayed;
      if (faults.length > 0) context.exitCode = 1;
      await terminal.result(replayed, () =>
        paragraphs(
          faultsText(faults),
          `${matched} of ${count(calls, "call")} matched.`,
          givenUp > 0 &&
            `${count(givenUp, "call")} held a source that was given up when a rewrite of main was ratified, and cannot be rebuilt.`,
        ),
      );
    });
}

function faultsText(faults: Fault[]): string {
  return faults
    .map(({ rule, where, message }) => `**${rule}** at ${plain(where)}\n  ${plain(message)}`)
    .join("\n");
}
