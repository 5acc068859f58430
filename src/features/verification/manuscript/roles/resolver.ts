import { hyphenated, series } from "../../../../base/core/words.ts";
import { describeWork, surname } from "../../../../kernel/library/citation.ts";
import type { Work } from "../../../../kernel/library/manifest.ts";
import type { AuthorAndYear } from "../../roles/written-citations.ts";
import { type Entry, YEAR } from "./entries.ts";

/** One work that a sentence cites, and what became of the search for it. */
export interface Cited {
  /** As she wrote it: `[3]`, `@vale2021` or `Vale (2021)`. */
  name: string;
  standing: "held" | "not-held" | "ambiguous" | "unresolved";
  work: Work | null;
  /** Its entry in her references. */
  entry: string | null;
  /** As plain text: why it is ambiguous or unresolved, or what she holds that is like it. */
  note: string | null;
  /** The pages that she gives, as `4–6, 9`. */
  pages?: string;
}
type Found = Omit<Cited, "name">;

/** A shorter title could stand in any entry, so it counts only with its author or its year. */
const TELLING_TITLE_WORDS = 5;
/** Of a title's words, the share that an entry by the same author and of the same year must have. */
const SAME_TITLE = 0.75;
/** An entry with no more words than these, besides its authors, gives a journal and no title. */
const UNTITLED_WORDS = 3;

/** Finds the held work that a number, a key, a name or an entry stands for. */
export class Resolver {
  private readonly works: (Work & { key: string })[];
  private readonly entries: Entry[];
  private readonly heldByKey: Map<string, Work>;
  private readonly listedByKey: Map<string | undefined, Entry>;
  /** A book has thousands of citations and of entries, so nothing is spaced twice. */
  private readonly spacedEntries: { entry: Entry; lead: string; years: string; all: string }[];
  private readonly surnames: Map<Work, string | undefined>;
  private readonly known = new Map<string, Found>();
  private readonly titles: Map<Work, string>;

  constructor(works: (Work & { key: string })[], entries: Entry[]) {
    this.works = works;
    this.entries = entries;
    this.titles = new Map(works.map((work) => [work, spaced(work.title)]));
    this.heldByKey = new Map(works.toReversed().map((work) => [work.key, work]));
    this.listedByKey = new Map(entries.map((entry) => [entry.key, entry]));
    this.spacedEntries = entries.map((entry) => ({
      entry,
      lead: spaced(entry.text.split(/,|\(| and | & |\d/, 1)[0] ?? ""),
      years: spaced(entry.text.replace(/\b10\.\d{4,}\/\S+/, "")),
      all: spaced(entry.text),
    }));
    this.surnames = new Map(
      works.map((work) => [
        work,
        work.authors[0] && spaced(surname(work.authors[0]).split(" ").at(-1) ?? ""),
      ]),
    );
  }

  hasKey(key: string): boolean {
    return this.listedByKey.has(key) || this.heldByKey.has(key);
  }

  number(number: number): Cited {
    const entries = this.entries.filter((entry) => entry.number === number);
    return { name: `[${number}]`, ...this.among(entries, "Your list of references has no such number.") };
  }

  key(key: string): Cited {
    const name = `@${key}`;
    const work = this.heldByKey.get(key);
    if (work) return { name, ...oneOf([work], null) };
    const entry = this.listedByKey.get(key);
    return { name, ...this.among(entry ? [entry] : [], "No bibliography that was read has this key.") };
  }

  /** Her own list says which work she means, so it is asked before the catalogue. */
  authorAndYear({ name, surnames, hasMore, year, works }: AuthorAndYear): Cited {
    const [first = "", ...rest] = surnames.map(spaced);
    const listed = this.spacedEntries
      .filter(
        ({ lead, years, all }) =>
          lead.includes(first) && years.includes(` ${year} `) && rest.every((one) => all.includes(one)),
      )
      .map(({ entry }) => entry);
    const authorsOf = ({ text }: Entry): string => text.slice(0, YEAR.exec(text)?.index);
    const alike = listed.filter(
      (entry) => /\band\b|&|et al/.test(authorsOf(entry)) === (hasMore || rest.length > 0),
    );
    if (listed.length > 0) return { name, ...this.among(alike.length > 0 ? alike : listed, "") };
    const held = works.filter(({ id }) => this.works.some((work) => work.id === id));
    if (held.length === 1 && /[b-z]$/.test(year)) {
      const note = `You hold ${describeWork(held[0] as Work)}, and no list of references says whether that is ${year}.`;
      return { name, standing: "ambiguous", work: null, entry: null, note };
    }
    return { name, ...oneOf(held, null) };
  }

  /** By DOI, then by title, then by first author and year. */
  entry(text: string): Found {
    const found = this.known.get(text) ?? this.lookFor(text);
    this.known.set(text, found);
    return found;
  }

  private among(entries: Entry[], lack: string): Found {
    const found = entries.map(({ text }) => this.entry(text));
    const [first] = found;
    if (!first) return { standing: "unresolved", work: null, entry: null, note: lack };
    if (new Set(found.map(({ work, entry }) => work?.id ?? entry)).size === 1) return first;
    return {
      standing: "ambiguous",
      work: null,
      entry: null,
      note: `${found.length} entries of your references fit it.`,
    };
  }

  private lookFor(text: string): Found {
    const words = spaced(text);
    const dois = (text.toLowerCase().match(/\b10\.\d{4,9}\/\S+/g) ?? []).map((doi) =>
      doi.replace(/[.,;)>\]]+$/, ""),
    );
    const identified = this.works.filter(
      ({ doi, arxiv }) => (doi && dois.includes(doi.toLowerCase())) || (arxiv && text.includes(arxiv)),
    );
    if (identified.length > 0) return oneOf(identified, text);

