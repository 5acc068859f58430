import { plain } from "../../../base/core/markdown-text.ts";
import { paragraphs } from "../../../base/core/words.ts";
import { NO_INPUT, operation } from "../../../kernel/operations/operation.ts";
import { type Lens, lensesFor, lensesIn } from "./lens-file.ts";

export const listLenses = operation({
  name: "lenses list",
  does: "lists the lenses of the prism and the council",
  returns: "`{lenses: [{id, for, serves, model, instrument, living-culture, framework}]}`",
  needs: "reader",
  input: NO_INPUT,
  run: ({ library }) => ({ lenses: lensesIn(library.main.rules) }),
  text: (_, { library }) =>
    paragraphs(
      "### The prism's rack",
      listOf(lensesFor(library, "prism")),
      "### The council's lenses",
      listOf(lensesFor(library, "council")),
      "Each is a file in `lenses/`. `carrel lenses import FOLDER --reason TEXT` proposes more.",
    ),
  on: { cli: { isDefault: true }, slash: { name: "lenses" } },
});

function listOf(lenses: Lens[]): string {
  return lenses.map(lineOn).join("\n") || "There are none.";
}

function lineOn(lens: Lens): string {
  const marks = [
    lens.instrument && "an instrument",
    lens["living-culture"] && "from a living culture",
  ].filter(Boolean);
  return `- **${lens.id}**${marks.length > 0 ? ` (${marks.join(", ")})` : ""}: ${plain(lens.for)}`;
}
