import { plain } from "../../../base/core/markdown-text.ts";
import { paragraphs } from "../../../base/core/words.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Command } from "../../../kernel/operations/slash-command.ts";
import type { Lens } from "./lens-file.ts";

const HEADINGS = { prism: "The prism's rack", council: "The council's lenses" } as const;

export const lenses: Command = {
  name: "lenses",
  takes: "",
  does: "lists the lenses of the prism and the council",
  run: ({ worker: { library } }) => lensesText(library),
};

export function lensesText({ main }: LibraryView): string {
  const all = main.rules.lenses();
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
