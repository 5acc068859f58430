import { turnText } from "../../../kernel/disclosure/withdrawn.ts";
import { commandsIn } from "../../../kernel/operations/command-lines.ts";
import { commandsOf } from "../../../kernel/operations/derived.ts";
import { holds } from "../../../kernel/reconciler/claims.ts";
import type { Worker } from "../../../kernel/reconciler/worker.ts";
import { takeIn } from "../forge/take-in.ts";
import { runCommands } from "./run-commands.ts";

/**
 * Brings a run that is under way up to date with any use of a command that must stop it. On a forge the comment's own run may be queued behind
 * this one, so this run reads it and carries it out itself.
 */
export async function runUrgentCommands(
  worker: Worker,
  command: "revoke" | "adjourn" | "token",
): Promise<void> {
  const { library, connection } = worker;
  const { state } = library;
  await library.refresh();
  if (worker.role !== "bot" || !connection) return;
  await takeIn(worker, connection, false);
  for (const turn of state.turns.where("owed", "response")) {
    if (turn.kind !== "command" || !holds(worker, turn) || !state.stands(turn)) continue;
    if (commandsIn(turnText(state, turn), commandsOf(worker.library)).some(({ name }) => name === command))
      await runCommands(worker, turn);
  }
}
