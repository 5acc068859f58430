import { plain } from "../../../base/core/markdown-text.ts";
import { firstBytes } from "../../../base/core/span.ts";
import { series } from "../../../base/core/words.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { isPersonal } from "../../../kernel/disclosure/personal.ts";
import { groundsOf } from "../../../kernel/disclosure/withdrawn.ts";
import { proposalHeading } from "../../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import { opinionOn } from "../../../kernel/proposals/display/opinions.ts";
import { originOf, proposalText, sentenceOf } from "../../../kernel/proposals/display/proposal-text.ts";
import type { ProposedEdge } from "../../../kernel/record/rows.ts";
import type { Subject } from "./subject.ts";

const PASSAGES_AN_EDGE = 4;
const DESCRIPTION_BYTES = 12_000;
const FATES = {
  waiting: "It waits for a decision.",
  accepted: "It was accepted.",
  rejected: "It was refused.",
};

/** A paragraph of Markdown, or a passage to be quoted. */
export type Line = { text: string } | { pointer: string };

/** What the record says of a proposal: who proposed each edge, on what evidence, and what the watchers made of it. */
export function accountOf(view: LibraryView, { proposal, edges, others, missing }: Subject): Line[] {
  const heading = proposalHeading(view, proposal.number);
  const say = (text: string): Line => ({ text: disclosed(view, text) });
  if (proposal.kind !== "edges")
    return [
      say(`${heading} was proposed by ${plain(proposal.actor.name)}, and is ${proposal.status}.`),
      say(beginningOf(proposalText(view, proposal, ""))),
    ];
  return [
    ...(missing.length > 0 ? [say(`${heading} has no edge ${series(missing, "or")}.`)] : []),
    ...edges.flatMap((edge) => [
      say(introduction(view, edge)),
      ...evidenceFor(view, edge),
      say(`- Verifier: ${opinionOn(view, edge, "verifier")}\n- Auditor: ${opinionOn(view, edge, "auditor")}`),
    ]),
    ...(others.length > 0
      ? [say(`Also here: ${others.length === 1 ? "edge" : "edges"} ${series(others)}.`)]
      : []),
    say(originOf(view, proposal)),
  ];
}

function beginningOf(description: string): string {
  const kept = firstBytes(description, DESCRIPTION_BYTES);
  return kept === description ? kept : `${kept}…\n\nThe rest is in the pull request's description.`;
}

function introduction(view: LibraryView, edge: ProposedEdge): string {
  const fate = FATES[view.state.items.get(`edge:${edge.hash}`)?.status ?? "waiting"];
  const by = edge.by.kind === "agent" ? `The ${edge.by.name}` : edge.by.name;
  return `**Edge ${shortSeq(edge.seq)}:** ${sentenceOf(view, edge)}. ${fate} ${plain(by)} proposed it on this evidence:`;
}

function evidenceFor(view: LibraryView, edge: ProposedEdge): Line[] {
  if (isPersonal(view, edge.tuple)) return [{ text: "It is personal, and is not shown here." }];
  const isSource = (pointer: string): number => Number(pointer.startsWith("doc:"));
  const own = groundsOf(view, edge).toSorted((a, b) => isSource(b) - isSource(a));
  const auditors = groundsOf(view, { pointers: edge.auditor?.evidence ?? [] }).filter(
    (one) => !own.includes(one),
  );
  const quoted = (pointers: string[]): Line[] =>
    pointers.slice(0, PASSAGES_AN_EDGE).map((pointer) => ({ pointer }));
  return [
    ...(own.length > 0 ? quoted(own) : [{ text: "None of it still stands." }]),
    ...(auditors.length > 0 ? [{ text: "The auditor pointed to:" }, ...quoted(auditors)] : []),
  ];
}
