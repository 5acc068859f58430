import { CARREL } from "../../base/core/actor.ts";
import { isAhead, timestamp } from "../../base/core/machine.ts";
import { STAGE_MS } from "../agents/calling/budget.ts";
import type { Library } from "../library/library.ts";
import type { Drafting } from "../record/drafting.ts";
import { byCarrel } from "../record/entry.ts";
import type { NewEvent } from "../record/event.ts";
import { turnNumber } from "../record/paths.ts";
import type { Turn } from "../record/rows.ts";
import type { Worker } from "./worker.ts";

/** Longer than the calls of one stage can take, with room for clocks that disagree. */
export const CLAIM_MS = STAGE_MS + 5 * 60_000;
const MARGIN_MS = 60_000;

export function claim(worker: Worker, turn: string, time: string, takenFrom?: string): NewEvent {
  const until = timestamp(new Date(Date.parse(time) + CLAIM_MS));
  return { type: "turn.claimed", turn, worker: worker.id, until, takenFrom, actor: CARREL };
}

export function holds(worker: Worker, turn: Turn | null): boolean {
  return turn?.claim?.worker === worker.id;
}

/** Whether any worker, this one included, has a claim on the turn that has not run out. */
export function isClaimed(worker: Worker, turn: Turn): boolean {
  return isLive(turn, worker.library.machine.now());
}

/** Whether someone is doing what the turn is owed. A claim whose process is known to have died counts for nothing. */
export function isAtWork({ machine, presence }: Library, turn: Turn): boolean {
  if (!turn.owed || !isLive(turn, machine.now())) return false;
  return !presence.hasDied(turn.claim?.worker.split("/")[0] ?? "");
}

function isLive({ claim }: Turn, now: Date): boolean {
  return claim !== null && Date.parse(claim.until) > now.getTime() && !isAhead(claim.until, now, CLAIM_MS);
}

/** Its own turns; and for a bot, any that nobody else has a live claim on. */
export function mayTake(worker: Worker, turn: Turn): boolean {
  return holds(worker, turn) || (worker.role === "bot" && !isClaimed(worker, turn));
}

/** Makes sure that this worker holds a turn for long enough to do a stage of work. False when another has it. */
export async function holdTurn(
  worker: Worker,
  id: string,
  stillWanted: (turn: Turn) => boolean,
): Promise<boolean> {
  const heading = byCarrel(`Claim ${id}`, "Work is owed to this turn, and nobody else is doing it");
  return worker.library.append(heading, (draft, time) => {
    const turn = draft.state.turns.get(id);
    if (!turn || !mayTake(worker, turn) || !stillWanted(turn)) return false;
    if (!holds(worker, turn)) draft.add(claim(worker, id, time, turn.claim?.worker));
    else renewClaim(worker, draft, id, time);
    return true;
  });
}

/** Extends this worker's claim, if that would not last through another stage. */
export function renewClaim(worker: Worker, draft: Drafting, id: string, time: string): void {
  const turn = draft.state.turns.get(id);
  if (!turn?.claim || !holds(worker, turn)) return;
  const leftMs = Date.parse(turn.claim.until) - worker.library.machine.now().getTime();
  if (leftMs < STAGE_MS + MARGIN_MS) draft.add(claim(worker, id, time));
}

/**
 * A follow-up needs the answer before it. While another worker is still writing that, the follow-up is left to it:
 * its next append finds the turn unclaimed. True when that was done.
 */
export async function leaveToPredecessor(worker: Worker, turn: Turn): Promise<boolean> {
  if (worker.role !== "bot" || turn.kind !== "message" || turn.owed !== "response") return false;
  const heading = byCarrel(`Leave ${turn.id} for later`, "An earlier message is still being answered");
  return worker.library.append(heading, (draft) => {
    const { turns } = draft.state;
    const busy = turns
      .where("owed", "response")
      .filter(({ kind, alias }) => kind === "message" && alias !== undefined)
      .filter(
        ({ id, conversation }) => conversation === turn.conversation && turnNumber(id) < turnNumber(turn.id),
      )
      .some((other) => !holds(worker, other) && isClaimed(worker, other));
    if (busy && holds(worker, turns.get(turn.id))) draft.add({ type: "turn.released", turn: turn.id });
    return busy;
  });
}

/** Gives up every claim with work still to do, so that the next run need not wait for it to run out. */
export async function release(worker: Worker): Promise<void> {
  const heading = byCarrel("Release unfinished turns", "This run is stopping");
  await worker.library.append(heading, (draft) => {
    const { turns, conversations } = draft.state;
    const unshown = turns.where("unshown", true).flatMap(({ answers }) => answers ?? []);
    const unfinished = [
      ...turns.having("owed"),
      ...turns.among(unshown),
      ...conversations.where("owesAudit", true).flatMap(({ id }) => turns.where("conversation", id)),
    ];
    const held = new Set(unfinished.filter((turn) => holds(worker, turn)).map(({ id }) => id));
    for (const turn of held) draft.add({ type: "turn.released", turn });
  });
}
