import { paragraphs } from "../../../base/core/words.ts";
import { commandsOf } from "../../../kernel/operations/derived.ts";
import type { SlashCommand } from "../../../kernel/operations/slash-command.ts";

export const help: SlashCommand = {
  name: "help",
  takes: "",
  does: "shows this list",
  run({ worker: { library } }) {
    const listed = (decides: boolean): string =>
      commandsOf(library)
        .filter((command) => Boolean(command.needs) === decides)
        .map(({ name, takes, does }) => `- \`${`/${name} ${takes}`.trim()}\` ${does}`)
        .join("\n");
    return paragraphs(
      "Write a question, and it is answered from your holdings and checked against them. A command begins a line.",
      listed(false),
      "For an administrator:",
      listed(true),
    );
  },
};
