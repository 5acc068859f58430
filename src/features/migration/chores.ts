import { CARREL } from "../../base/core/actor.ts";
import { timestamp } from "../../base/core/machine.ts";
import { series } from "../../base/core/words.ts";
import type { Library } from "../../kernel/library/library.ts";
import { proposalHeading } from "../../kernel/library/proposal-name.ts";
import { RENDERERS } from "../../kernel/map/renderers/renderers.ts";
import type { Chore } from "../../kernel/reconciler/duties.ts";
import { compareFormats } from "./comparison.ts";
import { announceNewer, plainUnderSeal, unannounced } from "./notices.ts";
import { MigrationTables } from "./record.ts";
import { comparisonSummary } from "./text.ts";

const HOUR_MS = 60 * 60_000;
/** Short of a day, so that a nightly run which starts a little early does not skip a night. */
const BETWEEN_COMPARISONS_MS = 20 * HOUR_MS;
const BETWEEN_TRIALS_MS = 30 * 24 * HOUR_MS;

function after({ machine }: Library, last: string | null, waitMs: number): ReturnType<Chore["schedule"]> {
  return { last, due: timestamp(last ? new Date(Date.parse(last) + waitMs) : machine.now()) };
}

const comparison: Chore = {
  name: "format comparison",
  command: "carrel maintain",
  schedule(library) {
    const { beside } = library.main.rules.formats();
    if (!beside || !library.mainIsApproved) return null;
    const last = library.state.of(MigrationTables).streaks.get(beside.proposal)?.time ?? null;
    return after(library, last, BETWEEN_COMPARISONS_MS);
  },
  async run({ library, progress }) {
    const compared = await compareFormats(library, null, progress);
    const { proposal, differences } = compared;
    const next = proposal
      ? ` ${proposalHeading(library, proposal.number)} waits for you, to ${proposal.step}.`
      : "";
    return { ok: differences.length === 0, summary: comparisonSummary(compared) + next };
  },
};

const newerRenderers: Chore = {
  name: "renderer trial",
  command: "carrel maintain",
  schedule(library) {
    const tried = unannounced(library, RENDERERS).map(
      ({ id }) => library.state.of(MigrationTables).trials.get(id)?.time ?? "",
    );
    return tried.length > 0 ? after(library, tried.sort()[0] || null, BETWEEN_TRIALS_MS) : null;
  },
  async run({ library }) {
    const passed = await announceNewer(library, RENDERERS);
    const summary =
      passed.length > 0
        ? `The golden pairs are passed by ${series(passed)}, which you may wish to evaluate. Nothing is wrong.`
        : "No newer format passes this library's golden pairs.";
    return { ok: true, summary };
  },
};

const personalEdgesInSeals: Chore = {
  name: "look at sealed files",
  command: "carrel maintain",
  schedule: (library) => (plainUnderSeal(library).length > 0 ? after(library, null, 0) : null),
  async run({ library }) {
    const findings = plainUnderSeal(library);
    const reason = "A personal edge is veiled in every format";
    await library.append({ subject: "Look at the sealed files", actor: CARREL, reason }, (draft) => {
      for (const finding of findings) draft.finding(finding, CARREL);
    });
    const summary =
      findings.map(({ message }) => message).join(" ") || "No sealed file shows a personal edge.";
    return { ok: findings.length === 0, summary };
  },
};

export const MIGRATION_CHORES: Chore[] = [comparison, newerRenderers, personalEdgesInSeals];
