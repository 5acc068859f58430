import { CarrelError } from "../../base/core/errors.ts";
import { clip, plain } from "../../base/core/markdown-text.ts";
import { count, hyphenated } from "../../base/core/words.ts";
import type { Library } from "../../kernel/library/library.ts";
import { titleOf, type Work } from "../../kernel/library/manifest.ts";
import { movesAt } from "../../kernel/library/moves.ts";
import { withoutKeys } from "../../kernel/library/pasted-secrets.ts";
import { workNamed } from "../../kernel/library/work-names.ts";
import { assertPrivate, judgeLandings, type Session } from "../../kernel/operations/session.ts";
import { begin, changeId } from "../../kernel/proposals/proposing.ts";
import type { Mending, ProposedFile, Reread } from "../../kernel/record/events/proposals.ts";
import { Shelver } from "../holdings/intake/shelving.ts";
import { merge, openProposals } from "../review/decide.ts";
import { changesBetween } from "./changes.ts";
import { waitingRereads } from "./due.ts";
import { type Held, newCopy } from "./new-copy.ts";
import { quotingFinder } from "./quoting.ts";

const DEFAULT_REASON = "Read these files again with today's readers";
/** How many changed sentences go on the record: in all, and at least for each file. The copies have the rest. */
const RECORDED = { all: 1000, each: 3 };
const SENTENCE_CHARACTERS = 600;

export interface RereadResult {
  proposal: number | null;
  files: Reread[];
  /** Those that keep the copy that they have, though it may be wrong. */
  kept: { name: string; reason: string }[];
  /** The proposals in which earlier rereads of these files wait. */
  waiting: number[];
  /** How many files were passed over because they are in quarantine. */
  quarantined: number;
  merged: boolean;
  url: string | null;
}

interface Options {
  work?: string | undefined;
  merge?: boolean | undefined;
  reason?: string | undefined;
}

interface Made {
  mending: Mending & { reread: Reread };
  files: ProposedFile[];
}

/** Proposes new access copies. Nothing else in the catalogue is touched, so her corrections stand. */
export async function reread(session: Session, options: Options): Promise<RereadResult> {
  const { library, actor } = session;
  await assertPrivate(session);
  await judgeLandings(session);
  const chosen = heldFiles(library, options.work);
  const pending = waitingRereads(library);
  const waiting = [...new Set(chosen.flatMap(({ file }) => pending.get(file.id) ?? []))];
  const unread = chosen.filter(({ file }) => !pending.has(file.id));
  const { made, kept } = await readAll(session, unread, options.work !== undefined);
  const reason = options.reason?.trim() || DEFAULT_REASON;
  const { proposal, files } = await library.append(
    { subject: "Propose a reread", actor, reason },
    (draft, time) => {
      // Another run may have proposed or merged the same while this one read.
      const taken = waitingRereads(library);
      const fresh = made.filter(
        ({ mending: { subject, reread } }) =>
          !taken.has(subject) && (library.main.copyInForce(subject)?.id ?? null) === reread.replaces,
      );
      if (fresh.length === 0) return { proposal: null, files: [] };
      const title = `Reread ${count(fresh.length, "file")}`;
      const { proposal } = begin({ draft, view: library, time, actor }, { kind: "holdings", title, reason });
      for (const one of fresh)
        draft.add({
          type: "mending.proposed",
          proposal,
          change: changeId(proposal, one.mending.subject),
          ...one,
          actor,
        });
      return { proposal, files: fresh.map(({ mending }) => mending.reread) };
    },
  );
  const url = (await openProposals(session)).find(({ number }) => number === proposal)?.url ?? null;
  const merged = !!options.merge && proposal !== null && (await merge(session, proposal, reason)).decided;
  const quarantined = options.work === undefined ? library.main.quarantined().length : 0;
  return { proposal, files, kept, waiting, quarantined, merged, url };
}

/** The files that are evidence: of the work that she named, or of all. */
function heldFiles(library: Library, name: string | undefined): Held[] {
  const { main } = library;
  const isWithdrawn = (id: string): boolean => main.manifest.tombstones.get(id) !== null;
  const named = name === undefined ? null : workNamed(library, name);
  if (named && isWithdrawn(named.id))
    throw new CarrelError(
      "bad-input",
      `“${plain(clip(named.title, 80))}” was retracted or superseded, so it is not read again.`,
      "Name a work that stands. `/holdings` lists them.",
    );
  return (named ? [named] : main.works()).flatMap((work) =>
    main
      .filesOf(work.id)
      .flatMap((file) => (isWithdrawn(file.id) ? [] : { work, file, copy: main.copyInForce(file.id) })),
  );
}

/** A title that she gave, or that was looked up, outranks whatever the file says. */
function isOtherTitle({ title, describedBy = "file" }: Work, read: string): boolean {
  return describedBy === "file" && hyphenated(title) !== hyphenated(read);
}

async function readAll(
  { library, actor, progress }: Session,
  all: Held[],
  named: boolean,
): Promise<{ made: Made[]; kept: RereadResult["kept"] }> {
  const moves = await movesAt(library.repository, library.main.commit);
  const [shelver, quoting] = [new Shelver(library, actor), quotingFinder(library)];
  const most = Math.max(RECORDED.each, Math.floor(RECORDED.all / all.length));
  const shown = (sentence: string): string => clip(withoutKeys(library, sentence).text, SENTENCE_CHARACTERS);
  const made: Made[] = [];
  const kept: RereadResult["kept"] = [];
  for (const [place, held] of all.entries()) {
    const { id, name } = held.file;
    if (library.machine.interrupted?.aborted)
      throw new CarrelError("interrupted", "Carrel was stopped, and nothing was proposed.", "Reread again.");
    progress(`Reading ${place + 1} of ${all.length}: ${name}`);
    const outcome = await newCopy(library, held, moves, named);
    if (!outcome) continue;
    if ("kept" in outcome) {
      kept.push({ name, reason: outcome.kept });
      continue;
    }
    const { copy, text, old, title } = outcome;
    const changes = changesBetween(old, text);
    const reread: Reread = {
      name,
      title: titleOf(held.work),
      ...(title && isOtherTitle(held.work, title) && { titleNow: shown(title) }),
      copy: copy.id,
      replaces: copy.replaces ?? null,
      extractor: copy.extractor,
      flags: copy.flags ?? [],
      changed: changes.length,
      numbers: changes.filter(({ numbers }) => numbers).length,
      changes: changes.slice(0, most).map((one) => ({ ...one, was: shown(one.was), now: shown(one.now) })),
      ...quoting(id, text),
    };
    const summary = `${name} is read again, which changes ${count(changes.length, "sentence")}.`;
    const files = [await shelver.write(copy.path, Buffer.from(text)), await shelver.entry("copies", copy)];
    made.push({ mending: { kind: "reread", subject: id, summary, reread }, files });
  }
  await shelver.flush();
  return { made, kept };
}
