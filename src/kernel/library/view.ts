import { parsePointer } from "../../base/core/pointer.ts";
import { count } from "../../base/core/words.ts";
import type { ForgeAddress } from "../../base/forge/forge.ts";
import type { EventOf } from "../record/event.ts";
import type { Reservation } from "../record/events/agents.ts";
import type { RecordState } from "../record/state.ts";
import type { ApprovedMain } from "./approved-main.ts";
import type { Answer, PaidCall } from "./call-notes.ts";
import type { EdgeWitness } from "./edge-file.ts";
import { type Naming, proposalNames } from "./proposal-name.ts";

/** A library as its readers have it. Nothing that is reached from here can write to git or to a forge. */
export interface LibraryView extends Naming {
  readonly state: RecordState;
  readonly main: ApprovedMain;
  /** Where links lead. Without it, a passage is named by its pointer. */
  readonly forge?: ForgeAddress | null;
  /** The conversation in which it is being read. A turn about a personal matter can be read only in its own. */
  readonly within?: string | undefined;
  /** The ids of the only works that are searched, listed and read. Without it, all are. */
  readonly only?: ReadonlySet<string> | undefined;
}

export function isInScope({ only }: LibraryView, work: { id: string }): boolean {
  return only?.has(work.id) ?? true;
}

/** Whether a pointer leads to a source that stands, and is in scope. */
export function isSourceInScope(view: LibraryView, pointer: string): boolean {
  const work = view.main.source(parsePointer(pointer).id)?.work;
  return work !== undefined && isInScope(view, work);
}

/**
 * Whether words can be recalled without bringing in a work from outside the scope. A person's can. A model's can if
 * it cited only works that are inside. What code printed, such as a page of a work, cannot.
 */
export function isTurnInScope(view: LibraryView, id: string): boolean {
  const turn = view.only && view.state.turns.get(id);
  if (!turn || turn.actor.kind === "person") return true;
  const { citations = [], keptTo } = turn.answer ?? {};
  const cited = citations.flatMap(({ pointers }) => pointers.filter((one) => one.startsWith("doc:")));
  if (cited.length > 0) return cited.every((pointer) => isSourceInScope(view, pointer));
  return keptTo?.works.every((work) => isInScope(view, { id: work })) ?? false;
}

/** An edge's grounds that are in scope. It has none if all its sources lie outside, whoever repeated them. */
export function groundsInScope(view: LibraryView, grounds: string[]): string[] {
  if (!view.only) return grounds;
  const isSource = (pointer: string): boolean => pointer.startsWith("doc:");
  const inside = grounds.filter((pointer) =>
    isSource(pointer) ? isSourceInScope(view, pointer) : isTurnInScope(view, parsePointer(pointer).id),
  );
  return grounds.some(isSource) && !inside.some(isSource) ? [] : inside;
}

/** What edge files are checked against, in this library as it stands. */
export function edgeWitness({ state, main }: LibraryView): EdgeWitness {
  return {
    legend: main.rules.legend(),
    proposed: (hash) => state.edges.get(hash),
    numbered: (hash, seq) => state.map.shelf.get(seq)?.edge === hash,
    resolves: (pointer) => {
      const { kind, id } = parsePointer(pointer);
      return (kind !== "doc" || main.manifest.copies.get(id) !== null) && state.texts.bytes(pointer) !== null;
    },
    hasNode: (code) => main.registry.get(code) !== null,
  };
}

/** How many files are proposed and not yet merged, and in which proposals. */
export function filesWaiting({ state }: LibraryView): { files: number; proposals: number[] } {
  const open = state.proposals.where("status", "open").filter((proposal) => proposal.kind === "holdings");
  const waiting = open.flatMap(({ number }) => state.waitingIn(number));
  const shelved = waiting.filter((item) => item.holding?.outcome === "shelved");
  return { files: shelved.length, proposals: [...new Set(shelved.map((item) => item.proposal))] };
}

/** Why a search may have missed what she knows that she added. */
export function waitingNotice(view: LibraryView): string | null {
  const { files, proposals } = filesWaiting(view);
  const astray = view.main.strays.startingWith("manifest/copies/").length;
  const sentences = [
    files > 0 &&
      `${count(files, "file is", "files are")} waiting in ${proposalNames(view, proposals)}, and cannot be searched until merged.`,
    astray > 0 &&
      `The text of ${count(astray, "held file")} was changed or deleted, and cannot be searched. \`carrel crawl\` says how to mend that.`,
  ];
  return sentences.filter(Boolean).join(" ") || null;
}

export type BudgetEvent = EventOf<"budget.reserved" | "budget.released">;

/** All that a budget may do to the record: see what others have reserved, and reserve by compare-and-swap. */
export interface Ledger {
  /** The name on the record of a reservation made from here. */
  holder(name: string): string;
  inForce(time: string): Reservation[];
  /** `decide` runs again after a lost race. */
  append<Result>(decide: (time: string) => { event: BudgetEvent | null; result: Result }): Promise<Result>;
  refresh(): Promise<void>;
  /** Has a call counted even if this process is killed. Returns the way to correct what is known of it. */
  note(call: PaidCall): (call: PaidCall) => void;
  /** What a process that was cut off had been answered to this request. Its call is on the record already. */
  takeAnswer(asked: string): Answer | undefined;
}
