import { paragraphs } from "../../../base/core/words.ts";
import { helpLine } from "../../../kernel/operations/command-forms.ts";
import { commandsOf } from "../../../kernel/operations/derived.ts";
import { type SlashCommand, splitFirst } from "../../../kernel/operations/slash-command.ts";
import { unknownCommand } from "./run-commands.ts";

const SHOWN_FIRST = 10;
/** What a scholar needs most. `/help` shows the first ten of these that are declared. */
const FOREMOST = "read holdings search only tabulate verify drop correct council status retry draft".split(
  " ",
);

export const help: SlashCommand = {
  name: "help",
  takes: "[all|NAME]",
  does: "shows the ten commands that matter first, all of them, or one",
  run({ worker: { library }, argument }) {
    const table = commandsOf(library);
    const wanted = splitFirst(argument)[0].toLowerCase().replace(/^\//, "");
    if (wanted && wanted !== "all") {
      const command = table.find(({ name }) => name === wanted);
      if (!command) throw unknownCommand(wanted, table);
      return paragraphs(
        helpLine(command),
        command.takes &&
          "Put your own words in place of the capitals. What is in square brackets may be left out.",
        command.needs &&
          `It is for an administrator${command.anyoneMay ? ", except where it only reads" : ""}.`,
      );
    }
    const first = FOREMOST.flatMap((name) => table.find((one) => one.name === name) ?? []).slice(
      0,
      SHOWN_FIRST,
    );
    const opening = paragraphs(
      "Write a question, and it is answered from your holdings and checked against them. Or say what you want done, such as “drop the second one”, and the reply offers the command. A command begins a line.",
      first.map(helpLine).join("\n"),
    );
    const rest = table.filter((command) => !first.includes(command));
    if (!wanted)
      return paragraphs(
        opening,
        `\`/help all\` adds the other ${rest.length}, and \`/help NAME\` shows one.`,
      );
    const listed = (decides: boolean): string =>
      rest
        .filter((command) => Boolean(command.needs) === decides)
        .map(helpLine)
        .join("\n");
    return paragraphs(opening, "The rest:", listed(false), "For an administrator:", listed(true));
  },
};
