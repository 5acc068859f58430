import { pointerTo } from "../../base/core/pointer.ts";
import { sentencesOf } from "../../base/core/sentences.ts";
import { wordsOf } from "../../kernel/disclosure/quoted-turns.ts";
import {
  type Retraction,
  retractedCopies,
  retractedWorks,
  retractionsAt,
} from "../../kernel/disclosure/retracted.ts";
import { textFor } from "../../kernel/disclosure/withdrawn.ts";
import { surname } from "../../kernel/library/citation.ts";
import { safeKey } from "../../kernel/library/citation-keys.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Work } from "../../kernel/library/manifest.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { Search } from "../../kernel/search/search.ts";
import { bodyOf } from "./artifact-file.ts";
import type { ProposedArtifact } from "./record.ts";

/** Fewer words than these are a common phrase: in quotation marks, with no marks, and as a title with no marks. */
const LEAST_WORDS = { quoted: 4, unmarked: 8, title: 3 };
const PASSAGES_TRIED = 10;
const MARKED =
  /“([^“”]+)”|„([^„“”]+)[“”]|"([^"]+)"|«([^«»]+)»|[「『《]([^」』》]+)|``(.+?)''|(?<!\p{L})[‘'](.{1,2000}?)[’'](?!\p{L})|[*_]([^*_\n]+)[*_]|^ {0,3}>(.+)/gmu;
/** Where a scholar leaves something out of a quotation, or puts in a word of her own. */
const GAPS = /…|\.\s?\.\s?\.|\[[^\]]*\]/;
/** What may stand between an author's name and the year, besides the other authors' names. */
const BEFORE_THE_YEAR = /^(?:et|al|and|und|others|colleagues|co|workers|coworkers|in|eds?|\p{L})$/u;
const YEAR = /^\d{4}[a-z]?$/;

function spaced(text: string): string {
  return ` ${wordsOf(text).join(" ")} `;
}

