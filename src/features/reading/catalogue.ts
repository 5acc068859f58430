import { z } from "zod";
import { clip, code, plain } from "../../base/core/markdown-text.ts";
import { bullets, count, hyphenated, paragraphs, series } from "../../base/core/words.ts";
import { publishedIn } from "../../kernel/library/description.ts";
import { titleOf, type Work } from "../../kernel/library/manifest.ts";
import { isInScope, type LibraryView, waitingNotice } from "../../kernel/library/view.ts";
import { hasText, NO_TEXT } from "../../kernel/library/without-text.ts";
import { hasTag } from "../../kernel/library/work-names.ts";
import { operation, type Surface } from "../../kernel/operations/operation.ts";
import { optionsIn } from "../../kernel/operations/slash-options.ts";
import { retractedHits, retractedNamed, retractedText } from "../../kernel/search/retracted-works.ts";
import { termsOf } from "../../kernel/search/terms.ts";

/** A comment and a model's context have less room than a terminal. */
const WORKS_LISTED = 50;
const Year = z.coerce.number("It must be a year, such as 2019.").int().optional();

export const Filter = z.object({
  words: z.string().optional().describe("words of the title, authors, year or tags"),
  since: Year.describe("published in this year or later"),
  until: Year.describe("published in this year or earlier"),
  author: z.string().optional().describe("one of the authors"),
  kind: z.string().optional().describe("paper, preprint, book, report, standard, regulation or note"),
  tag: z.string().optional().describe("one of her tags"),
});
export type Filter = z.infer<typeof Filter>;

export interface Listing {
  /** The newest first. */
  works: Work[];
  /** How many more would fit, but for having no year. */
  undated: number;
}

export function listWorks(
  view: LibraryView,
  { words = "", since, until, author, kind, tag }: Filter,
): Listing {
  const wanted = termsOf(words);
  const hasWords = ({ title, authors, year, tags = [] }: Work): boolean => {
    const known = termsOf([title, ...authors, year, ...tags].join(" "));
    return wanted.every((term) => known.includes(term));
  };
  const fitting = view.main
    .works()
    .filter((work) => isInScope(view, work) && (wanted.length === 0 || hasWords(work)))
    .filter((work) => !author || work.authors.some((name) => isCalled(name, author)))
    .filter((work) => !kind || [work.species, `${work.species}s`].includes(hyphenated(kind)))
    .filter((work) => !tag || hasTag(work, tag));
  const isDated = since !== undefined || until !== undefined;
  const works = fitting
    .filter(({ year }) => !isDated || (year !== null && year >= (since ?? year) && year <= (until ?? year)))
    .sort((a, b) => (b.year ?? 0) - (a.year ?? 0) || a.title.localeCompare(b.title, "en"));
  return { works, undated: isDated ? fitting.filter(({ year }) => year === null).length : 0 };
}

/** In any order, and an initial stands for a name. */
function isCalled(name: string, written: string): boolean {
  const known = hyphenated(name).split("-");
  const words = hyphenated(written).split("-");
  const isInitial = (a: string, b: string): boolean => a.length === 1 && b.startsWith(a);
  return (
    words.some((word) => known.includes(word) && word.length > 1) &&
    words.every((word) => known.some((one) => one === word || isInitial(one, word) || isInitial(word, one)))
  );
}

export function listingText(
  view: LibraryView,
  filter: Filter,
  { works, undated }: Listing,
  most = WORKS_LISTED,
): string {
  const { words, since, until, author, kind, tag } = filter;
  const conditions = [
    words && `with the words “${words}” in the title, authors or tags`,
    since !== undefined && `from ${since}${since === until ? "" : " or later"}`,
    until !== undefined && since !== until && `from ${until} or earlier`,
    author && `by ${author}`,
    kind && `of the kind “${kind}”`,
    tag && `tagged “${tag}”`,
  ].flatMap((condition) => condition || []);
  const lines = works.slice(0, most).map((work) => {
    const names = work.authors.slice(0, 3).join("; ") + (work.authors.length > 3 ? " et al." : "");
    const tags = work.tags?.length ? `tags: ${work.tags.join(", ")}` : "";
    const title = titleOf({ ...work, title: clip(work.title, 200) });
    return plain(
      [
        title,
        clip(names, 100),
        work.year,
        clip(publishedIn(work), 120),
        work.species,
        !hasText(view.main, work) && NO_TEXT,
        tags,
      ]
        .filter(Boolean)
        .join(" · "),
    );
  });
  const isAll = conditions.length === 0 && !view.only;
  const retracted = isAll ? retractedHits(view) : retractedNamed(view, words ?? author ?? "");
  const quarantined = (isAll ? view.main.quarantined() : []).map(
    ({ name, flags }) => `${code(name)} (${flags.join(", ")})`,
  );
  const holder = view.only ? "This conversation is kept to some works. They include" : "The library holds";
  return paragraphs(
    `${`${holder} ${count(works.length, "work")} ${plain(series(conditions))}`.trim()}.`,
    bullets(lines),
    works.slice(0, most).some((work) => !hasText(view.main, work)) &&
      `A work marked “${NO_TEXT}” can be cited, but it cannot be read, and is never evidence.`,
    works.length > most &&
      `These are the first ${most}, by latest year and then by title. Narrow the list by words, years, author, kind or tag.`,
    undated > 0 &&
      `${count(undated, "work has", "works have")} no year in the catalogue, and ${undated === 1 ? "is" : "are"} not counted.`,
    retractedText(retracted),
    quarantined.length > 0 &&
      `In quarantine: ${quarantined.slice(0, most).join(", ")}${quarantined.length > most ? `, and ${quarantined.length - most} more` : ""}.`,
    waitingNotice(view),
  );
}

function mostListed(surface: Surface): number {
  return surface === "cli" || surface === "api" ? Number.POSITIVE_INFINITY : WORKS_LISTED;
}

export const holdings = operation({
  name: "holdings",
  does: "counts and lists the works that the library holds, the newest first",
  returns:
    "`{total, works: [{id, title, authors, year, kind, tags, doi, files}], undated}`; `undated` counts the works that `--since` or `--until` could not place",
  needs: "reader",
  sees: "holdings",
  input: Filter,
  run: ({ library, surface }, filter) => ({
    ...listWorks(library, filter),
    view: library,
    most: mostListed(surface),
  }),
  json: ({ works, undated, view, most }) => ({
    total: works.length,
    works: works.slice(0, most).map((work) => {
      const { id, authors, year, species: kind, tags = [], doi = null } = work;
      const files = view.main.filesOf(id).map(({ name }) => name);
      return { id, title: titleOf(work), authors, year, kind, tags, doi, files };
    }),
    undated,
  }),
  text: (listing, { library }, filter) => listingText(library, filter, listing, listing.most),
  on: {
    cli: { usage: "[words] --since <year> --until <year> --author <name> --kind <kind> --tag <tag>" },
    slash: {
      takes: "[WORDS] [--since YEAR] [--until YEAR] [--author NAME] [--kind KIND] [--tag TAG]",
      input(argument) {
        const { words, options } = optionsIn(argument, ["since", "until", "author", "kind", "tag"]);
        return { words, ...options };
      },
    },
    mcp: {},
    tool: {},
  },
});
