import { z } from "zod";
import { paragraphs } from "../../../base/core/words.ts";
import { Numbering } from "../../../kernel/agents/numbering.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { castFileOf } from "../casts.ts";
import { Page } from "../engine/page.ts";
import { type Heard, isPresent, officerSeat } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import { type Gist, synthesis } from "../engine/synthesis.ts";
import { benchOf, headingOf, type Minute, sourceOf } from "./minutes.ts";

const sentences = z.array(z.int()).describe("The numbers of the sentences that show it, from each mind.");

/** There is no place here for a recommendation or a verdict. The deciding is hers. */
const Report = z.object({
  met: z.array(
    z.object({
      where: z.string().describe("A point that both took up."),
      agreed: z.boolean().describe("False if they understood each other there, and still differ."),
      sentences,
    }),
  ),
  passed: z.array(z.object({ where: z.string().describe("Where they talked past each other."), sentences })),
  missed: z.array(z.string()).describe("What is in the raw material, and neither took up."),
});
type Report = z.infer<typeof Report>;

/** The Interlocutor points at sentences, and code quotes them. */
export async function hearInterlocutor(
  sitting: Sitting,
  minutes: Minute[],
): Promise<{ gist: Heard<Gist>; page: Page; differed: boolean }> {
  const { view } = sitting;
  const numbering = new Numbering();
  for (const minute of minutes) {
    if (minute.words) numbering.show(headingOf(minute), Reading.at(view, minute.words));
    else numbering.pieces.push(`${headingOf(minute)}\n\n`);
  }
  const mindsIn = (numbers: number[]): number => {
    const speeches = numbering.cited(numbers).map(({ reading }) => reading.id);
    const cited = minutes.filter(({ heard }) => isPresent(heard) && speeches.includes(heard.speech ?? ""));
    return new Set(cited.map(({ mind }) => mind.id)).size;
  };
  const seat = officerSeat("interlocutor", "The Interlocutor", castFileOf(view, "colloquy").interlocutor);
  const gives = "what each mind came to. Give no recommendation, and do not say who was right.";
  const report = await sitting.ask(
    "report",
    seat,
    synthesis(sitting, benchOf(minutes), gives, {
      prompt: "colloquy-interlocutor",
      shape: Report,
      material: ["# The minutes\n\n", ...numbering.pieces],
      check({ met, passed, missed }) {
        if (met.some((point) => mindsIn(point.sentences) < 2))
          return "Wherever they met, give the number of a sentence from each of the two.";
        if (passed.some((point) => mindsIn(point.sentences) < 1))
          return "Wherever they passed each other, give the numbers of the sentences that show it.";
        const points = [...[...met, ...passed].map(({ where }) => where), ...missed];
        return points.every((point) => point.trim()) ? null : "A point is empty. Say it, or leave it out.";
      },
      say: wordsOf,
    }),
  );

  const page = new Page(view).heading("The Interlocutor's report");
  if (!isPresent(report)) return { gist: report, page: page.speech(report), differed: false };
  const { met, passed, missed } = report.answer;
  const show = (label: string, point: Report["passed"][number]): void => {
    page.frame(label).excerpt(report, point.where);
    for (const pointer of numbering.pointers(point.sentences))
      page.frame(`${sourceOf(minutes, pointer)}:`).quote(pointer);
  };
  page.frame(`By ${page.modelOf(report)}.`, "#### Where they met", met.length === 0 && "Nowhere.");
  for (const point of met) show(point.agreed ? "**They agreed:**" : "**They differed:**", point);
  page.frame("#### Where they passed each other", passed.length === 0 && "Nowhere.");
  for (const point of passed) show("**They passed:**", point);
  page.frame("#### What both missed").excerpts(report, missed, "Nothing was named.");
  return { gist: report, page, differed: met.some(({ agreed }) => !agreed) };
}

function wordsOf({ met, passed, missed }: Report): string {
  return paragraphs(
    ...met.map(({ where, agreed }) => `They met, and ${agreed ? "agreed" : "differed"}: ${where}`),
    ...passed.map(({ where }) => `They passed each other: ${where}`),
    ...missed.map((point) => `Both missed: ${point}`),
  );
}
