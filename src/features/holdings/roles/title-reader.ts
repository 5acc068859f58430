import { z } from "zod";
import { flattened } from "../../../base/core/words.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { type AgentContext, ask } from "../../../kernel/agents/calling/task.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";

const OPENING_CHARS = 4000;
const TITLE_CHARS = 400;
const NAME_CHARS = 120;
const MOST_AUTHORS = 50;

/** It has no place for an identifier: one that a model made up would look like any other. */
const Suggestion = z.object({
  title: z.string().nullable(),
  authors: z.array(z.string()),
  year: z.int().nullable(),
});
export type Suggestion = z.infer<typeof Suggestion>;

/** What a model takes to be the title, authors and year of a file, from its name and its opening. */
export async function suggestDescription(
  agents: AgentContext,
  part: Part,
  file: { name: string; text: string },
): Promise<Suggestion | Failure> {
  if (!part.sees.includes("holdings"))
    return {
      cause: "barred",
      message: `The ${part.role} may not see the holdings. To allow it, add holdings to its \`sees\` in roles.yml and the template.`,
    };
  const opening = legible(file.text.slice(0, OPENING_CHARS), "note");
  const result = await ask(agents, {
    part,
    prompt: "librarian-titles",
    codec: "titles/v1",
    material: [`# File name\n\n${legible(file.name)}\n\n# Opening\n\n${opening}`],
    shape: Suggestion,
  });
  if ("cause" in result) return result;
  const { title, authors, year } = result.answer;
  return {
    title: oneLine(title ?? "", TITLE_CHARS),
    authors: authors.slice(0, MOST_AUTHORS).flatMap((name) => oneLine(name, NAME_CHARS) ?? []),
    year: year !== null && year >= 1000 && year < 2100 ? year : null,
  };
}

function oneLine(text: string, mostChars: number): string | null {
  const line = flattened(text);
  return line !== "" && line.length <= mostChars ? line : null;
}
