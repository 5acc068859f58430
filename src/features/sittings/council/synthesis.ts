import { z } from "zod";
import { paragraphs, series } from "../../../base/core/words.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { castFileOf } from "../casts.ts";
import type { Bench } from "../engine/bench.ts";
import type { Account } from "../engine/half-page.ts";
import { Page } from "../engine/page.ts";
import { asHeard, type Heard, isPresent, officerSeat } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import { synthesis } from "../engine/synthesis.ts";

const Synthesis = z.object({
  acknowledgements: z
    .array(z.object({ lens: z.string(), brought: z.string() }))
    .describe("One for each note."),
  agreements: z.array(z.string()),
  converged: z.boolean(),
  about_the_question: z
    .string()
    .describe("If the notes do not converge, what that shows about the question. Else empty."),
  ending: z.array(z.string()).describe("What the charge says to end in."),
});
type Synthesis = z.infer<typeof Synthesis>;

/** `converged` is null when no lens wrote. */
export async function synthesise(
  sitting: Sitting,
  bench: Bench,
  charge: Piece[],
  endsIn: string,
): Promise<{ gist: Account["gist"]; page: Page; converged: boolean | null }> {
  const { view } = sitting;
  const page = new Page(view);
  const present = bench.heard.filter(isPresent);
  if (present.length === 0) {
    const gist = new Page(view).frame("**No lens wrote a note,** so there is nothing to synthesise.");
    return { gist, page, converged: null };
  }

  const seat = officerSeat("synthesiser", "The synthesiser", castFileOf(view, "council").synthesiser);
  const gives = "the way forward that you recommend, and what it leaves unanswered.";
  const said = await sitting.insist(
    "synthesis",
    seat,
    synthesis(sitting, bench, gives, {
      prompt: "council-synthesis",
      shape: Synthesis,
      material: [...charge, "# The notes\n\n", ...asHeard(view, ...bench.heard)],
      check: (answer) => faultIn(answer, present),
      say: wordsOf,
    }),
  );

  const { acknowledgements, agreements, converged, about_the_question, ending } = said.answer;
  page.heading("What each lens brought");
  for (const { lens, brought } of acknowledgements) page.frame(`**${lens}**`).excerpt(said, brought);
  page.heading("Agreements").excerpts(said, agreements, "None was found.");
  if (!converged) page.heading("The council did not converge").excerpt(said, about_the_question);
  page.heading(endsIn).excerpts(said, ending);
  return { gist: said, page, converged };
}

function faultIn(synthesis: Synthesis, notes: Heard[]): string | null {
  const { acknowledgements } = synthesis;
  const lenses = notes.map(({ seat }) => seat.id);
  const acknowledged = acknowledgements.filter(({ brought }) => brought.trim()).map(({ lens }) => lens);
  if (acknowledgements.length !== lenses.length || !lenses.every((lens) => acknowledged.includes(lens)))
    return `Acknowledge each of these notes once, by its lens's name, and no other: ${series(lenses)}.`;
  if (!synthesis.converged && !synthesis.about_the_question.trim())
    return "Say what the failure to converge shows about the question.";
  return synthesis.ending.some((one) => one.trim()) ? null : "It must end as the charge says.";
}

function wordsOf(synthesis: Synthesis): string {
  return paragraphs(
    ...synthesis.acknowledgements.map(({ lens, brought }) => `On ${lens}: ${brought}`),
    ...synthesis.agreements.map((agreement) => `Agreed: ${agreement}`),
    synthesis.about_the_question,
    ...synthesis.ending,
  );
}
