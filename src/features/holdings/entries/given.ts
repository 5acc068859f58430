import { clip } from "../../../base/core/markdown-text.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import { NO_IDENTIFIERS } from "../extract/identifiers.ts";
import { SPECIES } from "../identify/titles.ts";
import type { Arrival } from "../intake/gather.ts";
import type { Described } from "../intake/shelf-marks.ts";
import type { Given } from "../intake/shelving.ts";
import type { Known } from "./known-works.ts";
import type { Description } from "./same-work.ts";

/** A file that an entry names is a file of its work, whatever the file says of itself. */
export function asAttached({ row, now }: Known, flags: string[] = []): Given {
  return { identity: identityOf(now, flags), placed: { work: row, shared: true, isVersion: false } };
}

/** The file joins a held work under a description of its own, as it would from her disk. */
export function asVersion(work: Work, described: Description, flags: string[] = []): Given {
  return {
    identity: { ...identityOf(described, [...flags, "other-version"]), csl: described.csl },
    placed: { work, shared: true, isVersion: true },
  };
}

function identityOf(described: Description, flags: string[]): Described {
  const { title, authors, year, doi, arxiv, isbn, ssrn, describedBy = "file" } = described;
  const species = SPECIES.find((one) => one === described.species) ?? "report";
  const identifiers = { doi, arxiv, isbn, ssrn };
  return { title, authors, year, species, ...identifiers, identifiedBy: "metadata", describedBy, flags };
}

/** Her note is a work of its own, about the other, so that its words are never taken for the authors'. */
export function asNote({ now }: Known, note: string): [Arrival, Given] {
  const { id, title, authors, year, doi, arxiv, isbn, ssrn } = now;
  // With the work's id, the same words on two works are two notes.
  const content = Buffer.from(`---\nabout: "${id}"\n---\n\n${note.trim()}\n`);
  const identity: Described = {
    ...NO_IDENTIFIERS,
    title: `Note on “${clip(title, 300)}”`,
    authors: [],
    year: null,
    species: "note",
    identifiedBy: "title",
    describedBy: "file",
    about: { title, authors, year, doi, arxiv, isbn, ssrn },
    flags: ["reading-note"],
  };
  return [{ path: "", name: `note-${id.slice(0, 8)}.md`, unpack: async () => content }, { identity }];
}
