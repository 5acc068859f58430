import { flattened, hyphenated } from "../../../base/core/words.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { HeldFile } from "../../../kernel/library/manifest.ts";
import { masterOf } from "../../../kernel/library/master.ts";

/** A note that came with an entry of her catalogue. */
export interface HeldNote {
  /** The id of the work that the note itself is. */
  id: string;
  text: string;
  /** False once it is retracted, or a later wording has taken its place. */
  stands: boolean;
}

const HEAD = /^---\nabout: "(\w+)"\n---\n\n/;

/** With the work's id, the same words on two works are two notes. */
export function noteFile(work: string, note: string): { name: string; content: Buffer } {
  return { name: nameFor(work), content: Buffer.from(`---\nabout: "${work}"\n---\n\n${note.trim()}\n`) };
}

export function nameFor(work: string): string {
  return `note-${work.slice(0, 8)}.md`;
}

/** The id of the work that this file is a note on, if it is one. */
export function workNotedIn({ name, fields: { about } }: HeldFile): string | null {
  return typeof about === "string" && name === nameFor(about) ? about : null;
}

/** The approved notes, by the id of the work that they are on. With `on`, only that work's are read. */
export async function heldNotes(library: Library, on?: string): Promise<Map<string, HeldNote[]>> {
  const { manifest } = library.main;
  const notes = new Map<string, HeldNote[]>();
  const files = on === undefined ? manifest.files.all() : manifest.files.where("name", nameFor(on));
  for (const file of files.sort((a, b) => (a.id < b.id ? -1 : 1))) {
    const about = workNotedIn(file);
    if (about === null) continue;
    const id = library.main.workOf(file)?.id;
    if (!id) continue;
    const text = (await masterOf(library, file.id)).content.toString().replace(HEAD, "").trim();
    const stands = !manifest.tombstones.get(id) && !manifest.tombstones.get(file.id);
    notes.set(about, [...(notes.get(about) ?? []), { id, text, stands }]);
  }
  return notes;
}

/** BibTeX and CSL have one field for all the notes on a work. */
export function annoteOf(notes: HeldNote[]): string {
  return notes.flatMap(({ text, stands }) => (stands ? text : [])).join("\n\n");
}

/**
 * The notes of an entry that are not held, each with the ids of the held ones that it rewords. A note has no id in an
 * export, so an edit is known by this: the old wording is gone, and most of its words are in the new.
 */
export function newNotes(notes: string[], held: HeldNote[]): { text: string; replaces: string[] }[] {
  const isAmong = (texts: string[], text: string): boolean => texts.map(flattened).includes(flattened(text));
  const known = [annoteOf(held), ...held.map(({ text }) => text)];
  const gone = new Set(
    held.filter(({ text, stands }) => stands && !isAmong(notes, text) && !isAmong(notes, annoteOf(held))),
  );
  return notes
    .filter((text) => !isAmong(known, text))
    .map((text) => {
      const words = new Set(wordsOf(text));
      const earlier = [...gone].filter((old) => {
        const own = wordsOf(old.text);
        return own.filter((word) => words.has(word)).length > 0.6 * own.length;
      });
      for (const old of earlier) gone.delete(old);
      return { text, replaces: earlier.map(({ id }) => id) };
    });
}

function wordsOf(text: string): string[] {
  return [...new Set(hyphenated(text).split("-"))].filter(Boolean);
}
