import { type AddedFile, proposeFiles } from "../intake/add.ts";
import { gather } from "../intake/gather.ts";
import { merge, openProposals } from "./proposals.ts";
import { assertPrivate, judgeLandings, type Session } from "./session.ts";

const DEFAULT_REASON = "Add these files to the holdings";

export interface Added {
  proposal: number | null;
  files: AddedFile[];
  merged: boolean;
  url: string | null;
}

/** Proposes files for the holdings and, with `merge` in a library that has no forge, accepts them at once. */
export async function add(
  session: Session,
  paths: string[],
  options: { merge?: boolean | undefined; reason?: string | undefined } = {},
): Promise<Added> {
  const { library, actor, progress } = session;
  const reason = options.reason?.trim() || undefined;
  await assertPrivate(session);
  await judgeLandings(session);
  const made = await proposeFiles(library, {
    actor,
    arrivals: gather(paths),
    reason: reason ?? DEFAULT_REASON,
    progress,
  });
  const { files } = made;
  const proposal = made.proposal ?? (options.merge ? proposalOfOnly(session, files) : null);
  const url = (await openProposals(session)).find(({ number }) => number === proposal)?.url ?? null;
  const merged =
    proposal !== null && options.merge === true && (await merge(session, proposal, reason)).decided;
  return { proposal, files, merged, url };
}

/** Adding the same files again with `--merge` means their waiting proposal, provided that it holds nothing else. */
function proposalOfOnly({ library: { state } }: Session, files: AddedFile[]): number | null {
  const keys = new Set(files.map(({ sha256 }) => `file:${sha256}`));
  const number = state.items.among([...keys]).find(({ status }) => status === "waiting")?.proposal;
  return number && state.waitingIn(number).every(({ key }) => keys.has(key)) ? number : null;
}
