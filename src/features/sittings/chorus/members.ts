import { z } from "zod";
import { plain } from "../../../base/core/markdown-text.ts";
import { paragraphs } from "../../../base/core/words.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { castFileOf } from "../casts.ts";
import type { Outcome } from "../engine/form.ts";
import { Page } from "../engine/page.ts";
import { type Heard, isPresent, type Said, type Seat, voiceSeat, wordCount } from "../engine/said.ts";
import type { Question } from "../engine/seat-caller.ts";
import type { Sitting } from "../engine/sitting.ts";
import { factsOf } from "../engine/standing.ts";
import type { ChorusCast } from "./cast.ts";
import { IndexLine, indexShown, sharedIndex } from "./shared-index.ts";

export type Part = keyof ChorusCast["parts"];

const INTRODUCTION_WORDS = 60;
const Names = z.array(z.string());

export const ONE_MODEL =
  "**Every seat is bound to one model.** They will share its blind spots, so their agreement counts for less. Each voice's model is set in `voices/`, and `--model` overrides them all.";

export function seatFor(view: LibraryView, part: Part): Seat {
  return voiceSeat(view, castFileOf(view, "chorus").parts[part]);
}

/** The chorus at one sitting. Each voice is shown the shared index, and introduces itself if she has not met it. */
export class Members {
  readonly sitting: Sitting;
  readonly index: IndexLine[];
  private readonly met: Set<string>;
  private readonly introductions: Said<object>[] = [];

  private constructor(sitting: Sitting, index: IndexLine[], met: string[]) {
    this.sitting = sitting;
    this.index = index;
    this.met = new Set(met);
  }

  static async gather(sitting: Sitting): Promise<Members> {
    const { view } = sitting;
    const { index, met } = await sitting.once(
      "company",
      z.object({ index: z.array(IndexLine), met: Names }),
      () => ({ index: sitting.maySee("transcript") ? sharedIndex(view) : [], met: voicesMet(view) }),
    );
    return new Members(sitting, index, met);
  }

  ask<Answer extends object>(step: string, part: Part, question: Question<Answer>): Promise<Heard<Answer>> {
    return this.hear(part, question, (seat, put) => this.sitting.ask(step, seat, put));
  }

  insist<Answer extends object>(step: string, part: Part, question: Question<Answer>): Promise<Said<Answer>> {
    return this.hear(part, question, (seat, put) => this.sitting.insist(step, seat, put));
  }

  get warning(): string | false {
    return this.sitting.opening.bindings.length === 1 && ONE_MODEL;
  }

  /** How the minutes go on, after the half page. */
  page(): Page {
    const page = new Page(this.sitting.view);
    if (this.introductions.length > 0) page.heading("Introductions");
    for (const said of this.introductions)
      page.frame(`**${plain(said.seat.name)}**`).excerpt(said, introductionIn(said.answer));
    return page;
  }

  get facts(): NonNullable<Outcome["facts"]> {
    return { introduced: this.introductions.map(({ seat }) => seat.id) };
  }

  private async hear<Answer extends object, Result extends Heard<Answer>>(
    part: Part,
    question: Question<Answer>,
    put: (seat: Seat, question: Question<Answer>) => Promise<Result>,
  ): Promise<Result> {
    const { view } = this.sitting;
    const seat = seatFor(view, part);
    const material = [...indexShown(view, this.index), ...(question.material ?? [])];
    if (this.met.has(seat.id)) return put(seat, { ...question, material });
    const heard = await put(seat, withIntroduction(seat, { ...question, material }));
    const said: Heard<Answer> = heard;
    if (isPresent(said)) {
      this.met.add(seat.id);
      this.introductions.push(said);
    }
    return heard;
  }
}

/** An introduction counts once it is in the minutes of a sitting that still stands. */
function voicesMet(view: LibraryView): string[] {
  return factsOf(view, "chorus", z.object({ introduced: Names })).flatMap(({ introduced }) => introduced);
}

/** Asks for the introduction as one more field of the voice's first answer, so that it costs no call. */
function withIntroduction<Answer extends object>(seat: Seat, question: Question<Answer>): Question<Answer> {
  const { shape, check, say, material = [] } = question;
  if (!(shape instanceof z.ZodObject)) throw new Error("A voice of the chorus answers with an object.");
  const request = `# Introduce yourself\n\nShe has not met ${legible(seat.name)} before. In \`introduction\`, tell her what you are for and what to distrust in you, in at most ${INTRODUCTION_WORDS} words. Say nothing there about the matter.\n\n`;
  return {
    ...question,
    // The wider shape still holds all of `Answer`, which zod's types cannot follow.
    shape: z.object({ introduction: z.string(), ...shape.shape }) as unknown as z.ZodType<Answer>,
    material: [...material, request],
    check(answer) {
      const words = wordCount(introductionIn(answer));
      if (words < 1 || words > INTRODUCTION_WORDS)
        return `Your introduction has ${words} words, and must have 1 to ${INTRODUCTION_WORDS}.`;
      return check?.(answer) ?? null;
    },
    say: (answer) => paragraphs(introductionIn(answer), say?.(answer)),
  };
}

function introductionIn(answer: object): string {
  return "introduction" in answer ? String(answer.introduction).trim() : "";
}
