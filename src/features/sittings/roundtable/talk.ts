import { paragraphs, series } from "../../../base/core/words.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import { type Heard, isPresent } from "../engine/said.ts";
import { toneOf } from "./affinity.ts";
import { isOpenTalkOver, nextToClose } from "./last-word.ts";
import { afterAbsence, afterPlay, disputeBefore, movesOpenTo, OPENING, type Standing } from "./protocol.ts";
import { briefFor, describeSides } from "./sides.ts";
import { nextSpeaker } from "./speakers.ts";
import type { Table } from "./table.ts";
import { faultIn, Turn, talkAsHeard, wordsOf } from "./turn.ts";

export interface Talk {
  turns: Heard<Turn>[];
  standing: Standing;
}

/** One turn after another, each chosen and judged by the rules, until they say that it is over. */
export async function talk(table: Table): Promise<Talk> {
  const { sitting, cast, format, seated, sides, affinity } = table;
  const { protocol, weights } = cast;
  const turns: Heard<Turn>[] = [];
  let standing = OPENING;
  const hear = async (speaker: string, isClosing: boolean): Promise<void> => {
    const heard = await callOn(table, speaker, { turns, standing }, isClosing);
    turns.push(heard);
    if (isPresent(heard)) {
      const { move, adds_new: addsNew, domain } = heard.answer;
      standing = afterPlay(protocol, standing, { speaker: heard.seat.id, move, addsNew, domain });
    } else standing = afterAbsence(standing, heard.seat.id);
  };
  while (!isOpenTalkOver(protocol, format, standing)) {
    const lot = sitting.chance(`speaker ${standing.turns + 1}`);
    const speaker = nextSpeaker({ seated, sides, protocol, weights, affinity }, standing, lot);
    if (speaker === null) break;
    await hear(speaker, false);
  }
  for (const called: string[] = []; ; ) {
    const speaker = nextToClose(protocol, format, standing, called);
    if (speaker === null) return { turns, standing };
    called.push(speaker);
    await hear(speaker, true);
  }
}

function callOn(
  table: Table,
  speaker: string,
  { turns, standing }: Talk,
  isClosing: boolean,
): Promise<Heard<Turn>> {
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
      legible(`# Your turn\n\n${cueFor(table, standing, speaker, isClosing)}\n`),
    ],
    check: (turn) => faultIn(turn, speaker, { protocol: cast.protocol, standing, cap: format.cap }),
    say: wordsOf,
    ...(takesTemperature && { temperature: format.temperature }),
  });
}

function describeTable({ sitting, cast: { protocol }, format, seated, sides, nameOf }: Table): string {
  const rulers = Object.entries(protocol["rules-on"]).map(([domain, id]) => `${domain} (${nameOf(id)})`);
  return paragraphs(
    `The format is ${sitting.opening.mode}. ${format.for}`,
    `Seated: ${series(seated.map(nameOf))}. ${nameOf(format.chair)} is in the chair.`,
    describeSides(sides, nameOf),
    `${nameOf(protocol.analyses)} makes the matter legible, ${nameOf(protocol.clears)} clears the risk, ` +
      `${nameOf(protocol.unblocks)} unblocks a stall, and ${nameOf(protocol.commits)} commits. ` +
      `${nameOf(protocol.vetoes)} holds the veto.`,
    `The domains of dispute, and who rules on each: ${series(rulers)}.`,
  );
}

function cueFor(table: Table, standing: Standing, speaker: string, isClosing: boolean): string {
  const { cast, format } = table;
  return paragraphs(
    `This is turn ${standing.turns + 1} of ${format.turns[1]} at most. ` +
      `The matter is ${standing.legible ? "" : "not yet "}legible, ` +
      `and the risk is ${standing.cleared ? "" : "not yet "}cleared.`,
    dutyOf(table, standing, speaker),
    isClosing && closingDutyOf(table, standing, speaker),
    briefFor(table.sides.get(speaker)),
    toneFor(table, standing, speaker),
    `Moves open to you: ${movesOpenTo(cast.protocol, standing, speaker).join(", ")}.`,
    `You have ${format.cap} characters at most.`,
  );
}

function dutyOf({ cast }: Table, standing: Standing, speaker: string): string | null {
  if (standing.veto !== null) return null;
  const dispute = disputeBefore(standing, speaker);
  if (dispute)
    return `The dispute in turn ${dispute.raised} is on ${dispute.domain}, which is yours. Rule on it.`;
  if (standing.stalled && speaker === cast.protocol.unblocks) return "The talk has stalled. Unblock it.";
  return standing.turns === 0 ? "You are in the chair. Open the sitting." : null;
}

function closingDutyOf({ cast, nameOf }: Table, { veto }: Standing, speaker: string): string {
  const { commits } = cast.protocol;
  if (speaker !== commits)
    return `The talk is about to end, and ${nameOf(commits)} waits on you. Make your move if you honestly can, or say what is missing.`;
  return veto === null
    ? "You have the last word. Commit if that is open to you and wise, or say what must happen first."
    : "The veto stands, so nothing can be committed to. You have the last word: say what could be done to lift it.";
}

function toneFor(table: Table, { speakers, turns }: Standing, speaker: string): string | null {
  const { sitting, cast, affinity, nameOf } = table;
  const last = speakers.at(-1);
  if (!last) return null;
  const tone = toneOf(cast.affinity, affinity(speaker, last), sitting.chance(`tone ${turns + 1}`)());
  return `Your tone towards ${nameOf(last)}: ${tone}. ${cast.affinity.tones[tone]}`;
}
