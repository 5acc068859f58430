import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import { clip, code, plain } from "../../../base/core/markdown-text.ts";
import { parsePointer } from "../../../base/core/pointer.ts";
import { count, series } from "../../../base/core/words.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { type Naming, sourceNamed } from "../../../kernel/library/work-names.ts";
import { castFileOf } from "../casts.ts";
import { listIn } from "../engine/request.ts";
import type { Sitting } from "../engine/sitting.ts";

const DOCUMENTS = { found: 3, named: 5 };
const MOST_BYTES = 150_000;
const QUERY_CHARACTERS = 2000;
const HITS = 200;

const NAMING: Naming = {
  names: ({ work, file }) => [file.name, file.name.replace(/\.\w+$/, ""), work.title, work.doi],
  words: ({ work }) => [work.title, ...work.authors, work.year],
  advice(candidates) {
    const files = candidates.map(({ file }) => code(file.name.replaceAll(" ", "-")));
    return `Name one by its file, such as ${series(files, "or")}.`;
  },
};

/** What a deep cut is shown of one document, and how many passages the whole has. */
const Background = z.object({ copy: z.string(), passages: z.array(z.string()), whole: z.int() });
export type Background = z.infer<typeof Background>;

/** The access copies that `background=` names, each by its file, its DOI, or words of its title, authors and year. */
export function namedDocuments(view: LibraryView, setting: string | undefined): string[] {
  const names = listIn(setting);
  if (names.length === 0) return [];
  if (names.some((name) => /^["“'‘]/.test(name)))
    throw new CarrelError(
      "usage",
      "A name in `background=` cannot have quotes or spaces.",
      "Join its words with hyphens, as in `background=dry-summers`.",
    );
  if (names.length > DOCUMENTS.named)
    throw new CarrelError(
      "over-limit",
      `A deep cut takes ${DOCUMENTS.named} documents at most.`,
      "Name fewer.",
    );
  if (!castFileOf(view, "prism").sees.includes("holdings"))
    throw new CarrelError(
      "not-allowed",
      "The prism may not see the holdings.",
      "Add `holdings` to `sees` in casts/prism.yml.",
    );
  const { main } = view;
  const held = main
    .works()
    .flatMap(({ id }) => main.copiesInForce(id).flatMap((copy) => main.source(copy.id) ?? []));
  return [...new Set(names.map((name) => sourceNamed(held, name, NAMING).copy.id))];
}

export function backgroundFor(sitting: Sitting, binding: string): Promise<Background[]> {
  return sitting.once("documents", z.array(Background), () =>
    sitting.maySee("holdings")
      ? documentsOn(sitting, sitting.topic, sitting.opening.settings.background, binding)
      : [],
  );
}

/** The documents that she named, or else those nearest to the topic: whole if they fit, or else their nearest passages. */
export function documentsOn(
  { view, search }: Pick<Sitting, "view" | "search">,
  topic: string,
  setting: string | undefined,
  binding: string,
): Background[] {
  const hits = search.find(topic.slice(0, QUERY_CHARACTERS), "store", HITS);
  const named = namedDocuments(view, setting);
  const copies = named.length > 0 ? named : [...new Set(hits.map(({ id }) => id))].slice(0, DOCUMENTS.found);
  // At about four bytes to a token, this is a quarter of a local model's context.
  let room = binding.startsWith("compatible:")
    ? view.main.rules.settings().compatible["context-tokens"]
    : MOST_BYTES;
  // The shortest goes first, and leaves what it does not use to the rest.
  const documents = copies
    .map((copy) => ({ copy, all: search.passagesIn(copy) }))
    .sort((a, b) => bytesOf(a.all) - bytesOf(b.all));
  return documents.map(({ copy, all }, place) => {
    const nearest = hits.flatMap(({ id, pointer }) => (id === copy ? pointer : []));
    const kept = fitting([...new Set([...nearest, ...all])], room / (documents.length - place));
    room -= bytesOf(kept);
    return { copy, passages: all.filter((pointer) => kept.includes(pointer)), whole: all.length };
  });
}

function fitting(passages: string[], room: number): string[] {
  let used = 0;
  return passages.filter((pointer) => {
    used += bytesOf([pointer]);
    return used <= room;
  });
}

function bytesOf(passages: string[]): number {
  return passages
    .flatMap((pointer) => parsePointer(pointer).span ?? [])
    .reduce((sum, { start, end }) => sum + end - start, 0);
}

export function backgroundText({ main }: LibraryView, documents: Background[]): string {
  const named = documents.flatMap(({ copy, passages, whole }) => {
    const work = main.source(copy)?.work;
    const extent =
      passages.length === whole ? "whole" : `${passages.length} of its ${count(whole, "passage")}`;
    return work ? `“${plain(clip(work.title, 100))}” (${extent})` : [];
  });
  return named.length > 0
    ? `Background: ${series(named)}.`
    : "It had no background documents. `background=FILE` names some.";
}
