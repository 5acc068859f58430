import { resolve } from "node:path";
import { Command, CommanderError } from "commander";
import { CarrelError, messageOf, withDiskAdvice } from "../../base/core/errors.ts";
import type { Machine } from "../../base/core/machine.ts";
import { carrelVersion } from "../../base/core/package-files.ts";
import { FEATURES, runtimeOn } from "../../features.ts";
import type { Runtime } from "../../kernel/feature-list.ts";
import { chosenModel } from "../../kernel/library/governance/binding.ts";
import { hasCallsUnderWay } from "../../kernel/library/ledger.ts";
import type { Library } from "../../kernel/library/library.ts";
import { type Operation, type OperationCall, operationsOn } from "../../kernel/operations/operation.ts";
import { perform } from "../../kernel/operations/perform.ts";
import { addCommand, describeGroups } from "./commands.ts";
import { askAt, oneOrBatch, readInput } from "./input.ts";
import { onInterruption } from "./interruption.ts";
import { type Streams, Terminal } from "./terminal.ts";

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

  // Known before parsing, so that a usage error is JSON too.
  terminal.json = (args.includes("--") ? args.slice(0, args.indexOf("--")) : args).includes("--json");
  try {
    const interruption = new AbortController();
    const runtime = runtimeOn({ ...machine, interrupted: interruption.signal });
    const program = bareProgram(streams);
    let exit = 0;
    for (const operation of await operationsFor(args, terminal, interruption)) {
      addCommand(program, operation, async (input) => {
        const call = callAt(terminal, runtime, cwd, program.opts());
        exit = await runCommand(operation, call, input, terminal, interruption);
      });
    }
    describeGroups(program);
    await program.parseAsync(args, { from: "user" });
    return exit;
  } catch (thrown) {
    if (thrown instanceof CommanderError && thrown.exitCode === 0) return 0;
    const error = asCarrelError(withDiskAdvice(thrown));
    if (terminal.json) terminal.result({ error: { code: error.code, message: error.message } }, "");
    else terminal.warn(error.message);
    if (machine.env.CARREL_DEBUG && thrown instanceof Error) terminal.warn(thrown.stack ?? "");
    return error.isBadInput ? 2 : 1;
  } finally {
    terminal.clearProgress();
  }
}

/** A command marked `light` is looked for first, so that it can start without loading the features listed after its own. */
export async function operationsFor(
  args: string[],
  terminal: Terminal,
  interruption: AbortController,
): Promise<Operation[]> {
  const name = args.find(
    (word, place) => !word.startsWith("-") && !["-C", "--model"].includes(args[place - 1] ?? ""),
  );
  for await (const { operations = [] } of FEATURES.each())
    for (const one of operations) if ("on" in one && one.name === name && one.on.cli?.light) return [one];
  const { serverCommands } = await import("./servers.ts");
  const all = [...operationsOn(FEATURES, "cli"), ...serverCommands(terminal, interruption)];
  const named = all.filter((one) => one.name.split(" ")[0] === name);
  return named.length > 0 ? named : all;
}

function callAt(
  terminal: Terminal,
  machine: Runtime,
  cwd: string,
  options: { C?: string; model?: string },
): OperationCall {
  const { streams } = terminal;
  return {
    surface: "cli",
    machine,
    cwd,
    folder: resolve(cwd, options.C ?? "."),
    model: chosenModel(options.model, machine),
    typedModel: options.model,
    progress: (message, share) => terminal.progress(message, share),
    warn: (message) => terminal.warn(message),
    tell: (markdown) => (terminal.json ? terminal.progress(markdown) : terminal.print(markdown)),
    ask: streams.stdin.isTTY && !terminal.json ? askAt(streams) : null,
    read: (file) => readInput(streams, cwd, file),
  };
}

async function runCommand(
  operation: Operation,
  call: OperationCall,
  input: Record<string, unknown>,
  terminal: Terminal,
  interruption: AbortController,
): Promise<number> {
  // Standard output is the protocol's alone, even for a failure.
  if (operation.name === "mcp") terminal.json = false;
  const batch = operation.on.cli?.batch;
  const isReplaced = batch?.unless?.some((name) => name in input) && input.batch === undefined;
  if (batch && !isReplaced)
    input[batch.field] = await oneOrBatch(call, input[batch.field], input.batch, batch.wanted);
  const hold = (library: Library): (() => void) =>
    onInterruption(
      () => interruption.abort(),
      () => hasCallsUnderWay(library),
    );
  const { value, text, exit } = await perform(operation, call, input, { text: !terminal.json, hold });
  terminal.result(value, Buffer.isBuffer(value) ? value : text);
  return exit;
}

export function bareProgram({ stdout, stderr }: Streams): Command {
  return new Command("carrel")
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
    });
}

function asCarrelError(thrown: unknown): CarrelError {
  if (thrown instanceof CarrelError) return thrown;
  if (thrown instanceof CommanderError) {
    const words =
      thrown.code === "commander.help"
        ? "a command is needed"
        : thrown.message.replace(/^error: /, "").replace(/\n/g, " ");
    const remedy = USAGE_REMEDIES[thrown.code] ?? "See `carrel --help`.";
    const sentence = `${words.charAt(0).toUpperCase()}${words.slice(1).replace(/(?<![.)])$/, ".")}`;
    return new CarrelError("usage", sentence, remedy);
  }
  return new CarrelError(
    "internal",
    `Something unexpected happened: ${messageOf(thrown)}.`,
    "What was recorded is safe. Run it again with CARREL_DEBUG=1 to see where.",
  );
}
