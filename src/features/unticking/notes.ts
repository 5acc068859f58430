import { code } from "../../base/core/markdown-text.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { sentenceOf } from "../../kernel/proposals/display/proposal-text.ts";
import type { ProposedEdge } from "../../kernel/record/rows.ts";
import type { Untick } from "./unticks.ts";

export type Uncounted = Exclude<Untick, { is: "hers" }> | { is: "personal"; login: string };

function named(view: LibraryView, edge: ProposedEdge): string {
  return `edge ${shortSeq(edge.seq)}, “${sentenceOf(view, edge)}”`;
}

export function droppedNote(view: LibraryView, edge: ProposedEdge, login: string): string {
  return `Dropped ${named(view, edge)}, which ${code(login)} unticked. \`/reconsider ${shortSeq(edge.seq)}\` brings it back.`;
}

export function uncountedNote(
  view: LibraryView,
  edge: ProposedEdge,
  why: Uncounted,
  merged: boolean,
): string {
  const number = shortSeq(edge.seq);
  const remedy = merged
    ? `It was merged with the rest. To take it back, an administrator comments \`/retract ${number} <your reason>\`.`
    : `It still waits, and its tick is back. To drop it, an administrator comments \`/drop ${number}\`.`;
  return `The untick of ${named(view, edge)}, does not count: ${causeOf(why)}. ${remedy}`;
}

function causeOf(why: Uncounted): string {
  switch (why.is) {
    case "another's":
      return `${code(why.login)} is not an administrator`;
    case "personal":
      return `it is part of a conflict on a personal matter, which only ${code(why.login)} can settle`;
    case "late":
      return "Carrel learned of it only after the decision";
    case "untraced":
      return "Carrel cannot tell who made it, and anyone who can write here can untick a box";
  }
}
