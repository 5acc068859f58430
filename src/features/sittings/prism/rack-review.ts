import { z } from "zod";
import { count, paragraphs, series } from "../../../base/core/words.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { quotable } from "../../../kernel/disclosure/withdrawn.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Outcome, Plan } from "../engine/form.ts";
import { exactly } from "../engine/form.ts";
import { writtenUp } from "../engine/half-page.ts";
import { Page } from "../engine/page.ts";
import type { Sitting } from "../engine/sitting.ts";
import { factsOf } from "../engine/standing.ts";
import { synthesis } from "../engine/synthesis.ts";
import { lensesFor } from "../lenses/lens-file.ts";
import { Catches } from "./comparison.ts";
import { keeperOf, rackShown } from "./rack.ts";

const LACKS_SHOWN = 40;

type LensTally = ReturnType<typeof tallyOf>;

const Review = z.object({
  on_the_counts: z.string().describe("What the counts mean, above all for the lenses that catch nothing."),
  missing: z.array(z.string()).describe("Each missing lens, with what it would notice."),
});

export function planRackReview(view: LibraryView): Plan {
  const { model, remembers } = keeperOf(view);
  const typical = { seats: [keeperOf(view)], prompt: "prism-rack-review", words: 300 };
  return {
    calls: exactly(1),
    remembering: exactly(Number(remembers)),
    models: [model],
    typical,
    topicless: true,
  };
}

/** Code counts, and the keeper says what the counts mean. */
export async function reviewRack(sitting: Sitting): Promise<Outcome> {
  const { view } = sitting;
  const compared = () => factsOf(view, "prism", Catches).filter(({ read }) => read.length > 0);
  const counted = await sitting.once("counted", z.array(z.int()), () =>
    compared().map(({ number }) => number),
  );
  const earlier = compared().filter(({ number }) => counted.includes(number));
  const tallies = lensesFor(view, "prism").map(({ id }) => tallyOf(id, earlier));
  const counts =
    earlier.length > 0
      ? countsText(tallies, earlier.length)
      : "No readings have been compared yet, so there is nothing to count.";
  const bench = { heard: [] };
  const said = await sitting.insist(
    "review",
    keeperOf(view),
    synthesis(sitting, bench, "what the counts show of the rack.", {
      prompt: "prism-rack-review",
      shape: Review,
      holdings: false,
      material: [rackShown(view), `# The counts\n\n${counts}\n\n`, ...lacksIn(view, earlier)],
      check: ({ on_the_counts }) =>
        on_the_counts.trim() ? null : "Say what the counts mean, or that they are too few.",
      say: ({ on_the_counts, missing }) =>
        paragraphs(on_the_counts, ...missing.map((lens) => `Missing: ${lens}`)),
    }),
  );

  const page = new Page(view).heading("What each lens has caught").frame(counts);
  page
    .byline(said)
    .excerpt(said, said.answer.on_the_counts)
    .heading("Which lenses are missing")
    .excerpts(said, said.answer.missing, "None was named.")
    .frame(
      "Nothing was changed. `carrel lenses import` proposes new lenses; to retire one, remove its file from `lenses/`.",
    );
  return {
    ...writtenUp(sitting, { bench, gist: said, made: page, minutes: new Page(view) }),
    files: { "rack-review.md": page },
    facts: { counted: earlier.map(({ number }) => number) },
  };
}

/** How many things a lens saw that others saw too, and how many it alone saw. */
function tallyOf(lens: string, sittings: Catches[]) {
  const caught = sittings.flatMap(({ catches }) => catches).filter((lenses) => lenses.includes(lens));
  const alone = caught.filter((lenses) => lenses.length === 1).length;
  const readings = sittings.filter(({ read }) => read.includes(lens)).length;
  return { lens, readings, shared: caught.length - alone, alone };
}

function countsText(tallies: LensTally[], sittings: number): string {
  const tried = tallies.filter(({ readings }) => readings > 0);
  const named = (some: LensTally[]): string => series(some.map(({ lens }) => lens)) || "none";
  return paragraphs(
    `Counted by code from ${count(sittings, "sitting")}. A catch is a thing that the keeper credited to a lens.`,
    [
      "| lens | readings | caught with others | caught alone |",
      "|---|--:|--:|--:|",
      ...tried.map(({ lens, readings, shared, alone }) => `| ${lens} | ${readings} | ${shared} | ${alone} |`),
    ].join("\n"),
    `**Never caught anything:** ${named(tried.filter(({ shared, alone }) => shared + alone === 0))}.`,
    `**Not yet tried:** ${named(tallies.filter(({ readings }) => readings === 0))}.`,
  );
}

/** For the keeper only. Copied into the result, these words would outlive a `/withhold` of their own sitting. */
function lacksIn(view: LibraryView, earlier: Catches[]): Piece[] {
  const pointers = earlier.flatMap(({ lacked }) => (lacked && quotable(view, lacked) ? lacked : []));
  const lacks = pointers
    .slice(-LACKS_SHOWN)
    .flatMap((pointer) => ["- ", ...Reading.at(view, pointer).quotations(), "\n"]);
  return lacks.length > 0 ? ["# What you said the rack lacked\n\n", ...lacks] : [];
}
