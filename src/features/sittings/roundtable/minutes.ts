import { plain } from "../../../base/core/markdown-text.ts";
import { series } from "../../../base/core/words.ts";
import type { Bench } from "../engine/bench.ts";
import type { Account } from "../engine/half-page.ts";
import { Page } from "../engine/page.ts";
import { isPresent, pointerIn } from "../engine/said.ts";
import type { Dispute, Move, Standing } from "./protocol.ts";
import type { Table } from "./table.ts";
import type { Talk } from "./talk.ts";

const LABELS: Record<Move, string | null> = {
  analyse: "analyses",
  clear: "clears the risk",
  veto: "vetoes",
  reframe: "reframes",
  commit: "commits",
  dispute: "disputes",
  "self-flag": "flags its own weakness",
  other: null,
};

export function seating({ seated, format, nameOf }: Table, { speakers, absent }: Standing): string {
  const names = (ids: string[]): string => series(ids.map((id) => plain(nameOf(id))));
  const calledIn = [...new Set([...speakers, ...absent])].filter((id) => !seated.includes(id));
  return [
    `${names([format.chair])} was in the chair, with ${names(seated.slice(1))}.`,
    ...(calledIn.length > 0 ? [`The protocol called in ${names(calledIn)}.`] : []),
    ...(absent.length > 0 ? [`Absent: ${names(absent)}.`] : []),
  ].join(" ");
}

export function benchOf({ cast, seatOf }: Table, { turns }: Talk): Bench {
  const uncalled = cast.personas.filter((id) => !turns.some(({ seat }) => seat.id === id));
  return { heard: turns, uncalled: uncalled.map((id) => seatOf(id)) };
}

/** How it ended, in code's own words. */
export function verdictOn({ cast: { protocol }, seated, nameOf }: Table, standing: Standing): string {
  const name = (id: string): string => plain(nameOf(id));
  if (standing.speakers.length === 0) return "**Nobody spoke.**";
  if (standing.veto !== null)
    return `**${name(protocol.vetoes)} vetoed the matter.** That closes it for this sitting only. It binds no person.`;
  if (standing.commitments.length > 0)
    return `**${name(protocol.commits)} committed to actions,** which people may take up or leave.`;
  if (!seated.includes(protocol.commits)) return "Nothing was committed to.";
  const bars: [boolean, string][] = [
    [!standing.legible, `${name(protocol.analyses)} had not made the matter legible`],
    [!standing.cleared, `${name(protocol.clears)} had not cleared the risk`],
    [standing.stalled, "the talk had stalled"],
    [standing.disputes.some(({ ruled }) => ruled === null), "a dispute had no ruling"],
  ];
  const reasons = bars.filter(([applies]) => applies).map(([, reason]) => reason);
  return `Nothing was committed to${reasons.length > 0 ? `: ${series(reasons)}` : ""}.`;
}

/** The veto, the commitments and every dispute, copied from the record, whatever the written result makes of them. */
export function decisions(table: Table, talk: Talk): Page {
  const { veto, commitments, disputes } = talk.standing;
  const page = new Page(table.sitting.view);
  if (veto !== null) copy(page.heading("The veto"), talk, veto);
  if (commitments.length > 0)
    page.heading(veto === null ? "Actions that you may take up" : "Actions that the veto set aside");
  for (const turn of commitments) copy(page, talk, turn);
  if (disputes.length > 0) page.heading("Dissent");
  for (const dispute of disputes) {
    copy(page, talk, dispute.raised);
    if (dispute.ruled !== null && dispute.ruled !== dispute.raised) copy(page, talk, dispute.ruled);
    else page.frame(withoutRuling(table, talk.standing, dispute));
  }
  return page;
}

/** Each persona's first dispute. */
export function disputesIn({ turns, standing }: Talk): NonNullable<Account["dissents"]> {
  const raised = standing.disputes.flatMap((dispute) => turns[dispute.raised - 1] ?? []).filter(isPresent);
  return raised
    .filter((said) => said === raised.find(({ seat }) => seat.id === said.seat.id))
    .map((said) => ({ seat: said.seat, pointer: pointerIn(said), how: "disputes" }));
}

export function transcript({ sitting }: Table, talk: Talk): Page {
  const page = new Page(sitting.view).heading("The talk, in full");
  for (let turn = 1; turn <= talk.turns.length; turn++) copy(page, talk, turn);
  return page;
}

function withoutRuling({ nameOf }: Table, { absent }: Standing, { ruler, ruled, domain }: Dispute): string {
  const name = plain(nameOf(ruler));
  if (ruled !== null) return `${name} rules on ${domain}, so that stands as the ruling.`;
  return `**There was no ruling:** ${absent.includes(ruler) ? `${name} was absent` : `the talk ended before ${name} could give one`}.`;
}

function copy(page: Page, { turns, standing: { disputes } }: Talk, turn: number): void {
  const heard = turns[turn - 1];
  if (!heard) return;
  const raised = disputes.find((dispute) => dispute.raised === turn);
  const ruled = disputes.find((dispute) => dispute.ruled === turn && dispute !== raised);
  const labels = [
    `turn ${turn}`,
    ruled && `rules on turn ${ruled.raised}`,
    raised ? `disputes on ${raised.domain}` : isPresent(heard) && LABELS[heard.answer.move],
  ];
  page.speech(heard, labels.filter(Boolean).join(", "));
}
