import { CarrelError } from "../../base/core/errors.ts";
import { hyphenated } from "../../base/core/words.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { AccessCopy, Expression, HeldFile, Work } from "../../kernel/library/manifest.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Proposal, ProposedEdge, Turn } from "../../kernel/record/rows.ts";
import { retractionWaiting } from "../curation/propose.ts";
import { blastRadius, supportsIn } from "../curation/reliance.ts";
import { bodyOf } from "../drafts/artifact-file.ts";
import { Citing } from "../drafts/citing.ts";
import { DraftTables, type ProposedArtifact } from "../drafts/record.ts";
import { isRefused } from "../drafts/standing.ts";
import { heldNotes, nameFor, workNotedIn } from "../holdings/entries/held-notes.ts";
import { type Flag, flagsOf } from "./flags.ts";

/** All that the library has about one work. */

/** As corrected, whether or not it was retracted. */
export function heldWork({ main }: LibraryView, id: string): Work {
  const work = main.manifest.works.get(id);
  if (work) return main.corrected(work);
  throw new CarrelError(
    "not-found",
    "The library holds no such work.",
    "One that is waiting in a proposal has a page once that is merged.",
  );
}

export interface Version {
  file: HeldFile;
  expression: Expression | null;
  otherNames: string[];
  /** The text from which it is quoted now. */
  copy: AccessCopy | null;
  /** The texts that a later reading replaced. */
  earlier: AccessCopy[];
  flags: Flag[];
  added: string | null;
  /** Why this file alone was retracted. */
  withdrawn: string | null;
}

export function versionsOf({ main, state }: LibraryView, work: Work): Version[] {
  const { expressions, releases, copies, tombstones } = main.manifest;
  return main.filesOf(work.id).map((file) => {
    const [copy, release] = [main.copyInForce(file.id), releases.get(file.id)];
    const proposal = state.proposals.get(state.items.get(`file:${file.id}`)?.proposal ?? 0);
    return {
      file,
      expression: expressions.get(file.expression ?? release?.expression ?? ""),
      otherNames: main.namesOf(file).slice(1),
      copy,
      earlier: copies.where("master", file.id).filter(({ id }) => id !== copy?.id),
      flags: flagsOf(work, file, release, copy),
      added: release?.time ?? proposal?.mergeSaid ?? proposal?.merged ?? null,
      withdrawn: tombstones.get(file.id)?.reason ?? null,
    };
  });
}

export interface Note {
  work: Work;
  /** Null for a file of her own, which is read on its own page. */
  text: string | null;
  added: string | null;
}

/** Those from her catalogue or typed on its page, and her files that are about it. The newest first. */
export async function notesOn(library: Library, work: Work): Promise<Note[]> {
  const { main } = library;
  const attached = ((await heldNotes(library, work.id)).get(work.id) ?? []).filter(({ stands }) => stands);
  const title = hyphenated(work.title);
  const isAboutIt = ({ id, about }: Work): boolean => {
    if (!about || id === work.id) return false;
    const shared = (["doi", "arxiv", "isbn", "ssrn"] as const).filter((kind) => about[kind] && work[kind]);
    if (shared.length === 0) return hyphenated(about.title) === title;
    return shared.some((kind) => about[kind]?.toLowerCase() === work[kind]?.toLowerCase());
  };
  const filed = main.manifest.works
    .having("about")
    .filter(
      (one) =>
        isAboutIt(one) && !main.manifest.tombstones.get(one.id) && !main.filesOf(one.id).some(workNotedIn),
    );
  return [...attached, ...filed.map(({ id }) => ({ id, text: null }))]
    .map(({ id, text }) => {
      const note = heldWork(library, id);
      return { work: note, text, added: versionsOf(library, note)[0]?.added ?? null };
    })
    .sort((a, b) => (b.added ?? "").localeCompare(a.added ?? ""));
}

export interface Citations {
  /** The newest first. */
  replies: Turn[];
  edges: ProposedEdge[];
  /** Of each draft, the last version that cites it. */
  drafts: ProposedArtifact[];
  /** The replies and edges, by id and hash, that name the work itself. The others lean on one of those. */
  direct: Set<string>;
}

export function citationsOf(view: LibraryView, work: Work): Citations {
  const { state } = view;
  const supports = supportsIn(view, work.id);
  const { replies, edges, artifacts } = blastRadius(view, supports);
  const leaning = supports.flatMap((id) => state.map.leaning.where("on", id));
  // A work that has no text is cited by name alone.
  const drafts = (
    supports.length > 0 ? artifacts : state.of(DraftTables).proposed.where("kind", "draft")
  ).filter(
    (one) =>
      one.kind === "draft" &&
      (supports.length > 0 || (!isRefused(state, one) && new Citing(bodyOf(one)).names(work))),
  );
  return {
    replies: replies.toReversed(),
    edges,
    drafts: [...new Map(drafts.map((draft) => [draft.name, draft])).values()],
    direct: new Set(leaning.map(({ by }) => by.replace(/^\w+:/, ""))),
  };
}

/** The open proposals that would change it, or add a file or a note to it. */
export function proposalsAbout(view: LibraryView, { id }: Work): Proposal[] {
  const retraction = retractionWaiting(view, id);
  const items = view.state.items
    .where("status", "waiting")
    .filter(
      ({ mending, holding }) =>
        mending?.subject === id || holding?.work === id || holding?.name === nameFor(id),
    );
  return view.state.proposals.among([retraction, ...items.map(({ proposal }) => proposal)].map(String));
}
