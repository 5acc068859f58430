import { code, plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import { excerptOf } from "../../kernel/disclosure/disclose.ts";
import { referenceTo } from "../../kernel/library/citation.ts";
import { type LibraryView, waitingNotice } from "../../kernel/library/view.ts";
import type { Surface } from "../../kernel/operations/operation.ts";
import { linkTo } from "../../kernel/proposals/display/quotation.ts";
import type { Citer, Citers, Coverage, Frontier } from "./ranking.ts";

const SHOWN = { citers: 3, sentences: 2, sentencesOfHeld: 5, characters: 500 };
const COMMENT_BYTES = 50_000;

export function frontierText(
  view: LibraryView,
  { read, total, lacking }: Frontier,
  surface: Surface,
): string {
  const items = fitting(
    surface,
    lacking.map(({ entry, command, citing, citedBy }, at) =>
      paragraphs(
        `**${at + 1}.** ${plain(excerptOf(view, entry, SHOWN.characters))}`,
        `Cited by ${citing} of ${count(read.withList, "work")}. ${code(command)}`,
        ...citedBy.slice(0, SHOWN.citers).map((citer) => citerText(view, citer, SHOWN.sentences)),
        citing > SHOWN.citers && `And by ${count(citing - SHOWN.citers, "more work")}.`,
      ),
    ),
  );
  return paragraphs(
    total > 0
      ? `**${items.length} of ${count(total, "work")}** that your holdings cite and that you lack, the most cited first.`
      : "No cited work was found that you lack.",
    coverageText(view, read),
    ...items,
    items.length < total && moreText(items.length < lacking.length),
  );
}

export function citersText(
  view: LibraryView,
  { read, total, work, citedBy }: Citers,
  surface: Surface,
): string {
  const items = fitting(
    surface,
    citedBy.map((citer) => citerText(view, citer, SHOWN.sentencesOfHeld)),
  );
  return paragraphs(
    `**${plain(work.name)}** is cited by ${total} of the ${count(read.withList, "work")} whose references could be read.`,
    work.retraction && `It was ${plain(work.retraction)}`,
    coverageText(view, read),
    ...items,
    items.length < total && `That is ${items.length} of ${total}. ${moreText(items.length < citedBy.length)}`,
  );
}

function moreText(isFull: boolean): string {
  return isFull ? "No more fit in a comment. `carrel frontier` gives them all." : "`--limit N` lists more.";
}

function fitting(surface: Surface, items: string[]): string[] {
  let bytes = 0;
  return items.filter((item) => {
    bytes += Buffer.byteLength(item);
    return surface !== "slash" || bytes < COMMENT_BYTES;
  });
}

function citerText(view: LibraryView, { work, sentences }: Citer, most: number): string {
  const lines = sentences.slice(0, most).map(({ text, page, pointer }) => {
    const reference = referenceTo(view, pointer);
    const place = page ? `p. ${page}` : `line ${reference.place?.lines.from}`;
    return `“${plain(excerptOf(view, text, SHOWN.characters))}” (${view.forge ? linkTo(view, reference, place) : plain(place)})`;
  });
  if (sentences.length > most) lines.push(`And ${count(sentences.length - most, "more sentence")}.`);
  if (sentences.length === 0) lines.push("It is in the references, and no sentence that cites it was found.");
  return [`- ${plain(work)}`, ...lines].join("\n  - ");
}

export function coverageText(view: LibraryView, read: Coverage): string {
  const { works, withList, withoutList, withoutText, retracted, unreadEntries } = read;
  return [
    `References were read in ${withList} of ${count(works, "work")}.`,
    withoutList > 0 && `${count(withoutList, "work")} had no readable reference list.`,
    withoutText > 0 && `${count(withoutText, "work has", "works have")} no text.`,
    unreadEntries > 0 && `${count(unreadEntries, "entry", "entries")} could not be read as naming a work.`,
    retracted > 0 &&
      `${count(retracted, "retracted or superseded work is", "retracted or superseded works are")} left out.`,
    waitingNotice(view),
  ]
    .filter(Boolean)
    .join(" ");
}
