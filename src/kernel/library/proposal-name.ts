import { series } from "../../base/core/words.ts";
import type { ForgeAddress } from "../../base/forge/forge.ts";
import type { Proposal } from "../record/rows.ts";
import type { RecordState } from "../record/state.ts";

/** As much of a library as it takes to name a proposal. */
export interface Naming {
  readonly state: RecordState;
  readonly forge?: ForgeAddress | null;
  /** It is on a forge, for an agent's view, which is not told where. */
  readonly hosted?: boolean | undefined;
  /** The pull requests that this run has seen, by proposal. The record learns of them later. */
  readonly pullsSeen?: ReadonlyMap<number, number> | undefined;
}

export function isHosted({ forge, hosted }: Naming): boolean {
  return Boolean(forge || hosted);
}

/** Null without a forge, and until Carrel has seen the pull request. */
export function pullOf(view: Naming, proposal: number): number | null {
  if (!isHosted(view)) return null;
  const { state, pullsSeen } = view;
  return Math.max(pullsSeen?.get(proposal) ?? 0, state.proposals.get(proposal)?.pull ?? 0) || null;
}

/** What she calls a proposal. On a forge its only number is its pull request's. */
export function proposalName(view: Naming, proposal: number): string {
  if (!isHosted(view)) return `proposal ${proposal}`;
  const pull = pullOf(view, proposal);
  if (pull) return `pull request #${pull}`;
  const status = view.state.proposals.get(proposal)?.status ?? "open";
  return status === "open" ? "a new pull request" : "an earlier proposal";
}

/** The same, to begin a sentence. */
export function proposalHeading(view: Naming, proposal: number): string {
  return proposalName(view, proposal).replace(/^./, (first) => first.toUpperCase());
}

export function proposalNames(view: Naming, proposals: number[]): string {
  if (isHosted(view)) return series([...new Set(proposals.map((proposal) => proposalName(view, proposal)))]);
  return `${proposals.length === 1 ? "proposal" : "proposals"} ${series(proposals.map(String))}`;
}

/** The number that she types for a proposal. Null while a forge has given it none. */
export function typedNumber(view: Naming, proposal: number): number | null {
  return isHosted(view) ? pullOf(view, proposal) : proposal;
}

/** On a forge a number means a pull request. One that no proposal's has is read as the `number` that scripts have from JSON. */
export function proposalTyped(view: Naming, typed: number): number {
  const isIt = ({ number }: Proposal): boolean => pullOf(view, number) === typed;
  return (isHosted(view) && view.state.proposals.all().find(isIt)?.number) || typed;
}

/** How to read and accept a proposal from the command line, as a sentence. */
export function howToAccept(view: Naming, proposal: number): string {
  const read = `Read it with \`${["carrel proposals", typedNumber(view, proposal)].join(" ").trim()}\``;
  return `${read}, and ${isHosted(view) ? "merge it on the forge to approve it" : `approve it with \`carrel merge ${proposal}\``}.`;
}
