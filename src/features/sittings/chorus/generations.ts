import { z } from "zod";
import { sentencesOf } from "../../../base/core/sentences.ts";
import { count, paragraphs } from "../../../base/core/words.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { castFileOf } from "../casts.ts";
import type { Outcome } from "../engine/form.ts";
import { writtenUp } from "../engine/half-page.ts";
import { Page } from "../engine/page.ts";
import { asHeard, type Heard, isPresent, pointerIn, type Seat } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import { synthesis } from "../engine/synthesis.ts";
import { Members } from "./members.ts";
import { faultInQuestions, isQuestion, Questions } from "./parts.ts";
import { draftIndexChange, faultInIndex, IndexChange, indexWords, showIndexChange } from "./shared-index.ts";

/** It opens each speech, so that it stays with the words in a search, a memory call or an adjourned sitting. */
const LABEL = "*Moral imagination.*";
const NOTICE =
  "**All of this is moral imagination.** The advocates are models. None is a real person, none is a witness to the past, and none knows the future.";
const MOST_STATEMENTS = 5;
const NAMES_ITSELF =
  /\b(?:[Mm]y name (?:is|was) \p{Lu}|(?:I am|I'm|I’m|I was|[Ss]peaking as) \p{Lu}[\p{L}.]+ \p{Lu}\p{Ll}|I, \p{Lu}\p{Ll}+)/u;

const Statements = z.object({
  statements: z.array(
    z.object({
      words: z.string(),
      basis: z
        .enum(["holdings", "reconstruction"])
        .describe("`holdings` only when the words cite a passage by its label."),
    }),
  ),
});
const Minutes = z.object({ minutes: z.array(z.string()), ...IndexChange.shape });

/** An advocate is a lens: it has no past, and gets no memory. */
export function advocateFor(view: LibraryView, generation: number): Seat {
  const cast = castFileOf(view, "chorus").generations;
  const [distance, side] = [Math.abs(generation), generation < 0 ? "before" : "after"];
  return {
    tier: "lens",
    id: `${side}-${distance}`,
    name: `${count(distance, "generation")} ${side} (about ${distance * cast.years} years ${generation < 0 ? "ago" : "on"})`,
    model: distance >= cast["distant-from"] ? cast.distant : cast.near,
    charter: "",
    remembers: false,
  };
}

/** The steward seats the advocates, they speak unseen by each other, and the steward keeps the minutes. */
export async function generations(sitting: Sitting, wanted: number[]): Promise<Outcome> {
  const { view, opening } = sitting;
  const members = await Members.gather(sitting);
  const seated = await sitting.once("generations", z.array(z.int()), () => wanted);
  const advocates = seated.map((generation) => ({ generation, seat: advocateFor(view, generation) }));
  const seating = await members.insist("seat", "steward", {
    prompt: "chorus-generations-seat",
    clerical: true,
    shape: z.object({
      charges: z.array(z.object({ seat: z.enum(advocates.map(({ seat }) => seat.id)), charge: z.string() })),
    }),
    material: [`# The seats\n\n${advocates.map(({ seat }) => `- ${seat.id}: ${seat.name}\n`).join("")}\n`],
    say: ({ charges }) =>
      paragraphs(LABEL, ...charges.map(({ seat, charge }) => `To ${seat}: ${charge.trim()}`)),
    check({ charges }) {
      const charged = new Set(charges.filter(({ charge }) => charge.trim()).map(({ seat }) => seat));
      return charged.size === seated.length && charges.length === seated.length
        ? null
        : "Give each seat one charge.";
    },
  });
  const speeches = await Promise.all(
    advocates.map(({ generation, seat }) => {
      const charge = seating.answer.charges.find((one) => one.seat === seat.id)?.charge ?? "";
      const material = [
        "# Your charge\n\n",
        ...Reading.at(view, pointerIn(seating, charge)).quotations(),
        "\n\n",
      ];
      return (generation < 0 ? hearPast : hearFuture)(sitting, seat, material);
    }),
  );
  const bench = { heard: speeches };
  const gives =
    "what her matter would commit other generations to, as the advocates imagined it. Give no advice and no forecast.";
  const minutes = await members.insist(
    "minutes",
    "steward",
    synthesis(sitting, bench, gives, {
      prompt: "chorus-generations-minutes",
      shape: Minutes,
      material: ["# What the advocates said\n\n", ...asHeard(view, ...speeches)],
      say: (answer) => paragraphs(LABEL, ...answer.minutes, ...indexWords(answer)),
      check: (answer) =>
        answer.minutes.some((one) => one.trim()) ? faultInIndex(answer) : "It must keep the minutes.",
    }),
  );

  const kept = new Page(view).heading("The minutes of this moral imagination");
  kept.byline(minutes).excerpts(minutes, minutes.answer.minutes);
  const page = members.page();
  const past = seated.filter((generation) => generation < 0).length;
  showAdvocates(page, "Those who came before", speeches.slice(0, past));
  showAdvocates(page, "Those who come after", speeches.slice(past));
  showIndexChange(page.append(kept), minutes);
  const labelled = (): Page => new Page(view).frame(NOTICE);
  return {
    ...writtenUp(sitting, {
      bench,
      gist: minutes,
      heading: "What was imagined",
      notices: [NOTICE, members.warning],
      minutes: page,
    }),
    files: {
      "minutes.md": labelled().append(kept),
      "seating.md": labelled().speech(seating),
      ...Object.fromEntries(
        speeches.map((speech) => [`advocates/${speech.seat.id}.md`, labelled().speech(speech)]),
      ),
    },
    facts: { ...members.facts, generations: seated },
    draft: (draft) => draftIndexChange(draft, opening.number, members.index, minutes),
  };
}

/** Here the label is part of the frame, or the verifier would take it for a claim. */
function showAdvocates(page: Page, heading: string, speeches: Heard[]): void {
  if (speeches.length > 0) page.heading(heading);
  for (const heard of speeches) {
    if (!isPresent(heard)) page.speech(heard);
    else
      page
        .frame(`**${heard.seat.name}** · moral imagination · ${page.modelOf(heard)}`)
        .excerpt(heard, heard.text.slice(LABEL.length));
  }
}

function hearPast(sitting: Sitting, seat: Seat, material: Piece[]): Promise<Heard> {
  return sitting.ask(`advocate ${seat.id}`, seat, {
    prompt: "chorus-generations-past",
    shape: Statements,
    material,
    say: ({ statements }) =>
      paragraphs(
        LABEL,
        ...statements.map(
          ({ words, basis }) =>
            `${basis === "holdings" ? "From the holdings" : "Reconstruction"}: ${words.replace(/\s+/g, " ").trim()}`,
        ),
      ),
    check({ statements }) {
      const fits = statements.length >= 1 && statements.length <= MOST_STATEMENTS;
      if (!fits || statements.some(({ words }) => !words.trim()))
        return `Make 1 to ${MOST_STATEMENTS} statements.`;
      if (statements.some(({ words, basis }) => basis === "holdings" && !/\[S\d/.test(words)))
        return "A statement that cites no passage by its label is a reconstruction, and must say so.";
      return impersonationIn(statements.map(({ words }) => words));
    },
  });
}

function hearFuture(sitting: Sitting, seat: Seat, material: Piece[]): Promise<Heard> {
  return sitting.ask(`advocate ${seat.id}`, seat, {
    prompt: "chorus-generations-future",
    shape: Questions,
    material,
    say: ({ questions }) => paragraphs(LABEL, ...questions.map((question) => question.trim())),
    check(answer) {
      const asserts = answer.questions
        .flatMap((question) => sentencesOf(question))
        .some(({ text }) => !isQuestion(text));
      if (asserts) return "You may only ask, and never predict: every sentence must be a question.";
      return faultInQuestions(answer) ?? impersonationIn(answer.questions);
    },
  });
}

function impersonationIn(said: string[]): string | null {
  return said.some((words) => NAMES_ITSELF.test(words))
    ? "You speak for a generation, and never as a named person."
    : null;
}
