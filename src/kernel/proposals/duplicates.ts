import { setTimeout as pause } from "node:timers/promises";
import { CARREL } from "../../base/core/actor.ts";
import type { Closing, Display, Forge, Pull } from "../../base/forge/forge.ts";
import type { Library } from "../library/library.ts";
import { byCarrel } from "../record/entry.ts";
import { branchOf, proposalOn } from "./contents.ts";

const LOOKS = 6;
const MEAN_PAUSE_MS = 1000;

/**
 * GitHub refuses a second pull request from one branch, but Gitea takes all that arrive together. So there, only the
 * run that made the branch opens one at once. Any other gives it time, and goes ahead only if none appears.
 */
export async function awaitOpener(forge: Forge, branch: string): Promise<Pull | null> {
  for (let look = 0; forge.address.kind === "gitea" && look < LOOKS; look++) {
    // Uneven, so that two runs that wait do not give up together.
    await pause(MEAN_PAUSE_MS * (0.5 + Math.random()));
    const pull = await forge.pullFrom(branch);
    if (pull?.open) return pull;
  }
  return null;
}

/** By repository and branch. */
const BEING_OPENED = new Map<string, Promise<Pull | "forbidden">>();

/** Runs of one process share one opening. Those of several may each succeed on Gitea, so the last tidies up. */
export function openSole(
  library: Library,
  forge: Forge,
  branch: string,
  { title, display }: { title: string; display: Display },
): Promise<Pull | "forbidden"> {
  if (forge.address.kind !== "gitea") return forge.createPull(branch, title, display);
  const key = JSON.stringify([forge.address, branch]);
  const open = async (): Promise<Pull | "forbidden"> => {
    const created = await forge.createPull(branch, title, display);
    return (await closeDuplicates(library, forge, branch)) ?? created;
  };
  const opening = BEING_OPENED.get(key) ?? open().finally(() => BEING_OPENED.delete(key));
  BEING_OPENED.set(key, opening);
  return opening;
}

/** Keeps the newest of a branch's open pull requests, and closes the rest. */
export async function closeDuplicates(library: Library, forge: Forge, branch: string): Promise<Pull | null> {
  const [kept = null, ...others] = (await forge.pullsFrom(branch)).filter(({ open }) => open);
  if (!kept || others.length === 0) return kept;
  for (const { number } of others) {
    const text = `This is a duplicate, and its closing decides nothing. Decide in #${kept.number}.`;
    await forge.editPull(number, { open: false });
    await forge.createComment(number, { marker: `duplicate:${number}`, text });
  }
  await noteDuplicates(library, proposalOn(branch) ?? 0, kept, others);
  return kept;
}

/** Another pull request of the proposal that was still open when this one was closed. The decision lies with that one. */
export async function outlivingTwin(
  library: Library,
  forge: Forge,
  proposal: number,
  closed: Pull,
  closing: Closing | null,
): Promise<Pull | null> {
  const twins = (await forge.pullsFrom(branchOf(proposal))).filter(({ number }) => number !== closed.number);
  for (const twin of twins) {
    const ended = twin.open || twin.merged ? null : await forge.closing(twin.number);
    if (twin.open || twin.merged || (ended && closing && Date.parse(ended.at) > Date.parse(closing.at))) {
      await noteDuplicates(library, proposal, twin, [closed]);
      return twin;
    }
  }
  return null;
}

async function noteDuplicates(library: Library, proposal: number, kept: Pull, others: Pull[]): Promise<void> {
  const heading = byCarrel(`Keep #${kept.number} for proposal ${proposal}`, "It had several pull requests");
  await library.append(heading, (draft) => {
    const known = draft.state.proposals.get(proposal)?.duplicates ?? [];
    const duplicates = others.map(({ number }) => number).filter((number) => !known.includes(number));
    if (duplicates.length > 0)
      draft.add({ type: "proposal.shown", proposal, pull: kept.number, duplicates, actor: CARREL });
  });
}
