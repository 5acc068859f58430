import { z } from "zod";
import { ModelChoice } from "./settings.ts";

/** voices/<name>/voice.yml. The Markdown files beside it are its charter. */
export const VoiceFile = z.strictObject({
  name: z.string().min(1).max(60),
  /** Its part, in a line. */
  for: z.string().min(1),
  model: ModelChoice,
  /** `own`: it adds to its memory in its own words. `distilled`: a roundtable's distiller does that for it. */
  memory: z.enum(["own", "distilled"]).default("own"),
});

export interface Voice extends z.infer<typeof VoiceFile> {
  id: string;
  /** Each document whole, in the order of their names. */
  charter: string;
}

export function voicePath(id: string): string {
  return `voices/${id}/voice.yml`;
}
