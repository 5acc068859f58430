import { z } from "zod";
import { Sha256 } from "../../base/core/hash.ts";
import { PointerText } from "../../base/core/pointer.ts";
import { Tables } from "../../base/external/table.ts";
import type { EventOf } from "../../kernel/record/event.ts";
import { TurnId } from "../../kernel/record/events/conversation.ts";
import type { RecordPart } from "../../kernel/record/folds/fold.ts";
import { addItem } from "../../kernel/record/folds/proposals.ts";
import type { RecordState } from "../../kernel/record/state.ts";

export const ArtifactName = z.string().regex(/^[\p{L}\p{M}\p{N}][\p{L}\p{M}\p{N}-]{0,59}$/u);

/** All that an artifact rests on. A packet repeats its draft's, so no reader has to follow a chain. */
const ArtifactSources = z.object({
  pointers: z.array(PointerText),
  edges: z.array(Sha256),
  turns: z.array(TurnId),
  artifacts: z.array(Sha256),
  /** The held texts that code found it to quote, or to cite in writing. */
  cited: z.array(PointerText).optional(),
});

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

const EVENTS = [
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

declare module "../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

export type ProposedArtifact = EventOf<"artifact.proposed">;

export class DraftTables extends Tables {
  /** By the hash of the page, whatever became of it. */
  readonly proposed = this.table<ProposedArtifact>("artifacts", ["name", "kind", "private"]);
  readonly reviews = this.table<EventOf<"artifact.reviewed">>("artifact_reviews", ["artifact"]);
}

/** A source is `doc:<copy>`, `turn:<id>`, `edge:<hash>` or `artifact:<hash>`. */
export function artifactsRestingOn(state: RecordState, ...sources: string[]): ProposedArtifact[] {
  const leaning = sources.flatMap((source) => state.map.leaning.where("on", source));
  const hashes = leaning.flatMap(({ by }) => /^artifact:(.+)/.exec(by)?.[1] ?? []);
  return state.of(DraftTables).proposed.among(hashes);
}

export const DRAFT_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: DraftTables,
  folds: {
    "artifact.proposed": (proposed, folding) => {
      const { artifact, proposal, sources } = proposed;
      folding.state.of(DraftTables).proposed.put(artifact, proposed);
      folding.state.map.lean(`artifact:${artifact}`, keysOf(sources));
      addItem({ key: `artifact:${artifact}`, proposal }, folding);
    },

    "artifact.reviewed": (review, { state }) =>
      state.of(DraftTables).reviews.put(`${review.artifact} ${review.turn}`, review),
  },
  pointers: {
    "artifact.proposed": ({ from, sources }) => [from, ...sources.pointers, ...(sources.cited ?? [])],
    "artifact.reviewed": ({ objections }) =>
      objections.flatMap(({ against, evidence }) => [...against, ...evidence]),
  },
};

function keysOf({ pointers, edges, turns, artifacts, cited = [] }: Artifact["sources"]): string[] {
  return [
    ...pointers,
    ...cited,
    ...edges.map((hash) => `edge:${hash}`),
    ...turns.map((id) => `turn:${id}`),
    ...artifacts.map((hash) => `artifact:${hash}`),
  ];
}
