import { z } from "zod";
import { Sha256 } from "../../../base/core/hash.ts";
import { PointerText } from "../../../base/core/pointer.ts";
import { TurnId } from "./conversation.ts";

export const ArtifactName = z.string().regex(/^[\p{L}\p{M}\p{N}][\p{L}\p{M}\p{N}-]{0,59}$/u);

/** All that an artifact rests on. A packet repeats its draft's, so no reader has to follow a chain. */
export const ArtifactSources = z.object({
  pointers: z.array(PointerText),
  edges: z.array(Sha256),
  turns: z.array(TurnId),
  artifacts: z.array(Sha256),
});
export type ArtifactSources = z.infer<typeof ArtifactSources>;

/** What the JSON file beside an artifact's page holds. */
export const Artifact = z.object({
  /** The SHA-256 of the page. */
  artifact: Sha256,
  name: ArtifactName,
  kind: z.enum(["draft", "packet"]),
  /** Counted for each name and kind, and never reused. */
  version: z.int().min(1),
  /** It quotes the transcript. */
  private: z.boolean(),
  /** The words that were filed. */
  from: PointerText,
  /** The bytes of the page that lie between its heading and its list of sources. */
  body: z.object({ start: z.int().min(0), end: z.int().min(0) }),
  sources: ArtifactSources,
});
export type Artifact = z.infer<typeof Artifact>;

export const Severity = z.enum(["fatal", "serious", "minor"]);

export const Objection = z.object({
  severity: Severity,
  /** The words of the draft that it attacks. */
  against: z.array(PointerText),
  evidence: z.array(PointerText),
  objection: z.string(),
  remedy: z.string(),
});
export type Objection = z.infer<typeof Objection>;

export const ARTIFACT_EVENTS = [
  z.object({
    type: z.literal("artifact.proposed"),
    proposal: z.int().min(1),
    ...Artifact.shape,
    page: z.string(),
  }),
  z.object({
    type: z.literal("artifact.reviewed"),
    artifact: Sha256,
    /** The command that asked for it. */
    turn: TurnId,
    binding: z.string(),
    objections: z.array(Objection),
  }),
] as const;
