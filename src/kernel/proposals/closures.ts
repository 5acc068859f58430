import type { Pull } from "../../base/forge/forge.ts";
import type { Administrator } from "../library/administrator.ts";
import type { Library } from "../library/library.ts";
import type { Proposal } from "../record/rows.ts";
import { caseAt } from "./contents.ts";
import { describeGrounds, draftRejection, draftReopening, groundsFor } from "./decisions.ts";
import type { ForgeLink } from "./landings.ts";

/** An administrator's closing refuses what the head held. Returns false for anyone else's, which decides nothing. */
export async function settleClosure(
  library: Library,
  link: ForgeLink,
  proposal: Proposal,
  pull: Pull,
): Promise<boolean> {
  const administrator = await administratorWho(link, pull, "closed");
  if (!administrator) return false;
  const seen = await itemsOn(library, pull, proposal.number);
  const grounds = groundsFor(library.state, proposal, "", "close");
  const subject = `Reject proposal ${proposal.number}`;
  await library.append({ subject, actor: administrator.actor, reason: describeGrounds(grounds) }, (draft) => {
    if (draft.state.proposals.get(proposal.number)?.status !== "open") return;
    draftRejection(draft, administrator, { proposal: proposal.number, head: pull.head, seen, ...grounds });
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
  const administrator = emptied ? null : await administratorWho(link, pull, "reopened");
  if (!administrator) return false;
  const seen = (await itemsOn(library, pull, number)) ?? [];
  const { actor } = administrator;
  const reason = "An administrator reopened its pull request";
  return library.append({ subject: `Reopen proposal ${number}`, actor, reason }, (draft) => {
    const status = draft.state.proposals.get(number)?.status;
    return status === "rejected" ? draftReopening(draft, administrator, number, seen) : true;
  });
}

async function administratorWho(
  { forge, permissions }: ForgeLink,
  pull: Pull,
  action: "closed" | "reopened",
): Promise<Administrator | null> {
  const account = await forge.lastActor(pull.number, action);
  return account && permissions.administrator(permissions.actorOf(account));
}

/** The items that the pull request's head holds. Null when that cannot be read. */
async function itemsOn(library: Library, pull: Pull, proposal: number): Promise<string[] | null> {
  const readable = await library.home.fetchCommit(pull.head, `refs/pull/${pull.number}/head`);
  return readable ? ((await caseAt(library.repository, pull.head, proposal))?.items ?? null) : null;
}
