import { type AddedFile, type Addition, proposeFiles } from "../intake/add.ts";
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

export interface AddOptions {
  merge?: boolean | undefined;
  reason?: string | undefined;
  /** `--model`, for the files that only a model can describe. */
  model?: string | undefined;
  /** Takes the session's place, for a caller that can draw how far along it is. */
  progress?: Addition["progress"];
}

/** Proposes files for the holdings and, with `merge` in a library that has no forge, accepts them at once. */
export async function add(session: Session, paths: string[], options: AddOptions = {}): Promise<Added> {
  const { library, actor } = session;
  const progress = options.progress ?? session.progress;
  const reason = options.reason?.trim() || undefined;
  await assertPrivate(session);
  await judgeLandings(session);
  const made = await proposeFiles(library, {
    actor,
    arrivals: gather(paths),
    reason: reason ?? DEFAULT_REASON,
    model: options.model,
    progress,
  });
  const { files } = made;
  progress("Shelving");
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
  return number &&
    state
      .waitingIn(number)
      .every(({ key, mending }) => keys.has(mending?.kind === "duplicate" ? `file:${mending.subject}` : key))
    ? number
    : null;
}