/** The keys in a text's pandoc and LaTeX citations, in lower case. */
export function keysCitedIn(text: string): Set<string> {
  const pandoc =
    text.match(/(?<=(?<![\p{L}\p{N}])@\{?)[\p{L}\p{N}_]+(?:(?::\/\/|[:./+-])[\p{L}\p{N}_]+)*/gu) ?? [];
  const latex = [...text.matchAll(/\\[a-z]*cite[a-z]*\*?(?:\[[^[\]]*\])*\{([^{}]*)\}/gi)];
  const keys = [...pandoc, ...latex.flatMap(([, list = ""]) => list.split(","))];
  return new Set(keys.map((key) => key.trim().toLowerCase()));
}

/** A text, read for the works that it names and the words that it may have taken from one. */
export class Citing {
  /** Each between spaces, without case, accents or punctuation. */
  readonly phrases: string[];
  private readonly lower: string;
  private readonly words: string[];
  private readonly whole: string;
  private readonly marked: Set<string>;
  private readonly keys: Set<string>;

  constructor(text: string) {
    const unwrapped = text.replace(/(?<=\S)[ \t]*\r?\n(?=[^\s>])/g, " ");
    const marked = [...unwrapped.matchAll(MARKED)].map((match) => match.slice(1).join(""));
    const sentences = sentencesOf(text).map((sentence) => sentence.text);
    const pieces = (texts: string[], cut: RegExp, least: number): string[] =>
      texts.flatMap((one) => one.split(cut)).filter((piece) => wordsOf(piece).length >= least);
    const phrases = [
      ...pieces(marked, GAPS, LEAST_WORDS.quoted),
      ...pieces(sentences, /[([][^)\]]*[)\]]|:/, LEAST_WORDS.unmarked),
    ];
    this.phrases = [...new Set(phrases.map(spaced))];
    this.keys = keysCitedIn(text);
    this.lower = text.toLowerCase();
    this.words = wordsOf(text);
    this.whole = ` ${this.words.join(" ")} `;
    this.marked = new Set(marked.map(spaced));
  }

  /** By an identifier, its key in `export bibtex`, its title, or its first author and year. */
  names(work: Work): boolean {
    const { id, doi, arxiv, isbn, title } = work;
    const identifiers = [doi, arxiv].flatMap((one) => (one ? spaced(one) : []));
    const titles = [title, title.split(/[:：]\s*/)[0] ?? ""].map(spaced);
    const isTitle = (one: string): boolean =>
      one.trim().split(" ").length >= LEAST_WORDS.title
        ? this.whole.includes(one)
        : one.trim() !== "" && this.marked.has(one);
    return (
      identifiers.some((one) => this.whole.includes(one) || this.whole.includes(`${one.trimEnd()}v`)) ||
      (!!isbn && this.lower.replaceAll("-", "").includes(isbn.toLowerCase())) ||
      this.lower.includes(`-${id.slice(0, 6)}`) ||
      this.keys.has(safeKey(work.key ?? "").toLowerCase() || id) ||
      titles.some(isTitle) ||
      this.hasAuthorAndYear(work)
    );
  }

  /** Whether it names this copy's work or file, points to it, or quotes it. */
  leansOn(view: LibraryView, copy: string): boolean {
    const source = view.main.held(copy);
    if (!source) return false;
    if (this.names(source.work) || this.lower.includes(`doc:${copy.slice(0, 8)}`)) return true;
    if (this.whole.includes(spaced(source.file.name)) && source.file.name.includes(".")) return true;
    if (this.phrases.length === 0) return false;
    const text = spaced(textFor("record", view, pointerTo("doc", copy)).replace(/<!-- page \d+ -->/g, ""));
    return this.phrases.some((phrase) => text.includes(phrase));
  }

  private hasAuthorAndYear({ authors, year }: Work): boolean {
    const name = wordsOf(surname(authors[0] ?? "")).at(-1);
    if (!name || !year) return false;
    const theirs = new Set(wordsOf(authors.join(" ")));
    const { words } = this;
    for (let at = words.indexOf(name); at >= 0; at = words.indexOf(name, at + 1)) {
      for (let next = at + 1; next < words.length; next++) {
        const word = words[next] ?? "";
        if (word.replace(/[a-z]$/, "") === String(year)) return true;
        // After one year only another can be theirs, as in "Reed 2004, 2019".
        const isBetween =
          !YEAR.test(words[next - 1] ?? "") && (theirs.has(word) || BEFORE_THE_YEAR.test(word));
        if (!isBetween && !YEAR.test(word)) break;
      }
    }
    return false;
  }
}

/** The held texts that a draft quotes or cites in writing, as pointers. Search only says where to look. */
export function sourcesCitedIn(library: Library, text: string): string[] {
  const { main } = library;
  const [citing, search] = [new Citing(text), new Search(library)];
  const named = [...main.works(), ...retractedWorks(main).map(({ work }) => work)].filter((work) =>
    citing.names(work),
  );
  const pointedTo = (text.match(/(?<=\bdoc:)[0-9a-f]{8,64}/g) ?? []).flatMap((id) =>
    main.manifest.copies.startingWith(id),
  );
  const candidates = [
    ...named.flatMap(({ id }) => main.copiesInForce(id)),
    ...pointedTo,
    ...citing.phrases.flatMap((phrase) => search.find(phrase, "store", PASSAGES_TRIED)),
  ].map(({ id }) => id);
  return [...new Set([...candidates, ...retractedCopies(main)])]
    .filter((copy) => citing.leansOn(library, copy))
    .sort()
    .map((copy) => pointerTo("doc", copy));
}

/** Which of these copies an artifact leans on. Its text is read again, since a work may have come after it was filed. */
export function copiesCitedBy(view: LibraryView, artifact: ProposedArtifact, copies: string[]): string[] {
  if (copies.length === 0) return [];
  const { pointers, cited = [] } = artifact.sources;
  const citing = new Citing(bodyOf(artifact));
  const isListed = (copy: string): boolean =>
    [...pointers, ...cited].some((one) => one.startsWith(`doc:${copy}`));
  return copies.filter((copy) => isListed(copy) || citing.leansOn(view, copy));
}

export function retractionsUnder(view: LibraryView, artifact: ProposedArtifact): Retraction[] {
  const copies = copiesCitedBy(view, artifact, retractedCopies(view.main));
  return retractionsAt(
    view,
    copies.map((copy) => pointerTo("doc", copy)),
  );
}
