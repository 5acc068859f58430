import { CarrelError } from "../../../base/core/errors.ts";
import { exactJson } from "../../../base/core/hash.ts";
import { timestamp } from "../../../base/core/machine.ts";
import type { Forge } from "../../../base/forge/forge.ts";
import { FolderHome } from "../../../base/git/folder-home.ts";
import type { Tips } from "../../../base/git/home.ts";
import { sendLfsObjects } from "../../../base/git/lfs.ts";
import type { Repository } from "../../../base/git/repository.ts";
import type { Runtime } from "../../../kernel/feature-list.ts";
import { personAtKeyboard } from "../../../kernel/library/administrator.ts";
import { forgeSetting, gitAuthorization } from "../../../kernel/library/credentials.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { locateLibrary, openRepository } from "../../../kernel/library/locate.ts";
import { branchOf } from "../../../kernel/proposals/contents.ts";
import { settleMain } from "../../../kernel/proposals/landings.ts";
import { rewriteWarning } from "../../../kernel/proposals/rewritten-main.ts";
import { hasLeftThreads, noteMove } from "../../../kernel/reconciler/moving.ts";
import { justBefore } from "../../../kernel/reconciler/own-comments.ts";
import { latest } from "../../conversation/forge/new-posts.ts";
import { type Destination, examineDestination, transfer } from "./destination.ts";

interface Move {
  folder: string;
  machine: Runtime;
  /** The repository must exist, and be empty or hold this library. Whether it may be public is the caller's question. */
  forge: Forge;
  token: string;
  /** Runs while the folder is still the home, when `main` can be changed without a pull request. */
  prepare?: (library: Library) => Promise<void>;
}

/**
 * Makes a forge the home of a library, with its history and open proposals. If it is `origin` already, the record is only told so.
 * `origin` is set last, so a move that stops leaves a library that works in its folder, and can be repeated.
 */
export async function moveLibrary({ folder, machine, forge, token, prepare }: Move): Promise<void> {
  const repository = await locateLibrary(folder, machine);
  let library: Library | null = null;
  try {
    repository.authorize(forge.address.web, async () => gitAuthorization(token));
    const destination = await examineDestination(repository, forge.address);
    if (destination.isHome) {
      library = await openRepository({ repository, machine, forge: forge.address });
      await noteMove(library, forge);
      return;
    }
    library = await openRepository({ repository, home: new FolderHome(repository), machine });
    if (!destination.branches.has("record")) {
      await settleMain(library, null);
      assertApproved(library);
      await prepare?.(library);
      await library.refresh();
      await recordMove(library, forge);
    }
    const sent = await send(library, destination);
    await repository.git(["config", forgeSetting(forge.address.web), forge.address.kind]);
    await setOrigin(repository, destination.url, new Map([...destination.branches, ...sent]));
  } finally {
    await (library ?? repository).close();
  }
}

function assertApproved(library: Library): void {
  if (library.mainIsRewritten)
    throw new CarrelError("not-allowed", "The library was not moved.", rewriteWarning(library));
  const { foreign } = library.state.standing.get();
  if (foreign) {
    throw new CarrelError(
      "not-allowed",
      "Main has a change that no administrator approved, and moving the library would approve it.",
      `Read it, run \`carrel say "/ratify ${foreign.to.slice(0, 12)} <your reason>"\` in the library, and repeat this.`,
    );
  }
}

async function recordMove(library: Library, forge: Forge): Promise<void> {
  await settleMain(library, null);
  const { address } = forge;
  const repository = await forge.repositoryId();
  const afresh = await hasLeftThreads(library, forge);
  const posts = [...(await forge.threadsSince(null)), ...(await forge.commentsSince(null))];
  const newest = latest(...posts.map(({ updatedAt }) => updatedAt));
  const cursor = newest && cursorPast(newest);
  const actor = await personAtKeyboard(library.repository);
  const reason = `Keep the library at ${address.owner}/${address.repo}`;
  await library.append({ subject: "Move the library to a forge", actor, reason }, (draft) => {
    const standing = draft.state.standing.get();
    if (afresh || standing.repository !== repository || exactJson(standing.forge) !== exactJson(address))
      draft.add({
        type: "library.moved",
        forge: address,
        repository,
        commit: library.main.commit,
        ...(afresh && { afresh }),
      });
    if (afresh || standing.cursor.threads !== cursor || standing.cursor.comments !== cursor)
      draft.add({ type: "forge.read", threads: cursor, comments: cursor });
  });
}

/** Fetching starts a little before the cursor, so it is set that much later, and no earlier post gets an answer. */
function cursorPast(time: string): string {
  const overlapMs = Date.parse(time) - Date.parse(justBefore(time) ?? time);
  return timestamp(new Date(Date.parse(time) + overlapMs + 1000));
}

/** All or nothing, so that a run started by the arrival of `main` finds the record. Nothing is ever forced. */
async function send({ repository, home, state }: Library, { url, branches }: Destination): Promise<Tips> {
  const proposals = state.proposals.where("status", "open").map(({ number }) => branchOf(number));
  const tips: Tips = new Map();
  for (const branch of ["main", "record", ...proposals]) {
    const [here, there] = [home.tip(branch), branches.get(branch)];
    if (here && here !== there && (!there || (await repository.isAncestor(there, here))))
      tips.set(branch, here);
  }
  const refspecs = [...tips].map(([branch, commit]) => `${commit}:refs/heads/${branch}`);
  const flags = ["--atomic", "--no-verify", "--no-follow-tags", "--no-signed"];
  if (tips.size > 0) await sendLfsObjects(repository, url, [...tips.values()]);
  if (tips.size > 0) await transfer(repository, ["push", ...flags, url, ...refspecs]);
  return tips;
}

async function setOrigin(repository: Repository, url: string, tips: Tips): Promise<void> {
  const settings = {
    "branch.main.remote": "origin",
    "branch.main.merge": "refs/heads/main",
    "remote.origin.fetch": "+refs/heads/*:refs/remotes/origin/*",
    "remote.origin.url": url,
  };
  for (const [key, value] of Object.entries(settings)) await repository.git(["config", "--", key, value]);
  for (const branch of ["main", "record"])
    await repository.git(["update-ref", `refs/remotes/origin/${branch}`, tips.get(branch) ?? ""]);
}
