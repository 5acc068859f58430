import { misuse } from "../../base/core/errors.ts";
import { code } from "../../base/core/markdown-text.ts";
import { notFromAnEdit, wasEdited } from "../../kernel/operations/edited.ts";
import type { SlashCommand } from "../../kernel/operations/slash-command.ts";
import { optionsIn } from "../../kernel/operations/slash-options.ts";
import { longCommand } from "../../kernel/reconciler/long-command.ts";
import { define, tablesIn } from "./definition.ts";
import type { Filler } from "./fill.ts";
import { correct, tabulate } from "./tabulate.ts";

const tabulateCommand: SlashCommand = {
  name: "tabulate",
  takes: "QUESTION; QUESTION [--works TAG | WORK, WORK | all] [--name NAME] [--yes]",
  does: "makes an evidence table, with works as rows and your questions as columns; it tells the cost first",
  async run({ worker, turn, conversation, argument, agents }) {
    const { library } = worker;
    // Rows are recorded as they come, so this cannot wait for the usual check.
    if (wasEdited(turn)) throw notFromAnEdit("tabulate", turn);
    if (!argument && tablesIn(library).length === 0) throw misuse(tabulateCommand, "Give your questions.");
    const { words: questions, options } = optionsIn(argument, ["works", "name", "yes"]);
    if (options.yes) throw misuse(tabulateCommand, "Nothing may follow `--yes` but another option.");
    const table = define(library, { ...options, questions }, agents().view.only, turn.id);
    const work = longCommand(worker, turn, conversation);
    const filler: Filler = {
      ...work,
      agents() {
        const fresh = work.agents();
        return { ...fresh, view: { ...fresh.view, only: undefined } };
      },
    };
    const accept = code(`/tabulate ${argument.replace(/;?\s*\n\s*(?![-–—\s])/g, "; ")} --yes`);
    const confirm = async (): Promise<boolean> => "yes" in options;
    return (await tabulate(filler, table, { confirm, accept, prefix: "/" })).text;
  },
};

const cellCommand: SlashCommand = {
  name: "cell",
  takes: "WORK; COLUMN; VALUE [--name TABLE]",
  does: "corrects a cell of an evidence table, and marks it as yours",
  async run({ worker: { library }, turn, argument }) {
    if (wasEdited(turn)) throw notFromAnEdit("cell", turn);
    const { words, options } = optionsIn(argument, ["name"]);
    const [work, column, ...value] = words.split(";");
    if (!work || !column || value.length === 0)
      throw misuse(cellCommand, "Give a work, a column and a value.");
    const asked = { name: options.name, work: work.trim(), column, value: value.join(";") };
    return (await correct({ library, actor: turn.actor }, asked, turn.id)).text;
  },
};

export const TABLE_COMMANDS = [tabulateCommand, cellCommand];
