import { code, plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs, series } from "../../base/core/words.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { assertPrivate, judgeLandings, type Session } from "../../kernel/operations/session.ts";
import { taggingsIn, typedTag } from "../../kernel/proposals/display/tagging-text.ts";
import type { Mending } from "../../kernel/record/events/proposals.ts";
import type { Item } from "../../kernel/record/rows.ts";
import { merge, openProposals } from "../review/decide.ts";
import { catalogued } from "./catalogues/catalogued.ts";
import { entriesText } from "./entries/added-text.ts";
import type { AddedCatalogue, AddedEntry, Entry } from "./entries/entry.ts";
import type { AddedFile, Addition } from "./intake/batch.ts";
import { type Arrival, gather } from "./intake/gather.ts";
import { type Proposal, proposeFiles } from "./intake/propose.ts";

const DEFAULT_REASON = "Add these files to the holdings";
const FILES_PER_MERGE = 1000;

export interface Added {
  proposal: number | null;
  files: AddedFile[];
  merged: boolean;
  url: string | null;
  /** The folders' names that were offered as tags, and to how many works. Absent when none was. */
  tags?: { tag: string; works: number }[];
  /** Absent when no catalogue was among the files. */
  catalogues?: AddedCatalogue[];
  /** Absent when there was none. */
  entries?: AddedEntry[];
}

export interface AddOptions {
  /** Works that are described already, to be proposed with the files. */
  entries?: Entry[] | undefined;
  merge?: boolean | undefined;
  reason?: string | undefined;
  tags?: boolean | undefined;
  /** `--model`, for the files that only a model can describe. */
  model?: string | undefined;
  /** Replaces the session's own `progress`, for a caller that can show the share that is done. */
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
export async function addArrivals(session: Session, given: Arrival[], options: AddOptions): Promise<Added> {
  const progress: Addition["progress"] = options.progress ?? session.progress;
  const reason = options.reason?.trim() || undefined;
  await assertPrivate(session);
  await judgeLandings(session);
  // Before they are parted, so that a catalogue and its files stay together.
  const arrivals = await catalogued(given);
  const total = Math.max(arrivals.length, 1);
  const size = options.merge && session.administrator ? FILES_PER_MERGE : total;
  const added: Added = { proposal: null, files: [], merged: false, url: null };
  let offers: Mending[] = [];
  for (let start = 0; start < total; start += size) {
    const part = arrivals.slice(start, start + size);
    const made = await proposeFiles(session.library, {
      actor: session.actor,
      arrivals: part,
      entries: start === 0 ? options.entries : [],
      reason: reason ?? DEFAULT_REASON,
      model: options.model,
      tags: options.tags,
      progress: (message, share) =>
        progress(message, share === undefined ? share : (start + share * part.length) / total),
    });
    added.files = added.files.concat(made.files);
    offers = offers.concat(made.offers);
    if (made.catalogues.length > 0) added.catalogues = [...(added.catalogues ?? []), ...made.catalogues];
    if (made.entries.length > 0) added.entries = [...(added.entries ?? []), ...made.entries];
    progress("Shelving");
    const proposal = made.proposal ?? (options.merge ? proposalOfOnly(session, made) : null);
    const open = await openProposals(session);
    if (proposal === null) continue;
    added.proposal = proposal;
    added.url = open.find(({ number }) => number === proposal)?.url ?? null;
    added.merged = options.merge === true && (await merge(session, proposal, reason)).decided;
  }
  const tags = taggingsIn(offers).map(({ tag, titles }) => ({ tag, works: titles.length }));
  return tags.length > 0 ? { ...added, tags } : added;
}

/** Adding the same files again with `--merge` means their waiting proposal, provided that it holds nothing else. */
function proposalOfOnly({ library: { state } }: Session, { files, entries }: Proposal): number | null {
  const keys = new Set(files.map(({ sha256 }) => `file:${sha256}`));
  const works = new Set(entries.map(({ work }) => work));
  const isEntry = ({ mending }: Item): boolean => mending?.kind === "entry" && works.has(mending.subject);
  const number = (
    state.items.among([...keys]).find(({ status }) => status === "waiting") ??
    (works.size > 0 ? state.items.where("status", "waiting").find(isEntry) : null)
  )?.proposal;
  const isAmongThem = ({ key, mending }: Item): boolean =>
    mending?.tagging?.offered || keys.has(mending?.kind === "duplicate" ? `file:${mending.subject}` : key);
  return number && state.waitingIn(number).every((item) => isEntry(item) || isAmongThem(item))
    ? number
    : null;
}

export function addedText(view: LibraryView, added: Added): string {
  const { files, proposal, merged, url, tags = [] } = added;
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
  const isOne = files.length === 1 && !added.entries?.length;
  const waiting = `${isOne ? "It waits" : "They wait"} in ${proposal && proposalName(view, proposal)}. ${url ? `Merge it at ${url}` : `Accept it with \`carrel merge ${proposal}\`.`}`;
  const next =
    proposal === null ? "Nothing new was proposed." : merged ? `Merged as proposal ${proposal}.` : waiting;
  const offered = tags.map(({ tag, works }) => {
    const untag = `carrel untag ${typedTag(tag)}`;
    const name = `The folder's name “${plain(tag)}”`;
    if (merged) return `${name} is now a tag of ${count(works, "work")}. ${code(untag)} takes it off.`;
    const decline =
      proposal === null || url
        ? "The proposal says how to decline it."
        : `To decline it, run ${code(`${untag} proposal ${proposal}`)}.`;
    return `${name} is offered as a tag for ${count(works, "work")}. ${decline}`;
  });
  return paragraphs(
    lines.join("\n"),
    entriesText(added),
    ...offered,
    tally.length > 0 ? `${series(tally)}. ${next}` : next,
  );
}
