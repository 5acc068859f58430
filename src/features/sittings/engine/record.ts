import { z } from "zod";
import type { Actor } from "../../../base/core/actor.ts";
import { Sha256 } from "../../../base/core/hash.ts";
import { PointerText } from "../../../base/core/pointer.ts";
import { Tables } from "../../../base/external/table.ts";
import type { EventOf } from "../../../kernel/record/event.ts";
import { ConversationId, TurnId } from "../../../kernel/record/events/conversation.ts";
import type { RecordPart } from "../../../kernel/record/folds/fold.ts";
import type { RecordState } from "../../../kernel/record/state.ts";

export const SITTING_FINDINGS = [
  "no-convergence",
  "quick-unanimity",
  "no-disagreement",
  "cadence-drift",
  "spoke-for-another",
  "summary-for-raw",
] as const;

export type SittingFinding = (typeof SITTING_FINDINGS)[number];

export const SittingNumber = z.int().min(1);

/** A lens is a framework, a voice has a charter and a memory, and an officer only does a form's clerical work. */
const Tier = z.enum(["lens", "voice", "officer"]);

export const RecordedSeat = z.object({ tier: Tier, id: z.string(), name: z.string(), binding: z.string() });
export type RecordedSeat = z.infer<typeof RecordedSeat>;

const sitting = SittingNumber;

const EVENTS = [
  z.object({
    type: z.literal("sitting.opened"),
    sitting,
    form: z.string(),
    mode: z.string(),
    settings: z.record(z.string(), z.string()),
    conversation: ConversationId,
    /** The command that convened it. Whoever holds this turn's claim holds the sitting. */
    turn: TurnId,
    topic: PointerText.nullable(),
    seed: z.string(),
    calls: z.object({ least: z.int().min(0), most: z.int().min(0) }),
    bindings: z.array(z.string()),
    /** Nothing is shown of it, unless someone goes to look. */
    silent: z.literal(true).optional(),
  }),
  /** A step is taken once. With `absent` its seat gave no answer, and with `returned` the answer was sent back. */
  z.object({
    type: z.literal("sitting.stepped"),
    sitting,
    step: z.string(),
    value: z.json(),
    seat: RecordedSeat.optional(),
    manifest: Sha256.optional(),
    speech: TurnId.optional(),
    absent: z.object({ cause: z.string(), message: z.string() }).optional(),
    returned: z.string().optional(),
    /** The tokens that its tool rounds added. */
    read: z.int().min(0).optional(),
  }),
  z.object({ type: z.literal("sitting.adjourned"), sitting, reason: z.string() }),
  z.object({ type: z.literal("sitting.suspended"), sitting, cause: z.string() }),
  z.object({ type: z.literal("sitting.reconvened"), sitting }),
  z.object({
    type: z.literal("sitting.closed"),
    sitting,
    outcome: z.enum(["complete", "adjourned"]),
    result: TurnId.nullable(),
    folder: z.string(),
    /** What its form will want to know of it at a later sitting. */
    facts: z.record(z.string(), z.json()),
  }),
  z.object({
    type: z.literal("memory.extended"),
    voice: z.string(),
    sitting,
    lines: z.array(z.string()),
  }),
] as const;

declare module "../../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

export interface SittingRow extends Omit<EventOf<"sitting.opened">, "type" | "sitting"> {
  number: number;
  by: Actor;
  time: string;
  /** `adjourning`: she has asked it to stop, and it is not written up yet. */
  status: "sitting" | "adjourning" | "suspended" | "complete" | "adjourned";
  tokens: number;
  callsMade: number;
  /** What the watchers spent on its result, besides `tokens` and `callsMade`. */
  checking: { calls: number; tokens: number };
  result: string | null;
  folder: string | null;
  facts: EventOf<"sitting.closed">["facts"];
}

export type Step = Omit<EventOf<"sitting.stepped">, "type">;

export type Remembered = Omit<EventOf<"memory.extended">, "type"> & { time: string };

export class SittingTables extends Tables {
  readonly all = this.table<SittingRow>("sittings", ["form", "turn", "conversation", "status"]);
  /** The steps that are settled, and the answers that were sent back on the way, each by `stepKey`. */
  readonly steps = this.table<Step>("sitting_steps", ["sitting"]);
  readonly returns = this.table<{ sitting: number; step: string; attempts: Step[] }>("sitting_returns", [
    "sitting",
  ]);
  readonly memories = this.table<Remembered>("memories", ["voice"]);

