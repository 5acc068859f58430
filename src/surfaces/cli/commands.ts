import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import { z } from "zod";
import { series } from "../../base/core/words.ts";
import type { Operation } from "../../kernel/operations/operation.ts";

const USAGE_PART = /--([\w-]+)(?: <[^>]+>)?|[<[](\w+)(?:\.\.\.)?[>\]]/g;

/** As much of a field's JSON Schema as an argument or an option is made from. */
interface Field {
  type?: string;
  enum?: string[];
  minimum?: number;
  default?: unknown;
  description?: string;
}

/** Makes an operation a command. `act` is given its arguments and options, as one input. */
export function addCommand(
  program: Command,
  { name, does, needs, input, on }: Operation,
  act: (input: Record<string, unknown>) => Promise<void>,
): void {
  const { usage = "", alias, isDefault = false, batch } = on.cli ?? {};
  const command = name
    .split(" ")
    .reduce(
      (parent, word, place) =>
        parent.commands.find((child) => child.name() === word) ??
        parent.command(word, { isDefault: isDefault && place > 0 }),
      program,
    );
  command.description(needs === "administrator" ? `${does} (for an administrator)` : does);
  if (alias) command.alias(alias);
  const schema = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
  const fieldOf = (field: string): Field => (schema.properties?.[field] ?? {}) as Field;
  const positional: string[] = [];
  for (const [written, flag, argument] of usage.matchAll(USAGE_PART)) {
    const field = argument ?? new Option(written).attributeName();
    const { description = "", enum: choices, type, minimum = 0, default: usual } = fieldOf(field);
    const part = argument
      ? new Argument(written, description)
      : new Option(written, flag?.startsWith("no-") ? "do not, and do not ask" : description);
    if (choices) part.choices(choices);
    if (type === "integer") part.argParser(wholeNumber(minimum));
    if (part instanceof Argument) {
      positional.push(field);
      command.addArgument(part);
      continue;
    }
    if (type === "array") part.argParser((one: string, earlier: string[] = []) => [...earlier, one]);
    else if (usual) part.default(usual);
    command.addOption(part.makeOptionMandatory(schema.required?.includes(field) ?? false));
  }
  if (batch) command.option("--batch <file>", "do it for each line of a file");
  command.action(() =>
    act({
      ...command.optsWithGlobals(),
      ...Object.fromEntries(positional.map((field, place) => [field, command.processedArgs[place]])),
    }),
  );
}

/** A command that only groups others is described by their names. */
export function describeGroups(program: Command): void {
  for (const group of program.commands.filter((command) => !command.description()))
    group.description(
      group.commands.length === 1
        ? `${group.commands[0]?.name()}: ${group.commands[0]?.description()}`
        : `has the commands ${series(group.commands.map((child) => child.name()))}`,
    );
}

function wholeNumber(least: number): (written: string) => number {
  return (written) => {
    if (/^\d{1,9}$/.test(written) && Number(written) >= least) return Number(written);
    throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
  };
}
