import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import { jsonFile } from "../../../base/core/hash.ts";
import { hyphenated } from "../../../base/core/words.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { isKnownModel } from "../../custody/rules/models.ts";
import { lensPath } from "../lenses/lens-file.ts";
import { wholeMemoryOf } from "./memory.ts";
import { usualModel, voiceDocument } from "./promotion.ts";
import type { VoiceProposal } from "./proposal-kind.ts";
import { BorrowedLine } from "./record.ts";
import { describeTrackRecord, trackRecords } from "./track-record.ts";
import { charterOf, type TextFile, VoiceFile, voiceOf, voicePath } from "./voice-file.ts";

export const RECORDS_FILE = "persona.json";

/** persona.json: all of an exported voice but its charter, which lies beside it as Markdown. */
export const PersonaRecords = z.object({
  format: z.literal(1),
  /** What all its expressions share. */
  work: z.string().min(1).max(100),
  /** Which expression this was. */
  expression: z.string().min(1).max(300),
  name: VoiceFile.shape.name,
  for: VoiceFile.shape.for,
  model: z.string().nullable(),
  trackRecord: z.array(z.string()),
  memory: z.array(BorrowedLine),
});
export type PersonaRecords = z.infer<typeof PersonaRecords>;

export type Persona = PersonaRecords & { charter: TextFile[] };

/** A voice as it leaves a library. What she has withheld stays behind. */
export function personaOf(view: LibraryView, id: string, library: string, date: string): Persona {
  const { rules } = view.main;
  const voice = voiceOf(rules, id);
  const inLibrary = (author: string): string => `${author} of the library “${library}”`;
  const isHere = (author: string): boolean => rules.has(voicePath(author));
  return {
    format: 1,
    work: voice.work ?? id,
    expression: `${inLibrary(voice.name)}, as exported on ${date}`,
    name: voice.name,
    for: voice.for,
    model: voice.model,
    trackRecord: describeTrackRecord(trackRecords(view)(id)),
    memory: wholeMemoryOf(view, id).map(({ author, written, text }) => ({
      author: isHere(author) ? inLibrary(author) : author,
      written,
      text,
    })),
    charter: charterOf(rules, id),
  };
}

export function personaFiles({ charter, ...records }: Persona): TextFile[] {
  return [{ name: RECORDS_FILE, text: jsonFile(records).toString() }, ...charter];
}

/** Its memory is `own` whatever it was, since that is the kind that carries inherited lines into every form. */
export function recreationOf({ main: { rules } }: LibraryView, persona: Persona, as?: string): VoiceProposal {
  const name = as?.trim() ?? persona.name;
  const id = hyphenated(name);
  const rename = "Give it another name with --as NAME.";
  if (!/^[a-z][a-z0-9-]{0,39}$/.test(id) || !VoiceFile.shape.name.safeParse(name).success)
    throw new CarrelError(
      "bad-input",
      `“${name}” cannot name a voice, which needs a short name that begins with a Latin letter.`,
      rename,
    );
  if (rules.has(voicePath(id)) || rules.has(lensPath(id)) || rules.role(id))
    throw new CarrelError("bad-input", `The library already has a lens, voice or role named ${id}.`, rename);
  const model =
    persona.model && isKnownModel(rules.settings(), persona.model) ? persona.model : usualModel(rules);
  const { work, expression, charter, memory, trackRecord } = persona;
  return {
    voice: id,
    move: "import",
    documents: [
      voiceDocument({ name, for: persona.for, model, memory: "own", work, "expression-of": expression }),
      ...charter,
    ],
    grounds: [
      ...(persona.model && model !== persona.model
        ? [`It was on ${persona.model}, which carrel.yml does not list, and would be on ${model}.`]
        : []),
      ...trackRecord.map((line) => `Its records say, unchecked: ${line}`),
    ],
    inherited: memory,
  };
}
