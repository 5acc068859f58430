import { z } from "zod";
import { paragraphs, series } from "../../../base/core/words.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { Numbering } from "../../../kernel/agents/numbering.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { castFileOf } from "../casts.ts";
import { Page } from "../engine/page.ts";
import { asHeard, type Heard, isPresent, officerSeat, pointerIn } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";

const Synthesis = z.object({
  acknowledgements: z
    .array(z.object({ lens: z.string(), brought: z.string() }))
    .describe("One for each note."),
  agreements: z.array(z.string()),
  tensions: z.array(
    z.object({
      tension: z.string(),
      sentences: z.array(z.int()).describe("The numbers of the sentences, from each side, that show it."),
    }),
  ),
  converged: z.boolean(),
  about_the_question: z
    .string()
    .describe("If the notes do not converge, what that shows about the question. Else empty."),
  way_forward: z.string(),
  ending: z.array(z.string()).describe("What the charge says to end in."),
});
type Synthesis = z.infer<typeof Synthesis>;

/** The synthesiser points at sentences, and code quotes them. `converged` is null when no lens wrote. */
export async function synthesise(
  sitting: Sitting,
  notes: Heard[],
  charge: Piece[],
  endsIn: string,
): Promise<{ page: Page; converged: boolean | null }> {
  const { view } = sitting;
  const page = new Page(view);
  const present = notes.filter(isPresent);
  if (present.length === 0) {
    page.frame("**No lens wrote a note,** so there is nothing to synthesise.");
    return { page, converged: null };
  }

  const numbering = new Numbering();
  for (const note of present)
    numbering.show(`## The note of ${note.seat.id}`, Reading.at(view, pointerIn(note)));
  const seat = officerSeat("synthesiser", "The synthesiser", castFileOf(view, "council").synthesiser);
  const said = await sitting.insist("synthesis", seat, {
    prompt: "council-synthesis",
    shape: Synthesis,
    material: [
      ...charge,
      "# The notes\n\n",
      ...numbering.pieces,
      ...asHeard(view, ...notes.filter((note) => !isPresent(note))),
    ],
    check: (answer) => faultIn(answer, present),
    say: wordsOf,
  });

  const { acknowledgements, agreements, tensions, converged, about_the_question, way_forward, ending } =
    said.answer;
  page
    .frame(`The synthesis, by ${page.modelOf(said)}. Each note follows it, unedited.`)
    .heading("What each lens brought");
  for (const { lens, brought } of acknowledgements) page.frame(`**${lens}**`).excerpt(said, brought);
  page.heading("Agreements").excerpts(said, agreements, "None was found.").heading("Tensions");
  if (tensions.length === 0) page.frame("None was named.");
  for (const { tension, sentences } of tensions) {
    page.excerpt(said, tension);
    for (const { reading, span } of numbering.cited(sentences))
      page
        .frame(`In the words of **${present.find(({ speech }) => speech === reading.id)?.seat.id}**:`)
        .quote(reading.pointer(span));
  }
  if (!converged) page.heading("The council did not converge").excerpt(said, about_the_question);
  page.heading("A way forward").excerpt(said, way_forward).heading(endsIn).excerpts(said, ending);
  return { page, converged };
}

function faultIn(synthesis: Synthesis, notes: Heard[]): string | null {
  const { acknowledgements } = synthesis;
  const lenses = notes.map(({ seat }) => seat.id);
  const acknowledged = acknowledgements.filter(({ brought }) => brought.trim()).map(({ lens }) => lens);
  if (acknowledgements.length !== lenses.length || !lenses.every((lens) => acknowledged.includes(lens)))
    return `Acknowledge each of these notes once, by its lens's name, and no other: ${series(lenses)}.`;
  if (!synthesis.converged && !synthesis.about_the_question.trim())
    return "Say what the failure to converge shows about the question.";
  const ends = synthesis.way_forward.trim() && synthesis.ending.some((one) => one.trim());
  return ends ? null : "It must recommend a way forward, and end as the charge says.";
}

function wordsOf(synthesis: Synthesis): string {
  return paragraphs(
    ...synthesis.acknowledgements.map(({ lens, brought }) => `On ${lens}: ${brought}`),
    ...synthesis.agreements.map((agreement) => `Agreed: ${agreement}`),
    ...synthesis.tensions.map(({ tension }) => `In tension: ${tension}`),
    synthesis.about_the_question,
    synthesis.way_forward,
    ...synthesis.ending,
  );
}
