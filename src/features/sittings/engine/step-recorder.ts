import { setImmediate as nextRound } from "node:timers/promises";
import { agent, CARREL } from "../../../base/core/actor.ts";
import type { CallRecords } from "../../../kernel/agents/calling/request.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { Answer } from "../../../kernel/record/events/conversation.ts";
import { isUnderWay, type SittingRow, SittingTables, type Step, stepKey } from "./record.ts";
import { roleOf } from "./said.ts";

export interface StepRecord {
  calls?: CallRecords;
  step?: Omit<Step, "sitting" | "speech">;
  speech?: { text: string; answer: Answer } | undefined;
}

/** Puts a sitting's steps on the record as they end. Those that end together share an entry. */
export class StepRecorder {
  private readonly library: Library;
  private readonly sitting: SittingRow;
  private readonly keepClaim: (draft: Drafting, time: string) => void;
  private waiting: { records: StepRecord[]; written: Promise<void> } | null = null;
  private last: Promise<unknown> = Promise.resolve();

  constructor(library: Library, sitting: SittingRow, keepClaim: StepRecorder["keepClaim"]) {
    this.library = library;
    this.sitting = sitting;
    this.keepClaim = keepClaim;
  }

  write(record: StepRecord): Promise<void> {
    if (!this.waiting) {
      const records: StepRecord[] = [];
      const written = this.enqueue(async () => {
        await nextRound();
        this.waiting = null;
        await this.append(records);
      });
      this.waiting = { records, written };
    }
    this.waiting.records.push(record);
    return this.waiting.written;
  }

  /** Runs `work` after all that was queued before it. Seats are called at once, but a library does one thing at a time. */
  enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.last.then(work);
    this.last = done.catch(() => undefined);
    return done;
  }

  private append(records: StepRecord[]): Promise<void> {
    const { number: sitting, conversation } = this.sitting;
    return this.library.append(entryHeading("Minute", this.sitting), (draft, time) => {
      const { all, steps } = draft.state.of(SittingTables);
      for (const { calls, step, speech } of records) {
        // A call was paid for, so it is recorded even when another worker has taken its step meanwhile.
        draft.add(...(calls?.events ?? []));
        draft.attach(...(calls?.files ?? []));
        if (!step || steps.get(stepKey(sitting, step.step)) || !isUnderWay(all.get(sitting))) continue;
        const actor = step.seat ? agent(roleOf(step.seat)) : CARREL;
        const said = speech && draft.turn({ conversation, kind: "speech", sitting, actor, ...speech });
        draft.add({ type: "sitting.stepped", sitting, ...step, speech: said, actor });
      }
      this.keepClaim(draft, time);
    });
  }
}

export function asJson(value: unknown): Step["value"] {
  return JSON.parse(JSON.stringify(value ?? null));
}

export function entryHeading(
  verb: string,
  { number, by, turn }: SittingRow,
): Parameters<Library["append"]>[0] {
  return { subject: `${verb} sitting ${number}`, actor: CARREL, reason: `${by.name} convened it in ${turn}` };
}
