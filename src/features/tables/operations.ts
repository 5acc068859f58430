import { z } from "zod";
import { code } from "../../base/core/markdown-text.ts";
import { firstBytes } from "../../base/core/span.ts";
import { paragraphs } from "../../base/core/words.ts";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { deliver, Output } from "../../kernel/operations/output-file.ts";
import { assertPrivate, catchUp } from "../../kernel/operations/session.ts";
import { Asked, define, tableNamed } from "./definition.ts";
import { fillerIn } from "./fill.ts";
import { csv, markdown } from "./formats.ts";
import { tableOf } from "./rows.ts";
import { correct, tabulate } from "./tabulate.ts";

const COMMENT_BYTES = 50_000;
const TABLE =
  "name, columns, rows: [{id, work, note, cells: [{column, status, value, text, note, by, quotations: [{text, page, pointer}]}]}]";
const Name = z.string().optional().describe("the table's name, if there are several");

const tabulateWorks = operation({
  name: "tabulate",
  does: "makes an evidence table, with works as rows and your questions as columns; it tells the cost first",
  returns: `\`{status, estimate: {model, works, calls, tokens, cost}, stopped, failed, proposal, ${TABLE}}\`; \`status\` is \`estimated\`, \`stopped\`, \`incomplete\` or \`done\``,
  needs: "session",
  input: Asked,
  async run({ session, library, model, warn, tell, ask }, asked) {
    const filler = await fillerIn(session, model);
    async function confirm(cost: string): Promise<boolean> {
      if (asked.yes) warn(cost.replaceAll("**", ""));
      if (asked.yes || !ask) return asked.yes ?? false;
      tell(`${cost}\n`);
      return /^y(?:es)?$/i.test((await ask("Go ahead? [y/N] ")).trim());
    }
    const accept = "run the same command with `--yes`.";
    const result = await tabulate(filler, define(library, asked), { confirm, accept, prefix: "carrel " });
    if (result.proposal) await catchUp(session);
    return result;
  },
  json: ({ text: _, ...result }) => result,
  text: ({ text }) => text,
  exit: ({ status }) => (status === "stopped" || status === "incomplete" ? 1 : 0),
  on: { cli: { usage: "[questions] --works <set> --name <name> --yes" } },
});

const showTable = operation({
  name: "table",
  does: "shows an evidence table with each cell's quotation and page, or exports it",
  returns: `\`{${TABLE}}\`, or with \`--output\`, \`{file}\``,
  needs: "reader",
  input: z.object({
    name: Name,
    format: z
      .enum(["markdown", "csv"])
      .optional()
      .describe("markdown or csv (default: by the file's name, or markdown)"),
    output: Output,
  }),
  async run(context, { name, format, output }) {
    const { library, surface } = context;
    const table = disclosed(library, tableOf(library, tableNamed(library, name)));
    const isCsv = format ? format === "csv" : /\.csv$/i.test(output ?? "");
    const content = isCsv ? csv(table) : `${markdown(table)}\n`;
    if (surface !== "slash") return deliver(context, output, { content, value: table });
    const start = firstBytes(content, COMMENT_BYTES);
    const rest = `That is only its start. ${code(`carrel table ${table.name}`)} gives it all.`;
    return { value: table, text: start === content ? content : paragraphs(start.replace(/\n.*$/, ""), rest) };
  },
  json: ({ value }) => value,
  text: ({ text }) => text,
  on: {
    cli: { usage: "[name] --format <format> --output <file>" },
    slash: { takes: "[NAME]", input: (name) => ({ name }) },
  },
});

const correctCell = operation({
  name: "cell",
  does: "corrects a cell of an evidence table, and marks it as yours",
  returns: "`{proposal}`",
  needs: "session",
  input: z.object({
    work: z.string().describe("the row's work"),
    column: z.string().describe("the column's question"),
    value: z.string().describe("your value; empty takes a correction back"),
    name: Name,
  }),
  async run({ session }, asked) {
    await assertPrivate(session);
    const result = await correct(session, asked);
    await catchUp(session);
    return result;
  },
  json: ({ proposal }) => ({ proposal }),
  text: ({ text }) => text,
  on: { cli: { usage: "<work> <column> --value <text> --name <name>" } },
});

export const TABLE_OPERATIONS = [tabulateWorks, showTable, correctCell];
