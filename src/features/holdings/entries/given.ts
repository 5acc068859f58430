import { sha256 } from "../../../base/core/hash.ts";
import { clip } from "../../../base/core/markdown-text.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import { NO_IDENTIFIERS } from "../extract/identifiers.ts";
import { SPECIES } from "../identify/titles.ts";
import type { Arrival } from "../intake/gather.ts";
import type { Described } from "../intake/shelf-marks.ts";
import type { Given } from "../intake/shelving.ts";
import { shortId } from "../intake/works.ts";
import { noteFile } from "./held-notes.ts";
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

const NOTE = {
  ...NO_IDENTIFIERS,
  authors: [],
  year: null,
  species: "note",
  describedBy: "file",
} satisfies Partial<Described>;

function identityOf(described: Description, flags: string[]): Described {
  const { title, authors, year, doi, arxiv, isbn, ssrn, describedBy = "file" } = described;
  const species = SPECIES.find((one) => one === described.species) ?? "report";
  const identifiers = { doi, arxiv, isbn, ssrn };
  return { title, authors, year, species, ...identifiers, identifiedBy: "metadata", describedBy, flags };
}

/** Her note is a work of its own, about the other, so that its words are never taken for the authors'. */
export function asNote({ now }: Pick<Known, "now">, note: string, replaces: string[]): [Arrival, Given] {
  const { id, title, authors, year, doi, arxiv, isbn, ssrn } = now;
  const { name, content } = noteFile(id, note);
  const identity: Described = {
    ...NOTE,
    title: `Note on “${clip(title, 300)}”`,
    identifiedBy: "title",
    about: { title, authors, year, doi, arxiv, isbn, ssrn },
    flags: ["reading-note", ...(replaces.length > 0 ? ["edited-note"] : [])],
  };
  return [
    { path: "", name, unpack: async () => content },
    { identity, replaces },
  ];
}

/** A note on no work. As in Zotero, its first line is its title. */
export function asOwnNote(note: string, tags: string[]): [Arrival, Given] {
  const content = Buffer.from(`${note.trim()}\n`);
  const id = shortId(`work ${sha256(content)}`);
  const title = clip(note.trim().replace(/^#+ |\n.*/gs, ""), 120);
  const work = { id, ...NOTE, title, ...(tags.length > 0 && { tags }) };
  return [
    { path: "", name: `note-${id.slice(0, 8)}.md`, unpack: async () => content },
    {
      identity: { ...NOTE, title, identifiedBy: "title", flags: [] },
      placed: { work, shared: false, isVersion: false },
    },
  ];
}
