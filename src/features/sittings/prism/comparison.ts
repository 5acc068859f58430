import { z } from "zod";
import { plain } from "../../../base/core/markdown-text.ts";
import { PointerText } from "../../../base/core/pointer.ts";
import { paragraphs, series } from "../../../base/core/words.ts";
import { Numbering } from "../../../kernel/agents/numbering.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import type { Account } from "../engine/half-page.ts";
import { Page } from "../engine/page.ts";
import { asHeard, isPresent, pointerIn } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import { gistWords, synthesis } from "../engine/synthesis.ts";
import { lensesFor } from "../lenses/lens-file.ts";
import { adviceIn, NOTICED } from "./advice.ts";
import { keeperOf, rackShown, seatFor } from "./rack.ts";
import type { LensReading } from "./reading.ts";

const Comparison = z.object({
  seen: z.array(
    z.object({
      what: z.string(),
      sentences: z
        .array(z.int())
        .describe("The numbers of the sentences that show it, in every reading that saw it."),
    }),
  ),
  none_saw: z.array(z.string()),
  rack_lacked: z.string().describe("The missing lens, and what it might have caught here."),
});
type Comparison = z.infer<typeof Comparison>;

/** The `facts` of a prism sitting whose readings were compared. */
export const Catches = z.object({
  /** The lenses that gave a reading. An absent one had no chance to catch anything. */
  read: z.array(z.string()),
  /** For each thing that was seen, the lenses that saw it. */
  catches: z.array(z.array(z.string())),
  /** Where the keeper said which lens the rack lacked. */
  lacked: PointerText.nullable(),
});
export type Catches = z.infer<typeof Catches>;

/** The keeper points at sentences. Whose they are, and so whether several saw a thing or one, is for code to say. */
export async function compare(
  sitting: Sitting,
  readings: LensReading[],
): Promise<Pick<Account, "bench" | "gist"> & { page: Page; facts: Catches }> {
  const { view } = sitting;
  const page = new Page(view);
  const all = readings.map(({ heard }) => heard);
  const present = all.filter(isPresent);
  const read = present.map(({ seat }) => seat.id);
  const unpicked = lensesFor(view, "prism").filter(({ id }) => !all.some(({ seat }) => seat.id === id));
  const bench = { heard: all, uncalled: unpicked.map((lens) => seatFor(view, lens)) };
  if (present.length === 0) {
    const gist = new Page(view).frame("**No lens gave a reading,** so there is nothing to compare.");
    return { bench, gist, page, facts: { read, catches: [], lacked: null } };
  }

  const numbering = new Numbering();
  for (const { heard, tally } of readings)
    if (isPresent(heard))
      numbering.show(
        paragraphs(`## The reading of ${heard.seat.id}`, tally),
        Reading.at(view, pointerIn(heard)),
      );
  const lensesAt = (sentences: number[]): string[] => {
    const speeches = numbering.cited(sentences).map(({ reading }) => reading.id);
    return present.filter(({ speech }) => speeches.includes(speech ?? "")).map(({ seat }) => seat.id);
  };
  const said = await sitting.insist(
    "comparison",
    keeperOf(view),
    synthesis(sitting, bench, NOTICED, {
      prompt: "prism-comparison",
      shape: Comparison,
      material: [
        rackShown(view),
        "# The readings\n\n",
        ...numbering.pieces,
        ...asHeard(view, ...all.filter((heard) => !isPresent(heard))),
      ],
      check(answer) {
        if (answer.seen.some(({ what, sentences }) => !what.trim() || lensesAt(sentences).length === 0))
          return "For each thing seen, say what it is, and give the number of at least one sentence that shows it.";
        if (!answer.rack_lacked.trim()) return "Say which lens the rack lacked, or why it lacked none.";
        return adviceIn(paragraphs(wordsOf(answer), gistWords(answer)));
      },
      say: wordsOf,
    }),
  );

  const { none_saw, rack_lacked } = said.answer;
  const seen = said.answer.seen.map((one) => ({ ...one, lenses: lensesAt(one.sentences) }));
  const several = seen.filter(({ lenses }) => lenses.length > 1);
  const lone = seen.filter(({ lenses }) => lenses.length === 1);
  page
    .heading("What several saw")
    .frame(`From here on, the comparison is by ${plain(said.seat.name)} (${page.modelOf(said)}).`)
    .frame(several.length === 0 && "No two lenses saw the same thing.");
  for (const { what, lenses } of several)
    page.frame(series(lenses.map((id) => `**${id}**`))).excerpt(said, what);
  page.heading("What only one saw").frame(lone.length === 0 && "Nothing was credited to one lens alone.");
  for (const { what, lenses, sentences } of lone) {
    page.frame(`**${lenses[0]}**`).excerpt(said, what).frame("In the lens's own words:");
    for (const pointer of numbering.pointers(sentences)) page.quote(pointer);
  }
  page.heading("What none saw").excerpts(said, none_saw, "Nothing was named.");
  page.heading("Which lens the rack lacked").excerpt(said, rack_lacked);
  return {
    bench,
    gist: said,
    page,
    facts: { read, catches: seen.map(({ lenses }) => lenses), lacked: pointerIn(said, rack_lacked) },
  };
}

function wordsOf({ seen, none_saw, rack_lacked }: Comparison): string {
  return paragraphs(
    ...seen.map(({ what }) => `Seen: ${what}`),
    ...none_saw.map((what) => `None saw: ${what}`),
    `The rack lacked: ${rack_lacked}`,
  );
}
