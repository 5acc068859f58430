import { type Actor, CARREL } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { series } from "../../base/core/words.ts";
import type { Administrator } from "../../kernel/library/administrator.ts";
import { FORMATS_PATH, MOST_COMPARISONS } from "../../kernel/library/governance/formats.ts";
import type { Library } from "../../kernel/library/library.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import type { Renderer } from "../../kernel/map/renderers/renderer.ts";
import { RENDERERS, rendererNamed } from "../../kernel/map/renderers/renderers.ts";
import { branchOf } from "../../kernel/proposals/contents.ts";
import { changeId } from "../../kernel/proposals/proposing.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import { applies } from "./files.ts";
import { prove } from "./proof.ts";
import { stepTitle } from "./proposal-kind.ts";
import type { ProposedStep } from "./record.ts";
import { waitingStep } from "./standing.ts";

export const USUAL_COMPARISONS = 7;

/** The slow work is done. What is left is drafted inside one compare-and-swap, so a run that dies leaves nothing half made. */
export type Prepared<Result> = (draft: Drafting) => Result;

export function targetNamed(name: string): Renderer {
  const renderer = rendererNamed(name.toLowerCase());
  if (renderer) return renderer;
  throw new CarrelError(
    "not-found",
    "No renderer of that name is installed.",
    `This Carrel has ${series(RENDERERS.map(({ id }) => id))}.`,
  );
}

interface Beginning {
  to: Renderer;
  comparisons: number;
  reason: string;
  progress(message: string): void;
}

/** Proves the migration, and then proposes to write the new format beside the old. Returns the proposal's number. */
export async function prepareBeginning(
  library: Library,
  { actor }: Administrator,
  { to, comparisons, reason, progress }: Beginning,
): Promise<Prepared<number>> {
  if (!Number.isInteger(comparisons) || comparisons < 1 || comparisons > MOST_COMPARISONS)
    throw new CarrelError("usage", `The number of comparisons must be from 1 to ${MOST_COMPARISONS}.`, "");
  const already = alreadyProposed(library, to);
  if (already) return () => already;
  const proof = await prove(library, to, progress);
  const from = library.main.rules.formats().current;
  const step: NewStep = { step: "begin", migration: null, from, to: to.id, comparisons, proof };
  return (draft) => alreadyProposed(library, to) ?? draftStep(draft, library, step, actor, reason);
}

/** Throws where no migration to this format can begin. */
function alreadyProposed(library: Library, to: Renderer): number | null {
  assertSettled(library);
  const { current, beside } = library.main.rules.formats();
  if (beside)
    throw new CarrelError(
      "bad-input",
      `A migration to ${beside.renderer} is under way.`,
      "Finish it, or abandon it, first.",
    );
  if (current === to.id) throw new CarrelError("bad-input", `The map is in ${to.id} already.`, "");
  const waiting = waitingStep(library);
  if (!waiting || !applies(library, waiting)) return null;
  if (waiting.to === to.id) return waiting.proposal;
  throw new CarrelError(
    "bad-input",
    `A migration to ${waiting.to} is waiting, in ${proposalName(library, waiting.proposal)}.`,
    "Merge or reject that first.",
  );
}

export function assertSettled(library: Library): void {
  const fault = library.main.rules.faults().find(({ path }) => path === FORMATS_PATH);
  if (fault) throw new CarrelError("bad-governance", fault.message, "Mend it on main, and try again.");
  if (!library.mainIsApproved)
    throw new CarrelError(
      "conflict",
      "The latest changes to main are not yet known to be an administrator's.",
      "Try again once they are approved.",
    );
}

export function draftAbandonment(
  draft: Drafting,
  library: Library,
  { actor }: Administrator,
  reason: string,
): number {
  assertSettled(library);
  const { current, beside } = library.main.rules.formats();
  const waiting = waitingStep(library);
  if (!beside) {
    const remedy = waiting
      ? `To stop the one that is proposed, reject ${proposalName(library, waiting.proposal)}.`
      : "";
    throw new CarrelError("bad-input", "No migration is under way.", remedy);
  }
  if (waiting?.step === "abandon") return waiting.proposal;
  const { proposal: migration, renderer: to, comparisons } = beside;
  const step: NewStep = { step: "abandon", migration, from: current, to, comparisons };
  return draftStep(draft, library, step, actor, reason);
}

type NewStep = Omit<ProposedStep, "proposal" | "change" | "migration"> & { migration: number | null };

/** It takes the place of any step that is still waiting. */
export function draftStep(
  draft: Drafting,
  library: Library,
  step: NewStep,
  actor: Actor,
  reason: string,
): number {
  withdrawWaiting(draft, library, "A later step of the migration takes its place");
  const proposal = draft.proposal({ kind: "migration", title: stepTitle(step), reason }, actor);
  const change = changeId(proposal, step.step);
  const migration = step.migration ?? proposal;
  draft.add({ type: "migration.proposed", proposal, change, ...step, migration, actor });
  return proposal;
}

export function withdrawWaiting(draft: Drafting, library: Library, reason: string): void {
  const waiting = waitingStep(library);
  if (!waiting) return;
  const { proposal, change } = waiting;
  const head = library.home.tip(branchOf(proposal));
  const items = [`migration:${change}`];
  draft.add({ type: "items.dropped", proposal, head, items, reason, reasonFrom: "proposal", actor: CARREL });
}
