import { count, paragraphs } from "../../../base/core/words.ts";
import type { Comment } from "../../../base/forge/forge.ts";
import { within } from "../../../kernel/disclosure/personal-turns.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { wordsAt } from "../../../kernel/proposals/display/quotation.ts";
import { holdTurn } from "../../../kernel/reconciler/claims.ts";
import type { Connection, Worker } from "../../../kernel/reconciler/worker.ts";
import type { Ruling } from "../../../kernel/record/events/agents.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { rulingText } from "../../verification/text.ts";
import { CHECKING } from "../display/reply.ts";

/**
 * A reply's e-mail leaves before its score, and the edit that adds the score sends none. So a contradiction gets a comment
 * of its own, before that edit is made. False when another worker is seeing to both.
 */
export async function tellOfContradiction(
  worker: Worker,
  { ownComments }: Connection,
  reply: Turn,
  posted: Comment,
): Promise<boolean> {
  const rulings = reply.verified?.verification.rulings.filter(({ verdict }) => verdict === "contradicted");
  if (!rulings?.length) return true;
  const isOwed = !reply.withdrawn && posted.body.includes(CHECKING);
  if (isOwed && !(await holdTurn(worker, reply.answers ?? "", () => true))) return false;
  const marker = `contradiction:${reply.id}`;
  const told = await ownComments.lookFor(posted.thread, marker, posted.createdAt);
  const text = contradictionText(within(worker.library, reply.conversation), reply, rulings);
  if (told || isOwed) await ownComments.put(posted.thread, { marker, text }, told);
  return true;
}

function contradictionText(view: LibraryView, { id, withdrawn, verified }: Turn, rulings: Ruling[]): string {
  if (withdrawn) return `*This was about a turn (${id}) that was withdrawn.*`;
  const binding = verified?.verification.binding ?? "";
  return paragraphs(
    `**Your holdings contradict ${count(rulings.length, "claim")} in reply ${id}.** The verifier found this after the reply was sent.`,
    ...rulings.map((ruling) => rulingText(view, ruling, binding, wordsAt(view, ruling.claim))),
  );
}
