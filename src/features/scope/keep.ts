import { CARREL } from "../../base/core/actor.ts";
import { keptToLine, resolveScope, scopeAt } from "../../kernel/library/scope.ts";
import { assertPrivate, type Session } from "../../kernel/operations/session.ts";
import type { Scope } from "../../kernel/record/events/conversation.ts";

const WHOLE = "From here on, replies draw on the whole library.";

/** Sets a conversation's scope, and says so in it. Records nothing if it has that scope already. */
export async function keepConversationTo(
  session: Session,
  conversation: string,
  scope: Scope | null,
): Promise<void> {
  const { library, actor } = session;
  const text = scope ? keptToLine(library, resolveScope(library, scope)) : WHOLE;
  const heading = {
    subject: `Set the scope of ${conversation}`,
    actor,
    reason: "Its replies are to keep to it",
  };
  await assertPrivate(session);
  await library.append(heading, (draft) => {
    const now = draft.state.conversations.get(conversation);
    if (!now || keyOf(scopeAt(now)) === keyOf(scope)) return;
    const turn = draft.turn({ conversation, kind: "notice", actor: CARREL, text });
    draft.add({ type: "conversation.changed", conversation, only: { turn, scope }, actor });
  });
}

function keyOf(scope: Scope | null): string {
  return JSON.stringify(scope && ("tag" in scope ? scope.tag : scope.works.toSorted()));
}
