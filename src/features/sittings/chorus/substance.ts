import { blocksOf } from "../../../base/core/blocks.ts";
import { plainText } from "../../../base/core/plain-text.ts";
import { pointerTo } from "../../../base/core/pointer.ts";
import { excerptsAt } from "../../../base/core/ranges.ts";
import { sentencesIn, sentencesOf } from "../../../base/core/sentences.ts";
import { type Excerpt, overlaps, type Span } from "../../../base/core/span.ts";
import type { Reading } from "../../../kernel/disclosure/reading.ts";
import { textFor } from "../../../kernel/disclosure/withdrawn.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { divisionsOf } from "../../../kernel/search/divisions.ts";
import { passagesOf } from "../../../kernel/search/passages.ts";
import { fitness, isApparatus } from "../../offline/sentence-quality.ts";

const DOWNLOAD = /^(?:click here (?:for|to)\b|\([\d.]+ [KM]B \w+\)$)/i;

/** A work's passages in order, without its title page, bare headings, acknowledgements and references. */
export function substanceOfWork(view: LibraryView, copy: string): string[] {
  const passages = passagesOf(textFor("agent", view, pointerTo("doc", copy)));
  const divisions = divisionsOf(passages);
  const says = ({ text }: Excerpt): boolean =>
    !isBoilerplate(text) && (fitness(text.replace(/\s+/g, " ")) > 0 || /[?？]$/.test(text));
  return passages
    .filter((_, place) => divisions[place] !== "apparatus")
    .filter(({ text, heading }) => plainText(text) !== heading && sentencesOf(text).some(says))
    .map((passage) => pointerTo("doc", copy, passage));
}

/** The sentences that say something: not a publisher's notices, nor the headings, bylines and notices of a reply. */
export function substanceOf({ state }: LibraryView, reading: Reading): Span[] {
  const turn = reading.kind === "turn" ? state.turns.get(reading.id) : null;
  if (!turn) return reading.sentences().filter((span) => !isBoilerplate(reading.text(span)));
  if (turn.actor.kind === "person") return reading.sentences();
  const framing = turn.answer?.framing ?? [];
  return reading.sentences(withoutHeadings).filter((span) => !framing.some((frame) => overlaps(frame, span)));
}

function withoutHeadings(text: string): Excerpt[] {
  const blocks = blocksOf(text).filter(({ kind }) => kind !== "heading" && kind !== "code");
  return excerptsAt(
    text,
    blocks.flatMap((block) => sentencesIn(text, block)),
  );
}

function isBoilerplate(sentence: string): boolean {
  return isApparatus(sentence) || DOWNLOAD.test(sentence);
}
