import type { Library } from "../../kernel/library/library.ts";
import { MERGED_AFTER_DROP } from "../../kernel/proposals/decisions.ts";
import { proposalTitle } from "../../kernel/proposals/display/proposal-text.ts";
import { proposalDisplay } from "../../kernel/proposals/pull-requests.ts";
import { displayOf } from "../../kernel/reconciler/show-proposals.ts";
import type { Connection, Worker } from "../../kernel/reconciler/worker.ts";
import { findingKey } from "../../kernel/record/state.ts";
import { isLeftToRaiser } from "../alarms/alarms.ts";

/** Longer than the gap between two daily runs. It bounds what a worker with no cache looks at again. */
const RECENT_MS = 3 * 24 * 3_600_000;

/** The run that began something may have been stopped, so each machine sees once to all that is recent. */
function isRecent({ machine }: Library, time: string | undefined): boolean {
  return time !== undefined && machine.now().getTime() - Date.parse(time) < RECENT_MS;
}

/** A pull request can be opened long after the replies that it was drawn from, which then lead to it. */
export async function linkNewPulls(worker: Worker, connection: Connection): Promise<void> {
  const { library } = worker;
  const { state, memo } = library;
  const { forge, pulls, sightings } = connection;
  for (const proposal of state.proposals.where("status", "open")) {
    const [key, pull] = [`linked ${proposal.number}`, pulls.numberOf(proposal)];
    const isNew = pulls.opened.has(proposal.number) || isRecent(library, proposal.changed);
    if (!pull || !isNew || memo.get(key)?.value === String(pull)) continue;
    const waiting = new Set(state.waitingIn(proposal.number).map((item) => item.key));
    const replies = state.turns
      .where("conversation", proposal.conversation ?? "")
      .filter(({ edges, unshown }) => !unshown && edges.some((hash) => waiting.has(`edge:${hash}`)));
    for (const reply of replies) {
      const comment = reply.comment ? await forge.comment(reply.comment) : null;
      if (comment) await sightings.put(comment.thread, displayOf(worker, connection, reply), comment);
    }
    memo.put(key, { value: String(pull) });
  }
}

/**
 * A merge can race a new edge or a `/drop`. Its pull request is then made to tell what was merged.
 * `known` is how many findings this run began with.
 */
export async function showMerges(
  { library }: Worker,
  { forge, pulls, sightings }: Connection,
): Promise<void> {
  const { state, memo } = library;
  for (const proposal of state.proposals.where("status", "merged")) {
    const [key, number] = [`told ${proposal.number}`, pulls.numberOf(proposal)];
    if (!number || proposal.kind !== "edges" || !isRecent(library, proposal.merged) || memo.get(key))
      continue;
    const pull = await forge.pull(number);
    const title = proposalTitle(library, proposal);
    if (pull && pull.title !== title)
      await forge.editPull(number, { title, display: proposalDisplay(library, proposal) });

    const finding = state.findings.get(
      findingKey({ kind: MERGED_AFTER_DROP, about: `proposal:${proposal.number}` }),
    );
    if (pull && finding) {
      if (isLeftToRaiser(library, finding)) continue;
      const display = { marker: `merged:${proposal.number}`, text: finding.message };
      await sightings.put(number, display, await sightings.lookFor(number, display.marker, finding.time));
    }
    memo.put(key, { value: "" });
  }
}
