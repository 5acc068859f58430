import { isAhead } from "../../base/core/machine.ts";
import { series } from "../../base/core/words.ts";
import type { ReadOnlyLibrary } from "../../kernel/operations/operation.ts";

/** A chore that fell due last night is not late: the scheduled run may be still to come. */
export const GRACE_MS = 2 * 86_400_000;

/** The chores that are late, and one line that says so. A library on a forge has its own scheduled run. */
export function overdueUpkeep(library: ReadOnlyLibrary): { overdue: string[]; advice: string | null } {
  const now = library.machine.now();
  const overdue = (library.forge ? [] : library.state.features.all("chores")).flatMap((chore) => {
    const schedule = chore.calendar?.(library);
    if (!schedule) return [];
    const { last, due, since = last } = schedule;
    return Date.parse(due) + GRACE_MS < now.getTime() || (since && isAhead(since, now)) ? chore.name : [];
  });
  const names = series(overdue.map((name) => `the ${name}`));
  return {
    overdue,
    advice: overdue.length > 0 ? `Upkeep is overdue: ${names}. Run \`carrel maintain\`.` : null,
  };
}
