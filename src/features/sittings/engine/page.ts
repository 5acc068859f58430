import { plain } from "../../../base/core/markdown-text.ts";
import { parsePointer } from "../../../base/core/pointer.ts";
import { type Span, sliceText } from "../../../base/core/span.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { bytesFor } from "../../../kernel/disclosure/withdrawn.ts";
import { describeReference, referenceTo } from "../../../kernel/library/citation.ts";
import { describeBinding } from "../../../kernel/library/governance/binding.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Citation } from "../../../kernel/record/events/conversation.ts";
import { type Heard, isPresent, pointerIn, type Said } from "./said.ts";

type Run = { text: string; framing?: true; citation?: Citation };

/**
 * A sitting's result, or a file in its folder. Code writes the frame (headings, bylines and notices), and copies each
 * seat's words from the record into block quotes. So no model can soften what another said, or pass its words off as code's.
 */
export class Page {
  private readonly view: LibraryView;
  private readonly runs: Run[] = [];

  constructor(view: LibraryView) {
    this.view = view;
  }

  /** Paragraphs of code's own Markdown, which the verifier and the scribe skip. Any model's words in them need `plain`. */
  frame(...paragraphs: (string | null | undefined | false)[]): this {
    for (const text of paragraphs) if (text) this.runs.push({ text: `${text}\n\n`, framing: true });
    return this;
  }

  heading(words: string): this {
    return this.frame(`### ${plain(words)}`);
  }

  /** A seat's name and model, and why it is absent if it is. */
  byline(heard: Heard, label: string = ""): this {
    const byline = `**${plain(heard.seat.name)}**${label && ` · ${plain(label)}`} · ${this.modelOf(heard)}`;
    return this.frame(isPresent(heard) ? byline : `${byline} · **absent.** ${plain(heard.absent.message)}`);
  }

  /** A seat's byline, then all that it said. */
  speech(heard: Heard, label?: string): this {
    if (!isPresent(heard)) return this.byline(heard, label);
    return heard.speech ? this.byline(heard, label).excerpt(heard) : this;
  }

  modelOf({ seat }: Heard): string {
    return plain(describeBinding(seat.binding));
  }

  /** Several parts of a speech, each quoted by itself; or `none`, if all are empty. */
  excerpts(said: Said, parts: string[], none: string = ""): this {
    for (const part of parts) this.excerpt(said, part);
    return parts.some((part) => part.trim()) ? this : this.frame(none);
  }

  /** Some words of a speech, such as one field of its answer. Nothing is added for none. */
  excerpt(said: Said, words: string = said.text): this {
    return words.trim() ? this.quote(pointerIn(said, words)) : this;
  }

  /** The words at a `turn:` pointer, with their citations. */
  quote(pointer: string): this {
    const { turns } = this.view.state;
    const turn = turns.get(parsePointer(pointer).id);
    if (!turn || turn.withdrawn) return this.frame("*These words were withdrawn.*");
    const bytes = bytesFor("record", this.view, `turn:${turn.id}`) ?? Buffer.alloc(0);
    const span = parsePointer(pointer).span ?? { start: 0, end: bytes.length };
    const cited = (turn.answer?.citations ?? []).filter(
      ({ start, end }) => span.start <= start && end <= span.end,
    );
    let at = span.start;
    this.runs.push({ text: "> " });
    for (const citation of cited) {
      this.runs.push({ text: inQuote(sliceText(bytes, { start: at, end: citation.start })) });
      this.runs.push({ text: sliceText(bytes, citation), citation });
      at = citation.end;
    }
    this.runs.push({ text: `${inQuote(sliceText(bytes, { start: at, end: span.end }))}\n\n` });
    return this;
  }

  /** Her own words, as a model would have been shown them. They are no claim of the sitting's. */
  topic(pointer: string): this {
    const parts = Reading.at(this.view, pointer).quotations();
    const words = parts.map(({ text }) => text).join("");
    return this.frame(`> ${inQuote(words.trim())}`);
  }

  append(...others: (Page | null | undefined)[]): this {
    this.runs.push(...others.flatMap((other) => other?.runs ?? []));
    return this;
  }

  /** As a reply is recorded. */
  asReply(): { text: string; citations: Citation[]; framing: Span[] } {
    const citations: Citation[] = [];
    const framing: Span[] = [];
    let end = 0;
    const runs = this.runs.map((run, place) =>
      place === this.runs.length - 1 ? { ...run, text: run.text.trimEnd() } : run,
    );
    for (const run of runs) {
      const start = end;
      end += Buffer.byteLength(run.text);
      if (run.citation) citations.push({ ...run.citation, start, end });
      if (run.framing) framing.push({ start, end });
    }
    return { text: runs.map(({ text }) => text).join(""), citations, framing };
  }

  /** For a reader who has only the file: each citation is spelled out, with its pointer. */
  asFile(): string {
    const spelled = ({ pointers, invented }: Citation): string => {
      const works = pointers.map(
        (pointer) => `${plain(describeReference(referenceTo(this.view, pointer)))}, ${pointer}`,
      );
      return `(${[...works, ...(invented ? ["no such source"] : [])].join("; ")})`;
    };
    const texts = this.runs.map(({ text, citation }) => (citation ? spelled(citation) : text));
    return `${texts.join("").trimEnd()}\n`;
  }
}

/** HTML that one seat left open could hide the next seat's words, so it is kept as text. */
function inQuote(text: string): string {
  return text
    .replace(/(?<!\\)((?:\\\\)*)<(?=[A-Za-z/!?])/g, "$1\\<")
    .replace(/\r\n?|\n/g, "\n> ")
    .replace(/\n> (?=\n)/g, "\n>");
}
