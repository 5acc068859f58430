import { CARREL } from "../../base/core/actor.ts";
import type { Administrator } from "../../kernel/library/administrator.ts";
import { type FixCheck, kindOf } from "../../kernel/library/finding-kind.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import type { Finding } from "../../kernel/record/rows.ts";
import { type Disposition, FindingTables } from "./record.ts";

const CANNOT_TELL: FixCheck = {
  outcome: "unverifiable",
  grounds: "Code has no test for a finding of this kind.",
};

/** Tests whether a finding is fixed, and records the outcome once there is one. */
export function draftFixCheck(draft: Drafting, view: LibraryView, finding: Finding): FixCheck {
  const check = kindOf(view, finding).check?.(view, finding) ?? CANNOT_TELL;
  const { kind, about } = finding;
  const { outcome, grounds } = check;
  if (outcome !== "waiting") draft.add({ type: "fix.checked", kind, about, outcome, grounds, actor: CARREL });
  return check;
}

/** A fix is tested at once, and what the test found is returned. */
export function draftDisposal(
  draft: Drafting,
  view: LibraryView,
  { actor }: Administrator,
  finding: Finding,
  decision: { disposition: Disposition; reason: string; command?: string },
): FixCheck | null {
  draft.add({ type: "finding.disposed", kind: finding.kind, about: finding.about, ...decision, actor });
  return decision.disposition === "fixed" ? draftFixCheck(draft, view, finding) : null;
}

/** Looking starts the count again. Only the first look is recorded when nothing is new: it asks for the dashboard. */
export function draftLook(draft: Drafting, { actor }: Administrator, shown?: number[]): void {
  const unseen = draft.state.findings.where("unseen", true).map(({ number }) => number);
  const findings = unseen.filter((number) => shown?.includes(number) ?? true);
  if (findings.length > 0 || !draft.state.of(FindingTables).pace.get().looked)
    draft.add({ type: "findings.seen", ...(findings.length < unseen.length && { findings }), actor });
}

/** Tests again each fix whose evidence was still to come. */
export async function confirmFixes({ library }: Worker): Promise<void> {
  const heading = {
    subject: "Check fixes",
    actor: CARREL,
    reason: "A finding that is said to be fixed is tested",
  };
  await library.append(heading, (draft) => {
    for (const finding of draft.state.findings.where("status", "checking"))
      draftFixCheck(draft, library, finding);
  });
}

/** Adds a notice when many findings came within a few replies. A finding counts towards one notice at most, and only while it is new. */
export function draftBurst(draft: Drafting, { state, main }: LibraryView, turn: string): void {
  const { burst } = main.rules.settings();
  if (!burst) return;
  const { replies } = state.counters.get();
  const { noticedThrough } = state.of(FindingTables).pace.get();
  const earlier = state.findings
    .last("unseen", true, burst.findings)
    .filter((finding) => finding.number > noticedThrough && finding.replies > replies - burst.turns);
  const findings = earlier.length + draft.findingsRaised;
  if (findings >= burst.findings)
    draft.add({ type: "burst.noticed", findings, turns: burst.turns, turn, actor: CARREL });
}
