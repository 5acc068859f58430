import { readFile } from "node:fs/promises";
import { PassThrough } from "node:stream";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { FEATURES } from "../../src/features.ts";
import { toolName } from "../../src/kernel/operations/derived.ts";
import { type Operation, operationsOn } from "../../src/kernel/operations/operation.ts";
import { addCommand } from "../../src/surfaces/cli/commands.ts";
import { bareProgram, operationsFor } from "../../src/surfaces/cli/program.ts";
import { Terminal } from "../../src/surfaces/cli/terminal.ts";
import { pathOf } from "../../src/surfaces/web/layout.ts";
import { COMMANDS } from "../support/features.ts";

const OPENING = `# Commands

<!-- \`npm run reference\` writes this page from the declarations in src/features. Do not edit it. -->

This page lists every command, and then every [slash command](#slash-commands). [The command line](command-line.md)
explains the options that all commands take, the exit codes, and what the JSON fields mean.`;

const streams = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough() };

function table(heads: string[], rows: string[][]): string {
  const row = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length === 0
    ? ""
    : [row(heads), `|${"---|".repeat(heads.length)}`, ...rows.map(row)].join("\n");
}

/** Placeholders are written in capitals. */
function spelled(usage: string): string {
  return usage.replace(/<([^>]+)>/g, (_, name) => name.toUpperCase());
}

function section(operation: Operation): string {
  const { name, does, returns, needs, on } = operation;
  const program = bareProgram(streams);
  addCommand(program, operation, async () => undefined);
  const command = name.split(" ").reduce((parent) => parent.commands[0] as Command, program);
  const help = command.createHelp();
  const parts = [
    ...command.registeredArguments.map((one) => ({
      term: spelled(`<${one.name()}${one.variadic ? "..." : ""}>`),
      required: one.required,
      meaning: help.argumentDescription(one),
    })),
    ...command.options.map((one) => ({
      term: spelled(one.flags),
      required: one.mandatory,
      meaning: help.optionDescription(one),
    })),
  ];
  const elsewhere = [
    on.cli?.alias && `by the name \`${on.cli.alias}\``,
    on.slash && `as \`/${on.slash.name ?? name}\``,
    on.web && `as the workbench's page ${on.web.title} (\`GET ${pathOf(operation)}\`)`,
    on.mcp && `as the MCP tool \`${toolName(name)}\``,
    on.tool && "as a tool for models",
  ].filter(Boolean);
  return [
    `## carrel ${name}`,
    `\`\`\`\n${["carrel", name, ...parts.map(({ term, required }) => (required ? term : `[${term}]`))].join(" ")}\n\`\`\``,
    `It ${does}.${needs === "administrator" ? " It needs an administrator." : ""}`,
    table(
      ["input", "meaning"],
      parts.filter(({ meaning }) => meaning).map(({ term, meaning }) => [`\`${term}\``, meaning]),
    ),
    returns && `With \`--json\`: ${returns}.`,
    elsewhere.length > 0 &&
      `It is also offered ${new Intl.ListFormat("en-GB").format(elsewhere as string[])}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function slashTable(forAdministrator: boolean): string {
  return table(
    ["command", "does"],
    COMMANDS.filter(({ needs }) => Boolean(needs) === forAdministrator).map(({ name, takes, does }) => [
      `\`${`/${name} ${takes}`.trim()}\``,
      does,
    ]),
  );
}

const OPERATIONS = await operationsFor([], new Terminal(streams), new AbortController());

test("the command reference is what the declarations say; `npm run reference` writes it again", async () => {
  const page = [
    OPENING,
    ...OPERATIONS.map(section),
    "## Slash commands",
    slashTable(false),
    "These are for an administrator. In a library with no forge, that is whoever is at the keyboard.",
    slashTable(true),
  ];
  await expect(`${page.join("\n\n")}\n`).toMatchFileSnapshot("../../docs/reference/commands.md");
});

test("every command says what it returns, and every MCP tool is on the page for assistants", async () => {
  expect(OPERATIONS.filter(({ returns }) => !returns).map(({ name }) => name)).toEqual(["chat"]);
  const page = await readFile(new URL("../../docs/reference/mcp.md", import.meta.url), "utf8");
  const tools = operationsOn(FEATURES, "mcp").map(({ name }) => toolName(name));
  expect(tools.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
