import { kindOf } from "../../kernel/library/finding-kind.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Finding } from "../../kernel/record/rows.ts";
import type { Disposition } from "./record.ts";

/** Whether she has just said this of a finding, for the same reason, and saying it again would change nothing. */
export function isRepeat(
  view: LibraryView,
  finding: Finding,
  disposition: Disposition,
  reason: string,
): boolean {
  const { history, status } = finding;
  const last = history.findLast(({ step }) => ["fixed", "later", "expected"].includes(step));
  if (last?.step !== disposition || last.why !== reason) return false;
  const wasRefuted = history.at(-1)?.entry === last.entry;
  return (
    status !== "open" || (wasRefuted && kindOf(view, finding).check?.(view, finding).outcome === "reopened")
  );
}
