import type { Turn } from "./rows.ts";

/** Whether a turn can be evidence: a person said it, and it is known which. */
export function isTestimony(turn: Turn | null): boolean {
  return turn?.actor.kind === "person" && !turn.unproven;
}
