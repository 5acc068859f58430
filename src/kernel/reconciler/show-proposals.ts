import { CARREL } from "../../base/core/actor.ts";
import type { Display } from "../../base/forge/forge.ts";
import { commentFor, turnMarker } from "../../features/conversation/display/comment.ts";
import { withoutRepeats } from "../../features/conversation/forge/repeats.ts";
import { shelveUploads } from "../../features/holdings/uploads.ts";
import { ensureBranch, pruneBranches } from "../proposals/branches.ts";
import { reportChecks } from "../proposals/checks/report.ts";
import { branchOf } from "../proposals/contents.ts";
import type { Turn } from "../record/rows.ts";
import { holds, isClaimed, secure } from "./claims.ts";
import { justBefore } from "./own-comments.ts";
import { redactOldPulls } from "./redaction.ts";
import type { Connection, Worker } from "./worker.ts";

export const DELETED = { cause: "deleted", reason: "It was deleted on the forge" } as const;

export function displayOf({ library }: Worker, { forge, pulls }: Connection, reply: Turn): Display {
  return commentFor(library, forge.address, reply, (proposal) => pulls.numberOf(proposal));
}

/** Makes the comment for a reply match the record. Anyone may correct one; only the claim's holder may post one. */
export async function showTurn(worker: Worker, id: string): Promise<void> {
  const { library, connection } = worker;
  const { turns, conversations, standing } = library.state;
  const reply = turns.get(id);
  const asked = turns.get(reply?.answers ?? "");
  const thread = conversations.get(reply?.conversation ?? "")?.thread;
  if (!connection || worker.role !== "bot" || !reply?.unshown || !asked || thread === undefined) return;
  if (asked.owed && isClaimed(worker, asked) && !holds(worker, asked)) return;

  const { forge, sightings } = connection;
  const marker = turnMarker(id);
  let comment = sightings.find(thread, marker) ?? (reply.comment ? await forge.comment(reply.comment) : null);
  // Read before claiming: whoever moves the cursor past a comment also records that it was shown.
  const since = standing.get().cursor.comments;
  if (!comment) {
    if (!(await secure(worker, asked.id, () => turns.get(id)?.comment === reply.comment))) return;
    comment = await sightings.lookFor(thread, marker, since);
  }
  try {
    await sightings.put(thread, displayOf(worker, connection, turns.get(id) ?? reply), comment);
  } catch (error) {
    if (!(await isGone(connection, thread))) throw error;
    // Otherwise every later run would fail at the same place.
    await library.append(
      { subject: `Give up showing ${id}`, actor: CARREL, reason: "Its thread is gone" },
      (draft) => {
        if (draft.state.turns.get(id)?.unshown) draft.add({ type: "turn.withdrawn", turn: id, ...DELETED });
      },
    );
  }
  const claimed = turns.get(asked.id) ?? asked;
  if (comment || (holds(worker, claimed) && isClaimed(worker, claimed))) return;
  // The claim ran out while this was being posted, so another worker may have posted it too.
  sightings.note(await withoutRepeats(library.state, forge, await forge.commentsSince(justBefore(since))));
}

/** False when the forge cannot say. */
function isGone({ forge }: Connection, thread: number): Promise<boolean> {
  return forge.thread(thread).then(
    (found) => found === null,
    () => false,
  );
}

/** Makes branches, pull requests and checks match the record. While main is not approved, proposals wait. */
export async function showProposals(worker: Worker): Promise<void> {
  const { library, connection } = worker;
  const { state, home } = library;
  const newHeads = new Set<string>();
  if (library.mainIsApproved) {
    await connection?.pulls.closeDecided();
    for (const { number, kind } of state.proposals.where("status", "open")) {
      const isNew = home.tip(branchOf(number)) === null;
      // The bytes of a proposed file are only on the machine that added it, until that machine has pushed them.
      if (isNew && kind !== "edges" && !(await hasBlobs(worker, number))) continue;
      if (await ensureBranch(library, number)) newHeads.add(home.tip(branchOf(number)) ?? "");
      if (home.tip(branchOf(number))) await connection?.pulls.ensure(number, isNew);
    }
    await pruneBranches(library);
  }
  if (!connection || worker.role !== "bot") return;
  const { forge, pulls, sightings } = connection;
  const note = async (thread: number, display: Display, create: boolean): Promise<void> => {
    const since = sightings.find(thread, display.marker) ? null : (await forge.thread(thread))?.createdAt;
    const comment = since === undefined ? null : await sightings.lookFor(thread, display.marker, since);
    if (comment || create) await sightings.put(thread, display, comment);
  };
  for (const pull of await pulls.open()) {
    const shelved = await shelveUploads(worker, connection, pull);
    if (shelved) newHeads.add(shelved);
    await reportChecks({ library, forge, newHeads, note }, { ...pull, head: shelved ?? pull.head });
  }
  await redactOldPulls(worker, connection);
}

async function hasBlobs({ library }: Worker, proposal: number): Promise<boolean> {
  const oids = library.state
    .waitingIn(proposal)
    .flatMap(({ files = [] }) => files.flatMap(({ oid }) => oid ?? []));
  return library.repository.git(["cat-file", "--batch-check"], { input: oids.join("\n") }).then(
    (report) => !report.includes("missing"),
    () => false,
  );
}
