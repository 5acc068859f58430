import { turnWords } from "../../../kernel/disclosure/withdrawn.ts";
import { commandsIn } from "../../../kernel/operations/command-lines.ts";
import { commandsOf } from "../../../kernel/operations/derived.ts";
import { holds } from "../../../kernel/reconciler/claims.ts";
import type { Worker } from "../../../kernel/reconciler/worker.ts";
import { takeIn } from "../forge/take-in.ts";
import { runCommands } from "./run-commands.ts";

/**
 * Looks for a new use of a command that must stop the work under way, and carries it out. On a forge, the run
 * that the comment started may be queued behind this one, so this run cannot wait for it.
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
    if (commandsIn(turnWords(state, turn), commandsOf(library)).some(({ name }) => name === command))
      await runCommands(worker, turn);
  }
}
