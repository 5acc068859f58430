import { describeActor } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { timestamp } from "../../base/core/machine.ts";
import type { FileWrite } from "../../base/git/repository.ts";
import type { Administrator } from "../library/administrator.ts";
import type { Library } from "../library/library.ts";
import { withoutKeys } from "../library/pasted-secrets.ts";
import type { Proposal } from "../record/rows.ts";
import { ensureBranch } from "./branches.ts";
import { runChecks } from "./checks/checks.ts";
import { branchOf, edgesOf } from "./contents.ts";
import { describeGrounds, groundsFor, openProposal } from "./decisions.ts";
import { proposalTitle } from "./display/proposal-text.ts";
import { lossWarning } from "./display/retractions.ts";
import { settleMain } from "./landings.ts";
import { rewriteWarning } from "./rewritten-main.ts";
import { askForSecond, isSeconded, needsTwo } from "./two-person.ts";

const MOST_ATTEMPTS = 20;

/** The merge button of a library that has no forge. The required checks apply here as they would there. */
export async function mergeLocally(
  library: Library,
  { actor }: Administrator,
  number: number,
  reason?: string,
  /** She has been warned of the edges that have no evidence left. */
  anyway: boolean = false,
  /** Throws if the proposal is not what she decided on. */
  assertUnchanged?: (proposal: Proposal) => void,
): Promise<void> {
  const { repository, home, state } = library;
  for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
    // A merge that was stopped after it had moved main lacks only its entry, or the removal of its branch.
    await settleMain(library, null, library.main.landed.get(number) ? reason : undefined);
    if (state.proposals.get(number)?.status === "merged") return;
    const proposal = openProposal(library, number);
    if (library.mainIsRewritten)
      throw new CarrelError("conflict", `Proposal ${number} was not merged.`, rewriteWarning(library));
    const warning = anyway ? null : lossWarning(library, edgesOf(library, state.waitingIn(number)));
    if (warning) {
      const remedy = `Leave an edge out with \`/drop EDGE REASON\`, or accept it as it is with \`carrel merge ${number} --anyway\`.`;
      throw new CarrelError("conflict", `Proposal ${number} was not merged. ${warning}`, remedy);
    }
    await ensureBranch(library, number);
    const [main, head] = [library.main.commit, home.tip(branchOf(number))];
    // Another process may have decided it meanwhile.
    if (library.main.landed.get(number) || state.proposals.get(number)?.status !== "open") continue;
    assertUnchanged?.(openProposal(library, number));
    const changes = head ? await repository.mergeTree(main, head) : null;
    if (!head || !changes) {
      const remedy = `Merge main into ${branchOf(number)} with git, or delete that branch so that Carrel builds it afresh.`;
      throw new CarrelError("conflict", `Proposal ${number} conflicts with main.`, remedy);
    }
    if ((await needsTwo(library, changes)) && !isSeconded(library, head, actor))
      throw new CarrelError("not-allowed", `Proposal ${number} was not merged.`, askForSecond(head, actor));
    const failed = (await runChecks(library, head, true)).filter((check) => !check.passed);
    if (failed.length > 0) {
      const remedy = failed.flatMap(({ name, remarks }) => remarks.map((one) => `${name}: ${one}`)).join(" ");
      throw new CarrelError("conflict", `Proposal ${number} fails its checks, and was not merged.`, remedy);
    }
    const commit = await repository.commit({
      parents: [main, head],
      files: changes.map(
        ({ path, oid, status }): FileWrite => (status === "deleted" ? { path, remove: true } : { path, oid }),
      ),
      subject: `Merge proposal ${number}: ${proposal.kind === "holdings" ? proposalTitle(library, proposal) : proposal.title}`,
      actor: describeActor(actor),
      reason: withoutKeys(library, describeGrounds(groundsFor(state, proposal, reason))).text,
      at: timestamp(library.machine.now()),
    });
    const landed = await home.advance("main", main, commit);
    await library.refresh();
    if (landed) return settleMain(library, null, reason);
  }
  throw new CarrelError("busy", "Others keep changing main.", "Try again in a minute.");
}
