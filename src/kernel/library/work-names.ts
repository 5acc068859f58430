import { CarrelError } from "../../base/core/errors.ts";
import { clip, code, plain } from "../../base/core/markdown-text.ts";
import { count, hyphenated, series } from "../../base/core/words.ts";
import { retractedWorks } from "../disclosure/retracted.ts";
import { wordSet } from "../search/stop-words.ts";
import { termsOf } from "../search/terms.ts";
import type { ApprovedMain, Source } from "./approved-main.ts";
import { describeWork, surname } from "./citation.ts";
import type { AccessCopy, HeldFile, Work } from "./manifest.ts";
import { hasTag } from "./tags.ts";
import { isInScope, type LibraryView } from "./view.ts";

const CANDIDATES_NAMED = 10;
const NEAREST_NAMED = 3;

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

/** Words of a citation that name nothing. */
const CONNECTIVES = /(?<![\p{L}\p{N}])(?:et al|and|the|by|paper|study|article)(?![\p{L}\p{N}])/giu;
/** "The Ghana salt trial" need not have the last word in its title. */
const KINDS = wordSet("trial rct experiment report review survey book thesis preprint chapter note notes");
/** As in "Vale, N. J.", copied from a list of references. */
const INITIALS = /, ?(?:\p{L}\.[ -]?)+/gu;

