import { type Block, blocksOf } from "../../../../base/core/blocks.ts";
import { plainText } from "../../../../base/core/plain-text.ts";
import { edited, excerptsAt, type Range } from "../../../../base/core/ranges.ts";
import { sentencesIn } from "../../../../base/core/sentences.ts";
import { flattened } from "../../../../base/core/words.ts";
import type { Work } from "../../../../kernel/library/manifest.ts";
import type { LibraryView } from "../../../../kernel/library/view.ts";
import { type Statement, withoutCitations } from "../../roles/statements.ts";
import { type AuthorAndYear, WrittenCitations } from "../../roles/written-citations.ts";
import { withPages } from "./cited-pages.ts";
import { type Entry, referenceList, YEAR } from "./entries.ts";
import { type Mark, marksIn } from "./marks.ts";
import { type Cited, Resolver } from "./resolver.ts";

/** A text of hers, with what was found beside it. */
export interface Manuscript {
  name: string;
  /** Markdown. */
  text: string;
  /** From bibliography files. */
  entries: Entry[];
  /** Those that its LaTeX source cites. */
  keys: string[];
  /** What could not be read, as plain text. */
  notes: string[];
}

export interface Sentence extends Pick<Statement, "span" | "form" | "words"> {
  /** As written, with its citations. */
  text: string;
  cited: Cited[];
  /** All its citations stand side by side, so each is given for the whole of it. */
  citesTogether: boolean;
}

type Draft = Range & Omit<Sentence, "span" | "text">;

