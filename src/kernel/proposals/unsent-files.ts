import { CARREL } from "../../base/core/actor.ts";
import type { Library } from "../library/library.ts";
import { byCarrel } from "../record/entry.ts";
import type { Proposal } from "../record/rows.ts";
import { findingKey, type RecordState } from "../record/state.ts";

export const FILES_NOT_SENT = "files-not-sent";
/** A machine that is still at work has pushed its files well within this. */
const PATIENCE_MS = 3_600_000;

/** The bytes of a proposed file are only on the machine that added it, until that machine has pushed them. */
export async function hasFiles({ state, repository }: Library, proposal: number): Promise<boolean> {
  const oids = state.waitingIn(proposal).flatMap(({ files = [] }) => files.flatMap(({ oid }) => oid ?? []));
  return repository.git(["cat-file", "--batch-check"], { input: oids.join("\n") }).then(
    (report) => !report.includes("missing"),
    () => false,
  );
}

/** That machine may be gone, as a runner is. Then the proposal would wait unseen for ever. */
export async function tellOfUnsentFiles(
  library: Library,
  { number, title, changed }: Proposal,
): Promise<void> {
  if (library.machine.now().getTime() - Date.parse(changed) < PATIENCE_MS) return;
  const message = `“${title}” has no pull request, because its files never left the machine that made them. Ask for it again.`;
  const heading = byCarrel("Note files that were not sent", "Their proposal cannot be shown");
  await library.append(heading, (draft) =>
    draft.finding({ kind: FILES_NOT_SENT, about: `proposal:${number}`, message }, CARREL),
  );
}

/** Such a proposal must not stand in the way when she asks for the same again. */
export function isStranded(state: RecordState, proposal: number): boolean {
  const finding = state.findings.get(findingKey({ kind: FILES_NOT_SENT, about: `proposal:${proposal}` }));
  return finding !== null && state.proposals.get(proposal)?.pull === null;
}
