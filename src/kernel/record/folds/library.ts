import type { LIBRARY_EVENTS } from "../events/library.ts";
import type { Finding, FindingStep } from "../rows.ts";
import { findingKey, isNews } from "../state.ts";
import type { Folding, FoldsFor } from "./fold.ts";

export const LIBRARY_FOLDS: FoldsFor<typeof LIBRARY_EVENTS> = {
  "library.founded": ({ commit }, folding) => approve(commit, folding),

  "library.moved": ({ forge, repository, commit, afresh }, folding) => {
    if (afresh) leaveThreads(folding);
    if (commit !== folding.state.standing.get().approved) approve(commit, folding);
    folding.state.standing.set({ forge, repository });
  },

  "forge.read": ({ threads, comments }, { state, link }) =>
    state.standing.set({ cursor: { threads, comments }, readIn: link.entry }),

  "landing.doubted": ({ commit }, { state, time }) =>
    state.standing.set({ doubted: { commit, since: time } }),

  "landing.judged": (landing, folding) => {
    if (landing.verdict === "approved")
      approve(landing.to, { ...folding, actor: landing.by ?? folding.actor });
    else folding.state.standing.set({ foreign: landing, doubted: null });
  },

  "main.ratified": ({ commit }, folding) => approve(commit, folding),

  "finding.raised": ({ kind, about, message, turn = null }, folding) => {
    const { state, actor, time, link } = folding;
    const key = findingKey({ kind, about });
    const known = state.findings.get(key);
    if (known && isNews(known))
      advanceFinding(known, { step: "reopened", why: "It was found again." }, folding);
    else if (known && !known.turn) state.findings.update(key, { turn });
    if (known) return;
    state.findings.put(key, {
      number: state.findings.size() + 1,
      kind,
      about,
      message,
      turn,
      by: actor,
      time,
      entry: link.entry,
      replies: state.counters.get().replies,
      status: "open",
      unseen: true,
      history: [],
    });
  },
};

function approve(commit: string, { state, actor }: Folding): void {
  state.standing.set({ approved: commit, approvedBy: actor, doubted: null, foreign: null });
}

/** All that was said stays. It is only untied from the forge, so that no new thread or comment is taken for an old one. */
function leaveThreads({ state, link }: Folding): void {
  for (const { id } of state.conversations.all().filter(({ thread }) => thread !== undefined)) {
    state.conversations.update(id, { thread: undefined });
    for (const { id: turn, alias } of state.turns.where("conversation", id))
      state.turns.update(turn, { alias: alias && `${alias}@${link.entry}`, comment: null, unshown: false });
  }
  for (const { number } of state.proposals.all())
    state.proposals.update(number, { pull: null, duplicates: undefined });

  state.standing.set({ cursor: { threads: null, comments: null } });
}

const STATUS_AFTER: Record<FindingStep["step"], Finding["status"]> = {
  fixed: "checking",
  later: "later",
  expected: "expected",
  confirmed: "fixed",
  unverifiable: "fixed",
  reopened: "open",
};

/** A finding that is reopened is new to her again. */
export function advanceFinding(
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
