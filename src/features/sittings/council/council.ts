import { z } from "zod";
import { misuse } from "../../../base/core/errors.ts";
import { code, plain } from "../../../base/core/markdown-text.ts";
import { bullets, series } from "../../../base/core/words.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { castFileOf } from "../casts.ts";
import type { Form } from "../engine/form.ts";
import { exactly } from "../engine/form.ts";
import { writtenUp } from "../engine/half-page.ts";
import { Page } from "../engine/page.ts";
import { listIn } from "../engine/request.ts";
import { isPresent, lensSeat, officerSeat, wordCount } from "../engine/said.ts";
import type { Question } from "../engine/seat-caller.ts";
import type { Sitting } from "../engine/sitting.ts";
import { type Lens, lensesFor, lensOf } from "../lenses/lens-file.ts";
import { synthesise } from "./synthesis.ts";

const NAMED = { least: 3, most: 6 };
const PICKED = { least: 4, most: 5 };
const WORDS = { least: 200, most: 500 };

const Note = z.object({
  note: z.string().describe("What your lens sees in the matter, as prose."),
  recommendations: z.array(z.string()).describe("Two or three, each something that she could do."),
});
type Note = z.infer<typeof Note>;

export const council: Form = {
  name: "council",
  takes: "[exploratory|decision|validation|reflection] [lenses=A,B,C] QUESTION",
  does: "has several lenses write on a question unseen by each other, then a synthesis",
  modes: (view) => Object.keys(castFileOf(view, "council").types),
  settings: ["lenses"],

  plan(view, { settings }) {
    const cast = castFileOf(view, "council");
    const named = settings.lenses === undefined ? null : namedLenses(view, listIn(settings.lenses));
    const lenses = named ?? lensesFor(view, "council");
    if (!named && lenses.length < PICKED.least)
      throw misuse(
        council,
        `The library has fewer than ${PICKED.least} lenses for the convener to pick from, so name them.`,
      );
    const calls = named ? exactly(named.length + 1) : { least: PICKED.least + 2, most: PICKED.most + 2 };
    const models = [
      ...(named ? [] : [cast.convener]),
      ...lenses.map(({ model = cast.lenses }) => model),
      cast.synthesiser,
    ];
    const seats = lenses.map((lens) => lensSeat(lens, cast.lenses));
    return { calls, models, typical: { seats, prompt: "council-note", words: 350 } };
  },

  async sit(sitting) {
    const { view, opening } = sitting;
    const cast = castFileOf(view, "council");
    const type = cast.types[opening.mode];
    if (!type) throw misuse(council, `casts/council.yml no longer has the type ${code(opening.mode)}.`);
    const charge = [`# The charge of this council\n\n${type.charge}\n\n`];
    const chosen = opening.settings.lenses
      ? listIn(opening.settings.lenses).map((lens) => ({ lens, why: "" }))
      : await pickLenses(sitting, charge);
    const notes = await Promise.all(
      chosen.map(({ lens }) =>
        sitting.ask(`note ${lens}`, lensSeat(lensOf(view.main.rules, lens), cast.lenses), noteOn(charge)),
      ),
    );
    const unpicked = lensesFor(view, "council").filter(({ id }) => !chosen.some(({ lens }) => lens === id));
    const bench = { heard: notes, uncalled: unpicked.map((lens) => lensSeat(lens, cast.lenses)) };
    const { gist, page: synthesis, converged } = await synthesise(sitting, bench, charge, type["ends-in"]);

    const reasons = chosen
      .filter(({ why }) => why)
      .map(({ lens, why }) => `The convener chose **${lens}**: ${plain(why)}`);
    const minutes = new Page(view).append(synthesis).heading("The notes, in full").frame(bullets(reasons));
    for (const note of notes) minutes.speech(note);
    const files = notes.map((note) => [`notes/${note.seat.id}.md`, new Page(view).speech(note)]);
    const message = `Sitting ${opening.number} did not converge. That is a finding about the question: it may hold two questions, or turn on something that is not yet known. The minutes say why.`;
    return {
      ...writtenUp(sitting, { bench, gist, minutes }),
      files: {
        "synthesis.md": writtenUp(sitting, { bench, gist, minutes: synthesis }).minutes,
        ...Object.fromEntries(files),
      },
      facts: { lenses: notes.filter(isPresent).map(({ seat }) => seat.id), converged },
      findings: converged === false ? [{ kind: "no-convergence", message }] : [],
    };
  },
};

function namedLenses(view: LibraryView, names: string[]): Lens[] {
  const known = lensesFor(view, "council");
  const repeated = names.find((name, place) => names.indexOf(name) < place);
  if (repeated) throw misuse(council, `${code(repeated)} is named twice, and a lens can sit only once.`);
  if (names.length < NAMED.least || names.length > NAMED.most)
    throw misuse(
      council,
      `A council has ${NAMED.least} to ${NAMED.most} lenses, and this names ${names.length}.`,
    );
  return names.map((name) => {
    const lens = known.find(({ id }) => id === name);
    if (lens) return lens;
    const others = series(known.map(({ id }) => id));
    throw misuse(council, `The council has no lens ${code(name)}, only ${others}.`);
  });
}

async function pickLenses(sitting: Sitting, charge: Piece[]): Promise<{ lens: string; why: string }[]> {
  const lenses = lensesFor(sitting.view, "council");
  const convener = officerSeat("convener", "The convener", castFileOf(sitting.view, "council").convener);
  const { answer } = await sitting.insist("convene", convener, {
    prompt: "council-convener",
    shape: z.object({
      lenses: z.array(z.object({ lens: z.enum(lenses.map(({ id }) => id)), why: z.string() })),
    }),
    material: [...charge, `# The lenses\n\n${lenses.map((lens) => `- ${lens.id}: ${lens.for}\n`).join("")}`],
    check({ lenses: picked }) {
      const distinct = new Set(picked.map(({ lens }) => lens)).size;
      const fits = distinct === picked.length && distinct >= PICKED.least && distinct <= PICKED.most;
      return fits ? null : `Pick ${PICKED.least} or ${PICKED.most} lenses, each once.`;
    },
  });
  return answer.lenses;
}

function noteOn(charge: Piece[]): Question<Note> {
  const say = ({ note, recommendations }: Note): string =>
    `${note.trim()}\n\nRecommendations:\n\n${recommendations.map((one, place) => `${place + 1}. ${one.trim()}`).join("\n")}`;
  const check = ({ note, recommendations }: Note): string | null => {
    const words = wordCount([note, ...recommendations].join(" "));
    if (words < WORDS.least || words > WORDS.most)
      return `It has ${words} words with its recommendations, and must have ${WORDS.least} to ${WORDS.most}.`;
    const fits = [2, 3].includes(recommendations.length) && recommendations.every((one) => one.trim());
    return fits ? null : "It must end in two or three recommendations.";
  };
  return { prompt: "council-note", shape: Note, material: charge, say, check };
}
