import type { Actor } from "../../base/core/actor.ts";
import type { ForgeAddress } from "../../base/forge/forge.ts";
import type { FiledEdge } from "../map/filing.ts";
import type { Link } from "./entry.ts";
import type { EventOf } from "./event.ts";
import type { EdgeJudgement, Verification } from "./events/agents.ts";
import type { Scope, TurnKind, TurnRecorded } from "./events/conversation.ts";
import type { Holding, Mending, ProposalKind, ProposedFile } from "./events/proposals.ts";

/** The rows that the folds make of the record's events. None is stored in the library. */

/** The highest number given out so far, of each kind. */
export interface Counters {
  turn: number;
  conversation: number;
  proposal: number;
  edge: number;
  replies: number;
}

/** Where the library lives, how far its forge has been read, and how far `main` is approved. */
export interface Standing {
  forge: ForgeAddress | null;
  /** The forge's id for the library's repository. */
  repository?: number | undefined;
  cursor: { threads: string | null; comments: string | null };
  /** The entry that last took in a reading of the forge. */
  readIn?: number;
  /** The last commit of `main` that the record knows to be approved, and who brought it there. */
  approved: string | null;
  approvedBy: Actor | null;
  /** A commit on `main` for which the forge has not yet said who brought it. */
  doubted: { commit: string; since: string } | null;
  /** The first landing after `approved`, when it was not an administrator's. */
  foreign: EventOf<"landing.judged"> | null;
}

export interface Conversation extends Omit<EventOf<"conversation.opened">, "type" | "conversation"> {
  id: string;
  /** Each change of template or model since it opened. */
  changes: { what: string; by: Actor; time: string; reason: string }[];
  /** Each `/only`, with the number of the turn from which it holds. */
  scopes?: { from: number; scope: Scope | null }[];
  /** A person chose its title. */
  renamed?: true;
  paused: boolean;
  closed: boolean;
  /** How many replies it has had, and how many of them since the last audit. */
  replies: number;
  unaudited: number;
  auditedThrough: string | null;
  /** It was closed with replies that no audit has read. */
  owesAudit: boolean;
}

export interface Turn extends Omit<TurnRecorded, "type" | "turn" | "said"> {
  id: string;
  actor: Actor;
  said: string;
  /** The stage that is still to be done for a person's turn: first `response`, and after a reply `watching`. Features may add others. */
  owed: string | null;
  claim: { worker: string; until: string } | null;
  /** The latest reply or notice that answers it. */
  response: string | null;
  /** Who last asked for it again, and on what model if not the conversation's. */
  retried?: { by: Actor; model?: string | undefined };
  /** What its calls have cost since it was last asked. */
  tokens: number;
  /** The calls that were made for it, in order. */
  calls?: { manifest: string; role: string }[];
  /** What she is told, under its response, of how it was handled. */
  notes?: string[];
  /** How far its commands have been carried out, when it has several. */
  obeyed?: Omit<EventOf<"turn.obeyed">, "type" | "turn">;
  /** Set when a later event has changed its kind. */
  formerKind?: TurnKind;
  replacedBy: string | null;
  withdrawn: "deleted" | "withheld" | null;
  /** The rest is about a reply or a notice. */
  comment: number | null;
  /** Whether the forge has yet to be seen displaying it as it now stands. */
  unshown: boolean;
  verified: { verification: Verification; threshold: number } | null;
  /** The edges that were proposed after it. */
  edges: string[];
  /** The counts as they stood when its checking ended. They never move again, so neither does its comment. */
  tally?: Tally;
  burst?: { findings: number; turns: number };
}

/** The findings since she last looked, and the proposals that await a decision. */
export interface Tally {
  findings: number;
  proposals: number;
}

export interface Proposal {
  number: number;
  kind: ProposalKind;
  title: string;
  reason: string;
  actor: Actor;
  conversation: string | null;
  grows: boolean;
  status: "open" | "merged" | "rejected";
  /** It ended because its last item was dropped or moved, and not by a closing. */
  emptied: boolean;
  /** The entry that last changed what it holds, and that entry's time. */
  basis: Link;
  changed: string;
  /** The entry from which its branch must be built afresh, and not added to. */
  redrawn?: number;
  /** When its merge was recorded. */
  merged?: string;
  /** When she merged it, by the forge's clock. */
  mergeSaid?: string | undefined;
  /** Pull requests that were closed as duplicates. */
  duplicates?: number[] | undefined;
  pull: number | null;
  /** The administrator's `/reason`, or else the last that she said of it. */
  remark: { turn: string; stated: boolean } | null;
  /** Every turn in which an administrator spoke of it, in order. */
  remarks?: string[];
}

export interface Item {
  key: string;
  proposal: number;
  status: "waiting" | "accepted" | "rejected";
  refusal?: { by: Actor; time: string; reason: string; reasonFrom: "administrator" | "proposal" };
  /** The proposal that it was dropped from. This stays until it is accepted. */
  droppedFrom?: number | undefined;
  holding?: Holding;
  /** For a file: how many turns there were when it was added. */
  turnsBefore?: number;
  mending?: Mending;
  files?: ProposedFile[];
}

export interface ProposedEdge extends FiledEdge {
  hash: string;
  gist: string;
  /** The tuple's ends again, where a table can index them. */
  subject: string;
  object: string;
  originalTime?: string;
  conversation: string;
  by: Actor;
  verifier: EdgeJudgement | null;
  auditor: EdgeJudgement | null;
}

export interface Finding {
  number: number;
  kind: string;
  about: string;
  message: string;
  turn: string | null;
  by: Actor;
  time: string;
  /** The entry that raised it, and how many replies the library had had by then. */
  entry: number;
  replies: number;
  /** `checking`: she says that it is fixed, and the evidence is still to come. */
  status: "open" | "later" | "expected" | "checking" | "fixed";
  unseen: boolean;
  history: FindingStep[];
}

export interface FindingStep {
  step: "fixed" | "later" | "expected" | "confirmed" | "reopened" | "unverifiable";
  /** Her reason, which she gave in the turn `command`; or code's grounds. */
  why: string;
  command?: string | undefined;
  by: Actor;
  time: string;
  entry: number;
}
