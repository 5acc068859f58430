import { administratorOf, catchUp, type Session } from "../../kernel/operations/session.ts";
import { declineTag } from "./propose.ts";

/** Takes a tag out of an open proposal, at the keyboard, and says what is left. */
export async function declineOfferedTag(
  session: Session,
  declined: { tag: string; proposal: number },
  reason: string = `${session.actor.name} asked`,
): Promise<string> {
  const { library, actor } = session;
  const by = await administratorOf(session);
  const heading = { subject: "Change tags", actor, reason };
  const text = await library.append(heading, (draft) => declineTag(draft, library, by, declined));
  await catchUp(session);
  return text;
}
