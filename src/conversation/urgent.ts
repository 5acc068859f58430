import { holds } from "./claims.ts";
import { commandsIn } from "./command-lines.ts";
import { obey } from "./obey.ts";
import { takeIn } from "./take-in.ts";
import type { Worker } from "./worker.ts";

/**
 * Brings a run that is under way up to date with any use of a command that must stop it. On a forge the comment's own run may be queued behind
 * this one, so this run reads it and carries it out itself.
 */
export async function hearUrgent(worker: Worker, command: "revoke" | "adjourn" | "token"): Promise<void> {
  const { library, connection } = worker;
  const { state } = library;
  await library.refresh();
  if (worker.role !== "bot" || !connection) return;
  await takeIn(worker, connection, false);
  for (const turn of state.turns.where("owed", "response")) {
    if (turn.kind !== "command" || !holds(worker, turn) || !state.stands(turn)) continue;
    if (commandsIn(state.textOf(turn), worker.commands).some(({ name }) => name === command))
      await obey(worker, turn);
  }
}
