import { CarrelError } from "../../../base/core/errors.ts";
import { clip, code, plain } from "../../../base/core/markdown-text.ts";
import { count, hyphenated, series } from "../../../base/core/words.ts";
import type { Source } from "../../../kernel/library/approved-main.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";

const CANDIDATES_NAMED = 5;

/** How a command lets her name a held text. */
export interface Naming {
  /** Its whole names. One of these outranks any match of words. */
  names(source: Source): (string | null)[];
  /** What describes it. Any of these words will do, in any order. */
  words(source: Source): (string | number | null)[];
  /** What to write instead, when several fit. */
  advice(candidates: Source[]): string;
}

/** The one held text that is meant. Of several copies of a work that fit, it is the last. */
export function sourceNamed(held: Source[], written: string, naming: Naming): Source {
  const wanted = hyphenated(written);
  const exact = held.filter((source) =>
    naming.names(source).some((name) => name && hyphenated(name) === wanted),
  );
  const near = (source: Source): boolean => {
    const known = hyphenated(naming.words(source).join(" ")).split("-");
    return wanted.split("-").every((word) => known.includes(word));
  };
  const fitting = exact.length > 0 ? exact : held.filter(near);
  const found = [...new Map(fitting.map((source) => [source.work.id, source])).values()];
  if (found[0] && found.length === 1) return found[0];
  throw new CarrelError(
    "not-found",
    `${code(clip(written, 80))} fits ${count(found.length, "held work")}.`,
    found.length > 0 ? naming.advice(found.slice(0, CANDIDATES_NAMED)) : "`/holdings` lists them.",
  );
}

/** A work, withdrawn or not, by an identifier, a file's name, a `doc:` pointer, or words of its title. */
export function workNamed({ main }: LibraryView, written: string): Work {
  const { works, files, copies } = main.manifest;
  const name = written.replace(/^(https?:\/\/(dx\.)?doi\.org\/|doi:|arxiv:)/i, "").toLowerCase();
  const copy = /^doc:([0-9a-f]{8,64})/.exec(name)?.[1];
  const held = copy
    ? files.among(copies.startingWith(copy).map(({ master }) => master))
    : files.all().filter((file) =>
        main
          .namesOf(file)
          .flatMap((one) => [one, one.replace(/\.\w+$/, "")])
          .some((one) => one.toLowerCase() === name),
      );
  const all = works.all().map((work) => main.corrected(work));
  const words = hyphenated(written);
  const tiers = [
    held.flatMap((file) => main.workOf(file) ?? []),
    all.filter(
      ({ doi, arxiv, isbn, ssrn, title }) =>
        [doi, arxiv, isbn, ssrn].some((id) => id?.toLowerCase() === name) || hyphenated(title) === words,
    ),
    all.filter(({ title }) => words !== "" && `-${hyphenated(title)}-`.includes(`-${words}-`)),
  ];
  const found = [...new Map(tiers.find((tier) => tier.length > 0)?.map((work) => [work.id, work])).values()];
  if (found[0] && found.length === 1) return found[0];
  const titles = found.slice(0, CANDIDATES_NAMED).map(({ title }) => `“${plain(clip(title, 80))}”`);
  throw new CarrelError(
    "not-found",
    found.length > 0
      ? `${code(written)} could be ${series(titles, "or")}.`
      : `The library holds no work ${code(written)}.`,
    "Give its DOI, its file's name, or its title in quotes.",
  );
}
