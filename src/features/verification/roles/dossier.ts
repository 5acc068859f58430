import { parsePointer, pointerTo } from "../../../base/core/pointer.ts";
import { overlaps, type Span } from "../../../base/core/span.ts";
import { Numbering } from "../../../kernel/agents/numbering.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { bytesFor } from "../../../kernel/disclosure/withdrawn.ts";
import { describeReference, isNote, isUnsigned, referenceTo } from "../../../kernel/library/citation.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";

/** A text with no blank lines is cut into stretches of about this size. */
const LONGEST_PARAGRAPH = 20_000;
const LONGEST_CAPTION = 500;
const HEADER_ROWS = 2;

/** One sentence of a source. */
export interface Sentence {
  copy: string;
  span: Span;
  text: string;
  paragraph: Paragraph;
}

/** A sentence as the verifier was shown it. */
export interface Exhibit extends Sentence {
  n: number;
  work: string;
  /** Such as "Source B". Her notes in a paper's margin are a source apart. */
  source: string;
  /** Its work's authors and title. */
  title: string;
  isHers: boolean;
  /** It is taken for a note only because it names no author. */
  isUnsigned: boolean;
}

interface Paragraph extends Span {
  reading: Reading;
  sentences: Sentence[];
  isTable: boolean;
}

/** The evidence for one call. However often a sentence is wanted, it is shown once, in its place in its work. */
export class Dossier {
  readonly numbering = new Numbering();
  readonly exhibits: Exhibit[] = [];
  private readonly view: LibraryView;
  private readonly texts = new Map<string, { bytes: Buffer; paragraphs: Paragraph[] }>();
  private readonly chosen = new Set<Sentence>();

  constructor(view: LibraryView) {
    this.view = view;
  }

  sentencesAt(pointer: string): Sentence[] {
    const { id, span } = parsePointer(pointer);
    const wanted = span ?? { start: 0, end: this.textOf(id).bytes.length };
    const found: Sentence[] = [];
    for (let at = wanted.start; at < wanted.end; ) {
      const paragraph = this.paragraphAt(id, at);
      found.push(...paragraph.sentences.filter((sentence) => overlaps(sentence.span, wanted)));
      at = Math.max(paragraph.end, at + 1);
    }
    return found;
  }

  /** A cited passage, with the sentence before it and the one after. */
  addCited(pointer: string): void {
    const sentences = this.sentencesAt(pointer);
    const beside = (sentence: Sentence | undefined, step: number): Sentence[] => {
      const all = sentence?.paragraph.sentences ?? [];
      return [(sentence && all[all.indexOf(sentence) + step]) ?? []].flat();
    };
    for (const one of [...beside(sentences[0], -1), ...sentences, ...beside(sentences.at(-1), 1)])
      this.add(one);
  }

  /** Returns how many bytes that adds. */
  add(sentence: Sentence): number {
    const fresh = [...this.headingsOf(sentence), sentence].filter((one) => !this.chosen.has(one));
    for (const one of fresh) this.chosen.add(one);
    return fresh.reduce((bytes, { span }) => bytes + span.end - span.start, 0);
  }

  /** A table's row means nothing without its caption and its column heads. */
  headingsOf({ copy, paragraph }: Sentence): Sentence[] {
    if (!paragraph.isTable) return [];
    const above = paragraph.start > 0 ? this.paragraphAt(copy, paragraph.start - 1) : null;
    const caption = above && above.end - above.start <= LONGEST_CAPTION ? above.sentences : [];
    return [...caption, ...paragraph.sentences.slice(0, HEADER_ROWS)];
  }

