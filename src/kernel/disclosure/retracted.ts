import { parsePointer } from "../../base/core/pointer.ts";
import type { ApprovedMain } from "../library/approved-main.ts";
import type { Work } from "../library/manifest.ts";
import type { LibraryView } from "../library/view.ts";
import type { FiledEdge } from "../map/filing.ts";
import { shortSeq } from "../map/filing.ts";
import type { Verification } from "../record/events/agents.ts";
import type { ProposedEdge, Turn } from "../record/rows.ts";
import { groundsOf } from "./withdrawn.ts";

/** What a retraction touches. All that describes a work, a citation, a score or an edge asks here. */

export interface Retraction {
  /** As corrected. */
  work: Work;
  fate: "retracted" | "superseded";
  /** The day of its tombstone. */
  date: string;
  reason: string;
}

/** `withdrawn`: it rested on turns that were withheld or deleted. */
export type Loss = Retraction["fate"] | "withdrawn";

interface Retractions {
  commit: string;
  all: Retraction[];
  byCopy: Map<string, Retraction>;
}

/** Every edge of a list is asked about, so the tombstones are read once for each commit. */
const KNOWN = new WeakMap<ApprovedMain, Retractions>();
/** As many digits of a copy's id as a notice prints. */
const SHORT_ID = 12;

function retractionsOn(main: ApprovedMain): Retractions {
  const { commit, manifest } = main;
  const known = KNOWN.get(main);
  if (known?.commit === commit) return known;
  const found: Retractions = { commit, all: [], byCopy: new Map() };
  for (const { id, time, reason, successor } of manifest.tombstones.all()) {
    const file = manifest.files.get(id);
    const work = file ? main.workOf(file) : manifest.works.get(id);
    if (!work) continue;
    const fate = successor ? "superseded" : "retracted";
    const retraction: Retraction = { work: main.corrected(work), fate, date: time.slice(0, 10), reason };
    if (!file) found.all.push(retraction);
    for (const copy of file ? manifest.copies.where("master", id) : main.copiesOf(id))
      found.byCopy.set(copy.id, retraction);
  }
  KNOWN.set(main, found);
  return found;
}

/** The works that `main.works()` leaves out. */
export function retractedWorks(main: ApprovedMain): Retraction[] {
  return retractionsOn(main).all;
}

export function retractedCopies(main: ApprovedMain): string[] {
  return [...retractionsOn(main).byCopy.keys()];
}

/** Those of the sources at these pointers, each once. */
export function retractionsAt({ main }: LibraryView, pointers: string[]): Retraction[] {
  const { byCopy } = retractionsOn(main);
  if (byCopy.size === 0) return [];
  return [...new Set(pointers.flatMap((pointer) => byCopy.get(parsePointer(pointer).id) ?? []))];
}

/** As plain text: `retracted on 2026-03-01: The data were invented`. */
export function describeRetraction({ fate, date, reason }: Omit<Retraction, "work">): string {
  return `${fate} on ${date}: ${reason}`;
}

/** How an edge lost all of its evidence. Null while it has some. A supersession is a decision, and needs none. */
export function lostEvidence(view: LibraryView, edge: Pick<FiledEdge, "pointers" | "pins">): Loss | null {
  const { byCopy } = retractionsOn(view.main);
  const ends = edge.pointers.map(parsePointer);
  if (edge.pins || ends.some(({ kind, id }) => kind === "doc" && !byCopy.has(id))) return null;
  if (groundsOf(view, edge).length > 0) return null;
  const cited = view.state.turns.among(ends.map(({ id }) => id)).flatMap(citedIn);
  return retractionsAt(view, [...edge.pointers, ...cited])[0]?.fate ?? "withdrawn";
}

/** What follows an edge's words wherever they are shown. Empty for a sound edge. */
export function lossMark(view: LibraryView, edge: Pick<FiledEdge, "pointers" | "pins">): string {
  const loss = lostEvidence(view, edge);
  return loss ? ` (evidence ${loss})` : "";
}

/** Whether a model may be told that the map holds this edge. */
export function isSettled(view: LibraryView, hash: string): boolean {
  const edge = view.main.stands(hash) ? view.main.map.get(hash) : null;
  return edge !== null && lostEvidence(view, edge) === null;
}

/** The edges, decided or not, that quote these copies or were drawn from a reply that cites them. */
export function edgesDrawnFrom({ state }: LibraryView, copies: string[]): ProposedEdge[] {
  const leaningOn = (id: string): string[] => state.map.leaning.where("on", id).map(({ by }) => by);
  const near = copies.flatMap((copy) => leaningOn(`doc:${copy}`));
  const all = new Set([...near, ...near.filter((id) => id.startsWith("turn:")).flatMap(leaningOn)]);
  return state.edges.among([...all].flatMap((id) => /^edge:(.+)/.exec(id)?.[1] ?? []));
}

/** Why a score no longer holds, as plain text. Null while all that it was ruled on stands. */
export function staleScore(view: LibraryView, { score, rulings }: Verification): string | null {
  const evidence = score === null ? [] : rulings.flatMap((ruling) => ruling.evidence);
  const [retraction] = retractionsAt(view, evidence);
  return retraction ? `rests on a ${retraction.fate} source` : null;
}

/** Which of these copies a response cites, was scored by or, if Carrel wrote it, points to. */
export function copiesBehind({ state, main }: LibraryView, turn: Turn, copies: string[]): string[] {
  if (copies.length === 0 || turn.withdrawn) return [];
  // The score of `/verify` is kept with the command, and shown in its notice.
  const verified = turn.verified ?? state.turns.get(turn.answers ?? "")?.verified;
  const ruled = verified?.verification.rulings.flatMap(({ evidence }) => evidence) ?? [];
  const mapped = edgesNamedIn(state, turn).flatMap(({ pointers }) => pointers);
  const named = new Set([...citedIn(turn), ...ruled, ...mapped].map((pointer) => parsePointer(pointer).id));
  const text = turn.kind === "notice" ? state.texts.text(`turn:${turn.id}`) : "";
  const isPointedTo = (id: string): boolean => {
    const path = text && main.manifest.copies.get(id)?.path;
    return text.includes(`doc:${id.slice(0, SHORT_ID)}`) || (!!path && text.includes(encodeURI(path)));
  };
  return copies.filter((id) => named.has(id) || isPointedTo(id));
}

export function retractionsBehind(view: LibraryView, turn: Turn): Retraction[] {
  const copies = copiesBehind(view, turn, retractedCopies(view.main));
  return retractionsAt(
    view,
    copies.map((id) => `doc:${id}`),
  );
}

/** Of the edges that a reply was shown, those that it names by number. */
function edgesNamedIn(state: LibraryView["state"], { id, answer }: Turn): ProposedEdge[] {
  const shown = state.edges.among(answer?.recalled ?? []);
  const words = shown.length > 0 ? state.texts.text(`turn:${id}`) : "";
  const numbers = [...words.matchAll(/\bedge ([\d~]+)/gi)].map(([, number]) => number);
  return shown.filter(({ seq }) => numbers.includes(shortSeq(seq)));
}

function citedIn({ answer }: Turn): string[] {
  return answer?.citations.flatMap(({ pointers }) => pointers) ?? [];
}
