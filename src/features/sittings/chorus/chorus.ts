import { misuse } from "../../../base/core/errors.ts";
import { code } from "../../../base/core/markdown-text.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { castFileOf } from "../casts.ts";
import type { Form, Plan } from "../engine/form.ts";
import { exactly } from "../engine/form.ts";
import { listIn } from "../engine/request.ts";
import { VOICES } from "./call.ts";
import { FURTHEST_GENERATION, Generation } from "./cast.ts";
import { deliberate } from "./deliberate.ts";
import { advocateFor, generations } from "./generations.ts";
import { ONE_MODEL, type Part, seatFor } from "./members.ts";
import { TENDERS, tending } from "./tending.ts";
import { weave } from "./weave.ts";

export const chorus: Form = {
  name: "chorus",
  takes: "[deliberate|weave|tending|generations] [seats=-1,+1] QUESTION",
  does: "has voices with memories deliberate, weave a draft, tend the grove, or speak for other generations",
  modes: () => ["deliberate", "council", "weave", "tending", "generations"],
  settings: ["seats"],

  plan(view, { mode, settings }) {
    if (settings.seats !== undefined && mode !== "generations")
      throw misuse(chorus, "Only `generations` takes `seats`. Otherwise the convener calls the voices.");
    const modelsOf = (...parts: Part[]): string[] => parts.map((part) => seatFor(view, part).model);
    const remark: Plan["remark"] = (bindings) => (bindings.length === 1 ? ONE_MODEL : null);
    const typical = { seats: VOICES.map((part) => seatFor(view, part)), prompt: "chorus-speak", words: 200 };
    if (mode === "tending") {
      // With nothing to read, nobody is called.
      const each = { least: 0, most: TENDERS.length };
      return {
        calls: each,
        remembering: each,
        models: modelsOf(...TENDERS),
        typical,
        topicless: true,
        silent: true,
      };
    }
    if (mode === "generations") {
      const advocates = generationsIn(view, settings.seats).map((seat) => advocateFor(view, seat).model);
      const models = [...modelsOf("steward"), ...advocates];
      return { calls: exactly(advocates.length + 2), remembering: exactly(1), models, typical, remark };
    }
    // The convener calls and closes. In a weave it may also revise, and each voice is asked again, to sign.
    const calls =
      mode === "weave" ? { least: 4, most: 3 + 2 * VOICES.length } : { least: 3, most: 2 + VOICES.length };
    const remembering = { least: 1, most: 1 + VOICES.length };
    return { calls, remembering, models: modelsOf("convener", ...VOICES), typical, remark };
  },

  sit(sitting) {
    const { mode, settings } = sitting.opening;
    if (mode === "generations") return generations(sitting, generationsIn(sitting.view, settings.seats));
    if (mode === "tending") return tending(sitting);
    return mode === "weave" ? weave(sitting) : deliberate(sitting);
  },
};

/** Those that she names, or else the cast's, from the earliest to the latest. */
function generationsIn(view: LibraryView, setting: string | undefined): number[] {
  const named = listIn(setting).flatMap((written) => {
    const [, sign, digits] = /^([-−+±]?)(\d+)$/.exec(written) ?? [];
    const distance = Generation.safeParse(Number(digits)).data;
    if (distance === undefined)
      throw misuse(
        chorus,
        `${code(written)} is no seat. Count generations from yours: -1 to -${FURTHEST_GENERATION} before, and +1 to +${FURTHEST_GENERATION} after.`,
      );
    return sign === "±" ? [-distance, distance] : sign === "-" || sign === "−" ? -distance : distance;
  });
  if (new Set(named).size < named.length)
    throw misuse(chorus, "A generation is named twice, and can have only one seat.");
  const seats = named.length > 0 ? named : castFileOf(view, "chorus").generations.seats;
  return seats.toSorted((a, b) => a - b);
}
