import { z } from "zod";
import { PointerText } from "../../../base/core/pointer.ts";
import { Tables } from "../../../base/external/table.ts";
import type { EventOf } from "../../../kernel/record/event.ts";
import type { Folding, RecordPart } from "../../../kernel/record/folds/fold.ts";
import { SittingNumber } from "../engine/record.ts";

const file = z.int().min(1);

export const GroveKind = z.enum(["distillation", "link", "reversal"]);

const EVENTS = [
  /** A line of the shared index is a pointer into its keeper's speech. */
  z.object({
    type: z.literal("chorus.indexed"),
    sitting: SittingNumber,
    added: z.array(PointerText),
    retired: z.array(PointerText),
  }),
  z.object({ type: z.literal("grove.planted"), file, path: z.string(), question: PointerText }),
  z.object({
    type: z.literal("grove.grown"),
    file,
    path: z.string(),
    sitting: SittingNumber,
    by: z.string(),
    kind: GroveKind,
    title: z.string(),
    note: z.string(),
    sources: z.array(PointerText),
    /** Other files of the grove, among them any planted question that it takes up. */
    links: z.array(file),
  }),
  z.object({ type: z.literal("grove.pruned"), file, path: z.string(), reason: z.string() }),
] as const;

declare module "../../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

type FileAdded = EventOf<"grove.planted"> | EventOf<"grove.grown">;

export type GroveRow = FileAdded & {
  time: string;
  actor: string;
  pruned: { by: string; time: string; reason: string } | null;
};

export class ChorusTables extends Tables {
  /** What each sitting did to the shared index. */
  readonly index = this.table<EventOf<"chorus.indexed">>("chorus_index");
  /** By the file's number. None is ever deleted, so the next number follows from the count. */
  readonly grove = this.table<GroveRow>("grove");
}

export const CHORUS_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: ChorusTables,
  folds: {
    "chorus.indexed": (change, { state }) => state.of(ChorusTables).index.put(change.sitting, change),

    "grove.planted": addFile,

    "grove.grown": addFile,

    "grove.pruned": ({ file, reason }, { state, actor, time }) =>
      state.of(ChorusTables).grove.update(file, { pruned: { by: actor.name, time, reason } }),
  },
  pointers: {
    "chorus.indexed": ({ added, retired }) => [...added, ...retired],
    "grove.planted": ({ question }) => [question],
    "grove.grown": ({ sources }) => sources,
  },
};

function addFile(event: FileAdded, { state, actor, time }: Folding): void {
  state.of(ChorusTables).grove.put(event.file, { ...event, time, actor: actor.name, pruned: null });
}
