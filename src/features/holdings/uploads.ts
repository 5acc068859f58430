import { CARREL, describeActor } from "../../base/core/actor.ts";
import { timestamp } from "../../base/core/machine.ts";
import { paragraphs } from "../../base/core/words.ts";
import type { Display, Pull } from "../../base/forge/forge.ts";
import type { FileWrite } from "../../base/git/repository.ts";
import { submissionOf } from "../../kernel/proposals/checks/submission.ts";
import { branchOf, proposalOn } from "../../kernel/proposals/contents.ts";
import { holdingsText } from "../../kernel/proposals/display/holdings-text.ts";
import type { Connection, Worker } from "../../kernel/reconciler/worker.ts";
import type { Item } from "../../kernel/record/rows.ts";
import { faultsText } from "./entries/added-text.ts";
import { readBatch } from "./intake/batch.ts";
import { INBOX, isUpload, withUploads } from "./intake/inbox.ts";
import { proposeFiles } from "./intake/propose.ts";

const REASON = "Shelve what was uploaded to the inbox";

/** Files in approved main's inbox get a proposal, unless one has put them before her already. */
export async function proposeInbox({ library, role, progress }: Worker): Promise<void> {
  const { state, main, memo } = library;
  const { commit } = main;
  if ((role !== "bot" && library.forge) || !library.mainIsApproved || memo.get("inbox")?.value === commit)
    return;
  const uploads = (await library.repository.list(commit, INBOX.slice(0, -1))).filter(isUpload);
  // Until a proposal has its branch, its files are only on the machine that read them, which may be gone.
  const isShown = ({ proposal }: Item): boolean => library.home.tip(branchOf(proposal)) !== null;
  const items =
    uploads.length > 0
      ? [
          ...state.items.where("status", "waiting").filter(isShown),
          ...state.items.where("status", "rejected"),
        ]
      : [];
  const handled = new Set(items.flatMap(({ files = [] }) => files.map(({ path }) => path)));
  const unhandled = uploads.filter(({ path }) => !handled.has(path));
  if (unhandled.length > 0) {
    const actor = state.standing.get().approvedBy ?? CARREL;
    await withUploads(library, unhandled, (arrivals) =>
      proposeFiles(library, { actor, arrivals, reason: REASON, progress }),
    );
  }
  memo.put("inbox", { value: commit });
}

/**
 * Adds the shelving to a writer's own pull request, so that one merge does it. Returns its new head, if it has one.
 * A fork cannot be pushed to, so its files get their proposal once they are on `main`.
 */
export async function shelveUploads(
  worker: Worker,
  connection: Connection,
  pull: Pull,
): Promise<string | null> {
  const { library, progress } = worker;
  const { home, memo, repository } = library;
  const { branch, head, number } = pull;
  const actor = connection.permissions.actorOf(pull.author);
  const key = `uploads ${number}`;
  const isOwn = branch !== null && proposalOn(branch) === null && !["main", "record"].includes(branch);
  if (!isOwn || memo.get(key)?.value === head || !library.mainIsApproved) return null;
  if (!(await home.fetchCommit(head, `refs/pull/${number}/head`))) return null;
  const uploads = (await submissionOf(library, head, true)).changes.filter(
    (change) => change.status !== "deleted" && isUpload(change),
  );
  if (uploads.length === 0 || !(await connection.permissions.mayWrite(actor))) {
    memo.put(key, { value: head });
    return null;
  }

  const { shelvings, duplicates, offers, entered, catalogues, calls } = await withUploads(
    library,
    uploads,
    (arrivals) => readBatch(library, { actor, arrivals, reason: REASON, progress }),
  );
  await library.append({ subject: `Identify the uploads of #${number}`, actor, reason: REASON }, calls);
  const files = [...entered, ...shelvings.values(), ...duplicates, ...offers].flatMap((item) => item.files);
  const oids = new Map(files.map(({ path, oid }) => [path, oid]));
  if (oids.size === 0) return null;
  const holdings = Array.from(shelvings.values(), ({ holding }) => holding);
  const mendings = [...entered, ...duplicates, ...offers].map(({ mending }) => mending);
  const text = paragraphs(
    holdingsText(holdings, mendings),
    faultsText(catalogues),
    "Carrel has added the shelving to this pull request. **Merge** it to accept the files.",
  );
  // Posted before the push: after it the uploads are gone, so a later run would not know to post.
  await tell(connection, pull, { marker: `shelving:${number}:${head.slice(0, 12)}`, text });
  const shelved = await repository.commit({
    parents: [head],
    files: [...oids].map(([path, oid]): FileWrite => (oid ? { path, oid } : { path, remove: true })),
    subject: "Shelve the uploads",
    actor: describeActor(CARREL),
    reason: REASON,
    at: timestamp(library.machine.now()),
  });
  return (await home.advance(branch, head, shelved)) ? shelved : null;
}

/** Her own description is never replaced. */
async function tell({ forge, ownComments }: Connection, pull: Pull, display: Display): Promise<void> {
  if (pull.body.trim() === "") return forge.editPull(pull.number, { display });
  if (pull.body.includes(display.marker)) return;
  const since = (await forge.thread(pull.number))?.createdAt ?? null;
  await ownComments.put(pull.number, display, await ownComments.lookFor(pull.number, display.marker, since));
}
