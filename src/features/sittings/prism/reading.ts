import { castFileOf } from "../casts.ts";
import { Page } from "../engine/page.ts";
import { type Heard, isPresent } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import type { Lens } from "../lenses/lens-file.ts";
import { adviceIn } from "./advice.ts";
import { INSTRUMENTS, prose } from "./instruments.ts";
import { seatFor } from "./rack.ts";

const LEAST_WORDS_AT_LENGTH = 500;
const BORROWED = "*This lens borrows a framework from a living culture, and speaks for none of its people.*";

export interface LensReading {
  heard: Heard;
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
  const heard = await sitting.ask(`reading ${lens.id}`, seat, {
    prompt: deep ? "prism-deep-cut" : "prism-reading",
    shape: form.shape,
    material: form.given ? [form.given] : [],
    ...(deep && { holdings: deep.passages }),
    check: (answer) => form.fault(answer) ?? adviceIn(form.say(answer)),
    say: form.say,
  });
  const page = new Page(view).speech(heard);
  if (!isPresent(heard)) return { heard, tally: null, page };
  const tally = form.tally?.(heard.answer) ?? null;
  return { heard, tally, page: page.frame(tally, lens["living-culture"] && BORROWED) };
}
