import { CARREL } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { count } from "../../base/core/words.ts";
import type { Administrator } from "../../kernel/library/administrator.ts";
import { installed } from "../../kernel/library/governance/formats.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import { alignment } from "./files.ts";
import { FORMATS_DIFFER } from "./findings.ts";
import { compareInventory, type Difference } from "./inventory.ts";
import { MigrationStopped, prove } from "./proof.ts";
import { type MigrationProof, type MigrationStep, MigrationTables } from "./record.ts";
import { waitingStep } from "./standing.ts";
import { assertSettled, draftStep, type Prepared, withdrawWaiting } from "./steps.ts";

const MOST_FINDINGS = 20;

export interface Comparison {
  edges: number;
  differences: string[];
  clean: number;
  comparisons: number;
  /** What now waits for her because of it. */
  proposal: { number: number; step: MigrationStep } | null;
}

/**
 * Compares the two formats. When this one completes the streak, the migration is proved again and the seal is proposed.
 * A step that she has refused is proposed again only when an administrator asks.
 */
export async function prepareComparison(
  library: Library,
  asker: Administrator | null,
  progress: (message: string) => void,
): Promise<Prepared<Comparison>> {
  assertSettled(library);
  const { main, state } = library;
  const { current: from, beside } = main.rules.formats();
  if (!beside)
    throw new CarrelError("bad-input", "No migration is under way, so there is nothing to compare.", "");
  const { proposal: migration, renderer: to, comparisons } = beside;
  const [commit, edges] = [main.commit, main.map.size()];
  const streak = (): number => state.of(MigrationTables).streaks.get(migration)?.clean ?? 0;
  const mayPropose = (step: MigrationStep): boolean => {
    const waiting = waitingStep(library)?.step;
    return (
      waiting !== step && waiting !== "abandon" && (asker !== null || !wasRefused(library, migration, step))
    );
  };

  progress(`Comparing ${from} with ${to}`);
  const { differences } = await compareInventory(library, commit, installed(to));
  const mendable = differences.length > 0 && alignment(library, to).writes.length > 0;
  let proof: MigrationProof | undefined;
  if (differences.length === 0 && streak() + 1 >= comparisons && mayPropose("seal")) {
    try {
      proof = await prove(library, installed(to), progress);
    } catch (error) {
      if (!(error instanceof MigrationStopped)) throw error;
      differences.push({ about: error.stage, message: error.message });
    }
  }

  return (draft) => {
    if (main.rules.formats().beside?.proposal !== migration)
      throw new CarrelError(
        "conflict",
        "The migration ended during the comparison.",
        "`carrel migrate` says where things stand.",
      );
    const clean = differences.length === 0 ? streak() + 1 : 0;
    draft.add({ type: "migration.compared", migration, commit, edges, differences: differences.length });
    draftFindings(draft, migration, differences);
    const propose = (step: MigrationStep, reason: string): Comparison["proposal"] => ({
      step,
      number: draftStep(draft, library, { step, migration, from, to, comparisons, proof }, CARREL, reason),
    });
    const waiting = waitingStep(library);
    let proposal = waiting && { number: waiting.proposal, step: waiting.step };
    if (proof && clean >= comparisons && mayPropose("seal")) {
      proposal = propose("seal", `The two formats had ${count(clean, "clean comparison")} in a row`);
    } else if (mendable && mayPropose("mend")) {
      proposal = propose("mend", `A comparison found ${count(differences.length, "difference")}`);
    } else if (waiting?.step === (clean === 0 ? "seal" : "mend")) {
      const reason = clean === 0 ? "The two formats have come to differ" : "The two formats agree again";
      withdrawWaiting(draft, library, reason);
      proposal = null;
    }
    return { edges, differences: differences.map(({ message }) => message), clean, comparisons, proposal };
  };
}

export async function compareFormats(
  library: Library,
  asker: Administrator | null,
  progress: (message: string) => void,
): Promise<Comparison> {
  const reason = "A format is sealed only after clean comparisons";
  const heading = { subject: "Compare the two formats of the map", actor: CARREL, reason };
  return library.append(heading, await prepareComparison(library, asker, progress));
}

/** Whether a person refused the last proposal of this step. Code withdraws some by itself. */
function wasRefused({ state }: Library, migration: number, step: MigrationStep): boolean {
  const last = state
    .of(MigrationTables)
    .steps.where("migration", migration)
    .findLast((one) => one.step === step);
  return state.items.get(`migration:${last?.change}`)?.refusal?.by.kind === "person";
}

function draftFindings(draft: Drafting, migration: number, differences: Difference[]): void {
  const more = differences.length - MOST_FINDINGS;
  const raised = differences.slice(0, MOST_FINDINGS);
  if (more > 0)
    raised.push({
      about: "more",
      message: `The two formats of the map differ in ${count(more, "more place")}.`,
    });
  for (const difference of raised) {
    const about = `migration ${migration}, ${difference.about}`;
    const message = `${difference.message} The count of clean comparisons starts again.`;
    draft.finding({ kind: FORMATS_DIFFER, about, message }, CARREL);
  }
}
