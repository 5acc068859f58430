import { contains } from "../../../base/core/pointer.ts";
import { overlaps, type Span } from "../../../base/core/span.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { Numbering, type Shown } from "../../../kernel/agents/numbering.ts";
import { showPassage } from "../../../kernel/agents/sources.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { quotable } from "../../../kernel/disclosure/withdrawn.ts";

const MOST_SENTENCES = 150;
const MOST_PASSAGES = 40;
const PASSAGES_PER_SENTENCE = 2;
/** A held draft is its own best match, so search has to reach past it. */
const HITS_SOUGHT = 8;

export interface DraftSentence {
  n: number;
  span: Span;
  text: string;
  /** The passages of the holdings that the draft cites for it. */
  cited: string[];
}

/** A draft and the passages that bear on it, under one run of numbers. */
export class DraftReading {
  readonly reading: Reading;
  readonly sentences: DraftSentence[];
  readonly passages: Shown[];
  /** How many sentences lie past the most that one reading takes. */
  readonly unread: number;
  readonly numbering = new Numbering();

  constructor(agents: AgentContext, from: string, { holdings }: { holdings: boolean }) {
    const { view, caller } = agents;
    const reading = Reading.at(view, from);
    const answer = reading.kind === "turn" ? view.state.turns.get(reading.id)?.answer : undefined;
    if (reading.kind === "turn") caller.exchange.add(reading.id);
    const all = reading.sentences().filter((span) => !answer?.framing.some((frame) => overlaps(frame, span)));
    const spans = all.slice(0, MOST_SENTENCES);
    this.numbering.show("# The draft\n", reading, spans);
    this.reading = reading;
    this.unread = all.length - spans.length;
    this.sentences = spans.map((span, place) => {
      const cited = (answer?.citations ?? [])
        .filter((citation) => overlaps(citation, span))
        .flatMap(({ pointers }) => pointers)
        .filter((pointer) => pointer.startsWith("doc:") && quotable(view, pointer));
      return { n: place + 1, span, text: reading.text(span), cited: [...new Set(cited)] };
    });
    const pointers = holdings ? this.passagesFor(agents) : [];
    this.numbering.pieces.push(
      `# Passages from the sources\n\n${pointers.length > 0 ? "" : "None are shown.\n"}`,
    );
    this.passages = pointers.map((pointer) => showPassage(view, this.numbering, pointer));
  }

  inDraft(numbers: number[]): string[] {
    return this.numbering.pointers(numbers.filter((n) => n <= this.sentences.length));
  }

  /** A draft is never evidence for itself. */
  inSources(numbers: number[]): string[] {
    return this.numbering.pointers(numbers.filter((n) => n > this.sentences.length));
  }

  /** What the draft cites, then every sentence's best hit, then every sentence's next. */
  private passagesFor({ search }: AgentContext): string[] {
    const hits = this.sentences.map(({ text }) =>
      search
        .find(text, "store", HITS_SOUGHT)
        .filter((hit) => hit.id !== this.reading.id && !hit.bibliography),
    );
    const found = Array.from({ length: PASSAGES_PER_SENTENCE }, (_, rank) =>
      hits.flatMap((ranked) => ranked[rank]?.pointer ?? []),
    ).flat();
    const cited = this.sentences
      .flatMap((sentence) => sentence.cited)
      .map((pointer) => found.find((passage) => contains(passage, pointer)) ?? pointer);
    return [...new Set([...cited, ...found])].slice(0, MOST_PASSAGES);
  }
}
