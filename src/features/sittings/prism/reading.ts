import { castFileOf } from "../casts.ts";
import { Page } from "../engine/page.ts";
import { type Heard, isPresent } from "../engine/said.ts";
import type { Question } from "../engine/seat-caller.ts";
import type { Sitting } from "../engine/sitting.ts";
import { type Gist, gistWords, synthesis } from "../engine/synthesis.ts";
import type { Lens } from "../lenses/lens-file.ts";
import { adviceIn, NOTICED } from "./advice.ts";
import { INSTRUMENTS, prose } from "./instruments.ts";
import { seatFor } from "./rack.ts";

const LEAST_WORDS_AT_LENGTH = 500;
const BORROWED = "*This lens borrows a framework from a living culture, and speaks for none of its people.*";

export interface LensReading {
  heard: Heard;
  /** Only a deep cut has one. */
  gist: Heard<Gist> | undefined;
  /** What code counted in it. */
  tally: string | null;
  /** The reading word for word, under its byline. */
  page: Page;
}

/** A lens gets the raw material, and nothing of the keeper's. `deep` makes it a deep cut: one long reading, with documents. */
export async function readThrough(
  sitting: Sitting,
  lens: Lens,
  deep?: { model: string; passages: string[] },
): Promise<LensReading> {
  const { view } = sitting;
  const form = lens.instrument
    ? INSTRUMENTS[lens.instrument](castFileOf(view, "prism"))
    : prose(deep ? LEAST_WORDS_AT_LENGTH : 1);
  const seat = seatFor(view, deep ? { ...lens, model: deep.model } : lens);
  const step = `reading ${lens.id}`;
  const question: Question<object> = {
    prompt: deep ? "prism-deep-cut" : "prism-reading",
    shape: form.shape,
    material: form.given ? [form.given] : [],
    ...(deep && { holdings: deep.passages }),
    check: (answer) => form.fault(answer) ?? adviceIn(form.say(answer)),
    say: form.say,
  };
  // Nobody compares a deep cut, so its lens writes the half page too.
  const gist =
    deep &&
    (await sitting.ask(
      step,
      seat,
      synthesis(sitting, { heard: [] }, NOTICED, {
        ...question,
        check: (answer) => question.check?.(answer) ?? adviceIn(gistWords(answer)),
      }),
    ));
  const heard = gist ?? (await sitting.ask(step, seat, question));
  const page = new Page(view).byline(heard);
  if (!isPresent(heard)) return { heard, gist, tally: null, page };
  page.excerpt(heard, gist && isPresent(gist) ? heard.text.replace(gistWords(gist.answer), "") : heard.text);
  const tally = form.tally?.(heard.answer) ?? null;
  return { heard, gist, tally, page: page.frame(tally, lens["living-culture"] && BORROWED) };
}
