import { misuse } from "../../../base/core/errors.ts";
import { code } from "../../../base/core/markdown-text.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { castFileOf } from "../casts.ts";
import type { Asked, Form, Outcome, Plan } from "../engine/form.ts";
import { exactly } from "../engine/form.ts";
import { writtenUp } from "../engine/half-page.ts";
import { Page } from "../engine/page.ts";
import type { Sitting } from "../engine/sitting.ts";
import { lensesFor } from "../lenses/lens-file.ts";
import { backgroundFor, backgroundText, documentsOn, namedDocuments } from "./background.ts";
import { compare } from "./comparison.ts";
import { namedLenses, pickLenses } from "./picking.ts";
import { keeperOf, seatFor } from "./rack.ts";
import { planRackReview, reviewRack } from "./rack-review.ts";
import { readThrough } from "./reading.ts";

const SEVERAL = { least: 3, most: 7 };
const HEADING = "What was noticed";
const ONE = exactly(1);

type Mode = Pick<Form, "settings" | "plan" | "sit">;

const USUAL: Mode = { settings: ["lens", "lenses"], plan: planReadings, sit: readAndCompare };
const MODES: Record<string, Mode> = {
  prism: USUAL,
  "deep-cut": { settings: ["lens", "lenses", "background"], plan: planDeepCut, sit: cutDeep },
  "rack-review": { settings: [], plan: planRackReview, sit: reviewRack },
};

export const prism: Form = {
  name: "prism",
  takes: "[deep-cut|rack-review] [lenses=A,B,C] [background=FILE,FILE] MATTER",
  does: "has several lenses say what they notice, with no advice, and compares what they saw",
  modes: () => Object.keys(MODES),
  settings: ["lens", "lenses", "background"],

  plan(view, asked) {
    const mode = MODES[asked.mode] ?? USUAL;
    // Taken as the topic, these words would convene the wrong sitting at her expense.
    const [spaced] = (mode === USUAL && /^(deep cut|rack review)\b/i.exec(asked.topic)) || [];
    if (spaced) throw misuse(prism, `${code(spaced.toLowerCase().replace(" ", "-"))} takes a hyphen.`);
    const stray = prism.settings.find((name) => name in asked.settings && !mode.settings.includes(name));
    if (stray)
      throw misuse(
        prism,
        `${code(`${stray}=`)} is not for ${mode === USUAL ? "a plain prism, only for a deep cut" : "a rack review"}.`,
      );
    return mode.plan(view, asked);
  },

  sit: (sitting) => (MODES[sitting.opening.mode] ?? USUAL).sit(sitting),
};

function planReadings(view: LibraryView, { settings }: Asked): Plan {
  const keeper = keeperOf(view);
  const named = namedLenses(view, settings, SEVERAL);
  const lenses = named ?? lensesFor(view, "prism");
  const picking = named ? 0 : 1;
  return {
    calls: {
      least: picking + (named?.length ?? SEVERAL.least) + 1,
      most: picking + Math.min(lenses.length, SEVERAL.most) + 1,
    },
    remembering: exactly(Number(keeper.remembers)),
    models: [keeper.model, ...lenses.map((lens) => seatFor(view, lens).model)],
    typical: { seats: lenses.map((lens) => seatFor(view, lens)), prompt: "prism-reading", words: 250 },
  };
}

async function readAndCompare(sitting: Sitting): Promise<Outcome> {
  const { lenses, page: choice } = await pickLenses(sitting, SEVERAL);
  const readings = await Promise.all(lenses.map((lens) => readThrough(sitting, lens)));
  const { page: comparison, facts, bench, gist } = await compare(sitting, readings);

  const minutes = new Page(sitting.view).append(choice).heading("The readings");
  for (const { page } of readings) minutes.append(page);
  const files = {
    "choice.md": choice,
    ...Object.fromEntries(readings.map(({ heard, page }) => [`readings/${heard.seat.id}.md`, page])),
    "comparison.md": sitting.page().append(comparison),
  };
  return {
    ...writtenUp(sitting, { bench, gist, heading: HEADING, minutes: minutes.append(comparison) }),
    files,
    facts,
  };
}

function planDeepCut(view: LibraryView, { settings }: Asked): Plan {
  namedDocuments(view, settings.background);
  const model = castFileOf(view, "prism")["deep-cut"];
  const named = namedLenses(view, settings, ONE);
  const typical: Plan["typical"] = {
    seats: (named ?? lensesFor(view, "prism")).map((lens) => seatFor(view, lens)),
    prompt: "prism-deep-cut",
    words: 900,
    passages: (agents, topic) =>
      documentsOn(agents, topic, settings.background, agents.cast.bindingFor(model)).flatMap(
        ({ passages }) => passages,
      ),
  };
  if (named) return { calls: ONE, models: [model], typical };
  const keeper = keeperOf(view);
  return {
    calls: exactly(2),
    remembering: exactly(Number(keeper.remembers)),
    models: [keeper.model, model],
    typical,
  };
}

async function cutDeep(sitting: Sitting): Promise<Outcome> {
  const { view } = sitting;
  const model = castFileOf(view, "prism")["deep-cut"];
  const { lenses, page: choice } = await pickLenses(sitting, ONE);
  const [lens] = lenses;
  if (!lens) throw new Error("A deep cut has one lens.");
  const documents = await backgroundFor(sitting, sitting.bindingOf(seatFor(view, { ...lens, model })));
  const passages = documents.flatMap((document) => document.passages);
  const { page, heard, gist = page } = await readThrough(sitting, lens, { model, passages });

  choice.frame(backgroundText(view, documents));
  const made = new Page(view).append(choice).heading("The reading").append(page);
  return {
    ...writtenUp(sitting, {
      bench: { heard: [heard] },
      gist,
      heading: HEADING,
      made,
      minutes: new Page(view),
    }),
    files: { "choice.md": choice, [`readings/${lens.id}.md`]: page },
    facts: { lens: lens.id },
  };
}
