import { CarrelError } from "../../base/core/errors.ts";
import { compareUrl, pullUrl } from "../../base/forge/address.ts";
import type { Administrator } from "../../kernel/library/administrator.ts";
import type { Library } from "../../kernel/library/library.ts";
import { proposalHeading, proposalTyped, pullOf } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { catchUp, type Session } from "../../kernel/operations/session.ts";
import { branchOf } from "../../kernel/proposals/contents.ts";
import { draftDrop, draftRejection, openProposal } from "../../kernel/proposals/decisions.ts";
import { proposalTitle } from "../../kernel/proposals/display/proposal-text.ts";
import { mergeLocally } from "../../kernel/proposals/local-merge.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import type { Item } from "../../kernel/record/rows.ts";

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

/** A proposal can grow while its page is open. `seen` is the entry that it stood at when she read it. */
export function assertAsSeen(view: LibraryView, number: number, seen: number): void {
  if (openProposal(view, number).basis.entry === seen) return;
  throw new CarrelError(
    "conflict",
    `${proposalHeading(view, number)} has changed since you opened it, so nothing was decided.`,
    "Read it again.",
  );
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
): Promise<Decided> {
  if (!session.administrator) return leaveOpen(session, number);
  await mergeLocally(session.library, session.administrator, number, reason, anyway);
  await catchUp(session);
  return { number, decided: true, url: null };
}

export async function reject(session: Session, number: number, reason: string): Promise<Decided> {
  const { library, administrator } = session;
  if (!reason.trim())
    throw new CarrelError("usage", "A rejection needs a reason.", "Give one with --reason TEXT.");
  if (!administrator) return leaveOpen(session, number);
  await catchUp(session);
  const heading = { subject: `Reject proposal ${number}`, actor: administrator.actor, reason };
  await library.append(heading, (draft) => {
    openProposal(library, number);
    const head = library.home.tip(branchOf(number));
    const grounds = { reason, reasonFrom: "administrator" } as const;
    draftRejection(draft, administrator, { proposal: number, head, seen: null, ...grounds });
  });
  await catchUp(session);
  return { number, decided: true, url: null };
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
