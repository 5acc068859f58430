import { actorKey } from "../../../base/core/actor.ts";
import type { FINDING_EVENTS } from "../events/findings.ts";
import type { Finding, FindingStep } from "../rows.ts";
import { findingKey } from "../state.ts";
import { showAgain } from "./conversation.ts";
import type { Folding, FoldsFor } from "./fold.ts";

const STATUS_AFTER: Record<FindingStep["step"], Finding["status"]> = {
  fixed: "checking",
  later: "later",
  expected: "expected",
  confirmed: "fixed",
  unverifiable: "fixed",
  reopened: "open",
};

export const FINDING_FOLDS: FoldsFor<typeof FINDING_EVENTS> = {
  "findings.seen": (_, { state }) => {
    for (const finding of state.findings.where("unseen", true))
      state.findings.update(findingKey(finding), { unseen: false });
    state.attention.pace.set({ looked: true });
  },

  "finding.disposed": ({ disposition, reason, command, ...finding }, folding) =>
    advance(finding, { step: disposition, why: reason, command }, folding),

  "fix.checked": ({ outcome, grounds, ...finding }, folding) =>
    advance(finding, { step: outcome, why: grounds }, folding),

  "burst.noticed": ({ findings, turns, turn }, { state }) => {
    state.attention.pace.set({ noticedThrough: state.findings.size() });
    state.turns.update(turn, { burst: { findings, turns } });
  },

  "score.overridden": ({ type: _, ...override }, { state, actor, time }) => {
    state.attention.overrides.put(`${override.turn} ${actorKey(actor)}`, { ...override, by: actor, time });
    showAgain(state, override.turn);
  },

  "dashboard.claimed": ({ worker, until }, { state: { attention }, time }) =>
    attention.dashboard.set({
      claim: { worker, until, since: attention.dashboard.get().claim?.since ?? time },
    }),

  "dashboard.shown": ({ thread }, { state }) => state.attention.dashboard.set({ thread, claim: null }),
};

/** A finding that is reopened is new to her again. */
export function advance(
  finding: { kind: string; about: string },
  step: Pick<FindingStep, "step" | "why" | "command">,
  { state, actor: by, time, link: { entry } }: Folding,
): void {
  state.findings.update(findingKey(finding), ({ history }) => ({
    status: STATUS_AFTER[step.step],
    unseen: step.step === "reopened",
    history: [...history, { ...step, by, time, entry }],
  }));
}
