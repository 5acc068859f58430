import { CarrelError } from "../../base/core/errors.ts";
import { inMib, LIMITS } from "../../base/core/limits.ts";
import { pointerTo } from "../../base/core/pointer.ts";
import { draftRemoval, removalText, withoutKeys } from "../../kernel/library/pasted-secrets.ts";
import type { Assistant } from "../../kernel/operations/assistant.ts";
import { assertPrivate, type Session } from "../../kernel/operations/session.ts";

/** It is an aside, to which nothing is owed: so no command in it is obeyed, and no role is made to answer. */
export async function recordTurn(
  assistant: Assistant,
  session: Session,
  text: string,
): Promise<{ conversation: string; turn: string; note?: string }> {
  if (!text.trim()) throw new CarrelError("bad-input", "The turn is empty.", "Give the words to record.");
  if (Buffer.byteLength(text) > LIMITS.messageBytes)
    throw new CarrelError(
      "over-limit",
      `The turn is over the limit of ${inMib(LIMITS.messageBytes)}, and was not recorded.`,
      "Record it in parts.",
    );
  await assertPrivate(session);
  const { library, actor } = session;
  const heading = { subject: "Record an assistant's turn", actor, reason: `${actor.name} asked` };
  const recorded = await library.append(heading, (draft) => {
    const conversation = assistant.conversationIn(draft);
    const { text: words, removed } = withoutKeys(library, text);
    const id = draft.turn({ conversation, kind: "aside", actor, text: words });
    const removal = { removed, about: `turn:${id}`, place: `The assistant's turn ${id}` };
    draftRemoval(draft, removal);
    return { conversation, turn: pointerTo("turn", id), ...(removed > 0 && { note: removalText(removal) }) };
  });
  assistant.conversation = recorded.conversation;
  return recorded;
}