/** The works, withdrawn or not, that best fit what she typed: a file's name, an identifier, a `doc:` pointer, authors and a year, or words of a title. */
export function worksNamed({ main }: LibraryView, written: string): Work[] {
  const name = unquoted(written)
    .replace(/^(https?:\/\/((dx\.)?doi\.org|arxiv\.org\/abs)\/|doi: ?|arxiv: ?)/i, "")
    .toLowerCase();
  const all = [...main.works(), ...retractedWorks(main).map(({ work }) => work)];
  const phrase = hyphenated(name);
  const words = wordsOf(
    name
      .replace(/['’]s\b/g, "")
      .replace(INITIALS, " ")
      .replace(CONNECTIVES, " "),
  );
  const among = (describe: (work: Work) => (string | number | null | undefined)[]): Work[] =>
    all.filter((work) => {
      const known = wordsOf(describe(work).join(" "));
      return words.length > 0 && words.every((word) => known.includes(word));
    });
  const tiers = [
    () => filesNamed(main, name).flatMap((file) => main.workOf(file) ?? []),
    () =>
      all.filter(
        ({ doi, arxiv, isbn, ssrn, title }) =>
          [doi, arxiv, isbn, ssrn].some((id) => id?.toLowerCase() === name) ||
          (phrase !== "" && hyphenated(title) === phrase),
      ),
    // "Bogner 2019" is the work that Bogner wrote first, if there is one.
    () => among(({ authors, year }) => [authors[0] && surname(authors[0]), year]),
    () => among(({ authors, year }) => [...authors.map(surname), year]),
    () => all.filter(({ title }) => phrase !== "" && `-${hyphenated(title)}-`.includes(`-${phrase}-`)),
    () => among(({ title, authors, year }) => [title, ...authors, year]),
    () => {
      const terms = termsOf(words.filter((word) => !KINDS.has(word)).join(" "));
      return terms.length > 0 ? all.filter((work) => sharedWith(terms, work) === terms.length) : [];
    },
  ];
  for (const tier of tiers) {
    const found = tier();
    if (found.length > 0) return [...new Map(found.map((work) => [work.id, work])).values()];
  }
  return [];
}

/** The one work that is meant. If several fit, the error lists them. */
export function workNamed(view: LibraryView, written: string): Work {
  const found = worksNamed(view, written).filter((work) => isInScope(view, work));
  if (found[0] && found.length === 1) return found[0];
  const asked = code(clip(written, 200));
  if (found.length === 0) {
    const near = nearest(view, written).map((work) => plain(describeWork(work)));
    throw new CarrelError(
      "not-found",
      view.only
        ? `${asked} is not among the works to which this conversation is kept.`
        : `The library holds no work ${asked}.`,
      near.length > 0
        ? `The nearest by name: ${near.join("; ")}.`
        : "Give an author and year, words of its title, its DOI or its file's name. `/holdings` lists the works.",
    );
  }
  const listed = found.slice(0, CANDIDATES_NAMED).map((work) => {
    const file = view.main.filesOf(work.id)[0]?.name;
    return `${plain(describeWork(work))}${file ? ` (${code(file)})` : ""}`;
  });
  const more = found.length - listed.length;
  throw new CarrelError(
    "not-found",
    `${asked} could be ${series(more > 0 ? [...listed, `one of ${more} more`] : listed, "or")}.`,
    "Give its DOI, its file's name, or more of its title.",
  );
}

/** The works that have half or more of the words, those with most first. */
function nearest(view: LibraryView, written: string): Work[] {
  const terms = termsOf(written).filter((term) => !/^\d+$/.test(term));
  return view.main
    .works()
    .map((work) => ({ work, shared: isInScope(view, work) ? sharedWith(terms, work) : 0 }))
    .filter(({ shared }) => shared > 0 && shared >= terms.length / 2)
    .sort((a, b) => b.shared - a.shared)
    .slice(0, NEAREST_NAMED)
    .map(({ work }) => work);
}

function sharedWith(terms: string[], { title, authors, year }: Work): number {
  const known = termsOf([title, ...authors, year].join(" "));
  return terms.filter((term) => known.includes(term)).length;
}

/** The works with a tag; or those of a list, which semicolons or commas part. */
export function worksListed(view: LibraryView, written: string): Work[] {
  const tagged = view.main.works().filter((work) => hasTag(work, written) && isInScope(view, work));
  if (tagged.length > 0) return tagged;
  // A title may hold a comma, and so may "Vale, 2021".
  const isOne = !/[,;]/.test(written) || worksNamed(view, written).length === 1;
  const parting = written.includes(";")
    ? /(?:"[^"]*"|“[^”]*”|[^;])+/g
    : /(?:"[^"]*"|“[^”]*”|[^,]|, ?(?=\d{4}\b(?![./])))+/g;
  const names = (isOne ? [] : (written.match(parting) ?? [])).filter((name) => name.trim());
  const works = (names.length > 0 ? names : [written]).map((name) => workNamed(view, name.trim()));
  return [...new Map(works.map((work) => [work.id, work])).values()];
}

export { hasTag };

/** The text of the work that is meant: of the very file or copy, if she named one, and otherwise its latest. */
export function textNamed(view: LibraryView, written: string): Source {
  const { main } = view;
  const work = workNamed(view, written);
  const name = unquoted(written).toLowerCase();
  const pointed = copiesAt(main, name);
  const named = filesNamed(main, name).flatMap(({ id }) => main.copyInForce(id) ?? []);
  const copy = pointed[0] ?? named[0];
  const source = copy ? main.held(copy.id) : textOfWork(view, work);
  if (source) return source;
  throw new CarrelError(
    "not-found",
    `The library has no text of ${plain(describeWork(work))}.`,
    "Add its file.",
  );
}

/** Of several versions, the last that stands. */
export function textOfWork({ main }: LibraryView, work: Work): Source | null {
  const copies = main.copiesInForce(work.id);
  const copy = copies.findLast(({ id }) => main.source(id)) ?? copies.at(-1);
  return copy ? main.held(copy.id) : null;
}

function copiesAt({ manifest }: ApprovedMain, name: string): AccessCopy[] {
  const prefix = /^doc:([0-9a-f]{8,64})/.exec(name)?.[1];
  return prefix ? manifest.copies.startingWith(prefix) : [];
}

function filesNamed(main: ApprovedMain, name: string): HeldFile[] {
  const { files, aliases } = main.manifest;
  if (name.startsWith("doc:")) return files.among(copiesAt(main, name).map(({ master }) => master));
  const fits = (one: { name: string }): boolean =>
    [one.name, one.name.replace(/\.\w+$/, "")].some(
      (form) => form.normalize().toLowerCase() === name.normalize(),
    );
  return [
    ...files.all().filter(fits),
    ...files.among(aliases.all().flatMap((one) => (fits(one) ? one.file : []))),
  ];
}

function unquoted(written: string): string {
  return written.trim().replace(/^["“'‘`](.*)["”'’`]$/s, "$1");
}

/** "Fritzsch2022" is two words. */
function wordsOf(text: string): string[] {
  return hyphenated(text.replace(/(?<=\p{L}{3})(?=(?:19|20)\d\d\b)/gu, " "))
    .split("-")
    .filter(Boolean);
}
