import type { Closing, Pull } from "../../base/forge/forge.ts";
import type { Administrator } from "../library/administrator.ts";
import type { Library } from "../library/library.ts";
import type { Proposal } from "../record/rows.ts";
import { caseAt } from "./contents.ts";
import { frozenHead } from "./decided-head.ts";
import { describeGrounds, draftRejection, draftReopening, groundsFor } from "./decisions.ts";
import type { ForgeLink } from "./landings.ts";

/** An administrator's closing refuses what the head then held. Returns false for anyone else's, or a deleted branch: those decide nothing. */
export async function settleClosure(
  library: Library,
  { permissions }: ForgeLink,
  proposal: Proposal,
  pull: Pull,
  closing: Closing | null,
): Promise<boolean> {
  const closer = closing?.byDeletion ? null : closing?.by;
  const administrator = closer && (await permissions.administrator(permissions.actorOf(closer)));
  if (!administrator) return false;
  const head = await frozenHead(library, pull);
  const seen = await itemsOn(library, { ...pull, head }, proposal.number);
  const grounds = groundsFor(library.state, proposal, "", "close");
  const subject = `Reject proposal ${proposal.number}`;
  await library.append({ subject, actor: administrator.actor, reason: describeGrounds(grounds) }, (draft) => {
    if (draft.state.proposals.get(proposal.number)?.status !== "open") return;
    draftRejection(draft, administrator, { proposal: proposal.number, head, seen, ...grounds });
  });
  return true;
}

/** Returns false when the pull request of a refused proposal is open without an administrator's having reopened it. */
export async function settleReopening(
  library: Library,
  link: ForgeLink,
  { number, emptied }: Proposal,
  pull: Pull,
): Promise<boolean> {
  const administrator = emptied ? null : await administratorWhoReopened(link, pull);
  if (!administrator) return false;
  const seen = await itemsOn(library, pull, number);
  const { actor } = administrator;
  const reason = "An administrator reopened its pull request";
  return library.append({ subject: `Reopen proposal ${number}`, actor, reason }, (draft) => {
    const status = draft.state.proposals.get(number)?.status;
    return status === "rejected" ? draftReopening(draft, administrator, number, seen) : true;
  });
}

async function administratorWhoReopened(
  { forge, permissions }: ForgeLink,
  pull: Pull,
): Promise<Administrator | null> {
  const account = await forge.lastActor(pull.number, "reopened");
  return account && permissions.administrator(permissions.actorOf(account));
}

/** The items that the pull request's head holds. None when that cannot be read, so that nothing is decided unseen. */
async function itemsOn(library: Library, pull: Pull, proposal: number): Promise<string[]> {
  const readable = await library.home.fetchCommit(pull.head, `refs/pull/${pull.number}/head`);
  return readable ? ((await caseAt(library.repository, pull.head, proposal))?.items ?? []) : [];
}
