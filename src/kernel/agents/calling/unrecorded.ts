import type { Completion } from "../../../base/providers/provider.ts";
import type { PaidCall } from "../../library/call-notes.ts";
import type { RecordState } from "../../record/state.ts";

/** A request that has been sent. */
export interface Asking {
  received: Promise<Completion>;
  /** Corrects its note on disk. */
  correct(call: PaidCall): void;
}

interface Answers {
  /** Asked for, and not yet handed over to be recorded. By request. */
  open: Map<string, Asking>;
  /** Those whose askers were given up. */
  orphaned: Map<string, Asking>;
}

const BY_LIBRARY = new WeakMap<RecordState, Answers>();

function answersIn(state: RecordState): Answers {
  const answers = BY_LIBRARY.get(state) ?? { open: new Map(), orphaned: new Map() };
  BY_LIBRARY.set(state, answers);
  return answers;
}

/** Asks, unless work that had to begin again has paid for this very request already. */
export function payOnce(state: RecordState, request: string, ask: () => Asking): Asking {
  const { open, orphaned } = answersIn(state);
  const answer = orphaned.get(request) ?? ask();
  orphaned.delete(request);
  open.set(request, answer);
  return answer;
}

export function handOver(state: RecordState, requests: string[]): void {
  for (const request of requests) answersIn(state).open.delete(request);
}

/** The work under way is about to begin again, and will ask the same. */
export function keepUnrecorded(state: RecordState): void {
  const { open, orphaned } = answersIn(state);
  for (const [request, answer] of open) orphaned.set(request, answer);
  open.clear();
}
