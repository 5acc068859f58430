import { stringify } from "yaml";
import { CarrelError } from "../../../base/core/errors.ts";
import { code } from "../../../base/core/markdown-text.ts";
import type { Rules } from "../../../kernel/library/governance/rules.ts";
import { Name } from "../../../kernel/library/governance/settings.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { type Lens, lensesIn } from "../lenses/lens-file.ts";
import type { VoiceProposal } from "./proposal-kind.ts";
import { describeTrackRecord, trackRecords } from "./track-record.ts";
import { type TextFile, VOICE_FILE, type VoiceFile, voicePath } from "./voice-file.ts";

export function voiceDocument(file: VoiceFile): TextFile {
  return { name: VOICE_FILE, text: stringify(file, { version: "1.1", lineWidth: 0 }) };
}

/** For a new voice that brings no model of its own: the performer's. */
export function usualModel(rules: Rules): string {
  return rules.template(rules.settings().template).roles.performer?.model ?? "opus";
}

export function noSuchVoice(id: string): CarrelError {
  return new CarrelError("not-found", `There is no lens or voice ${code(id)}.`, "`/voices` lists them.");
}

/** The one step up from where a name stands. */
export function promotionOf(view: LibraryView, id: string): VoiceProposal {
  const { rules } = view.main;
  if (rules.has(voicePath(id))) return toIndividual(view, id);
  const lens = lensesIn(rules).find((other) => other.id === id);
  if (!lens) throw noSuchVoice(id);
  return toVoice(rules, lens);
}

function toVoice(rules: Rules, { id, framework, instrument, ...lens }: Lens): VoiceProposal {
  const name = `${id.charAt(0).toUpperCase()}${id.slice(1, 60)}`;
  return {
    voice: id,
    move: "lens-to-voice",
    documents: [
      voiceDocument({ name, for: lens.for, model: lens.model ?? usualModel(rules), memory: "own" }),
      { name: "CHARTER.md", text: `${framework}\n` },
    ],
    grounds: instrument ? ["It is an instrument. Code checks the form of a lens, and not of a voice."] : [],
    inherited: [],
  };
}

function toIndividual(view: LibraryView, id: string): VoiceProposal {
  const role = view.main.rules.role(id);
  if (role?.individual)
    throw new CarrelError(
      "bad-input",
      `${code(id)} is an individual already, and there is no higher tier.`,
      "`/grant` is how it gains authority.",
    );
  if (role)
    throw new CarrelError(
      "bad-input",
      `An individual is addressed by its name, and roles.yml already has a role ${code(id)}.`,
      "Rename that role first.",
    );
  if (!Name.safeParse(id).success)
    throw new CarrelError(
      "bad-input",
      `${code(id)} cannot be a role's name.`,
      "It must begin with a letter.",
    );
  const grounds = describeTrackRecord(trackRecords(view)(id));
  if (grounds.length === 0)
    throw new CarrelError(
      "not-allowed",
      `${code(id)} has no track record: it has not answered in a finished sitting.`,
      "Let it sit first. The files in `casts/` say who sits where.",
    );
  return { voice: id, move: "voice-to-individual", documents: [], grounds, inherited: [] };
}
