import { plain } from "../../../base/core/markdown-text.ts";
import { paragraphs } from "../../../base/core/words.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { NO_INPUT, operation } from "../../../kernel/operations/operation.ts";
import { type Lens, lensesIn } from "./lens-file.ts";

const HEADINGS = { prism: "The prism's rack", council: "The council's lenses" } as const;

export const listLenses = operation({
  name: "lenses list",
  does: "lists the lenses of the prism and the council",
  returns: "`{lenses: [{id, for, serves, model, instrument, living-culture, framework}]}`",
  needs: "reader",
  input: NO_INPUT,
  run: ({ library }) => ({ lenses: lensesIn(library.main.rules) }),
  text: (_, { library }) => lensesText(library),
  on: { cli: { isDefault: true }, slash: { name: "lenses" } },
});

export function lensesText({ main }: LibraryView): string {
  const all = lensesIn(main.rules);
  const sections = (["prism", "council"] as const).flatMap((form) => [
    `### ${HEADINGS[form]}`,
    all
      .filter(({ serves }) => serves.includes(form))
      .map(lineOn)
      .join("\n") || "There are none.",
  ]);
  return paragraphs(
    ...sections,
    "Each is a file in `lenses/`. `carrel lenses import FOLDER --reason TEXT` proposes more.",
  );
}

function lineOn(lens: Lens): string {
  const marks = [
    lens.instrument && "an instrument",
    lens["living-culture"] && "from a living culture",
  ].filter(Boolean);
  return `- **${lens.id}**${marks.length > 0 ? ` (${marks.join(", ")})` : ""}: ${plain(lens.for)}`;
}
