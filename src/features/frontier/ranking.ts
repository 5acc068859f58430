import { setImmediate } from "node:timers/promises";
import { CarrelError } from "../../base/core/errors.ts";
import { pointerTo } from "../../base/core/pointer.ts";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import { quotedText } from "../../kernel/disclosure/reading.ts";
import { describeRetraction, retractedWorks } from "../../kernel/disclosure/retracted.ts";
import { describeWork, referenceTo } from "../../kernel/library/citation.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Work } from "../../kernel/library/manifest.ts";
import { isInScope, type LibraryView } from "../../kernel/library/view.ts";
import { workNamed } from "../../kernel/library/work-names.ts";
import { type Listed, referencesOf } from "./reference-lists.ts";
import { partsOfWork, sameWorks } from "./same-work.ts";

const WORDS_TO_FIND = 14;
/** Each sentence is looked up in its text, which is slow for a work that thousands cite. */
const MOST_CITERS = 10;
const WORKS_PER_REPORT = 50;
const STATES = ["withList", "withoutList", "withoutText"] as const;

/** How much of the library the answer rests on. */
export interface Coverage {
  works: number;
  withList: number;
  withoutList: number;
  withoutText: number;
  /** Retracted or superseded. They are not among `works`, and what they cite does not count. */
  retracted: number;
  unreadEntries: number;
}

export interface Citer {
  id: string;
  work: string;
  entry: string;
  sentences: { text: string; page: string | null; pointer: string }[];
}

export interface Lacked {
  entry: string;
  doi: string | null;
  arxiv: string | null;
  /** The command that gets it, or looks for it. */
  command: string;
  citing: number;
  citedBy: Citer[];
}

export type Frontier = { read: Coverage; total: number; lacking: Lacked[] };
export type Citers = {
  read: Coverage;
  total: number;
  work: { id: string; name: string; retraction: string | null };
  citedBy: Citer[];
};

type Citation = Listed & { by: Work; copy: string };
/** One cited work: the held works that it is, its entries in every style, and one citation for each citing work. */
type Cited = { held: Work[]; entries: Listed[]; citations: Map<number, Citation> };

/** Every work that she lacks, in order. It holds for as long as the holdings stay the same. */
export type Ranking = { read: Coverage; ranked: Cited[] };

export function frontierOf(view: LibraryView, limit: number): Frontier {
  return partOf(view, rankingOf(view), 0, limit);
}

export function partOf(view: LibraryView, { read, ranked }: Ranking, skip: number, limit: number): Frontier {
  return {
    read,
    total: ranked.length,
    lacking: ranked.slice(skip, skip + limit).map((one) => lacked(view, one)),
  };
}

/** For a program that has other things to do: it lets them go on while it reads the texts that are new. */
export async function rankPatiently(library: Library, progress: (words: string) => void): Promise<Ranking> {
  const { main, machine } = library;
  const works = main.works();
  for (const [at, work] of works.entries()) {
    if (machine.interrupted?.aborted)
      throw new CarrelError("interrupted", "It was stopped.", "The lists that were read are kept.");
    if (at % WORKS_PER_REPORT === 0) progress(`Reading the references of work ${at + 1} of ${works.length}`);
    for (const copy of main.copiesInForce(work.id)) if (main.source(copy.id)) referencesOf(library, copy);
    await setImmediate();
  }
  return rankingOf(library);
}

function rankingOf(view: LibraryView): Ranking {
  const { read, cited } = survey(view);
  const ranked = cited
    .filter(({ held }) => held.length === 0)
    .map((one) => ({ ...one, sentences: [...one.citations.values()].flatMap((by) => by.sentences).length }))
    .sort((a, b) => b.citations.size - a.citations.size || b.sentences - a.sentences);
  return { read, ranked };
}

export function citersOf(view: LibraryView, name: string, limit: number): Citers {
  const work = workNamed({ state: view.state, main: view.main }, name);
  const { read, cited } = survey(view);
  const found = cited.find(({ held }) => held.some(({ id }) => id === work.id));
  const retraction = retractedWorks(view.main).find((one) => one.work.id === work.id);
  return {
    read,
    total: found?.citations.size ?? 0,
    work: {
      id: work.id,
      name: nameOf(view, work),
      retraction: retraction ? describeRetraction(retraction) : null,
    },
    citedBy: found ? citersIn(view, found, limit) : [],
  };
}

