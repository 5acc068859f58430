import { misuse } from "../../../base/core/errors.ts";
import { code, plain } from "../../../base/core/markdown-text.ts";
import { series } from "../../../base/core/words.ts";
import { castFileOf } from "../casts.ts";
import type { Asked, Form } from "../engine/form.ts";
import { writtenUp } from "../engine/half-page.ts";
import { Page } from "../engine/page.ts";
import { listIn } from "../engine/request.ts";
import { voiceSeat } from "../engine/said.ts";
import { voiceOf } from "../voices/voice-file.ts";
import type { Format, RoundtableCast } from "./cast.ts";
import { distil } from "./distil.ts";
import { benchOf, decisions, disputesIn, seating, transcript, verdictOn } from "./minutes.ts";
import { describeSides } from "./sides.ts";
import { seatTable } from "./table.ts";
import { talk } from "./talk.ts";
import { writeUp } from "./write-up.ts";

export const roundtable: Form = {
  name: "roundtable",
  takes: "FORMAT [with=A,B] MATTER",
  does: "has personas talk a matter through in short turns, in a format such as debate, planning or retro",
  // There is no default format, or a misspelt one would be taken for the first word of the matter.
  modes: (view) => ["", ...Object.keys(castFileOf(view, "roundtable").formats)],
  settings: ["with"],

  plan(view, asked) {
    const cast = castFileOf(view, "roundtable");
    const { format } = seatingAskedFor(cast, asked);
    const [least, most] = format.turns;
    const afterwards = 2;
    const earliestVeto = format.chair === cast.protocol.vetoes ? 1 : 2;
    return {
      calls: { least: earliestVeto + afterwards, most: most + afterwards },
      models: [...cast.personas.map((id) => voiceOf(view.main.rules, id).model), cast.distiller],
      typical: {
        seats: cast.personas.map((id) => voiceSeat(view, id)),
        prompt: "roundtable-turn",
        words: format.cap / 5,
        inTurn: true,
      },
      ...(format.topicless && { topicless: true }),
      remark: () =>
        `Expect ${least} to ${most} turns of ${format.cap} characters at most. A veto ends it sooner.`,
    };
  },

  async sit(sitting) {
    const { format, named } = seatingAskedFor(castFileOf(sitting.view, "roundtable"), sitting.opening);
    const table = await seatTable(sitting, format, named);
    const talked = await talk(table);
    const { standing } = talked;
    const spoke = standing.speakers.length > 0;
    const written = spoke ? await writeUp(table, talked) : null;
    const distilled = spoke ? await distil(table, talked) : null;

    const sides = describeSides(table.sides, (id) => plain(table.nameOf(id)));
    const opening = sitting.page().frame(seating(table, standing), sides, verdictOn(table, standing));
    const made = new Page(sitting.view).append(decisions(table, talked), written?.page);
    const summary = new Page(sitting.view).append(opening, made);
    const inFull = transcript(table, talked);
    return {
      ...writtenUp(sitting, {
        bench: benchOf(table, talked),
        gist: written?.gist ?? new Page(sitting.view),
        notices: [sides, verdictOn(table, standing)],
        dissents: disputesIn(talked),
        made: made.append(distilled?.note),
        minutes: new Page(sitting.view).frame(seating(table, standing)).append(inFull),
      }),
      files: {
        ...(written?.page && { [`${format.result}.md`]: summary }),
        "transcript.md": opening.append(inFull),
      },
      facts: { seated: table.seated, veto: standing.veto, commitments: standing.commitments },
      draft: (draft) => draft.add(...(distilled?.events ?? [])),
    };
  },
};

/** `named` has the chair first, and is null when the seats are to be drawn at random. */
function seatingAskedFor(
  { formats, personas }: RoundtableCast,
  { mode, settings }: Omit<Asked, "topic">,
): { format: Format; named: string[] | null } {
  const format = formats[mode];
  if (!format) throw misuse(roundtable, `Begin with a format: ${series(Object.keys(formats), "or")}.`);
  if (settings.with === undefined) return { format, named: null };

  const names = listIn(settings.with);
  const stranger = names.find((name) => !personas.includes(name));
  if (stranger !== undefined)
    throw misuse(roundtable, `The roundtable has no persona ${code(stranger)}, only ${series(personas)}.`);
  const repeated = names.find((name, place) => names.indexOf(name) < place);
  if (repeated) throw misuse(roundtable, `${code(repeated)} is named twice, and can sit only once.`);
  const named = [...new Set([format.chair, ...names])];
  const [least, most] = format.seats;
  if (named.length < least || named.length > most)
    throw misuse(
      roundtable,
      `The format ${mode} seats ${least} to ${most}, counting ${format.chair} in the chair, and this makes ${named.length}.`,
    );
  return { format, named };
}
