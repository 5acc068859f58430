import { CarrelError } from "../../base/core/errors.ts";
import { clip } from "../../base/core/markdown-text.ts";
import { flattened, series } from "../../base/core/words.ts";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Work } from "../../kernel/library/manifest.ts";
import { oneAtATime } from "../../kernel/library/one-at-a-time.ts";
import { withoutKeys } from "../../kernel/library/pasted-secrets.ts";
import { hasTag, isSameTag } from "../../kernel/library/tags.ts";
import { assertPrivate, judgeLandings, type Session } from "../../kernel/operations/session.ts";
import { begin, changeId } from "../../kernel/proposals/proposing.ts";
import type { Mending } from "../../kernel/record/events/proposals.ts";
import { retract, retractionWaiting } from "../curation/propose.ts";
import { asNote } from "../holdings/entries/given.ts";
import { heldNotes } from "../holdings/entries/held-notes.ts";
import { labelOf } from "../holdings/intake/correctable.ts";
import { correctionSummary, correctWork, type Mended } from "../holdings/intake/mending.ts";
import { proposeFiles } from "../holdings/intake/propose.ts";
import { leaveOpen, merge } from "../review/decide.ts";
import { retag } from "../scope/propose.ts";
import { heldWork } from "./dossier.ts";

/**
 * What she does to works with her own hand. Each act is a proposal, which is merged at once unless the library is on a
 * forge. To repeat an act proposes nothing more. Each returns the proposal that is left waiting, if one is.
 */

/** Lets a caller say which of its inputs a fault lies in. */
export type Blame = <Result>(field: string, work: () => Result | Promise<Result>) => Promise<Result>;

async function act(
  session: Session,
  reason: string,
  propose: () => Promise<number | null>,
  /** False for a proposal that has more in it than she asked for here. */
  mayMerge: (proposal: number) => boolean = () => true,
): Promise<number | null> {
  const { library } = session;
  await assertPrivate(session);
  await judgeLandings(session);
  return oneAtATime(library, { kind: "catalogue" }, async () => {
    const proposal = await propose();
    if (proposal === null) return null;
    const { decided } = await (mayMerge(proposal)
      ? merge(session, proposal, reason)
      : leaveOpen(session, proposal));
    return decided ? null : proposal;
  });
}

/** The open proposal that has so many changes to these works, all of which fit, and nothing else. */
function twinOf(
  { state }: Library,
  works: string[],
  changes: number,
  fits: (mending: Mending) => boolean,
): number | null {
  const subjects = new Set(works);
  const twin = state.proposals.where("status", "open").find(({ number, kind }) => {
    const items = kind === "holdings" ? state.waitingIn(number) : [];
    return (
      items.length === changes &&
      items.every(({ mending }) => mending && subjects.has(mending.subject) && fits(mending))
    );
  });
  return twin?.number ?? null;
}

/** A reason reaches `main` in plain text. */
function asReason(library: Library, words: string): string {
  return disclosed(library, withoutKeys(library, flattened(words)).text);
}

/** `values` are by field, as `/correct` takes them. All are proposed together, or none is. */
export function correctFields(
  session: Session,
  id: string,
  values: Record<string, string>,
  why: string,
  blame: Blame,
): Promise<number | null> {
  const { library, actor } = session;
  const reason = asReason(library, why) || `${actor.name} corrected the record`;
  return act(session, reason, async () => {
    const work = heldWork(library, id);
    const summaries = new Map<string, string>();
    for (const [field, value] of Object.entries(values)) {
      const summary = await blame(field, () => {
        if (value === "") throw new CarrelError("bad-input", "A work needs a title.", "");
        if (withoutKeys(library, value).removed > 0)
          throw new CarrelError("bad-input", "That looks like a key or token.", "Leave it out.");
        return correctionSummary(work, field, value);
      });
      if (summary !== null) summaries.set(field, summary);
    }
    const told = disclosed(library, [...summaries.values()]);
    const twin = (): number | null =>
      twinOf(library, [id], told.length, ({ summary }) => told.includes(disclosed(library, summary)));
    if (told.length === 0) return null;
    if (twin()) return twin();

    const fields = [...summaries.keys()];
    const changes: Mended[] = [];
    for (const field of fields)
      changes.push(
        await blame(field, () => correctWork(library, work, field, values[field] ?? "", { actor, reason })),
      );
    const title = `Correct the ${fields.length > 3 ? "record" : series(fields.map(labelOf))} of “${clip(work.title, 60)}”`;
    return library.append({ subject: "Correct a work", actor, reason }, (draft, time) => {
      const now = heldWork(library, id);
      if (fields.every((field) => correctionSummary(now, field, values[field] ?? "") === null)) return null;
      if (twin()) return twin();
      const { proposal } = begin({ draft, view: library, time, actor }, { kind: "holdings", title, reason });
      for (const [place, { mending, files }] of changes.entries())
        draft.add({
          type: "mending.proposed",
          proposal,
          change: changeId(proposal, `${id} ${place}`),
          mending,
          files,
          actor,
        });
      return proposal;
    });
  });
}

