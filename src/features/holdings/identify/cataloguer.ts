import type { Actor } from "../../../base/core/actor.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { Extracted } from "../extract/extraction.ts";
import { identifiersOf, isMisnamedAs, placeOf } from "../extract/identifiers.ts";
import { folded } from "../extract/sections.ts";
import { LookUps } from "./look-ups.ts";
import { asReadingNote } from "./reading-notes.ts";
import { speciesOf } from "./species.ts";
import { statedRecord } from "./stated-record.ts";
import { Suggestions } from "./suggestions.ts";
import { type Identity, makeshiftTitle, usable } from "./titles.ts";

/** Identifies the files of one batch. No failure of a catalogue or a model stops it: the file is flagged instead. */
export class Cataloguer {
  /** Null until she has agreed to them. */
  private readonly lookUps: LookUps | null;
  private readonly suggestions: Suggestions;
  private readonly library: Library;
  private heldTitles: Set<string> | null = null;

  /** `payer` pays for any model call. `model` is `--model`. */
  constructor(library: Library, payer: Actor, model?: string) {
    this.library = library;
    this.lookUps = library.main.rules.settings()["look-ups"] ? new LookUps(library.machine.env) : null;
    this.suggestions = new Suggestions(library, payer, model);
  }

  async identify(name: string, extracted: Extracted): Promise<Identity> {
    const identity = await this.describe(name, extracted);
    const isUnpaged = extracted.pages === null;
    const title = identity.title ?? (isUnpaged ? makeshiftTitle(name, extracted) : null);
    const flags = [...identity.flags, ...(isMisnamedAs(identity, name, extracted) ? ["name-conflict"] : [])];
    return { ...identity, title, flags, identifiedBy: identity.identifiedBy ?? (title ? "title" : null) };
  }

  /** Returns a function that adds the model calls made so far to an entry. */
  takeCalls(): (draft: Drafting) => void {
    const { events, files } = this.suggestions.take();
    return (draft) => {
      draft.add(...events);
      draft.attach(...files);
    };
  }

  /** Whether a work of this title is held as more than Markdown or plain text. */
  private isHeld(title: string | null): boolean {
    if (!this.heldTitles) {
      const { expressions, works } = this.library.main.manifest;
      const documents = expressions
        .all()
        .filter(({ mediaType }) => !/^text\/(?:markdown|plain)$/.test(mediaType));
      this.heldTitles = new Set(
        works.among(documents.map(({ work }) => work)).map((work) => folded(work.title)),
      );
    }
    return title !== null && this.heldTitles.has(folded(title));
  }

  /** Tries the file itself, then outside catalogues, then a model. */
  private async describe(name: string, extracted: Extracted): Promise<Identity> {
    let identity = statedIdentity(name, extracted);
    const note = asReadingNote(name, extracted, identity, (title) => this.isHeld(title));
    if (note) return note;
    // A page that stands in for the work is worth no look-up and no model call.
    if (extracted.flags?.includes("paywall")) return identity;
    if (identity.identifiedBy) return this.lookUps?.describe(identity, extracted) ?? identity;
    if (this.lookUps && identity.species === "book")
      identity = await this.lookUps.recogniseBook(identity, extracted);
    const isWhole = identity.title && identity.authors.length > 0 && identity.year;
    const isHerNote = identity.species === "note" && extracted.pages === null;
    if (identity.identifiedBy || isWhole || isHerNote) return identity;
    return this.suggestions.complete(identity, { name, text: extracted.markdown });
  }
}

/** What the file and its name say, with no outside help. */
function statedIdentity(name: string, extracted: Extracted): Identity {
  const identifiers = identifiersOf(name, extracted);
  return {
    title: usable(extracted.title),
    ...statedRecord(extracted),
    year: extracted.year,
    ...identifiers,
    species: speciesOf(extracted, identifiers),
    identifiedBy: placeOf(identifiers, name, extracted),
    describedBy: "file",
    flags: [],
  };
}