const NOTE_MARK = /\[\^([^\]\s]+)\](?!:)/g;
const NOTE = /^\[\^([^\]\s]+)\]:[ \t]*(.*(?:\n(?!\[\^)[^\n]+|\n+ {4}[^\n]+)*)/gm;
const UNREAD = /^(?:```|~~~)[\s\S]*?^(?:```|~~~)|`[^`\n]+`|<!--[\s\S]*?-->|\$[^$\s][^$\n]*(?<!\s)\$(?!\d)/gm;
const PAGE_MARK = /<!-- page \d+ -->/g;
const SIGNAL = /^(?:see(?: also)?|cf\.|compare|e\.g\.)[, ]+/i;
const BETWEEN_CITATIONS = /^(?:\P{L}|and|see|also|cf)*$/iu;
/** A note with more words of its own than these says something, and does not only cite. */
const BARE_NOTE_WORDS = 5;

/** Every sentence in reading order, each note's after the sentence that it hangs on. References are not sentences. */
export function sentencesOfManuscript(
  view: LibraryView,
  manuscript: Manuscript,
  works: (Work & { key: string })[],
): Sentence[] {
  return sentencesBeside(manuscript, layoutOf(manuscript.text), works, new WrittenCitations(view));
}

/** A text's blocks, and which of them are its list of references. */
export type Layout = ReturnType<typeof referenceList> & { blocks: Block[] };

export function layoutOf(text: string): Layout {
  const body = text.replace(NOTE, blank);
  const blocks = blocksOf(body);
  return { blocks, ...referenceList(body, blocks) };
}

/** The same, for a caller that has read the list of references already. */
export function sentencesBeside(
  manuscript: Pick<Manuscript, "text" | "entries" | "keys">,
  { blocks, entries, listed }: Layout,
  works: (Work & { key: string })[],
  written: WrittenCitations,
): Sentence[] {
  const { text } = manuscript;
  const resolver = new Resolver(works, [...entries, ...manuscript.entries]);
  const prose = acrossPages(
    text,
    blocks.filter((block) => !listed.has(block) && block.kind !== "code"),
  );
  const unlisted = edited(
    text,
    [...listed].map(({ from, to }) => ({ from, to, text: blank(text.slice(from, to)) })),
  );
  const keys = new Set(manuscript.keys);
  const marks = marksIn(
    unlisted.replace(UNREAD, blank),
    entries.some(({ number }) => number !== undefined),
    (word) => keys.has(word) || (/\p{L}/u.test(word) && resolver.hasKey(word)),
  );
  const reader = new Reader(text, marks, resolver, written);
  const drafts = prose.flatMap((block) => reader.sentences(block)).flatMap((one) => reader.withNotes(one));
  const ordered = [...new Map(drafts.map((one) => [one.from, one])).values()].sort((a, b) => a.from - b.from);
  const spans = new Map(excerptsAt(text, ordered).map((span, at) => [ordered[at]?.from, span]));
  return drafts.map(({ from, to, cited, ...rest }) => {
    const { start = 0, end = 0 } = spans.get(from) ?? {};
    const once = new Map<string, Cited>();
    for (const one of cited) {
      const key = one.work?.id ?? one.entry ?? one.name;
      const pages = [...new Set([once.get(key)?.pages, one.pages])].filter(Boolean).join(", ");
      once.set(key, { ...one, ...(pages && { pages }) });
    }
    return { ...rest, span: { start, end }, text: text.slice(from, to), cited: [...once.values()] };
  });
}

/** Half a sentence may be true where the whole is not, so a paragraph that runs on overleaf is one block. */
function acrossPages(text: string, blocks: Block[]): Block[] {
  const joined: Block[] = [];
  for (const block of blocks) {
    const last = joined.at(-1);
    const runsOn =
      last?.kind === "prose" &&
      block.kind === "prose" &&
      text.slice(last.to, block.from).replace(PAGE_MARK, "|").trim() === "|" &&
      /[\p{L}\d,;)\]]$/u.test(text.slice(last.to - 2, last.to));
    if (runsOn) joined.splice(-1, 1, { ...last, to: block.to });
    else joined.push(block);
  }
  return joined;
}

class Reader {
  private readonly text: string;
  /** With marks blanked, since one after a stop would hide the end of its sentence. */
  private readonly masked: string;
  private readonly marks: Mark[];
  private readonly resolver: Resolver;
  private readonly written: WrittenCitations;
  private readonly notes: Map<string, Block>;
  private lastNoted: Cited[] = [];

  constructor(text: string, marks: Mark[], resolver: Resolver, written: WrittenCitations) {
    this.text = text;
    this.marks = marks;
    this.resolver = resolver;
    this.written = written;
    const masks = marks.map(({ from, to, isNarrative }) => ({
      from,
      to,
      text: (isNarrative ? "They" : "").padEnd(to - from).slice(0, to - from),
    }));
    this.masked = edited(text, masks).replace(NOTE_MARK, blank).replace(PAGE_MARK, blank);
    this.notes = new Map(
      Array.from(text.matchAll(NOTE), ({ 0: whole, 1: id = "", 2: words = "", index }) => {
        const to = index + whole.length;
        return [id, { kind: "prose", level: 0, from: to - words.length, to }];
      }),
    );
  }

  sentences(block: Block): Draft[] {
    const starts: number[] = [];
    let last = "";
    for (const { from, to } of sentencesIn(this.masked, block)) {
      const words = this.masked.slice(from, to);
      // A long sentence comes in pieces, and a citation may stand after its sentence's stop.
      const goesOn = !/[.!?…。]\W*$/.test(last) || /^\([^()]*\d{4}[^()]*\)\.?$/.test(words);
      if (starts.length === 0 || !goesOn) starts.push(starts.length === 0 ? block.from : from);
      last = words;
    }
    return starts.map((from, at) => {
      const to = from + this.text.slice(from, starts[at + 1] ?? block.to).trimEnd().length;
      const sentence = flattened(this.masked.slice(from, to).replace(/\n[ \t]*>/g, " "));
      const named = this.written.all(sentence);
      const marks = this.marks.slice(this.marksBefore(from), this.marksBefore(to));
      const cited = marks.flatMap((mark) => this.citedBy(mark));
      const noted = Array.from(this.text.slice(from, to).matchAll(NOTE_MARK), ({ 0: mark, index }) => ({
        from: from + index,
        to: from + index + mark.length,
      }));
      // Pages follow the last of an author's years.
      const byName = named.map((one, at) =>
        withPages(
          this.resolver.authorAndYear(one),
          one.from === named[at + 1]?.from ? "" : sentence.slice(one.from, one.to),
        ),
      );
      // In "Vale et al. (2021) found it [3]", the number says which work is meant.
      const isGlossed = (one: Cited, at: number): boolean =>
        one.standing !== "held" && cited.some((other) => isSame(other, named[at]));
      const words = withoutCitations(
        sentence,
        named.filter((one, at) => one.from !== named[at - 1]?.from),
      );
      return {
        from,
        to,
        form: block.kind,
        words,
        cited: [...cited, ...byName.filter((one, at) => !isGlossed(one, at))],
        citesTogether: placesOf(this.text, [...marks, ...noted]) + placesOf(sentence, named) === 1,
      };
    });
  }

  private citedBy({ from, to, numbers, keys }: Mark): Cited[] {
    const words = this.text.slice(from, to).replaceAll("\\", "");
    const parts = words.split(";");
    return [
      ...numbers.map((number) =>
        withPages(this.resolver.number(number), numbers.length === 1 && /p\./.test(words) ? words : ""),
      ),
      ...keys.map((key) => {
        const own = parts.find((part) => part.includes(key)) ?? "";
        const after = own.slice(own.indexOf(key) + key.length);
        const isLast = !keys.some((other) => other !== key && after.includes(other));
        return withPages(this.resolver.key(key), isLast ? after : "");
      }),
    ];
  }

  private marksBefore(place: number): number {
    let [low, high] = [0, this.marks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.marks[middle]?.from ?? place) < place) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  withNotes(host: Draft): Draft[] {
    const own: Draft[] = [];
    const cited = [...host.cited];
    for (const [, id = ""] of this.text.slice(host.from, host.to).matchAll(NOTE_MARK)) {
      const note = this.notes.get(id);
      const sentences = note ? this.sentences(note) : [];
      const found = note ? this.citedByNote(id, note, sentences) : [lostNote(id)];
      if (found.length === 0) own.push(...sentences);
      cited.push(...found);
      const all = found.length > 0 ? found : sentences.flatMap((one) => one.cited);
      if (all.length > 0) this.lastNoted = all;
    }
    return [{ ...host, cited }, ...own];
  }

  /** Empty for a note that has something to say of its own. */
  private citedByNote(id: string, { from, to }: Block, sentences: Draft[]): Cited[] {
    const name = `note ${id}`;
    const words = flattened(plainText(this.text.slice(from, to)));
    if (/^(?:ibid|id\.|idem|ebd)/i.test(words.replace(SIGNAL, ""))) {
      const note = "It refers to the note before, which cites nothing.";
      const last = this.lastNoted.at(-1);
      return [last ? withPages(last, words) : { ...lostNote(id), note }];
    }
    const inline = sentences.flatMap(({ cited }) => cited);
    const ownWords = sentences.flatMap((one) => one.words.match(/\p{L}{2,}/gu) ?? []);
    if (inline.length > 0 && ownWords.length <= BARE_NOTE_WORDS) return inline;
    const isDiscursive = /^(?:\S+\s+){0,4}(?:\p{Ll}+,?\s+){3}/u.test(words.split(/[“".]/)[0] ?? "");
    if (inline.length > 0 && (isDiscursive || /\(\d{4}[^)]*\) \p{Ll}/u.test(words))) return [];
    const parts = words
      .split(/;\s(?=(?:see )?\p{Lu}[^“”]*[,.] )(?![^“]*”)/u)
      .map((part) => part.replace(SIGNAL, ""));
    return parts.flatMap((part) => {
      const found = this.resolver.entry(part);
      const isReference =
        !isDiscursive && (YEAR.test(part) || /^\p{Lu}[^,]{1,40}, .*(?:[”"]|\d\.?$)/u.test(part));
      return found.standing !== "not-held" || isReference ? withPages({ name, ...found }, part) : [];
    });
  }
}

/** In how many places some citations stand. */
function placesOf(text: string, citations: Range[]): number {
  const ordered = citations.toSorted((a, b) => a.from - b.from);
  return ordered.filter(
    ({ from }, at) => at === 0 || !BETWEEN_CITATIONS.test(text.slice(ordered[at - 1]?.to, from)),
  ).length;
}

function isSame({ work, entry }: Cited, named: AuthorAndYear | undefined): boolean {
  return `${entry} ${work?.authors[0]}`.includes(named?.surnames[0] ?? "");
}

function lostNote(id: string): Cited {
  return {
    name: `note ${id}`,
    standing: "unresolved",
    work: null,
    entry: null,
    note: "There is no such note.",
  };
}

function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}
