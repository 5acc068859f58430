import type { Protocol } from "./cast.ts";

export const MOVES = [
  "analyse",
  "clear",
  "veto",
  "reframe",
  "commit",
  "dispute",
  "self-flag",
  "other",
] as const;
export type Move = (typeof MOVES)[number];

/** All that the rules read of a turn. They never read its words. */
export interface Play {
  speaker: string;
  move: Move;
  addsNew: boolean;
  /** Of a dispute. */
  domain: string | null;
}

export interface Dispute {
  raised: number;
  domain: string;
  ruler: string;
  /** The turn that ruled on it. That is its own, when it was raised by its ruler. */
  ruled: number | null;
}

/** Where the matter stands. Turns are numbered from 1, and one that a seat missed counts. */
export interface Standing {
  turns: number;
  /** Who gave each turn that was not missed. */
  speakers: string[];
  absent: string[];
  legible: boolean;
  cleared: boolean;
  stalled: boolean;
  /** The moves since the last one that made progress. */
  idle: Move[];
  disputes: Dispute[];
  commitments: number[];
  veto: number | null;
}

export const OPENING: Standing = {
  turns: 0,
  speakers: [],
  absent: [],
  legible: false,
  cleared: false,
  stalled: false,
  idle: [],
  disputes: [],
  commitments: [],
  veto: null,
};

/** Why a move is out of order, in words for whoever made it; null when it is in order. */
export function objectionTo(
  protocol: Protocol,
  standing: Standing,
  speaker: string,
  move: Move,
): string | null {
  if (standing.veto !== null)
    return speaker === protocol.commits && move === "other" ? null : "The veto has closed the matter.";
  const rules = disputeBefore(standing, speaker) !== undefined;
  if (rules && move === "dispute") return "You are called on to rule on a dispute, and cannot raise another.";
  if (!rules && standing.stalled && speaker === protocol.unblocks && move !== "reframe")
    return "The talk has stalled, and you are called on to reframe it.";
  switch (move) {
    case "veto":
      return speaker === protocol.vetoes ? null : "The veto is not yours. Dispute it instead.";
    case "clear":
      if (speaker !== protocol.clears) return "The risk is not yours to clear.";
      return standing.legible ? null : "The risk cannot be cleared until the matter has been made legible.";
    case "commit":
      return speaker === protocol.commits
        ? barToCommitting(standing, speaker)
        : "It is not for you to commit.";
    default:
      return null;
  }
}

function barToCommitting({ legible, cleared, stalled, disputes }: Standing, speaker: string): string | null {
  if (!legible) return "Nothing can be committed to until the matter has been made legible.";
  if (!cleared) return "Nothing can be committed to until the risk has been cleared.";
  if (stalled) return "Nothing can be committed to while the talk is stalled.";
  return disputes.some(({ ruled, ruler }) => ruled === null && ruler !== speaker)
    ? "Nothing can be committed to while a dispute waits for its ruling."
    : null;
}

export function movesOpenTo(protocol: Protocol, standing: Standing, speaker: string): Move[] {
  return MOVES.filter((move) => objectionTo(protocol, standing, speaker, move) === null);
}

/** The dispute that this persona's next turn will rule on. */
export function disputeBefore({ disputes }: Standing, speaker: string): Dispute | undefined {
  return disputes.find(({ ruled, ruler }) => ruled === null && ruler === speaker);
}

export function afterPlay(protocol: Protocol, before: Standing, play: Play): Standing {
  const { speaker, move, domain } = play;
  const turn = before.turns + 1;
  const heard = disputeBefore(before, speaker);
  const disputes = before.disputes.map((one) => (one === heard ? { ...one, ruled: turn } : one));
  const ruler = move === "dispute" && domain !== null ? protocol["rules-on"][domain] : undefined;
  if (ruler && domain) disputes.push({ raised: turn, domain, ruler, ruled: ruler === speaker ? turn : null });

  const legible = before.legible || (move === "analyse" && speaker === protocol.analyses);
  const cleared = before.cleared || move === "clear";
  const unblocked = before.stalled && move === "reframe" && speaker === protocol.unblocks;
  const advanced = legible !== before.legible || cleared !== before.cleared || move === "commit";
  const idle = play.addsNew || advanced || unblocked ? [] : [...before.idle, move];
  const repeats = idle.filter((earlier) => earlier === move).length >= protocol["stalls-after"];
  return {
    turns: turn,
    speakers: [...before.speakers, speaker],
    absent: before.absent,
    legible,
    cleared,
    stalled: (before.stalled && !unblocked) || repeats,
    idle,
    disputes,
    commitments: move === "commit" ? [...before.commitments, turn] : before.commitments,
    veto: move === "veto" ? turn : before.veto,
  };
}

/** A persona that fails is not called on again, and nobody takes over its powers. */
export function afterAbsence(before: Standing, speaker: string): Standing {
  return { ...before, turns: before.turns + 1, absent: [...before.absent, speaker] };
}

/** Those for whom the protocol waits, seated or not: a dispute's ruler first, then whoever unblocks. */
export function awaited(protocol: Protocol, { disputes, stalled, absent }: Standing): string[] {
  const rulers = disputes.filter(({ ruled }) => ruled === null).map(({ ruler }) => ruler);
  return [...rulers, ...(stalled ? [protocol.unblocks] : [])].filter((id) => !absent.includes(id));
}

/** Between its fewest and its most turns, the talk ends once it has committed or stops adding anything. */
export function isOver(protocol: Protocol, standing: Standing, [least, most]: [number, number]): boolean {
  if (standing.veto !== null || standing.turns >= most) return true;
  if (standing.turns < least || awaited(protocol, standing).length > 0) return false;
  return standing.commitments.length > 0 || standing.idle.length > 0;
}
