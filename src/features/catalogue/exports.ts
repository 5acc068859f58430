import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { clip, code } from "../../base/core/markdown-text.ts";
import { parsePointer } from "../../base/core/pointer.ts";
import { count } from "../../base/core/words.ts";
import { type Cited, citedWorks, cslOf } from "../../kernel/library/catalogue.ts";
import type { Library } from "../../kernel/library/library.ts";
import { hasTag } from "../../kernel/library/tags.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { type Operation, operation } from "../../kernel/operations/operation.ts";
import { deliver, type MadeFile, Output } from "../../kernel/operations/output-file.ts";
import { keysCitedIn } from "../drafts/citing.ts";
import { draftCalled, draftText } from "../drafts/slash-commands.ts";
import { bibtexOf } from "../holdings/bibliography.ts";
import { annoteOf, type HeldNote, heldNotes } from "../holdings/entries/held-notes.ts";

export interface CatalogueFormat {
  name: string;
  label: string;
  extension: string;
  does: string;
  returns: string;
  make(works: Cited[]): Promise<MadeFile>;
}

/** Her notes on a work are no entries of their own. A bibliography is passed on, so they go out only when she asks. */
export async function worksToExport(library: Library, { notes }: { notes: boolean }): Promise<Cited[]> {
  const held = await heldNotes(library);
  const ids = new Set([...held.values()].flat().map(({ id }) => id));
  const works = citedWorks(library.main).filter(({ id }) => !ids.has(id));
  return works.map((work) => (notes ? withNotes(work, held.get(work.id)) : withoutNotes(work)));
}

function catalogueExport({ name, does, returns, make }: CatalogueFormat): Operation {
  return operation({
    name: `export ${name}`,
    does,
    returns,
    needs: "library",
    input: z.object({
      tag: z.string().optional().describe("only the works with this tag"),
      draft: z.string().optional().describe("only the works that this draft cites"),
      notes: z.boolean().default(false).describe("with your notes on each work"),
      output: Output,
      format: z.never("--format is only for a conversation. Leave it out.").optional(),
      style: z.never("--style is only for a conversation or a draft. Leave it out.").optional(),
    }),
    async run(call, { tag, draft, notes, output }) {
      const all = await worksToExport(call.library, { notes: true });
      const tagged = tag === undefined ? all : withTag(all, tag);
      const works = draft === undefined ? tagged : citedBy(call.library, tagged, draft);
      const noted = works.filter(({ csl }) => csl?.annote).length;
      if (noted > 0 && !notes)
        call.warn(`Your notes on ${count(noted, "work")} were left out. \`--notes\` puts them in.`);
      return deliver(call, output, await make(notes ? works : works.map(withoutNotes)));
    },
    json: ({ value }) => value,
    text: ({ text }) => text,
    verbatim: true,
    on: { cli: { usage: "--tag <tag> --draft <name> --notes --output <file>" } },
  });
}

function withNotes(work: Cited, notes: HeldNote[] = []): Cited {
  const annote = [work.csl?.annote, annoteOf(notes)].filter(Boolean).join("\n\n");
  return annote ? { ...work, csl: { ...work.csl, annote } } : work;
}

function withoutNotes(work: Cited): Cited {
  if (!work.csl?.annote) return work;
  const { annote: _, ...csl } = work.csl;
  return { ...work, csl };
}

function withTag(works: Cited[], tag: string): Cited[] {
  const tagged = works.filter((work) => hasTag(work, tag));
  if (tagged.length > 0) return tagged;
  const remedy = "`/tags` lists the tags. One that is waiting in a proposal counts once that is merged.";
  throw new CarrelError("not-found", `No work has the tag ${code(clip(tag, 80))}.`, remedy);
}

/** Those that it rests on, quotes or names, and those whose keys it has, which may have no text to point to. */
function citedBy(view: LibraryView, works: Cited[], name: string): Cited[] {
  const { sources, from } = draftCalled(view, name);
  const pointers = [...sources.pointers, ...(sources.cited ?? [])].filter((pointer) => pointer !== from);
  const ids = new Set(pointers.map((pointer) => view.main.held(parsePointer(pointer).id)?.work.id));
  const keys = keysCitedIn(draftText(view, name).text);
  return works.filter(({ id, key }) => ids.has(id) || keys.has(key.toLowerCase()));
}

export const CATALOGUE_FORMATS: CatalogueFormat[] = [
  {
    name: "bibtex",
    label: "BibTeX",
    extension: "bib",
    does: "prints the catalogue as BibTeX",
    returns: "`{bibtex}`",
    async make(works) {
      const bibtex = await bibtexOf(works);
      return { content: bibtex, value: { bibtex } };
    },
  },
  {
    name: "ris",
    label: "RIS",
    extension: "ris",
    does: "prints the catalogue as RIS, for EndNote or Mendeley",
    returns: "`{ris}`",
    async make(works) {
      const ris = (await import("./ris.ts")).risOf(works);
      return { content: ris, value: { ris } };
    },
  },
  {
    name: "csl-json",
    label: "CSL-JSON",
    extension: "json",
    does: "prints the catalogue as CSL-JSON, for Zotero or Pandoc",
    returns: "the array of items",
    async make(works) {
      const items = cslOf(works);
      return { content: `${JSON.stringify(items, null, 2)}\n`, value: items };
    },
  },
];

export const CATALOGUE_EXPORTS = CATALOGUE_FORMATS.map(catalogueExport);
