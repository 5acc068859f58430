import type { Failure } from "../../../kernel/agents/calling/failure.ts";

/** The provider gave no response: it is down, overloaded or rationed, or lacks the key or the model. No seat is to blame. */
export function isOutage({ cause, rejected }: Failure): boolean {
  return cause === "failed" && !rejected;
}

/**
 * Ends a form's procedure early.
 *
 * - `adjourned`: she asked for that, and what was said is written up.
 * - `suspended`: it cannot go on without her, and waits for `/reconvene`.
 * - `stopped`: this run is ending or has lost its claim, and `/reconvene` or a forge's next run goes on.
 */
export class Interruption extends Error {
  readonly kind: "adjourned" | "suspended" | "stopped";
  readonly failure: Failure;

  constructor(kind: Interruption["kind"], failure: Failure = { cause: kind, message: "" }) {
    super(`The sitting was ${kind}. ${failure.message}`);
    this.kind = kind;
    this.failure = failure;
  }
}
