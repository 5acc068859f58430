import type { Actor } from "../../core/actor.ts";
import type { Library } from "../../library/library.ts";
import type { Drafting } from "../../record/drafting.ts";
import type { Extracted } from "../extract/extraction.ts";
import { identifiersOf } from "../extract/identifiers.ts";
import type { Identity } from "./identity.ts";

/** Identifies the files of one batch. */
export class Cataloguer {
  /** `payer` pays for any model call. `model` is `--model`. */
  constructor(_library: Library, _payer: Actor, _model?: string) {}

  async identify(name: string, extracted: Extracted): Promise<Identity> {
    const { title, authors, year } = extracted;
    return {
      title,
      authors,
      year,
      ...identifiersOf(name, extracted),
      species: "note",
      identifiedBy: title ? "title" : null,
      describedBy: "file",
      flags: [],
    };
  }

  /** The step that puts the model calls made so far into an entry. */
  takeCalls(): (draft: Drafting) => void {
    return () => {};
  }
}
