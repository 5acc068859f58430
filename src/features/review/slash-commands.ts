import { actorKey } from "../../base/core/actor.ts";
import { CarrelError, misuse } from "../../base/core/errors.ts";
import { clip, plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import { readAloud } from "../../kernel/disclosure/personal.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { notFromAnEdit } from "../../kernel/operations/edited.ts";
import { type SlashCommand, splitFirst } from "../../kernel/operations/slash-command.ts";
import { submissionOf } from "../../kernel/proposals/checks/submission.ts";
import { BRANCH_PREFIX, branchOf, edgesOf } from "../../kernel/proposals/contents.ts";
import { kindsOf } from "../../kernel/proposals/item-kind.ts";
import { ratification, waitingOnMain } from "../../kernel/proposals/ratification.ts";
import { approversOf, needsTwo } from "../../kernel/proposals/two-person.ts";
import type { Item } from "../../kernel/record/rows.ts";
import { termsOf } from "../../kernel/search/terms.ts";

export const reason: SlashCommand = {
  name: "reason",
  takes: "WHY",
  does: "on a pull request, gives the reason to keep with your decision",
  run({ conversation, turn, argument }) {
    if (!argument) throw misuse(reason, "The reason is missing.");
    if (conversation.review && turn.editable) throw notFromAnEdit("reason", turn);
    if (conversation.review) return "Noted.";
    throw new CarrelError(
      "usage",
      "`/reason` belongs on a pull request.",
      "At the command line, use --reason with `merge` or `reject`.",
    );
  },
};

export const ratify: SlashCommand = {
  name: "ratify",
  takes: "COMMIT REASON",
  does: "approves main up to a commit that someone else put there, or as it is after a rewrite",
  needs: "administrator",
  done({ state }, argument) {
    const [commit] = splitFirst(argument.toLowerCase());
    const { approved, foreign } = state.standing.get();
    const isApproved = commit.length >= 7 && approved?.startsWith(commit) && !foreign;
    return isApproved ? `Main is approved up to ${approved?.slice(0, 12)}.` : null;
  },
  async run({ worker: { library, connection }, argument, administrator }) {
    const decider = await administrator();
    const [commit, why] = splitFirst(argument);
    if (!/^[0-9a-f]{7,64}$/i.test(commit) || !why)
      throw misuse(ratify, "Name the commit, and say why you approve it.");
    await library.refresh();
    const approve = await ratification(library, connection?.forge, decider, commit, why);
    return (draft) => `Main is approved up to ${plain(approve(draft).slice(0, 12))}.`;
  },
};

const REFUSALS_LISTED = 50;

function nameOf(view: LibraryView, item: Item): string {
  const [[edge], [other]] = [edgesOf(view, [item]), kindsOf(view, [item])];
  if (edge) return `edge ${shortSeq(edge.seq)}, “${readAloud(view, edge.tuple)}”`;
  if (item.mending) return item.mending.summary;
  if (other) return other.kind.name(view, other.id);
  return item.holding ? `file ${item.holding.name}` : (view.state.proposals.get(item.proposal)?.title ?? "");
}

export const rejected: SlashCommand = {
  name: "rejected",
  takes: "[WORDS]",
  does: "lists what was refused, and why",
  run({ worker: { library }, argument }) {
    const wanted = termsOf(argument);
    const lines = library.state.items
      .where("status", "rejected")
      .flatMap((item) => (item.refusal ? { name: nameOf(library, item), ...item.refusal } : []))
      .filter(({ name, reason }) => wanted.every((term) => termsOf(`${name} ${reason}`).includes(term)))
      .sort((a, b) => b.time.localeCompare(a.time))
      .map(
        ({ name, by, time, reason, reasonFrom }) =>
          `- **${plain(name)}**: refused by ${plain(by.name)} on ${time.slice(0, 10)}. ${reasonFrom === "proposal" ? "No reason was given." : plain(clip(reason, 300))}`,
      );
    if (lines.length === 0) return `Nothing ${argument && "with those words "}has been refused.`;
    return paragraphs(
      lines.slice(0, REFUSALS_LISTED).join("\n"),
      lines.length > REFUSALS_LISTED &&
        `These are the latest ${REFUSALS_LISTED} of ${lines.length}. Narrow the list with \`/rejected WORDS\`.`,
      "A refused edge or amendment comes back only by `/reconsider`.",
    );
  },
};

export const approve: SlashCommand = {
  name: "approve",
  takes: "COMMIT [reason]",
  does: "approves one head commit: someone else's change to a proposal, or a change that needs two people",
  needs: "administrator",
  async run({ worker: { library, connection }, turn, conversation, argument, administrator }) {
    const { actor } = await administrator();
    const [prefix, reason] = splitFirst(argument);
    // Naming the commit is what ties her approval to the words that she read.
    if (!/^[0-9a-f]{7,64}$/i.test(prefix))
      throw misuse(approve, "Name the commit, as the governance check gives it.");
    await library.refresh();
    const onPull = turn.proposal !== undefined;
    const pulls = (await connection?.forge.openPulls()) ?? [];
    const branches = onPull ? [branchOf(turn.proposal ?? 0)] : library.home.branches(BRANCH_PREFIX);
    const heads = [
      ...pulls.filter(({ number }) => !onPull || number === conversation.thread).map(({ head }) => head),
      ...branches.flatMap((branch) => library.home.tip(branch) ?? []),
      ...(await waitingOnMain(library)),
    ];
    const [commit, rival] = new Set(heads.filter((head) => head.startsWith(prefix.toLowerCase())));
    if (!commit || rival)
      throw new CarrelError(
        "not-found",
        `${prefix} is not the head of ${onPull ? "this pull request" : "anything that waits"}.`,
        "It may have changed. Read it again, and name its newest commit.",
      );
    const alone =
      (await library.repository.resolve(commit)) !== null &&
      !(await needsTwo(library, (await submissionOf(library, commit, true)).changes));
    const next = alone
      ? "Any further change by someone else needs approving afresh."
      : "Another administrator must be the one to merge it, and any new commit needs approving afresh.";
    return (draft) => {
      if (!approversOf(library, commit).some((one) => actorKey(one) === actorKey(actor)))
        draft.add({ type: "head.approved", commit, reason: reason || "No reason was given", actor });
      return `You have approved ${commit.slice(0, 12)}. ${next}`;
    };
  },
};
