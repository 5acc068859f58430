import { z } from "zod";
import { type Actor, actorKey } from "../../base/core/actor.ts";
import { parsePointer } from "../../base/core/pointer.ts";
import { Tables } from "../../base/external/table.ts";
import type { EventOf } from "../../kernel/record/event.ts";
import { TurnId } from "../../kernel/record/events/conversation.ts";
import { showAgain } from "../../kernel/record/folds/conversation.ts";
import type { RecordPart } from "../../kernel/record/folds/fold.ts";
import { advanceFinding } from "../../kernel/record/folds/library.ts";
import { findingKey } from "../../kernel/record/state.ts";

export const Disposition = z.enum(["fixed", "later", "expected"]);
export type Disposition = z.infer<typeof Disposition>;

/** The result of testing a fix. `unverifiable` means that code has no way to tell. */
const FixOutcome = z.enum(["confirmed", "reopened", "unverifiable"]);

const Named = { kind: z.string(), about: z.string() };

/** What follows a `finding.raised`. `command` is the turn that asked, through which its reason can be withheld. */
const EVENTS = [
  /** An administrator looked, so no finding before this is new; or, if she was shown only some, none of `findings`. */
  z.object({ type: z.literal("findings.seen"), findings: z.array(z.int()).optional() }),
  z.object({
    type: z.literal("finding.disposed"),
    ...Named,
    disposition: Disposition,
    reason: z.string(),
    command: TurnId.optional(),
  }),
  /** `grounds` are code's words, and quote no turn. */
  z.object({ type: z.literal("fix.checked"), ...Named, outcome: FixOutcome, grounds: z.string() }),
  /** So many findings came within so many replies. It is shown under the reply `turn`. */
  z.object({ type: z.literal("burst.noticed"), findings: z.int(), turns: z.int(), turn: TurnId }),
  /** A person's score for a reply. The verifier's stays beside it. */
  z.object({
    type: z.literal("score.overridden"),
    turn: TurnId,
    score: z.int().min(0).max(100),
    reason: z.string(),
    command: TurnId.optional(),
  }),
  /** Until then, only this worker may open the dashboard issue. */
  z.object({ type: z.literal("dashboard.claimed"), worker: z.string(), until: z.string() }),
  z.object({ type: z.literal("dashboard.shown"), thread: z.int() }),
] as const;

declare module "../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

interface Dashboard {
  thread: number | null;
  /** `since` is the first of the claims that have not yet led to a recorded issue. */
  claim: { worker: string; until: string; since: string } | null;
}

/** What waits for her, and what was passed over. The findings themselves are `RecordState.findings`. */
export class FindingTables extends Tables {
  /** The last finding that a notice of a burst has counted, and whether an administrator has ever listed the findings. */
  readonly pace = this.cell("pace", { noticedThrough: 0, looked: false });
  readonly dashboard = this.cell<Dashboard>("dashboard", { thread: null, claim: null });
  /** By pointer: each passage that was retrieved and not cited, with the last reply that passed it over. */
  readonly unused = this.table<{ pointer: string; source: string; turn: string }>("unused", ["source"]);
  /** By reply. */
  readonly overrides = this.table<ScoreOverride>("score_overrides");
}

export interface ScoreOverride extends Omit<EventOf<"score.overridden">, "type"> {
  by: Actor;
  time: string;
}

export const FINDING_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: FindingTables,
  folds: {
    "findings.seen": ({ findings }, { state }) => {
      for (const finding of state.findings.where("unseen", true))
        if (findings?.includes(finding.number) ?? true)
          state.findings.update(findingKey(finding), { unseen: false });
      state.of(FindingTables).pace.set({ looked: true });
    },

    "finding.disposed": ({ disposition, reason, command, ...finding }, folding) =>
      advanceFinding(finding, { step: disposition, why: reason, command }, folding),

    "fix.checked": ({ outcome, grounds, ...finding }, folding) =>
      advanceFinding(finding, { step: outcome, why: grounds }, folding),

    "burst.noticed": ({ findings, turns, turn }, { state }) => {
      state.of(FindingTables).pace.set({ noticedThrough: state.findings.size() });
      state.turns.update(turn, { burst: { findings, turns } });
    },

    "score.overridden": ({ type: _, ...override }, { state, actor, time }) => {
      const { overrides } = state.of(FindingTables);
      overrides.put(`${override.turn} ${actorKey(actor)}`, { ...override, by: actor, time });
      showAgain(state, override.turn);
    },

    "dashboard.claimed": ({ worker, until }, { state, time }) =>
      state.of(FindingTables).dashboard.set({
        claim: { worker, until, since: state.of(FindingTables).dashboard.get().claim?.since ?? time },
      }),

    "dashboard.shown": ({ thread }, { state }) =>
      state.of(FindingTables).dashboard.set({ thread, claim: null }),
    "turn.recorded": ({ turn, kind, answer }, { state }) => {
      for (const pointer of (kind === "reply" && answer?.unused) || [])
        state.of(FindingTables).unused.put(pointer, { pointer, source: parsePointer(pointer).id, turn });
    },
    "library.moved": ({ afresh }, { state }) => {
      if (afresh) state.of(FindingTables).dashboard.set({ thread: null, claim: null });
    },
  },
};
