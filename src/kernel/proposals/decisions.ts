import { type Actor, CARREL } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { clip } from "../../base/core/markdown-text.ts";
import { count } from "../../base/core/words.ts";
import type { Administrator } from "../library/administrator.ts";
import type { ApprovedMain } from "../library/approved-main.ts";
import type { CaseFile } from "../library/case-file.ts";
import { proposalHeading } from "../library/proposal-name.ts";
import type { LibraryView } from "../library/view.ts";
import type { Drafting } from "../record/drafting.ts";
import type { Item, Proposal, Turn } from "../record/rows.ts";
import type { RecordState } from "../record/state.ts";
import { keysOf } from "./contents.ts";
import { kindsOf } from "./item-kind.ts";
import { type Decision, reasonMeant } from "./reasons.ts";

const REASON_CHARACTERS = 2000;

export const MERGED_AFTER_DROP = "merged-after-drop";

export interface Grounds {
  reason: string;
  reasonFrom: "administrator" | "proposal";
}

/** What she said with the decision; else what she meant as its reason; else the proposal's own, marked as such. */
export function groundsFor(
  state: RecordState,
  proposal: Proposal,
  stated: string = "",
  decision: Decision = "merge",
): Grounds {
  const reason = clip(stated.trim() || reasonMeant(state, proposal, decision), REASON_CHARACTERS);
  return reason
    ? { reason, reasonFrom: "administrator" }
    : { reason: proposal.reason, reasonFrom: "proposal" };
}

export function describeGrounds({ reason, reasonFrom }: Grounds): string {
  return reasonFrom === "proposal" ? `${reason} (the proposal's own reason; none was given)` : reason;
}

export function openProposal(view: LibraryView, number: number): Proposal {
  const proposal = view.state.proposals.get(number);
  if (proposal?.status === "open") return proposal;
  const happened = proposal
    ? `${proposalHeading(view, number)} was already ${proposal.status}.`
    : `There is no proposal ${view.forge ? "with the pull request #" : ""}${number}.`;
  throw new CarrelError("not-found", happened, "`carrel proposals` lists the open ones.");
}

/** A case file on approved `main` is an administrator's merge. This only writes down what she did. */
export function draftMerge(
  draft: Drafting,
  main: ApprovedMain,
  landed: CaseFile,
  merge: Grounds & { head: string | null; commit: string; said?: string | undefined; by: Actor },
): void {
  const { by, ...decision } = merge;
  const named = draft.state.items.among(landed.items);
  const files = main.manifest.files.among(named.flatMap(({ holding }) => holding?.sha256 ?? []));
  const held = new Set(files.map(({ id }) => id));
  const items = named.filter((item) =>
    item.holding ? held.has(item.holding.sha256) : isOn({ state: draft.state, main }, item),
  );
  draft.add({
    type: "proposal.merged",
    proposal: landed.proposal,
    items: keysOf(items),
    ...decision,
    actor: by,
  });
  const dropped = items.filter(isDropped).length;
  if (dropped > 0) {
    const message = `What was merged still held ${count(dropped, "item")} that had been dropped. The merge stands, so ${dropped === 1 ? "it is" : "they are"} in force.`;
    draft.finding({ kind: MERGED_AFTER_DROP, about: `proposal:${landed.proposal}`, message }, CARREL);
  }
  const accepted = new Set(items);
  const removed = keysOf(named.filter((item) => item.status === "waiting" && !accepted.has(item)));
  if (removed.length > 0) {
    const reason = "Taken off the branch, or altered, before the merge";
    const drop = { proposal: landed.proposal, head: merge.head, items: removed, reason };
    draft.add({ type: "items.dropped", ...drop, reasonFrom: "proposal", actor: by });
  }
  carryOver(draft, landed.proposal, landed.items);
}

/** One that she has asked to see again is in a new proposal, and no longer counts as dropped. */
export function isDropped({ proposal, droppedFrom }: Item): boolean {
  return droppedFrom === proposal;
}

