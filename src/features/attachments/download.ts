import { CarrelError } from "../../base/core/errors.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { type Attached, attachedTo } from "./links.ts";

export interface Downloaded {
  name: string;
  bytes: Buffer;
}

/**
 * A file that a turn links to, or why it cannot be had. It must be attached to a turn of the same conversation, and only
 * a writer's words are turns: so a link brings in neither a reader's file nor another repository's.
 */
export async function download(
  { library, connection, role }: Worker,
  turn: Turn,
  { id, name }: Attached,
  mostBytes: number,
): Promise<Downloaded | { problem: string }> {
  const { state } = library;
  const thread = state.conversations.get(turn.conversation)?.thread;
  if (!connection || role !== "bot" || thread === undefined)
    return { problem: "An attachment is fetched only for what is asked on the forge." };
  const linking = state.turns
    .where("conversation", turn.conversation)
    .filter((one) => state.stands(one) && attachedTo(library, one).some((link) => link.id === id));
  // Gitea numbers reviews and line comments among other comments, and GitHub apart from them.
  const onGitea = connection.forge.address.kind === "gitea";
  const numbered = onGitea ? /^(?:comment|review|line):(\d+)$/ : /^comment:(\d+)$/;
  try {
    for (const { alias = "" } of linking) {
      const comment = Number(numbered.exec(alias)?.[1]) || null;
      if (comment === null && alias !== `thread:${thread}`) continue;
      const file = await connection.forge.attachment({ thread, comment }, id, mostBytes);
      if (file) return { name: file.name ?? name, bytes: file.bytes };
    }
  } catch (error) {
    if (error instanceof CarrelError && error.isBadInput) return { problem: error.message.trim() };
    throw error;
  }
  if (!onGitea && /^(?:review|line):/.test(turn.alias ?? ""))
    return { problem: "Nothing is fetched from a review on GitHub. Attach it to an ordinary comment." };
  return { problem: "It is not attached to anything that someone with write access wrote here." };
}
