import { CarrelError } from "../../base/core/errors.ts";
import type { Administrator } from "../../kernel/library/administrator.ts";
import { oneAtATime } from "../../kernel/library/one-at-a-time.ts";
import { proposalHeading } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import type { Session } from "../../kernel/operations/session.ts";
import { ensureBranch, pruneBranches } from "../../kernel/proposals/branches.ts";
import { branchOf, edgesOf, keysOf } from "../../kernel/proposals/contents.ts";
import { draftDrop, draftReconsideration, groundsFor } from "../../kernel/proposals/decisions.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import type { Item } from "../../kernel/record/rows.ts";
import { assertNoPersonalConflict } from "./arguments.ts";
import { ASKED_AGAIN } from "./drop.ts";

/** Drops one edge from the proposal in which she is looking at it. An edge that is refused already stays so. */
export function dropEdge(session: Session, number: number, key: string, reason: string): Promise<number> {
  const { library } = session;
  return change(session, number, `Drop an edge from proposal ${number}`, (draft, by) => {
    const [item, proposal] = [itemAt(library, key), draft.state.proposals.get(number)];
    if (item.status === "rejected") return number;
    if (!proposal || item.proposal !== number || item.status !== "waiting") {
      const fate = item.status === "accepted" ? "was merged with that edge in it" : "now holds that edge";
      const happened = `${proposalHeading(library, item.proposal)} ${fate}, so nothing was dropped.`;
      throw new CarrelError("conflict", happened, "Reload the page to see it as it is.");
    }
    assertNoPersonalConflict(library, edgesOf(library, [item]), by.actor);
    const grounds = groundsFor(draft.state, proposal, reason, "drop");
    draftDrop(draft, by, {
      proposal: number,
      head: library.home.tip(branchOf(number)),
      items: [key],
      ...grounds,
    });
    return number;
  });
}

/** Puts a refused edge or amendment back in its proposal or, if that was decided, in a new one. Returns where it is now. */
export function bringBack(session: Session, number: number, key: string): Promise<number> {
  const { library } = session;
  return change(session, number, `Bring back what was refused in proposal ${number}`, (draft, by) => {
    const item = itemAt(library, key);
    if (item.status !== "rejected") return item.proposal;
    assertSuccessorStands(library, item);
    const items = [item, ...droppedWith(library, item)];
    const home = draft.state.proposals.get(item.proposal);
    if (!home || (home.status !== "open" && !home.emptied))
      return draftReconsideration(draft, by, items, ASKED_AGAIN);
    const back = { proposal: home.number, items: keysOf(items), actor: by.actor };
    draft.add({ type: "items.moved", ...back, reason: "The drop was undone" });
    if (home.status !== "open") draft.add({ type: "proposal.reopened", ...back });
    return home.number;
  });
}

/** The others have files that only their branch held. */
export function canComeBack({ key, status }: Item): boolean {
  return status === "rejected" && /^(edge|amendment):/.test(key);
}

function itemAt({ state }: LibraryView, key: string): Item {
  const item = state.items.get(key);
  if (item && canComeBack({ ...item, status: "rejected" })) return item;
  throw new CarrelError("not-found", "No such edge or amendment was ever proposed.", "Reload the page.");
}

/** The supersessions that went with an edge. */
function droppedWith({ state }: LibraryView, { key, proposal, refusal }: Item): Item[] {
  return state.items
    .among(state.edges.where("subject", key).map(({ hash }) => `edge:${hash}`))
    .filter((link) => link.proposal === proposal && link.refusal && link.refusal.time === refusal?.time);
}

function assertSuccessorStands(view: LibraryView, item: Item): void {
  const successor = edgesOf(view, [item])[0]?.pins?.[0];
  if (successor && view.state.items.get(`edge:${successor.hash}`)?.status === "rejected")
    throw new CarrelError(
      "bad-input",
      `Edge ${shortSeq(successor.seq)} was refused, so it can supersede nothing.`,
      "Bring that edge back first.",
    );
}

function change(
  { library, administrator }: Session,
  number: number,
  subject: string,
  decide: (draft: Drafting, by: Administrator) => number,
): Promise<number> {
  if (!administrator)
    throw new CarrelError(
      "not-allowed",
      "This library's decisions are made on its forge.",
      "Open the pull request.",
    );
  return oneAtATime(library, { kind: branchOf(number) }, async () => {
    const heading = { subject, actor: administrator.actor, reason: "It was asked for at the keyboard" };
    const holder = await library.append(heading, (draft) => decide(draft, administrator));
    await ensureBranch(library, holder);
    await pruneBranches(library);
    return holder;
  });
}
