import { callingOwner } from "../../base/forge/quiet.ts";
import { type FindingKind, idIn, ownMessage } from "../../kernel/library/finding-kind.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import { MERGED_AFTER_DROP } from "../../kernel/proposals/decisions.ts";
import { PULLS_FORBIDDEN } from "../../kernel/proposals/pull-requests.ts";
import { FILES_NOT_SENT } from "../../kernel/proposals/unsent-files.ts";
import { isRecent } from "../../kernel/reconciler/own-comments.ts";
import { isLeftToRaiser } from "../../kernel/reconciler/warnings.ts";
import type { Connection, Worker } from "../../kernel/reconciler/worker.ts";
import { findingKey } from "../../kernel/record/state.ts";
import { setAsideNotice } from "./set-aside-notice.ts";

/** A merge can race a new edge or a `/drop`. Its pull request is then edited to say what was really merged. */
export async function showMerges({ library }: Worker, connection: Connection): Promise<void> {
  const { forge, pulls, ownComments } = connection;
  const { state, memo } = library;
  for (const proposal of state.proposals.where("status", "merged")) {
    const [key, number] = [`told ${proposal.number} ${proposal.basis.entry}`, pulls.numberOf(proposal)];
    if (!number || proposal.kind !== "edges" || !isRecent(library, proposal.merged) || memo.get(key))
      continue;
    const pull = await forge.pull(number);
    const notice = setAsideNotice(library, proposal);
    const { title, display } = await pulls.describe(proposal, pull, notice || "");
    if (pull && (notice ? !forge.shows(pull.body, display) : !pull.title.startsWith(title)))
      await forge.editPull(number, { title, display });

    const finding = state.findings.get(
      findingKey({ kind: MERGED_AFTER_DROP, about: `proposal:${proposal.number}` }),
    );
    if (pull && finding) {
      if (isLeftToRaiser(library, finding)) continue;
      const display = callingOwner(forge.address, {
        marker: `merged:${proposal.number}`,
        text: finding.message,
      });
      await ownComments.put(number, display, await ownComments.lookFor(number, display.marker, finding.time));
    }
    memo.put(key, { value: "" });
  }
}

export const REVIEW_FINDINGS: FindingKind[] = [
  { kind: PULLS_FORBIDDEN.kind, summary: ownMessage },
  {
    kind: FILES_NOT_SENT,
    summary: () =>
      "The files of a proposal never reached the library, so it has no pull request. Ask for it again.",
  },
  {
    kind: MERGED_AFTER_DROP,
    summary: (view, { about }) =>
      `The merge of ${proposalName(view, Number(idIn(about)))} took in something that had been dropped.`,
  },
];