/** Whether words said on the forge at this time can drop an item: it waits, or she merged it only afterwards. */
export function isDroppable(state: RecordState, item: Item | null, { said, alias }: Turn): boolean {
  if (item?.status !== "accepted") return item?.status === "waiting";
  const merged = state.proposals.get(item.proposal)?.mergeSaid;
  return alias !== undefined && merged !== undefined && Date.parse(said) <= Date.parse(merged);
}

function isOn(view: LibraryView, item: Item): boolean {
  const [name, id = ""] = item.key.split(":");
  if (name === "edge") return !isDropped(item) && view.main.filedEdge(id) !== null;
  return kindsOf(view, [item]).every(({ kind }) => kind.isOn(view, id));
}

/** `seen` is what the head that she was looking at held; null when she refuses the proposal as the record has it. */
export function draftRejection(
  draft: Drafting,
  { actor }: Administrator,
  rejection: Grounds & { proposal: number; head: string | null; seen: string[] | null },
): void {
  const { seen, ...decision } = rejection;
  const items = keysOf(draft.state.waitingIn(decision.proposal)).filter((key) => seen?.includes(key) ?? true);
  draft.add({ type: "proposal.rejected", items, ...decision, actor });
  carryOver(draft, decision.proposal, items);
}

export function draftDrop(
  draft: Drafting,
  { actor }: Administrator,
  drop: Grounds & { proposal: number; head: string | null; items: string[] },
): void {
  draft.add({ type: "items.dropped", ...drop, actor });
  // An edge that will not be on the map can supersede nothing.
  const dependent = drop.items.flatMap((key) => draft.state.edges.where("subject", key));
  for (const { key, proposal, status } of draft.state.items.among(
    dependent.map(({ hash }) => `edge:${hash}`),
  )) {
    const head = proposal === drop.proposal ? drop.head : null;
    const undecided = status === "waiting" || (status === "accepted" && proposal === drop.proposal);
    if (undecided && !drop.items.includes(key))
      draft.add({ type: "items.dropped", ...drop, proposal, head, items: [key], actor });
  }
}

/** Brings back what the closing refused. What she dropped before that stays dropped: it was not on the head. */
export function draftReopening(
  draft: Drafting,
  { actor }: Administrator,
  proposal: number,
  seen: string[],
): boolean {
  const refused = draft.state.items
    .among(seen)
    .filter((item) => item.proposal === proposal && item.status === "rejected");
  if (refused.length > 0) draft.add({ type: "proposal.reopened", proposal, items: keysOf(refused), actor });
  return refused.length > 0;
}

/** Puts what was refused or reverted before her again, in a new proposal. */
export function draftReconsideration(
  draft: Drafting,
  { actor }: Administrator,
  items: Item[],
  reason: string,
): number {
  const was = draft.state.proposals.get(items[0]?.proposal ?? 0);
  const { kind, title } =
    was && was.kind !== "edges" ? was : ({ kind: "edges", title: "Edges to reconsider" } as const);
  const conversation = was?.conversation ?? undefined;
  const proposal = draft.proposal({ kind, title, reason, conversation }, actor);
  draft.add({ type: "items.moved", proposal, items: keysOf(items), reason, actor });
  return proposal;
}

/** What joined a proposal after the head that she decided on was never before her, so it starts a new one. */
function carryOver(draft: Drafting, number: number, decided: string[]): void {
  const was = draft.state.proposals.get(number);
  const settled = new Set(decided);
  const items = keysOf(draft.state.waitingIn(number)).filter((key) => !settled.has(key));
  if (!was || items.length === 0) return;
  const { kind, title, reason } = was;
  const opening = { kind, title, reason, conversation: was.conversation ?? undefined };
  const proposal = draft.proposal({ ...opening, ...(kind === "edges" && { grows: true }) }, was.actor);
  const why = `They were not on the head of proposal ${number} when it was decided`;
  draft.add({ type: "items.moved", proposal, items, reason: why, actor: CARREL });
}
