import { z } from "zod";
import { nameOf } from "../../../base/citations/names.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { clip, code, plain } from "../../../base/core/markdown-text.ts";
import { count, flattened, paragraphs, series } from "../../../base/core/words.ts";
import { CrossrefSearch } from "../../../base/external/look-ups/crossref-search.ts";
import type { Located, Results } from "../../../base/external/look-ups/open-copy.ts";
import { OpenAlex } from "../../../base/external/look-ups/openalex.ts";
import { assertMayGoOut } from "../../../kernel/disclosure/to-outside.ts";
import { describedAs } from "../../../kernel/library/catalogue.ts";
import { describeWork } from "../../../kernel/library/citation.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { proposalName } from "../../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { operation } from "../../../kernel/operations/operation.ts";
import { KnownWorks } from "../entries/known-works.ts";
import { agreeBesidesTitle } from "../entries/same-work.ts";
import { folded } from "../extract/sections.ts";
import { assertLookUps } from "./consent.ts";
import { type Standing, standingOf } from "./shelf.ts";
import { wantedBy, written } from "./wanted.ts";

export const FROM_EACH = 10;
const MOST_CHARACTERS = 300;
const TITLE_CHARACTERS = 200;

export interface FoundWork {
  /** Its authors, year and title. */
  work: string;
  container: string | null;
  doi: string | null;
  retracted: boolean;
  /** Whether OpenAlex knows of an open copy. */
  open: boolean;
  /** Null when the library lacks it. */
  status: Standing["state"] | null;
  proposal: number | null;
  /** The command that fetches it. Null when there is nothing to fetch. */
  add: string | null;
  /** What that command names. */
  identifier: string | null;
}

export interface Finds {
  works: FoundWork[];
  /** `total` is null for a service that gave no answer. */
  services: { name: string; total: number | null; listed: number }[];
}

export const findWorks = operation({
  name: "find",
  does: "searches OpenAlex and Crossref for works to read, and marks those that you hold",
  returns:
    "`{works: [{work, container, doi, retracted, open, status, proposal, add, identifier}], services: [{name, total, listed}]}`. `total` is null for a service that failed",
  // Not a reader's, so that it can be offered to no model: the words leave the machine.
  needs: "library",
  input: z.object({ words: z.array(z.string()).min(1).describe("a subject, a title or an author") }),
  run: ({ library }, { words }) => find(library, flattened(words.join(" "))),
  text: (finds, { library, surface }) => findsText(library, finds, surface === "cli"),
  exit: ({ services }) => (services.every(({ total }) => total === null) ? 1 : 0),
  on: {
    cli: { usage: "<words...>" },
    // What she writes below the line is not meant for other people's servers.
    slash: { takes: "WORDS", input: (argument) => ({ words: argument.split("\n", 1).filter(Boolean) }) },
  },
});

export async function find(library: Library, words: string, fromEach: number = FROM_EACH): Promise<Finds> {
  assertLookUps(library, "A search for new works");
  if (!/[\p{L}\p{N}]/u.test(words) || words.length > MOST_CHARACTERS)
    throw new CarrelError(
      "bad-input",
      `A search takes some words, of at most ${MOST_CHARACTERS} characters in all.`,
      "Give a subject, a title or an author.",
    );
  assertMayGoOut(library, words);
  const { env } = library.machine;
  const [openAlex, crossref, known] = await Promise.all([
    new OpenAlex(env, nameOf).search(words, fromEach),
    new CrossrefSearch(env).search(words, fromEach),
    KnownWorks.of(library),
  ]);
  const answers = Object.entries({ OpenAlex: openAlex, Crossref: crossref });
  const works = merged(answers.flatMap(([, answer]) => (answer === "failed" ? [] : answer)));
  return {
    services: answers.map(([name, answer]) =>
      answer === "failed"
        ? { name, total: null, listed: 0 }
        : { name, total: answer.total, listed: answer.works.length },
    ),
    works: works.map(({ record, retracted, copies }) => {
      const standing = standingOf(library, known, record);
      const described = describedAs({ ...record, title: record.title || "No title" });
      const wanted = wantedBy(record.DOI ?? record.URL ?? "");
      const isLacking = !standing || standing.state === "without-text";
      const identifier = isLacking && wanted && wanted.kind !== "url" ? written(wanted) : null;
      return {
        work: describeWork({ id: "", ...described }, TITLE_CHARACTERS),
        container: record["container-title"] ?? null,
        doi: described.doi,
        retracted,
        open: copies.length > 0,
        status: standing?.state ?? null,
        proposal: standing?.proposal ?? null,
        add: identifier && `/add ${identifier}`,
        identifier,
      };
    }),
  };
}

/** The services' best in turn, with each work once. */
function merged(lists: Results[]): Located[] {
  const ranked = lists
    .flatMap(({ works }) => [...works.entries()])
    .sort(([a], [b]) => a - b)
    .map(([, work]) => work);
  const distinct: Located[] = [];
  for (const work of ranked) {
    const twin = distinct.find((other) => areSame(work, other));
    if (!twin) distinct.push({ ...work });
    else {
      twin.record = { ...work.record, ...twin.record };
      twin.retracted ||= work.retracted;
      twin.copies = [...twin.copies, ...work.copies];
    }
  }
  return distinct;
}

function areSame(one: Located, other: Located): boolean {
  const [a, b] = [describedAs(one.record), describedAs(other.record)];
  if (a.doi && b.doi) return a.doi === b.doi;
  return folded(a.title) === folded(b.title) && agreeBesidesTitle(a, b);
}

function findsText(view: LibraryView, { works, services }: Finds, isShell: boolean): string {
  const lines = works.map(({ work, container, retracted, open, status, proposal, add }, at) => {
    const marks = {
      held: "**You hold it.**",
      "without-text": "**You hold it, without text.**",
      waiting: `**It waits${proposal ? ` in ${proposalName(view, proposal)}` : ""}.**`,
      withdrawn: "**You have retracted or superseded it.**",
    };
    const parts = [
      `${at + 1}. ${plain(work)}${container ? `, ${plain(clip(container, 80))}` : ""}.`,
      retracted && "**Retracted.**",
      status && marks[status],
      add && open && "Open access.",
      add && code(isShell ? inShell(add) : add),
    ];
    return parts.filter(Boolean).join(" ");
  });
  const totals = services.flatMap(({ name, total }) =>
    total === null ? [] : `${name} has ${count(total, "result")}`,
  );
  const failed = services.flatMap(({ name, total }) => (total === null ? name : []));
  return paragraphs(
    lines.join("\n"),
    totals.length > 0 &&
      `${series(totals)}. ${works.length > 0 ? `Up to ${FROM_EACH} of each are listed. They come from outside the library, and are not evidence.` : "Try fewer words, or other ones."}`,
    failed.length > 0 && `${series(failed)} gave no answer. Try again later.`,
    failed.includes("OpenAlex") &&
      "OpenAlex allows only a few searches a day without a key. A free one goes in `OPENALEX_API_KEY`.",
  );
}

/** A DOI comes from outside, and may hold what a shell would obey. */
function inShell(line: string): string {
  const name = line.slice("/add ".length);
  return `carrel add ${/^[\w./:-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`}`;
}