  /** Numbers all that was added, work by work. */
  close(): void {
    const copies = [...new Set([...this.chosen].map(({ copy }) => copy))];
    const sorted = [...this.chosen].sort(
      (a, b) => copies.indexOf(a.copy) - copies.indexOf(b.copy) || a.span.start - b.span.start,
    );
    const sources = new Map<string, string>();
    let last = "";
    for (const run of runsOf(sorted)) {
      const [{ copy, span, paragraph }] = run;
      const pointer = pointerTo("doc", copy, span);
      const reference = referenceTo(this.view, pointer);
      const name = describeReference({ ...reference, page: null });
      const source = sources.get(copy + name) ?? `Source ${lettered(sources.size)}`;
      sources.set(copy + name, source);
      const page = reference.page ? `(p. ${reference.page})` : "(…)";
      const heading = source === last ? page : `## ${source}: ${name}${reference.page ? `\n${page}` : ""}`;
      last = source;
      const { sentences } = this.numbering.show(
        heading,
        paragraph.reading,
        run.map((one) => one.span),
      );
      const about = {
        source,
        title: name,
        work: this.view.main.held(copy)?.work.id ?? "",
        isHers: isNote(this.view, reference),
        isUnsigned: isUnsigned(this.view, reference),
      };
      this.exhibits.push(...run.map((sentence, at) => ({ ...sentence, ...about, n: sentences[at]?.n ?? 0 })));
    }
  }

  exhibitsAt(pointer: string): Exhibit[] {
    const { id, span } = parsePointer(pointer);
    return this.exhibits.filter((one) => one.copy === id && (!span || overlaps(one.span, span)));
  }

  private textOf(copy: string): { bytes: Buffer; paragraphs: Paragraph[] } {
    const text = this.texts.get(copy) ?? {
      bytes: bytesFor("agent", this.view, pointerTo("doc", copy)) ?? Buffer.alloc(0),
      paragraphs: [],
    };
    this.texts.set(copy, text);
    return text;
  }

  /** From one blank line to the next, so that a sentence is cut alike whichever passage it is reached by. */
  private paragraphAt(copy: string, offset: number): Paragraph {
    const { bytes, paragraphs } = this.textOf(copy);
    const known = paragraphs.find(({ start, end }) => start <= offset && offset < end);
    if (known) return known;
    const before = offset < 2 ? -1 : bytes.lastIndexOf("\n\n", offset - 2);
    const opening = before < 0 ? 0 : before + 2;
    const after = bytes.indexOf("\n\n", Math.max(opening, offset - 1));
    const closing = after < 0 ? bytes.length : after + 2;
    const cut = (stretch: number): number => {
      const at = opening + stretch * LONGEST_PARAGRAPH;
      const space =
        stretch === 0
          ? opening - 1
          : [bytes.indexOf("\n", at), bytes.indexOf(" ", at)].find(
              (one) => one >= 0 && one < at + LONGEST_PARAGRAPH / 2,
            );
      return space === undefined ? closing : Math.min(closing, space + 1);
    };
    let stretch = 0;
    while (cut(stretch + 1) <= offset && cut(stretch + 1) < closing) stretch++;
    const span = { start: cut(stretch), end: cut(stretch + 1) };
    const reading = Reading.at(this.view, pointerTo("doc", copy, span));
    const paragraph: Paragraph = {
      ...span,
      reading,
      sentences: [],
      isTable: /^\s*\|/.test(bytes.toString("utf8", span.start, span.start + 4)),
    };
    paragraph.sentences = reading
      .sentences()
      .map((one) => ({ copy, span: one, text: reading.text(one), paragraph }));
    paragraphs.push(paragraph);
    return paragraph;
  }
}

/** Sentences that follow one another in a paragraph. */
function runsOf(sentences: Sentence[]): [Sentence, ...Sentence[]][] {
  const runs: [Sentence, ...Sentence[]][] = [];
  for (const sentence of sentences) {
    const all = sentence.paragraph.sentences;
    const run = runs.at(-1);
    if (run && run.at(-1) === all[all.indexOf(sentence) - 1]) run.push(sentence);
    else runs.push([sentence]);
  }
  return runs;
}

function lettered(place: number): string {
  return (place >= 26 ? lettered(Math.floor(place / 26) - 1) : "") + String.fromCharCode(65 + (place % 26));
}
