import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { paragraphs } from "../../../base/core/words.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { assertPrivate, judgeLandings, type Session } from "../../../kernel/operations/session.ts";
import { type Added, type AddOptions, add, addArrivals, addedText } from "../add.ts";
import type { AddedEntry } from "../entries/entry.ts";
import { type Arrival, gather } from "../intake/gather.ts";
import type { Fetched } from "./fetcher.ts";
import { fetchedText, withFetched } from "./request.ts";
import { type Wanted, wantedBy, withLabelsJoined } from "./wanted.ts";

export interface AddedByName extends Added {
  /** Absent when only files were named. */
  fetched?: Fetched[];
}

/** Adds files, identifiers and addresses in one proposal. A file that exists wins over an identifier of its name. */
export async function addNamed(
  session: Session,
  cwd: string,
  words: string[],
  options: AddOptions,
): Promise<AddedByName> {
  const isFile = (word: string): boolean => existsSync(resolve(cwd, word));
  const named = withLabelsJoined(words, isFile).map((word) => (!isFile(word) && wantedBy(word)) || word);
  const paths = named.flatMap((one) => (typeof one === "string" ? resolve(cwd, one) : []));
  const wanted = named.flatMap((one) => (typeof one === "string" ? [] : one));
  if (wanted.length === 0) return add(session, paths, options);
  return addWanted(session, wanted, options, paths.length > 0 ? gather(paths) : []);
}

export async function addWanted(
  session: Session,
  wanted: Wanted[],
  options: AddOptions,
  files: Arrival[] = [],
): Promise<AddedByName> {
  const { library, actor, progress } = session;
  await assertPrivate(session);
  await judgeLandings(session);
  const request = { actor, wanted, progress, signal: library.machine.interrupted };
  return withFetched(library, request, async ({ entries, arrivals, fetched }) => {
    const reason = options.reason?.trim() || "Add these works to the holdings";
    return {
      ...(await addArrivals(session, [...files, ...arrivals], { ...options, entries, reason })),
      fetched,
    };
  });
}

export function addedByNameText(view: LibraryView, { fetched, ...added }: AddedByName): string {
  if (!fetched) return addedText(view, added);
  return paragraphs(
    fetchedText(view, fetched),
    addedText(view, { ...added, entries: untold(added, fetched) }),
  );
}

/** What was said of a fetched work is not said again of its entry. */
export function untold(added: Added, fetched: Fetched[]): AddedEntry[] {
  const told = new Set(fetched.flatMap(({ notes }) => notes.join(" ") || []));
  return (added.entries ?? []).flatMap((entry) => {
    const marks = entry.marks.filter((mark) => !fetched.some(({ notes }) => notes.includes(mark)));
    return marks.length === 0 && told.has(entry.marks.join(" ")) ? [] : { ...entry, marks };
  });
}

/** 1 when something that was named could not be had, and 2 when nothing could. */
export function exitAfter({ fetched = [], files, entries = [] }: AddedByName): 0 | 1 | 2 {
  const failed = fetched.filter(({ outcome }) => outcome === "failed").length;
  if (failed === 0) return 0;
  return failed === fetched.length && files.length + entries.length === 0 ? 2 : 1;
}