    const opening = `${words.split(" ").slice(0, 6).join(" ")} `;
    const isBy = (work: Work): boolean => {
      const first = this.surnames.get(work);
      return first ? opening.includes(first) : false;
    };
    const isOf = ({ year }: Work): boolean => year !== null && new RegExp(` ${year}[a-z]? `).test(words);
    const titleOf = (work: Work): string => this.titles.get(work) ?? "";
    const titled = this.works.filter((work) => {
      const title = titleOf(work);
      if (title.trim() === "" || !words.includes(title)) return false;
      const isTelling = title.trim().split(" ").length >= TELLING_TITLE_WORDS;
      return (
        isBy(work) ||
        (work.authors.length === 0
          ? isTelling || isWhole(work.title, text)
          : isTelling && isWhole(work.title, text))
      );
    });
    const longest = Math.max(...titled.map((work) => titleOf(work).length));
    const fullest = titled.filter((work) => titleOf(work).length === longest);
    if (fullest.length > 0) return oneOf(fullest.some(isOf) ? fullest.filter(isOf) : fullest, text);

    const theirs = this.works.filter((work) => isBy(work) && !(work.doi && dois.length > 0));
    const short = spaced(/[“"‘]([^”"’]{4,})/.exec(text)?.[1] ?? "").trim();
    const alike = theirs.filter((work) => {
      if (short && (isOf(work) || !YEAR.test(text)) && titleOf(work).includes(` ${short} `)) return true;
      const title = longWords(spaced(work.title.split(":")[0] ?? ""));
      const others = longWords(words).filter((word) => !spaced(work.authors.join(" ")).includes(` ${word} `));
      const shared = title.filter((word) => others.includes(word));
      return (
        isOf(work) &&
        (others.length <= UNTITLED_WORDS || shared.length >= SAME_TITLE * Math.max(1, title.length))
      );
    });
    const near = alike.length === 0 && this.works.find((work) => isBy(work) && isOf(work));
    const found = oneOf(alike, text);
    return near
      ? { ...found, note: `You hold ${describeWork(near)}, which seems to be another work.` }
      : found;
  }
}

function oneOf(works: Work[], entry: string | null): Found {
  const [work = null] = works;
  if (works.length <= 1) return { standing: work ? "held" : "not-held", work, entry, note: null };
  const note = `It could be ${series(
    works.map((one) => describeWork(one)),
    "or",
  )}.`;
  return { standing: "ambiguous", work: null, entry, note };
}

/** Whether the title fills a part of the entry, and is not only some words of a longer one. */
function isWhole(title: string, entry: string): boolean {
  const parts = (text: string): string =>
    text
      .split(/[.?!“”"]/)
      .map(hyphenated)
      .filter(Boolean)
      .join("|");
  return `|${parts(entry)}|`.includes(`|${parts(title)}|`);
}

function longWords(words: string): string[] {
  return words.match(/\p{L}{4,}/gu) ?? [];
}

/** Between spaces, without case, accents or punctuation. */
export function spaced(text: string): string {
  return ` ${hyphenated(text).replaceAll("-", " ")} `;
}