export function setTag(
  session: Session,
  ids: string[],
  tag: string,
  remove: boolean,
): Promise<number | null> {
  const { library, actor } = session;
  const reason = `${actor.name} asked`;
  const changing = (): Work[] =>
    ids.map((id) => heldWork(library, id)).filter((work) => hasTag(work, tag) === remove);
  const twin = (works: Work[]): number | null =>
    twinOf(
      library,
      works.map(({ id }) => id),
      works.length,
      ({ tagging }) => !!tagging && isSameTag(tagging.tag, tag) && !!tagging.remove === remove,
    );
  return act(session, reason, async () => {
    const works = changing();
    if (works.length === 0) return null;
    const withdrawn = works.find(({ id }) => library.main.manifest.tombstones.get(id));
    if (withdrawn) {
      const title = clip(disclosed(library, withdrawn.title), 60);
      throw new CarrelError(
        "bad-input",
        `“${title}” is no longer evidence, so its tags stay as they are.`,
        "",
      );
    }
    const { propose } = await retag(library, actor, { tag, works, remove });
    return library.append({ subject: "Change tags", actor, reason }, (draft) =>
      changing().length === 0 ? null : (twin(works) ?? propose?.(draft) ?? null),
    );
  });
}

export function retractWork(session: Session, id: string, why: string): Promise<number | null> {
  const { library, actor } = session;
  const reason = asReason(library, why);
  const propose = ({ title }: Work): Promise<number | null> =>
    library.append({ subject: "Retract a work", actor, reason }, (draft, time) => {
      if (library.main.manifest.tombstones.get(id)) return null;
      const waiting = retractionWaiting(library, id);
      if (waiting) return waiting;
      const opening = { kind: "map", title: `Retract “${clip(title, 80)}”`, reason } as const;
      const proposing = begin({ draft, view: library, time, actor }, opening);
      retract(proposing, { of: "work", id });
      return proposing.proposal;
    });
  const isHers = (proposal: number): boolean =>
    library.state.waitingIn(proposal).length === 1 &&
    library.state.proposals.get(proposal)?.reason === reason;
  return act(session, reason, () => propose(heldWork(library, id)), isHers);
}

/** With `replaces`, the id of one of the work's notes, it is a later wording of that one. */
export function addNote(
  session: Session,
  id: string,
  text: string,
  replaces?: string,
): Promise<number | null> {
  const { library, actor, progress } = session;
  const reason = `${actor.name} wrote a note`;
  const refusal = (words: string): CarrelError => new CarrelError("bad-input", words, "");
  const propose = async (): Promise<number | null> => {
    const now = heldWork(library, id);
    const held = (await heldNotes(library, id)).get(id) ?? [];
    const same = held.find((note) => note.text === text.trim());
    if (same?.stands) return null;
    if (same)
      throw refusal("A note in just these words was retracted or reworded. Change a word to keep it again.");
    if (replaces && !held.some((note) => note.id === replaces && note.stands))
      throw refusal("That note has changed since you opened it. Copy your words, and load the page again.");
    const described = [asNote({ now }, text, replaces ? [replaces] : [])];
    const { files } = await proposeFiles(library, { actor, reason, arrivals: [], described, progress });
    const item = library.state.items.get(`file:${files[0]?.sha256}`);
    if (!item || item.holding?.outcome === "quarantined")
      throw refusal(`The note could not be kept. ${files[0]?.reason ?? ""}`);
    return item.status === "waiting" ? item.proposal : null;
  };
  return act(session, reason, propose, (proposal) => library.state.waitingIn(proposal).length === 1);
}
