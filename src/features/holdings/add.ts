import { plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs, series } from "../../base/core/words.ts";
import { assertPrivate, judgeLandings, type Session } from "../../kernel/operations/session.ts";
import { merge, openProposals } from "../review/decide.ts";
import { type Arrival, gather } from "./intake/gather.ts";
import { type AddedFile, type Addition, proposeFiles } from "./intake/propose.ts";

const DEFAULT_REASON = "Add these files to the holdings";
const FILES_PER_MERGE = 1000;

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

/**
 * Proposes files for the holdings and, with `merge` in a library that has no forge, accepts them at once. What is accepted
 * at once goes in part by part, so that memory does not grow with the batch; `proposal` is then the last.
 */
export async function add(session: Session, paths: string[], options: AddOptions = {}): Promise<Added> {
  return addArrivals(session, gather(paths), options);
}

/** As `add`, for files whose names are not those under which they lie on this machine. */
export async function addArrivals(
  session: Session,
  arrivals: Arrival[],
  options: AddOptions,
): Promise<Added> {
  const progress: Addition["progress"] = options.progress ?? session.progress;
  await assertPrivate(session);
  await judgeLandings(session);
  const size = options.merge && session.administrator ? FILES_PER_MERGE : arrivals.length;
  let all: Added = { proposal: null, files: [], merged: false, url: null };
  for (let start = 0; start < arrivals.length; start += size) {
    const part = arrivals.slice(start, start + size);
    const added = await addPart(session, part, {
      ...options,
      progress: (message, share) =>
        progress(message, share === undefined ? share : (start + share * part.length) / arrivals.length),
    });
    all = { ...(added.proposal === null ? all : added), files: [...all.files, ...added.files] };
  }
  return all;
}

async function addPart(
  session: Session,
  arrivals: Arrival[],
  options: AddOptions & Pick<Addition, "progress">,
): Promise<Added> {
  const { library, actor } = session;
  const { model, progress } = options;
  const reason = options.reason?.trim() || undefined;
  const made = await proposeFiles(library, {
    actor,
    arrivals,
    reason: reason ?? DEFAULT_REASON,
    model,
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

export function addedText({ files, proposal, merged, url }: Added): string {
  const lines = files.map(({ name, outcome, title, reason, flags }) => {
    const detail =
      outcome === "quarantined"
        ? reason
        : outcome === "shelved"
          ? title
          : `already held, or waiting${reason ? `, in quarantine. ${reason}` : ""}`;
    return `${outcome.padEnd(11)}  ${plain(name)}${detail ? `: ${plain(detail)}` : ""}${flags.length > 0 ? ` (${flags.join(", ")})` : ""}`;
  });
  const tally = (["shelved", "duplicate", "quarantined"] as const).flatMap((outcome) => {
    const number = files.filter((file) => file.outcome === outcome).length;
    return number === 0 ? [] : outcome === "duplicate" ? count(number, outcome) : `${number} ${outcome}`;
  });
  const waiting = `They wait in proposal ${proposal}. ${url ? `Merge it at ${url}` : `Accept it with \`carrel merge ${proposal}\`.`}`;
  const next =
    proposal === null ? "Nothing new was proposed." : merged ? `Merged as proposal ${proposal}.` : waiting;
  return paragraphs(lines.join("\n"), `${series(tally)}. ${next}`);
}
