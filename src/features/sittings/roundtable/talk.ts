import { paragraphs, series } from "../../../base/core/words.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import { type Heard, isPresent } from "../engine/said.ts";
import { toneOf } from "./affinity.ts";
import {
  afterAbsence,
  afterPlay,
  disputeBefore,
  isOver,
  movesOpenTo,
  OPENING,
  type Standing,
} from "./protocol.ts";
import { nextSpeaker } from "./speakers.ts";
import type { Table } from "./table.ts";
import { faultIn, Turn, talkAsHeard, wordsOf } from "./turn.ts";

export interface Talk {
  turns: Heard<Turn>[];
  standing: Standing;
}

/** One turn after another, each chosen and judged by the rules, until they say that it is over. */
export async function talk(table: Table): Promise<Talk> {
  const { sitting, cast, format, seated, affinity } = table;
  const { protocol, weights } = cast;
  const turns: Heard<Turn>[] = [];
  let standing = OPENING;
  while (!isOver(protocol, standing, format.turns)) {
    const lot = sitting.chance(`speaker ${standing.turns + 1}`);
    const speaker = nextSpeaker({ seated, protocol, weights, affinity }, standing, lot);
    if (speaker === null) break;
    const heard = await callOn(table, speaker, { turns, standing });
    turns.push(heard);
    if (isPresent(heard)) {
      const { move, adds_new: addsNew, domain } = heard.answer;
      standing = afterPlay(protocol, standing, { speaker: heard.seat.id, move, addsNew, domain });
    } else standing = afterAbsence(standing, heard.seat.id);
  }
  return { turns, standing };
}

function callOn(table: Table, speaker: string, { turns, standing }: Talk): Promise<Heard<Turn>> {
  const { sitting, cast, format } = table;
  const seat = table.seatOf(speaker);
  const takesTemperature = cast["temperature-for"].some((start) => sitting.bindingOf(seat).startsWith(start));
  return sitting.ask(`turn ${standing.turns + 1}`, seat, {
    prompt: "roundtable-turn",
    shape: Turn,
    material: [
      ...table.memoryFor(speaker),
      legible(`# This table\n\n${describeTable(table)}\n\n`),
      ...talkAsHeard(sitting.view, turns),
      legible(`# Your turn\n\n${cueFor(table, standing, speaker)}\n`),
    ],
    check: (turn) => faultIn(turn, speaker, { protocol: cast.protocol, standing, cap: format.cap }),
    say: wordsOf,
    ...(takesTemperature && { temperature: format.temperature }),
  });
}

function describeTable({ sitting, cast: { protocol }, format, seated, nameOf }: Table): string {
  const rulers = Object.entries(protocol["rules-on"]).map(([domain, id]) => `${domain} (${nameOf(id)})`);
  return paragraphs(
    `The format is ${sitting.opening.mode}. ${format.for}`,
    `Seated: ${series(seated.map(nameOf))}. ${nameOf(format.chair)} is in the chair.`,
    `${nameOf(protocol.analyses)} makes the matter legible, ${nameOf(protocol.clears)} clears the risk, ` +
      `${nameOf(protocol.unblocks)} unblocks a stall, and ${nameOf(protocol.commits)} commits. ` +
      `${nameOf(protocol.vetoes)} holds the veto.`,
    `The domains of dispute, and who rules on each: ${series(rulers)}.`,
  );
}

function cueFor(table: Table, standing: Standing, speaker: string): string {
  const { cast, format } = table;
  return paragraphs(
    `This is turn ${standing.turns + 1} of ${format.turns[1]} at most. ` +
      `The matter is ${standing.legible ? "" : "not yet "}legible, ` +
      `and the risk is ${standing.cleared ? "" : "not yet "}cleared.`,
    dutyOf(table, standing, speaker),
    toneFor(table, standing, speaker),
    `Moves open to you: ${movesOpenTo(cast.protocol, standing, speaker).join(", ")}.`,
    `You have ${format.cap} characters at most.`,
  );
}

function dutyOf({ cast }: Table, standing: Standing, speaker: string): string | null {
  const dispute = disputeBefore(standing, speaker);
  if (dispute)
    return `The dispute in turn ${dispute.raised} is on ${dispute.domain}, which is yours. Rule on it.`;
  if (standing.stalled && speaker === cast.protocol.unblocks) return "The talk has stalled. Unblock it.";
  return standing.turns === 0 ? "You are in the chair. Open the sitting." : null;
}

function toneFor(table: Table, { speakers, turns }: Standing, speaker: string): string | null {
  const { sitting, cast, affinity, nameOf } = table;
  const last = speakers.at(-1);
  if (!last) return null;
  const tone = toneOf(cast.affinity, affinity(speaker, last), sitting.chance(`tone ${turns + 1}`)());
  return `Your tone towards ${nameOf(last)}: ${tone}. ${cast.affinity.tones[tone]}`;
}