function survey(view: LibraryView): { read: Coverage; cited: Cited[] } {
  const { main } = view;
  const [standing, retracted] = [main.works(), retractedWorks(main).map(({ work }) => work)];
  const held = [...standing, ...retracted];
  const states = new Map<number, (typeof STATES)[number]>();
  let unreadEntries = 0;
  const citations = standing.flatMap((by, place) => {
    if (!isInScope(view, by)) return [];
    const copies = main.copiesInForce(by.id).filter(({ id }) => main.source(id));
    const lists = copies.map((copy) => ({ copy: copy.id, ...referencesOf(view, copy) }));
    const all = lists.flatMap(({ copy, listed }) => listed.map((one) => ({ ...one, by, place, copy })));
    states.set(place, all.length > 0 ? "withList" : copies.length > 0 ? "withoutList" : "withoutText");
    unreadEntries += lists.at(-1)?.unread ?? 0;
    return all;
  });
  const numbers = sameWorks([
    // A reading note may bear its subject's title, and is not that work.
    ...held.map((work) => ({ parts: partsOfWork(work.about ? { ...work, title: "" } : work), isHeld: true })),
    ...citations.map(({ parts }) => ({ parts, isHeld: false })),
  ]);
  const cited = new Map<number | undefined, Cited>();
  const citedAt = (at: number): Cited => {
    const one = cited.get(numbers[at]) ?? { held: [], entries: [], citations: new Map() };
    cited.set(numbers[at], one);
    return one;
  };
  for (const [at, work] of held.entries()) citedAt(at).held.push(work);
  for (const [at, citation] of citations.entries()) {
    const [one, citer = 0] = [citedAt(held.length + at), numbers[citation.place]];
    if (citer === numbers[held.length + at]) continue;
    one.entries.push(citation);
    // Of a work's versions, the last that cites it in a sentence is quoted.
    if (citation.sentences.length > 0 || !one.citations.has(citer)) one.citations.set(citer, citation);
  }
  // Versions that are catalogued apart are one work here too, and the best read of them counts.
  const read = { withList: 0, withoutList: 0, withoutText: 0, unreadEntries };
  const counted = new Set<number | undefined>();
  for (const wanted of STATES)
    for (const [place, state] of states) {
      if (state !== wanted || counted.has(numbers[place])) continue;
      counted.add(numbers[place]);
      read[state]++;
    }
  const left = retracted.filter((work) => isInScope(view, work)).length;
  return { read: { works: counted.size, ...read, retracted: left }, cited: [...cited.values()] };
}

function lacked(view: LibraryView, cited: Cited): Lacked {
  const doi = cited.entries.find(({ parts }) => parts.doi)?.parts.doi ?? null;
  const arxiv = cited.entries.find(({ parts }) => parts.arxiv)?.parts.arxiv ?? null;
  // The shortest title is the least likely to have its journal's name run on.
  const { entry, parts } = cited.entries.reduce((best, one) =>
    untidiness(one) < untidiness(best) ? one : best,
  );
  const described = disclosed(view, parts.mayBeJournal ? entry : parts.title);
  const words = described.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}'’-]*/gu) ?? [];
  const lead = parts.mayBeJournal ? [] : parts.names.slice(-1);
  const command =
    doi || arxiv
      ? `/add ${doi ?? `arXiv:${arxiv}`}`
      : `/find ${[...lead, ...words.slice(0, WORDS_TO_FIND)].join(" ")}`;
  return {
    entry,
    doi,
    arxiv,
    command,
    citing: cited.citations.size,
    citedBy: citersIn(view, cited, MOST_CITERS),
  };
}

function untidiness({ parts }: Listed): number {
  return parts.mayBeJournal || !parts.title ? Number.MAX_SAFE_INTEGER : parts.title.length;
}

function citersIn(view: LibraryView, { citations }: Cited, limit: number): Citer[] {
  return [...citations.values()]
    .sort((a, b) => b.sentences.length - a.sentences.length)
    .slice(0, limit)
    .map(({ by, copy, entry, sentences }) => ({
      id: by.id,
      work: nameOf(view, by),
      entry,
      sentences: sentences.map((span) => {
        const pointer = pointerTo("doc", copy, span);
        return { text: quotedText(view, pointer), page: referenceTo(view, pointer).page, pointer };
      }),
    }));
}

/** Its title is veiled before it is cut, since half a name would not be recognised. */
function nameOf(view: LibraryView, work: Work): string {
  return describeWork({ ...work, title: disclosed(view, work.title) });
}
