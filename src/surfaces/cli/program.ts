import { resolve } from "node:path";
import { Command, CommanderError } from "commander";
import { CarrelError, messageOf, systemCode } from "../../base/core/errors.ts";
import type { Machine } from "../../base/core/machine.ts";
import { carrelVersion } from "../../base/core/package-files.ts";
import { backupCommands } from "./backup-commands.ts";
import { conformanceCommands } from "./conformance-commands.ts";
import { Context } from "./context.ts";
import { conversationCommands } from "./conversation-commands.ts";
import { custodyCommands } from "./custody-commands.ts";
import { fidelityCommand } from "./fidelity-command.ts";
import { findingCommands } from "./finding-commands.ts";
import { forgeCommands } from "./forge-commands.ts";
import { giteaCommands } from "./gitea-commands.ts";
import { historyCommands } from "./history-commands.ts";
import { holdingsCommands } from "./holdings-commands.ts";
import { legendCommands } from "./legend-commands.ts";
import { lensCommands } from "./lens-commands.ts";
import { mapCommands } from "./map-commands.ts";
import { mcpCommand } from "./mcp-command.ts";
import { migrationCommands } from "./migration-commands.ts";
import { readingCommands } from "./reading-commands.ts";
import { reviewCommands } from "./review-commands.ts";
import { setupCommands } from "./setup-commands.ts";
import { type Streams, Terminal } from "./terminal.ts";
import { upkeepCommands } from "./upkeep-commands.ts";
import { voiceCommands } from "./voice-commands.ts";
import { watchCommand } from "./watch-command.ts";
import { webCommand } from "./web-command.ts";

/** Each group imports its work only when it runs, so that a command loads no more than it needs. */
const GROUPS = [
  holdingsCommands,
  historyCommands,
  watchCommand,
  conversationCommands,
  webCommand,
  readingCommands,
  mapCommands,
  legendCommands,
  lensCommands,
  reviewCommands,
  findingCommands,
  voiceCommands,
  custodyCommands,
  upkeepCommands,
  backupCommands,
  conformanceCommands,
  migrationCommands,
  fidelityCommand,
  forgeCommands,
  setupCommands,
  giteaCommands,
  mcpCommand,
];

const USAGE_REMEDIES: Record<string, string> = {
  "commander.excessArguments": "Put text of several words in quotes.",
  "commander.unknownOption": "See `carrel --help`. If it is text that begins with a dash, put -- before it.",
};

/** Runs one command, and returns its exit code: 0 for done, 1 for work that failed, 2 for bad usage or input. */
export async function runCli(
  args: string[],
  streams: Streams,
  machine: Machine,
  cwd: string,
): Promise<number> {
  const terminal = new Terminal(streams);
  const context = new Context(terminal, machine, cwd);
  // Known before parsing, so that a usage error is JSON too.
  terminal.json = (args.includes("--") ? args.slice(0, args.indexOf("--")) : args).includes("--json");
  try {
    await programFor(context).parseAsync(args, { from: "user" });
    return context.exitCode;
  } catch (thrown) {
    if (thrown instanceof CommanderError && thrown.exitCode === 0) return 0;
    const error = asCarrelError(thrown);
    if (terminal.json)
      await terminal.result({ error: { code: error.code, message: error.message } }, () => "");
    else terminal.warn(error.message);
    if (machine.env.CARREL_DEBUG && thrown instanceof Error) terminal.warn(thrown.stack ?? "");
    return error.isBadInput ? 2 : 1;
  } finally {
    terminal.clearProgress();
  }
}

export function programFor(context: Context): Command {
  const { stdout, stderr } = context.terminal.streams;
  const program = new Command("carrel")
    .description("A research library and multi-agent chat that lives in a git repository.")
    .version(carrelVersion())
    .option("-C <dir>", "the library (default: the current folder)")
    .option("--json", "print one JSON value")
    .option(
      "--model <provider:name>",
      "bind every role of a new conversation, of verify or of legend test; or `offline` (default: CARREL_MODEL)",
    )
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(text),
      outputError: () => {},
    })
    .hook("preAction", async () => {
      const { C: folder = ".", model } = program.opts<{ C?: string; model?: string }>();
      context.folder = resolve(context.cwd, folder);
      if (model === undefined && !context.machine.env.CARREL_MODEL) return;
      const { chosenModel } = await import("../../kernel/library/governance/binding.ts");
      context.model = chosenModel(model, context.machine);
    });
  for (const addTo of GROUPS) addTo(program, context);
  return program;
}

function asCarrelError(thrown: unknown): CarrelError {
  if (thrown instanceof CarrelError) return thrown;
  if (thrown instanceof CommanderError) {
    const words =
      thrown.code === "commander.help"
        ? "a command is needed"
        : thrown.message.replace(/^error: /, "").replace(/\n/g, " ");
    const remedy = USAGE_REMEDIES[thrown.code] ?? "See `carrel --help`.";
    return new CarrelError(
      "usage",
      `${words.charAt(0).toUpperCase()}${words.slice(1).replace(/(?<![.)])$/, ".")}`,
      remedy,
    );
  }
  if (["ENOSPC", "EDQUOT"].includes(systemCode(thrown) ?? ""))
    return new CarrelError(
      "internal",
      "The disk is full.",
      "What was recorded is safe. Make room, and run this again.",
    );
  return new CarrelError(
    "internal",
    `Something unexpected happened: ${messageOf(thrown)}.`,
    "What was recorded is safe. Run it again with CARREL_DEBUG=1 to see where.",
  );
}
