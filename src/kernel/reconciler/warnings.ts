import type { Library } from "../library/library.ts";
import type { Drafting } from "../record/drafting.ts";
import { byCarrel } from "../record/entry.ts";
import type { Finding } from "../record/rows.ts";
import { findingKey } from "../record/state.ts";

/** The worker that raised an alarm posts it. Others step in only when it has had this long. */
const HEAD_START_MS = 2 * 60_000;

/** Whether another run has only just raised this finding, and is likely to be posting it. */
export function isLeftToRaiser({ machine, raised }: Library, finding: Finding): boolean {
  return (
    !raised.has(findingKey(finding)) &&
    Math.abs(machine.now().getTime() - Date.parse(finding.time)) < HEAD_START_MS
  );
}

/** Drafts a finding for something that leaves her work unprotected, and that no command of hers would bring up. */
export type Warning = (draft: Drafting, library: Library, turn?: string) => void;

/** Each is also put under one reply: the reply to `turn`, if it has none yet. */
export async function raiseWarnings(library: Library, turn?: string): Promise<void> {
  await library.append(byCarrel("Say what is unprotected", "It would otherwise go unnoticed"), (draft) => {
    for (const warn of library.state.features.all("warnings")) warn(draft, library, turn);
  });
}
