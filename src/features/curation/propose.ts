import { AlreadyDone } from "../../base/core/errors.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { changeId, type Proposing } from "../../kernel/proposals/proposing.ts";
import type { EventOf } from "../../kernel/record/event.ts";
import { CurationTables, type MapChange, type NodeFields } from "./record.ts";

export function amendNode({ draft, proposal, actor }: Proposing, code: string, fields: NodeFields): void {
  draft.add({ type: "node.amended", proposal, change: changeId(proposal, code), code, fields, actor });
}

/** Throws if a change to this node or edge that `isSame` is waiting already. */
export function assertNotProposed(
  view: LibraryView,
  subject: string,
  isSame: (change: MapChange) => boolean,
): void {
  const { state } = view;
  const same = state.of(CurationTables).changes.where("subject", subject).filter(isSame);
  const waiting = state.items
    .among(same.map(({ change }) => `map:${change}`))
    .find(({ status }) => status === "waiting");
  if (waiting) throw new AlreadyDone(`That is already waiting, in ${proposalName(view, waiting.proposal)}.`);
}

/** The open proposal that would retract this edge or work. */
export function retractionWaiting({ state }: LibraryView, id: string): number | null {
  const changes = state.of(CurationTables).changes.where("subject", id);
  const keys = changes.flatMap(({ type, change }) => (type === "retraction.proposed" ? `map:${change}` : []));
  return state.items.among(keys).find(({ status }) => status === "waiting")?.proposal ?? null;
}

export function assertRetractable(view: LibraryView, id: string): void {
  if (view.main.manifest.tombstones.get(id)) throw new AlreadyDone("That was retracted already.");
  const proposal = retractionWaiting(view, id);
  if (proposal)
    throw new AlreadyDone(`Its retraction is already waiting, in ${proposalName(view, proposal)}.`);
}

export function retract(
  { draft, proposal, actor, reason }: Proposing,
  what: Pick<EventOf<"retraction.proposed">, "of" | "id" | "successor">,
): void {
  const change = changeId(proposal, what.id);
  draft.add({ type: "retraction.proposed", proposal, change, ...what, reason, actor });
}
