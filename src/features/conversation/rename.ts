import { CarrelError } from "../../base/core/errors.ts";
import { clip } from "../../base/core/markdown-text.ts";
import { isPersonalText } from "../../kernel/disclosure/personal.ts";
import { TITLE_CHARACTERS } from "../../kernel/library/conversation-title.ts";
import { withoutKeys } from "../../kernel/library/pasted-secrets.ts";
import { assertPrivate, type Session } from "../../kernel/operations/session.ts";
import { conversationNamed } from "./local-turn.ts";

/** Records nothing if the conversation has that name already. */
export async function renameConversation(session: Session, named: string, written: string): Promise<void> {
  const { library, actor } = session;
  const { id, thread } = conversationNamed(library.state, named, "");
  const title = clip(written, 2 * TITLE_CHARACTERS);
  const refusal = (happened: string, remedy: string): CarrelError =>
    new CarrelError("bad-input", happened, remedy);
  if (thread !== undefined)
    throw refusal("This conversation takes its name from its issue.", "Change the title there.");
  if (title === "") throw refusal("The name is empty.", "Give it a word or two.");
  if ([...title].length > TITLE_CHARACTERS)
    throw refusal(`A name has at most ${TITLE_CHARACTERS} characters.`, "Shorten it.");
  if (withoutKeys(library, written).removed > 0)
    throw refusal("That looks like a key or a token, so it was not recorded.", "Choose another name.");
  if (isPersonalText(library, title))
    throw refusal("That names a personal matter, which no list may show.", "Choose another name.");
  await assertPrivate(session);
  const heading = { subject: `Rename conversation ${id}`, actor, reason: "It is to be known by this name" };
  await library.append(heading, (draft) => {
    if (draft.state.conversations.get(id)?.title !== title)
      draft.add({ type: "conversation.changed", conversation: id, title, renamed: true, actor });
  });
}
