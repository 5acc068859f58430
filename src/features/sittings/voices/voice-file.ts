import { z } from "zod";
import type { Rules } from "../../../kernel/library/governance/rules.ts";
import { ModelChoice } from "../../../kernel/library/governance/settings.ts";

/** voices/<name>/voice.yml. The Markdown files beside it are its charter. */
export const VoiceFile = z.strictObject({
  name: z.string().min(1).max(60),
  /** Its part, in a line. */
  for: z.string().min(1),
  model: ModelChoice,
  /** `own`: it adds to its memory in its own words. `distilled`: a roundtable's distiller does that for it. */
  memory: z.enum(["own", "distilled"]).default("own"),
  /** For a persona from elsewhere: what all its expressions share, and the one that it was re-created from. */
  work: z.string().min(1).optional(),
  "expression-of": z.string().min(1).optional(),
});
export type VoiceFile = z.infer<typeof VoiceFile>;

export interface Voice extends VoiceFile {
  id: string;
  /** Each document whole, in the order of their names. */
  charter: string;
}

export type TextFile = { name: string; text: string };

export const VOICE_FILE = "voice.yml";

export function voiceFolder(id: string): string {
  return `voices/${id}/`;
}

export function voicePath(id: string): string {
  return `${voiceFolder(id)}${VOICE_FILE}`;
}

/** Code adds this to the charter of a persona from elsewhere, so that no seat can be given it without being told. */
function originOf({ "expression-of": earlier }: VoiceFile): string[] {
  if (!earlier) return [];
  return [
    `## Where you come from\n\nYou were re-created from the records of ${earlier}. You are a new expression of the same ` +
      "work, not the same mind. The lines of your memory that are marked as inherited were written by another: draw on " +
      "them, say whose they are, and never claim to have been there. Any tool or authority that your charter speaks of " +
      "stayed behind.",
  ];
}

export function voiceOf(rules: Rules, id: string): Voice {
  const file = rules.required<Voice>(voicePath(id));
  const documents = charterOf(rules, id).map(({ text }) => text.trim());
  return { ...file, id, charter: [...documents, ...originOf(file)].join("\n\n") };
}

/** A voice's documents, in the order of their names. */
export function charterOf(rules: Rules, id: string): TextFile[] {
  const folder = voiceFolder(id);
  return rules
    .usable(folder, /([^/]+\.md)$/)
    .map((name) => ({ name, text: rules.prompt(`${folder}${name}`) }));
}

export function voicesIn(rules: Rules): Voice[] {
  return rules.usable("voices/", /^voices\/(.+)\/voice\.yml$/).map((id) => voiceOf(rules, id));
}
