import type { Actor } from "../../base/core/actor.ts";
import { AlreadyDone, CarrelError, misuse } from "../../base/core/errors.ts";
import { clip, code, plain } from "../../base/core/markdown-text.ts";
import { paragraphs, series } from "../../base/core/words.ts";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { HeldFile } from "../../kernel/library/manifest.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { workNamed, worksNamed } from "../../kernel/library/work-names.ts";
import {
  type Effect,
  type SlashCommand,
  splitPhrase,
  whereToDecide,
} from "../../kernel/operations/slash-command.ts";
import { begin, changeId } from "../../kernel/proposals/proposing.ts";
import { twinProposal } from "../../kernel/proposals/twin.ts";
import { isStranded } from "../../kernel/proposals/unsent-files.ts";
import { fieldCalled, isOneWord, labelOf, USUAL_FIELDS } from "./intake/correctable.ts";
import { correctWork, type Mended, releaseFile } from "./intake/mending.ts";

const correct: SlashCommand = {
  name: "correct",
  takes: "WORK FIELD VALUE REASON",
  does: "proposes a new value for a field of a work, such as its title, authors, journal, pages or key",
  async run({ worker: { library }, turn: { actor }, argument }) {
    const [name, afterName] = splitPhrase(argument);
    const [word, afterField] = splitPhrase(afterName);
    const [value, why] = splitPhrase(afterField);
    if (!name) throw misuse(correct, "Name the work.");
    const called = word.toLowerCase().replace(/:$/, "");
    // A field from her own catalogue is known only to the work that has it.
    const field =
      fieldCalled(called) ??
      worksNamed(library, name).flatMap(({ csl }) => fieldCalled(called, csl) ?? [])[0];
    if (!field)
      throw misuse(
        correct,
        `After the work, in quotes if it has several words, say which to correct: ${series([...USUAL_FIELDS, "any other field of CSL"], "or")}.`,
      );
    if (!value.trim()) throw misuse(correct, `Give the new ${labelOf(field)}.`);
    // Without quotes, all but the first word of a title would be taken for the reason.
    const isQuoted = /^(["“][^"”]*["”]|`[^`]*`)/.test(afterField);
    if (!isQuoted && !isOneWord(field) && (field === "title" || value !== "none"))
      throw misuse(correct, "Put the new words in quotes.");
    if (!why) throw misuse(correct, "Say why.");
    const work = workNamed(library, name);
    const names = library.main
      .copiesInForce(work.id)
      .flatMap(({ master }) => library.main.manifest.files.get(master)?.name ?? []);
    if (
      field === "doi" &&
      names.length > 1 &&
      names.some((file) => file.toLowerCase().startsWith(name.toLowerCase()))
    ) {
      throw new CarrelError(
        "bad-input",
        `That file is one of ${names.length} of “${plain(clip(work.title, 80))}”, and the DOI belongs to them all.`,
        "To change it for the whole work, name the work by its title. One file cannot be moved to another work.",
      );
    }
    const reason = disclosed(library, why);
    const mended = await correctWork(library, work, field, value.trim(), { actor, reason });
    const title = `Correct the ${labelOf(field)} of “${clip(work.title, 60)}”`;
    return propose(library, actor, mended, title, reason);
  },
};

const release: SlashCommand = {
  name: "release",
  takes: 'FILE [as "TITLE"] REASON',
  does: "proposes that a file leave quarantine",
  async run({ worker: { library }, turn: { actor }, argument }) {
    const [name, rest] = splitPhrase(argument);
    const [title, why] = /^as\s+["“`]/i.test(rest) ? splitPhrase(rest.slice("as".length)) : ["", rest];
    if (!name) throw misuse(release, "Name the file.");
    const file = quarantinedNamed(library, name);
    if (!why) throw misuse(release, "Say why.");
    assertNotWaiting(library, file.id);
    const reason = disclosed(library, why);
    const mended = await releaseFile(library, file, title.trim() || null, { actor, reason });
    return propose(library, actor, mended, `Release ${clip(file.name, 60)} from quarantine`, reason);
  },
};

/** By any of its names, or by the start of its hash. */
function quarantinedNamed({ main }: LibraryView, written: string): HeldFile {
  const wanted = written.normalize("NFC").toLowerCase();
  const found = main
    .quarantined()
    .filter(
      (file) =>
        main.namesOf(file).some((name) => name.normalize("NFC").toLowerCase() === wanted) ||
        (wanted.length >= 8 && file.id.startsWith(wanted)),
    );
  if (found[0] && found.length === 1) return found[0];
  if (found.length === 0)
    throw new CarrelError(
      "not-found",
      `No file ${code(written)} is in quarantine.`,
      "`/holdings` lists those that are, once their proposal is merged. Put a name with spaces in quotes.",
    );
  const choices = found.map(({ id, flags }) => `${code(id.slice(0, 12))} (${plain(flags.join(", "))})`);
  throw new CarrelError(
    "not-found",
    `Several files in quarantine are called ${code(written)}.`,
    `In place of the name, write ${series(choices, "or")}.`,
  );
}

function assertNotWaiting(view: LibraryView, file: string): void {
  const { state } = view;
  const waiting = state.proposals
    .where("status", "open")
    .filter(({ number }) => !isStranded(state, number))
    .find(({ number }) =>
      state.waitingIn(number).some(({ mending }) => mending?.kind === "release" && mending.subject === file),
    );
  if (waiting)
    throw new AlreadyDone(`Its release is already waiting, in ${proposalName(view, waiting.number)}.`);
}

function propose(
  library: Library,
  actor: Actor,
  { mending, files, calls }: Mended,
  title: string,
  reason: string,
): Effect {
  return (draft, time) => {
    if (mending.kind === "release") assertNotWaiting(library, mending.subject);
    calls?.(draft);
    const twin = twinProposal(draft.state, [mending]);
    if (twin) return paragraphs(`Proposed already: ${plain(mending.summary)}`, whereToDecide(library, twin));
    const { proposal } = begin({ draft, view: library, time, actor }, { kind: "holdings", title, reason });
    const change = changeId(proposal, mending.subject);
    draft.add({ type: "mending.proposed", proposal, change, mending, files, actor });
    return paragraphs(`Proposed: ${plain(mending.summary)}`, whereToDecide(library, proposal));
  };
}

export const CATALOGUE_COMMANDS: SlashCommand[] = [correct, release];