  convenedBy(turn: string): SittingRow | null {
    return this.all.last("turn", turn, 1)[0] ?? null;
  }
}

/** The step whose value lists the earlier turns that the seats were shown. */
export const BACKGROUND_STEP = "background";

export function stepKey(sitting: number, step: string): string {
  return `${sitting} ${step}`;
}

export function isUnderWay(sitting: SittingRow | null): boolean {
  return sitting?.status === "sitting" || sitting?.status === "adjourning";
}

export const SITTING_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: SittingTables,
  folds: {
    "sitting.opened": ({ type: _, sitting: number, ...opening }, { state, actor: by, time }) => {
      const fresh = {
        tokens: 0,
        callsMade: 0,
        checking: { calls: 0, tokens: 0 },
        result: null,
        folder: null,
        facts: {},
      };
      state.of(SittingTables).all.put(number, { number, ...opening, by, time, status: "sitting", ...fresh });
      state.turns.update(opening.turn, { owed: "sitting" });
    },

    "sitting.stepped": ({ type: _, ...taken }, { state }) => {
      const sittings = state.of(SittingTables);
      const { sitting, step } = taken;
      const key = stepKey(sitting, step);
      if (taken.returned === undefined) return sittings.steps.put(key, taken);
      const attempts = [...(sittings.returns.get(key)?.attempts ?? []), taken];
      sittings.returns.put(key, { sitting, step, attempts });
    },

    "sitting.adjourned": ({ sitting }, { state }) => move(state, sitting, "adjourning", "sitting"),

    "sitting.suspended": ({ sitting }, { state }) => move(state, sitting, "suspended", null),

    // A seat whose answers were all sent back gets its tries afresh. So does every seat, if none has spoken.
    "sitting.reconvened": ({ sitting }, { state }) => {
      const { returns, steps } = state.of(SittingTables);
      const taken = steps.where("sitting", sitting);
      for (const { step, absent } of taken.some(({ speech }) => speech) ? [] : taken)
        if (absent) steps.delete(stepKey(sitting, step));
      for (const { step } of returns.where("sitting", sitting)) returns.delete(stepKey(sitting, step));
      move(state, sitting, "sitting", "sitting");
    },

    "sitting.closed": ({ sitting, outcome, result, folder, facts }, { state }) => {
      state.of(SittingTables).all.update(sitting, { result, folder, facts });
      move(state, sitting, outcome, result && outcome === "complete" ? "watching" : null);
    },

    "memory.extended": ({ type: _, ...memory }, { state, time }) =>
      state.of(SittingTables).memories.put(`${memory.voice} ${memory.sitting}`, { ...memory, time }),
    "call.made": (call, { state }) => charge(state, call, 1),
    "texts.embedded": (request, { state }) => charge(state, request, 0),
    // An answer usually ends the work owed to a turn. After the notice that announces a sitting, the sitting is still owed.
    "turn.recorded": ({ answers, kind }, { state }) => {
      if (answers && kind !== "reply" && isUnderWay(state.of(SittingTables).convenedBy(answers)))
        state.turns.update(answers, { owed: "sitting" });
    },
  },
  pointers: {
    "sitting.opened": ({ topic }) => (topic ? [topic] : []),
  },
};

function move(
  state: RecordState,
  sitting: number,
  status: SittingRow["status"],
  owed: "sitting" | "watching" | null,
): void {
  state.of(SittingTables).all.update(sitting, { status });
  state.turns.update(state.of(SittingTables).all.get(sitting)?.turn ?? "", { owed });
}

function charge(
  state: RecordState,
  { sitting, turn, tokens }: EventOf<"call.made" | "texts.embedded">,
  calls: number,
): void {
  const sittings = state.of(SittingTables);
  const spent = tokens.input + tokens.output;
  if (sitting)
    sittings.all.update(sitting, (was) => ({ callsMade: was.callsMade + calls, tokens: was.tokens + spent }));
  // The watchers' calls are recorded under the command that the result answers.
  const checked = !sitting && turn ? sittings.convenedBy(turn) : null;
  if (checked?.result)
    sittings.all.update(checked.number, ({ checking }) => ({
      checking: { calls: checking.calls + calls, tokens: checking.tokens + spent },
    }));
}
