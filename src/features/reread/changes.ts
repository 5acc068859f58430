import { blocksOf } from "../../base/core/blocks.ts";
import { excerptsAt } from "../../base/core/ranges.ts";
import { sentencesIn } from "../../base/core/sentences.ts";
import type { Excerpt } from "../../base/core/span.ts";
import { LEAST_LIKENESS, likeness, wordsIn } from "../../kernel/library/latest-reading.ts";
import type { ChangedSentence } from "../../kernel/record/events/proposals.ts";

const FRONT_MATTER = /^---\n[\s\S]*?\n---\n/;
const LIST_NUMBER = /(?<=^|\n)[ \t]*\d{1,9}[.)][ \t]+$/;
const PAGE_MARK = /<!-- page [^>]*-->/g;
const CELL_BARS = /(?:^| )\|(?: \|)*(?: |$)/g;
/** A number, with the sign before it and the unit after it. */
const QUANTITY = /(?:[\p{Sm}\p{Sc}\p{Pd}\ufffd] )?(?<!\S)(?=\S*\p{N})\S+(?=( \S+)?)/gu;
/** A word in more sentences than this does not help to find one, and would make the search quadratic. */
const COMMON = 50;
/** The likest are paired first. A stray fragment would otherwise take a table's row, and put each later row out by one. */
const ROUNDS = [1, 0.8, 0.6, LEAST_LIKENESS];

export function bodyOf(copy: string): string {
  return copy.replace(FRONT_MATTER, "").trim();
}

/** Each on one line. An item of a list has its number, since that can be misread too. */
function sentencesOfCopy(copy: string): Excerpt[] {
  const text = copy.replace(FRONT_MATTER, (matter) => "\n".repeat(matter.length));
  const ranges = blocksOf(text)
    .flatMap((block) => sentencesIn(text, block))
    .map(({ from, to }) => {
      const number = LIST_NUMBER.exec(text.slice(Math.max(0, from - 24), from))?.[0] ?? "";
      return { from: from - number.length, to };
    });
  return excerptsAt(copy, ranges)
    .map((one) => ({ ...one, text: one.text.replace(PAGE_MARK, "").replace(/\s+/g, " ").trim() }))
    .filter(({ text }) => text !== "");
}

function lacking(sentences: Excerpt[], others: Excerpt[]): Excerpt[] {
  const left = new Map<string, number>();
  for (const { text } of others) left.set(text, (left.get(text) ?? 0) + 1);
  return sentences.filter(({ text }) => {
    const times = left.get(text) ?? 0;
    left.set(text, times - 1);
    return times <= 0;
  });
}

/** The sentences of an old copy that the new one does not have, with their places in the old. */
export function lostSentences(old: string, fresh: string): Excerpt[] {
  return lacking(sentencesOfCopy(old), sentencesOfCopy(fresh));
}

/** How two access copies differ. Sentences whose numbers read differently come first. */
export function changesBetween(old: string, fresh: string): ChangedSentence[] {
  const [before, after] = [sentencesOfCopy(old), sentencesOfCopy(fresh)];
  const gained = lacking(after, before).map(({ text }) => ({ text, words: wordsIn(text), taken: false }));
  const having = new Map<string, typeof gained>();
  for (const one of gained) {
    for (const word of one.words) {
      const all = having.get(word) ?? [];
      if (all.length <= COMMON) having.set(word, [...all, one]);
    }
  }
  const lost = lacking(before, after).map(({ text }) => ({ text, words: wordsIn(text), now: "" }));
  for (const least of ROUNDS) {
    for (const old of lost.filter(({ now }) => now === "")) {
      const rare = [...old.words]
        .map((word) => having.get(word) ?? [])
        .filter(({ length }) => length <= COMMON);
      const [best] = [...new Set(rare.flat())]
        .filter(({ taken }) => !taken)
        .map((one) => ({ one, likeness: likeness(old.words, one.words) }))
        .sort((a, b) => b.likeness - a.likeness);
      if (!best || best.likeness < least) continue;
      best.one.taken = true;
      old.now = best.one.text;
    }
  }
  const reworded = lost.map(({ text, now }) => change(text, now));
  const added = gained.flatMap(({ text, taken }) => (taken ? [] : change("", text)));
  const rank = ({ was, now, numbers }: ChangedSentence): number => (numbers ? 0 : 2) + (was && now ? 0 : 1);
  return [...reworded, ...added].sort((a, b) => rank(a) - rank(b));
}

function change(was: string, now: string): ChangedSentence {
  // When a table's cells move, its numbers come under other headings.
  const isRow = was.startsWith("|") && now.startsWith("|");
  return { was, now, numbers: isRow || quantitiesIn(was) !== quantitiesIn(now) };
}

function quantitiesIn(sentence: string): string {
  const unruled = sentence.replace(CELL_BARS, " ").trim();
  return [...unruled.matchAll(QUANTITY)].map(([number, unit = ""]) => number + unit).join("\n");
}
