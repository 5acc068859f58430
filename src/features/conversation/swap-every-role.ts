import { castOf } from "../../kernel/agents/calling/cast.ts";
import { modelKey } from "../../kernel/library/governance/overrides.ts";
import { oneAtATime } from "../../kernel/library/one-at-a-time.ts";
import type { Session } from "../../kernel/operations/session.ts";
import { conversationNamed } from "./local-turn.ts";
import { say } from "./say.ts";

/** Gives all of a conversation's roles to one model, as one turn of `/swap` commands. A repeat finds nothing left to do. */
export function swapEveryRole(session: Session, id: string, model: string, reason: string): Promise<void> {
  const { library } = session;
  return oneAtATime(library, { kind: `swap ${id}` }, async () => {
    const conversation = conversationNamed(library.state, id);
    const { parts, gallery } = castOf(library.main.rules, conversation, library.machine.env);
    const lines = [...parts.values(), ...gallery]
      .filter(({ role }) => conversation.overrides?.[modelKey(role)] !== model)
      // Kept to one line, the reason can hold no other command.
      .map(({ role }) => `/swap ${role} ${model} ${reason}`.replace(/\s+/g, " "));
    if (lines.length === 0) return;
    const { failure } = await say(session, { text: lines.join("\n"), conversation: conversation.id });
    if (failure) throw failure;
  });
}
