import type { Format, Protocol } from "./cast.ts";
import { awaited, isOver, type Standing } from "./protocol.ts";

/**
 * Who must still be heard before a format that ends in a commitment may end, in order: those whose moves a commitment
 * waits for, and then whoever commits. After a veto that is only the last, and only if it has not spoken.
 */
function owedAHearing(protocol: Protocol, format: Format, standing: Standing): string[] {
  const { analyses, clears, commits } = protocol;
  const { legible, cleared, commitments, absent, veto, speakers } = standing;
  if (!format["ends-in-commitment"] || commitments.length > 0 || absent.includes(commits)) return [];
  if (veto !== null) return speakers.includes(commits) ? [] : [commits];
  const before = [
    ...awaited(protocol, standing),
    ...(legible ? [] : [analyses]),
    ...(cleared ? [] : [clears]),
  ];
  return [...new Set(before.filter((id) => id !== commits && !absent.includes(id))), commits];
}

/** The open talk ends early enough to leave a turn for each who is owed one. The chair always opens. */
export function isOpenTalkOver(protocol: Protocol, format: Format, standing: Standing): boolean {
  const [least, most] = format.turns;
  const kept = owedAHearing(protocol, format, standing).length;
  return isOver(protocol, standing, [least, Math.max(1, most - kept)]);
}

/** Who speaks next once the open talk is over, or null. Each is `called` once, and the last turn is kept for the commitment. */
export function nextToClose(
  protocol: Protocol,
  format: Format,
  standing: Standing,
  called: string[],
): string | null {
  if (called.includes(protocol.commits)) return null;
  const hasRoom = (id: string): boolean => id === protocol.commits || standing.turns + 1 < format.turns[1];
  const owed = owedAHearing(protocol, format, standing);
  return owed.find((id) => !called.includes(id) && id !== standing.speakers.at(-1) && hasRoom(id)) ?? null;
}
