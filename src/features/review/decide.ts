import { CarrelError } from "../../base/core/errors.ts";
import { compareUrl, pullUrl } from "../../base/forge/address.ts";
import type { Administrator } from "../../kernel/library/administrator.ts";
import type { Library } from "../../kernel/library/library.ts";
import { oneAtATime } from "../../kernel/library/one-at-a-time.ts";
import { proposalTyped, pullOf } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { catchUp, type Session } from "../../kernel/operations/session.ts";
import { branchOf } from "../../kernel/proposals/contents.ts";
import { draftDrop, draftRejection, openProposal } from "../../kernel/proposals/decisions.ts";
import { proposalTitle } from "../../kernel/proposals/display/proposal-text.ts";
import { mergeLocally } from "../../kernel/proposals/local-merge.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import type { Item, Proposal } from "../../kernel/record/rows.ts";
import { assertAsSeen, type Seen } from "./seen.ts";

export interface OpenProposal {
  number: number;
  kind: string;
  title: string;
  branch: string;
  /** Its pull request, or the page on which to open one. Null without a forge. */
  url: string | null;
  /** Its pull request's number. */
  pull: number | null;
}

export async function openProposals(session: Session): Promise<OpenProposal[]> {
  const { library } = session;
  await catchUp(session);
  return library.state.proposals.where("status", "open").map((proposal) => {
    const { number, kind } = proposal;
    const pull = pullOf(library, number);
    const url = whereDecided(library, number, pull);
    return { number, kind, title: proposalTitle(library, proposal), branch: branchOf(number), url, pull };
  });
}

export function whereDecided({ forge }: LibraryView, proposal: number, pull: number | null): string | null {
  if (!forge) return null;
  return pull ? pullUrl(forge, pull) : compareUrl(forge, branchOf(proposal));
}

/** With a forge nothing is decided here: the proposal stays open, and `url` says where to decide it. */
export interface Decided {
  number: number;
  decided: boolean;
  url: string | null;
}

export async function merge(
  session: Session,
  number: number,
  reason?: string,
  anyway?: boolean,
  seen?: Seen,
): Promise<Decided> {
  const { library, administrator, actor } = session;
  if (!administrator) return leaveOpen(session, number);
  return decideOnce(session, number, "merged", () =>
    mergeLocally(
      library,
      administrator,
      number,
      reason,
      anyway,
      seen && ((now) => assertAsSeen(library, now, actor, seen)),
    ),
  );
}

export async function reject(
  session: Session,
  number: number,
  reason: string,
  seen?: Seen,
): Promise<Decided> {
  const { library, administrator, actor } = session;
  if (!reason.trim())
    throw new CarrelError("usage", "A rejection needs a reason.", "Give one with --reason TEXT.");
  if (!administrator) return leaveOpen(session, number);
  return decideOnce(session, number, "rejected", async () => {
    await catchUp(session);
    await library.append({ subject: `Reject proposal ${number}`, actor, reason }, (draft) => {
      const proposal = openProposal(library, number);
      if (seen) assertAsSeen(library, proposal, actor, seen);
      const head = library.home.tip(branchOf(number));
      const grounds = { reason, reasonFrom: "administrator" } as const;
      draftRejection(draft, administrator, { proposal: number, head, seen: null, ...grounds });
    });
  });
}

/** A decision that was made already, before this or at the same moment, counts as made. The opposite one is told. */
function decideOnce(
  session: Session,
  number: number,
  wanted: "merged" | "rejected",
  decide: () => Promise<void>,
): Promise<Decided> {
  const { library } = session;
  return oneAtATime(library, { kind: branchOf(number) }, async () => {
    await decide().catch(async (error: unknown) => {
      if (!(error instanceof CarrelError)) throw error;
      await library.refresh();
      const proposal = library.state.proposals.get(number);
      if (!proposal || proposal.status === "open") throw error;
      if (proposal.status !== wanted) throw decidedOtherwise(proposal);
    });
    await catchUp(session);
    return { number, decided: true, url: null };
  });
}

function decidedOtherwise({ number, status, emptied, changed }: Proposal): CarrelError {
  const day = changed.slice(0, 10);
  if (status === "merged")
    return new CarrelError(
      "not-found",
      `Proposal ${number} was already merged, on ${day}, so it was not rejected.`,
      "What it brought in can be retracted.",
    );
  const fate = emptied ? "has nothing left in it" : `was already rejected, on ${day}`;
  return new CarrelError(
    "not-found",
    `Proposal ${number} ${fate}, so it was not merged.`,
    "A refused edge or amendment can be reconsidered, and a file can be added again.",
  );
}

export async function leaveOpen(session: Session, number: number): Promise<Decided> {
  const open = await openProposals(session);
  openProposal(session.library, number);
  return { number, decided: false, url: open.find((proposal) => proposal.number === number)?.url ?? null };
}

/** Drops one waiting item from its proposal, for the administrator's own reason. */
export function dropItem(
  draft: Drafting,
  { home }: Library,
  by: Administrator,
  item: Item,
  reason: string,
): void {
  const { key, proposal } = item;
  const head = home.tip(branchOf(proposal));
  draftDrop(draft, by, { proposal, head, items: [key], reason, reasonFrom: "administrator" });
}

/** The proposal that she means by a number. Its pull request may be newer than the record. */
export async function meantBy(session: Session, typed: number): Promise<number> {
  if (session.library.forge) await catchUp(session);
  return proposalTyped(session.library, typed);
}
